//! Random statements: assignments, loops of the shapes that the optimiser looks for, and handlers of every kind.

use crate::generator::Generator;

/// The ways in which control may leave the current statement.
#[derive(Clone, Copy)]
pub struct Exits {
    returns: Option<&'static str>,
    in_loop: bool,
}

impl Exits {
    /// Nothing may jump out of a `finally`.
    const NONE: Exits = Exits { returns: None, in_loop: false };

    pub fn from_method(returns: &'static str) -> Exits {
        Exits { returns: Some(returns), in_loop: false }
    }
}

impl Generator {
    pub fn local(&mut self) {
        let ty = self.any_type();
        let value = if self.below(2) == 0 { self.fresh_value(ty) } else { self.expression(ty, 2) };
        let name = self.declare(ty);
        self.line(format!("{ty} {name} = {value};"));
    }

    fn block(&mut self, header: &str, depth: usize, exits: Exits) {
        let outside = self.variables.len();
        self.line(format!("{header} {{"));
        (0..1 + self.below(3)).for_each(|_| self.statement(depth, exits));
        self.line("}");
        self.variables.truncate(outside);
    }

    pub fn statement(&mut self, depth: usize, exits: Exits) {
        let Some(inner) = depth.checked_sub(1) else { return self.simple_statement(exits) };
        match self.below(10) {
            0 | 1 => {
                let condition = self.expression("bool", 2);
                self.block(&format!("if ({condition})"), inner, exits);
                if self.below(2) == 0 {
                    self.block("else", inner, exits);
                }
            }
            2..5 => self.repetition(inner, Exits { in_loop: true, ..exits }),
            5 | 6 => self.handlers(inner, exits),
            7 => {
                let value = self.expression("int", 1);
                self.line(format!("switch ({value} & 7) {{"));
                for label in ["case 0:", "case 1: case 2:", "case 3:", "default:"] {
                    self.block(label, 0, exits);
                    self.line("break;");
                }
                self.line("}");
            }
            _ => self.simple_statement(exits),
        }
    }

    fn simple_statement(&mut self, exits: Exits) {
        let ty = self.any_type();
        let text = match (self.below(16), exits.returns) {
            (0 | 1, _) => return self.local(),
            (2, _) => format!("Swap(ref {}, ref {})", self.place(ty, 2), self.place(ty, 2)),
            (3, Some(returns)) => format!("if ({}) return {}", self.expression("bool", 1), self.expression(returns, 1)),
            (4, _) if exits.in_loop => {
                format!("if ({}) {}", self.expression("bool", 1), self.pick(&["break", "continue"]))
            }
            (5 | 6, _) => {
                let value = self.expression(ty, 3);
                self.mix(&value, ty)
            }
            (7, _) if !self.methods.is_empty() => {
                let method = self.below(self.methods.len());
                self.call(method, 1)
            }
            (8, _) if self.below(3) == 0 => self.closure(),
            (8..12, _) => format!("{} += {}", self.place("int", 2), self.expression("int", 2)),
            _ => format!("{} = {}", self.place(ty, 2), self.expression(ty, 3)),
        };
        self.line(format!("{text};"));
    }

    fn closure(&mut self) -> String {
        let outside = self.variables.clone();
        self.variables.retain(|variable| !variable.is_ref);
        let parameter = self.declare("int");
        let body = format!("{} += {}", self.place("int", 1), self.expression("int", 2));
        self.variables = outside;
        format!("Mix((long)((Func<int, int>)({parameter} => {body}))({}))", self.expression("int", 1))
    }

    fn repetition(&mut self, depth: usize, exits: Exits) {
        let (array, start, limit) =
            (self.place("int[]", 0), self.pick(&["0", "0", "1", "2"]), self.expression("int", 1));
        let (outside, i) = (self.variables.len(), self.declare("int"));
        self.variables[outside].is_writable = false;
        // Loops that burn no fuel are simpler, and are safe with no other loop inside.
        let fuel = if depth == 0 { "" } else { " && --fuel > 0" };
        let header = match self.below(8) {
            0 => format!("for (int {i} = {array}.Length - 1; {i} >= {start}{fuel}; {i}--)"),
            1 => format!("for (int {i} = {start}; {i} <= ({limit} & 15){fuel}; {i} += 2)"),
            2 => format!("for (int {i} = {limit}; {i} < {array}.Length && --fuel > 0; {i}++)"),
            3 => format!("foreach (int {i} in new List<int> {{ 1, 0, {limit} }})"),
            4 => format!("foreach (int {i} in {array})"),
            _ => format!("for (int {i} = {start}; {i} < {array}.Length{}{fuel}; {i}++)", self.pick(&["", "", " - 1"])),
        };
        self.line(format!("{header} {{"));
        if self.below(2) == 0 {
            let (total, index) = (self.place("int", 1), self.index(1));
            self.line(format!("{total} += {array}[{index}];"));
        }
        self.block("", depth, exits);
        self.line("}");
        self.variables.truncate(outside);
    }

    fn handlers(&mut self, depth: usize, exits: Exits) {
        self.block("try", depth, exits);
        let catches = self.below(3);
        for position in 1..=catches {
            let (e, is_last) = (self.name(), position == catches);
            let ty = if is_last {
                "Exception"
            } else {
                self.pick(&["ArithmeticException", "IndexOutOfRangeException", "NullReferenceException"])
            };
            let filter = if self.below(4) == 0 {
                format!(" when (Mix({e}) | {})", self.expression("bool", 2))
            } else {
                String::new()
            };
            self.line(format!("catch ({ty} {e}){filter} {{ Mix({e});"));
            self.block("", depth, exits);
            let ending = self.pick(&["}", "}", "}", "if (Mix(1L)) throw; }"]);
            self.line(ending);
        }
        if catches == 0 || self.below(3) == 0 {
            self.block("finally", depth, Exits::NONE);
        }
    }
}
