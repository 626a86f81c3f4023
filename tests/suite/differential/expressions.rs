//! Random expressions. Each is wrapped in a cast to the type asked for, so any may stand inside any other.

use super::program::{Generator, INTEGERS, NUMBERS};

const EDGES: [i64; 16] =
    [0, 1, -1, 2, 7, 31, 32, 63, 127, -128, 255, 65535, 0x7FFF_FFFF, -0x8000_0000, 0xFFFF_FFFF, i64::MAX];

impl Generator {
    pub fn expression(&mut self, ty: &str, depth: u32) -> String {
        let value = if depth == 0 { self.leaf() } else { self.compound(ty, depth - 1) };
        format!("({ty})({value})")
    }

    fn leaf(&mut self) -> String {
        match self.rng.u32(..8) {
            0 => format!("Kit.Id({}L)", self.pick(&EDGES)),
            1 => format!("Kit.Id({})", self.pick(&["0.5", "-2.75f", "1e10", "-1e19", "3", "-100"])),
            2 if !self.counters.is_empty() => self.counters[self.rng.usize(..self.counters.len())].clone(),
            _ => self.place(0).0,
        }
    }

    /// A variable, and its type. An index is usually within bounds, but not always.
    pub fn place(&mut self, depth: u32) -> (String, &'static str) {
        if self.rng.u32(..5) > 0 {
            return self.places[self.rng.usize(..self.places.len())].clone();
        }
        let (array, ty, mask) =
            self.pick(&[("ints", "int", 7), ("nest.Items", "int", 7), ("shorts", "short", 1), ("reals", "double", 3)]);
        let index = match self.counters.last().cloned() {
            Some(counter) if ty == "int" && self.rng.bool() => counter + self.pick(&["", "", "", " + 1", " - 1"]),
            _ => format!("{} & {mask}", self.expression("int", depth)),
        };
        (format!("{array}[{index}]"), ty)
    }

    fn compound(&mut self, ty: &str, depth: u32) -> String {
        let is_integer = INTEGERS.contains(&ty);
        let operand = self.expression(ty, depth);
        match self.rng.u32(..22) {
            0..=4 => format!("{operand} {} {}", self.pick(&["+", "-", "*"]), self.expression(ty, depth)),
            5 | 6 if is_integer => format!("{operand} {} {}", self.pick(&["&", "|", "^"]), self.expression(ty, depth)),
            7 if is_integer => {
                format!("{operand} {} {}", self.pick(&["<<", ">>", ">>>"]), self.expression("int", depth))
            }
            8 if is_integer => format!("{operand} {} ({} | 1)", self.pick(&["/", "%"]), self.expression(ty, depth)),
            9 => format!("{operand} {} {}", self.pick(&["/", "%", "*", "+"]), self.pick(&[1, 2, 3, 8, 10, 127])),
            5..=8 => format!("{operand} / {}", self.expression(ty, depth)),
            10 if ty != "ulong" => format!("-{operand}"),
            11 if is_integer => format!("~{operand}"),
            12 => format!("{} ? {operand} : {}", self.condition(depth), self.expression(ty, depth)),
            13 => format!("Math.{}({operand}, {})", self.pick(&["Min", "Max"]), self.expression(ty, depth)),
            14 => format!("new Cell<{ty}>({operand}).Get()"),
            15 => format!("({ty})(object){operand}"),
            16 => format!("{}{}", self.place(depth).0, self.pick(&["++", "--"])),
            17 => format!("Kit.Apply(ref {}, (long){operand})", self.pick(&["twice", "node"])),
            18 => format!("Kit.Bump({}, (int){operand}).A", self.pick(&["pair", "nest.P", "node.P"])),
            _ => {
                let other = self.pick(&NUMBERS);
                self.expression(other, depth)
            }
        }
    }

    /// An expression that may well throw.
    pub fn risky(&mut self, ty: &str) -> String {
        let (integer, other) = (self.pick(&INTEGERS), self.pick(&NUMBERS));
        let [a, b] = [(); 2].map(|()| self.expression(integer, 1));
        match self.rng.u32(..4) {
            0 => format!("({ty})checked(unchecked({a}) {} unchecked({b}))", self.pick(&["+", "-", "*"])),
            1 => format!("({ty})checked(({integer})unchecked({}))", self.expression(other, 1)),
            2 => format!("({ty})({a} {} {b})", self.pick(&["/", "%"])),
            _ => format!("({ty})ints[(int){a} % 10]"),
        }
    }

    pub fn condition(&mut self, depth: u32) -> String {
        match self.rng.u32(..6) {
            0 if depth > 0 => format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.pick(&["&&", "||", "^"]),
                self.condition(depth - 1)
            ),
            1 if depth > 0 => format!("(!{})", self.condition(depth - 1)),
            _ => {
                let (ty, comparison) = (self.pick(&NUMBERS), self.pick(&["<", "<=", ">", ">=", "==", "!="]));
                format!("({} {comparison} {})", self.expression(ty, depth), self.expression(ty, 0))
            }
        }
    }
}
