//! Random expressions. None is a C# constant, so none can fail to compile by overflowing or dividing by zero.

use crate::generator::{FLOATS, Generator, INTEGERS, Variable};

/// Each field of the prelude's types: its owner, its name and its type.
const FIELDS: [(&str, &str, &str); 16] = [
    ("Pair", "A", "short"),
    ("Pair", "B", "long"),
    ("Mixed", "A", "byte"),
    ("Mixed", "P", "Pair"),
    ("Mixed", "F", "float"),
    ("Mixed", "N", "Node"),
    ("Large", "M", "Mixed"),
    ("Large", "P", "Pair"),
    ("Large", "Q", "Pair"),
    ("Large", "D", "double"),
    ("Large", "Items", "int[]"),
    ("Node", "I", "int"),
    ("Node", "U", "ushort"),
    ("Node", "D", "double"),
    ("Node", "P", "Pair"),
    ("Node", "Next", "Node"),
];

const EDGES: [i64; 12] = [0, 1, -1, 31, 127, 255, 32768, 65535, i32::MAX as i64, i32::MIN as i64, i64::MAX, i64::MIN];

impl Generator {
    /// A value that uses no variable.
    pub fn fresh_value(&mut self, ty: &'static str) -> String {
        let mut with_fields = |name: &str| {
            let fields = FIELDS.iter().filter(|&&(owner, field, _)| owner == ty && field != "Next");
            let fields: Vec<String> =
                fields.map(|(_, field, ty)| format!("{field} = {}", self.fresh_value(ty))).collect();
            format!("new {name} {{ {} }}", fields.join(", "))
        };
        match ty {
            "Pair" | "Mixed" | "Large" => with_fields(ty),
            "Node" => {
                let [node, leaf] = ["Node", "Leaf"].map(with_fields);
                self.pick(&[format!("new Node {{ Next = {node} }}"), format!("((Node){leaf})"), node])
            }
            "IValue" => format!("((IValue){})", {
                let ty = self.pick(&["Pair", "Node"]);
                self.fresh_value(ty)
            }),
            "int[]" => format!("(new int[] {{ 3, 1, 0, 2{} }})", ", 5, -7".repeat(self.below(12))),
            "Pair[]" => format!("(new Pair[{}])", 2 + self.below(8)),
            "bool" => format!("Same({})", self.below(2) == 0),
            _ if FLOATS.contains(&ty) => {
                format!("Same(({ty})({}))", self.pick(&["0.0", "-0.0", "0.5", "-3.75", "255.5", "3e9", "-1e19"]))
            }
            _ => format!(
                "Same(unchecked(({ty})({}L)))",
                if self.below(3) == 0 { self.pick(&EDGES) } else { self.below(9) as i64 }
            ),
        }
    }

    /// The variables declared last are the likeliest.
    fn variable(&mut self, ty: &str, is_allowed: fn(&Variable) -> bool) -> String {
        let names: Vec<String> =
            self.variables.iter().filter(|it| it.ty == ty && is_allowed(it)).map(|it| it.name.clone()).collect();
        names[self.below(names.len()).max(self.below(names.len()))].clone()
    }

    /// Something that can be assigned to, or passed by `ref`.
    pub fn place(&mut self, ty: &'static str, depth: usize) -> String {
        let fields: Vec<_> = FIELDS.iter().filter(|field| field.2 == ty && field.1 != "Next").collect();
        match (self.below(4), ty) {
            (0, "int" | "Pair") if depth > 0 => {
                format!(
                    "{}[{}]",
                    self.place(if ty == "int" { "int[]" } else { "Pair[]" }, depth - 1),
                    self.index(depth - 1)
                )
            }
            (0 | 1, _) if depth > 0 && !fields.is_empty() => {
                let &(owner, name, _) = self.pick(&fields);
                format!("{}.{name}", self.place(owner, depth - 1))
            }
            _ => self.variable(ty, |it| it.is_writable),
        }
    }

    /// Usually within bounds.
    pub fn index(&mut self, depth: usize) -> String {
        let counter = self.variables.iter().rfind(|it| !it.is_writable).map(|it| it.name.clone());
        match (self.below(8), counter) {
            (0..4, Some(counter)) => format!("{counter}{}", self.pick(&["", "", "", " + 1", " - 1", " / 2"])),
            (0..6, _) => self.below(3).to_string(),
            _ => format!("{} & 3", self.expression("int", depth)),
        }
    }

    pub fn call(&mut self, method: usize, depth: usize) -> String {
        let parameters = self.methods[method].parameters.clone();
        let argument = |it: &Variable| {
            if it.is_ref { format!("ref {}", self.place(it.ty, depth)) } else { self.expression(it.ty, depth) }
        };
        format!("M{method}({})", parameters.iter().map(argument).collect::<Vec<_>>().join(", "))
    }

    pub fn expression(&mut self, ty: &'static str, depth: usize) -> String {
        let callees: Vec<usize> = (0..self.methods.len()).filter(|&index| self.methods[index].returns == ty).collect();
        let Some(inner) = depth.checked_sub(1) else { return self.variable(ty, |_| true) };
        match self.below(14) {
            0 => self.fresh_value(ty),
            1..4 => self.place(ty, depth),
            4 if !callees.is_empty() => {
                let method = self.pick(&callees);
                self.call(method, inner)
            }
            5 => format!(
                "({} ? {} : {})",
                self.expression("bool", inner),
                self.expression(ty, inner),
                self.expression(ty, inner)
            ),
            6 => format!("(({ty})Same((object){}))", self.expression(ty, inner)),
            _ if INTEGERS.contains(&ty) || FLOATS.contains(&ty) => self.arithmetic(ty, inner),
            _ => self.other(ty, inner),
        }
    }

    fn arithmetic(&mut self, ty: &'static str, depth: usize) -> String {
        let (left, is_integer) = (self.expression(ty, depth), INTEGERS.contains(&ty));
        let right =
            if self.below(3) == 0 { format!("({ty}){}", 1 + self.below(17)) } else { self.expression(ty, depth) };
        let unconverted = match self.below(12) {
            0 | 1 => {
                let from = self.number_type();
                self.expression(from, depth)
            }
            2 if ty == "int" => match self.below(4) {
                0 => format!("{}.Length", self.expression("int[]", depth)),
                1 => format!("{}.Get()", self.expression("IValue", depth)),
                2 => format!("{}.Get()", self.expression("Node", depth)),
                _ => format!("Bump(ref {}, {left})", {
                    let ty = self.pick(&["Pair", "Node", "IValue"]);
                    self.place(ty, depth)
                }),
            },
            3 if is_integer => format!("{left} {} {}", self.pick(&["<<", ">>", ">>>"]), self.expression("int", depth)),
            4 | 5 if is_integer => format!("{left} {} {right}", self.pick(&["&", "|", "^", "& ~"])),
            6 if !is_integer => format!("Math.{}({left})", self.pick(&["Abs", "Sqrt", "Floor", "Round"])),
            7 => format!("{left} {} {right}", self.pick(&["/", "%"])),
            _ => format!("{left} {} {right}", self.pick(&["+", "-", "*"])),
        };
        format!("{}(({ty})({unconverted}))", if self.below(25) == 0 { "checked" } else { "unchecked" })
    }

    fn other(&mut self, ty: &'static str, depth: usize) -> String {
        match (ty, self.below(8)) {
            ("bool", 0) => format!(
                "({} {} {})",
                self.expression(ty, depth),
                self.pick(&["&&", "||", "^"]),
                self.expression(ty, depth)
            ),
            ("bool", 1) => {
                format!("!({} is {})", self.expression("IValue", depth), self.pick(&["Leaf", "Node", "Pair", "null"]))
            }
            ("bool", _) => {
                let (ty, test) = (self.number_type(), self.pick(&["<", "<=", ">", ">=", "==", "!="]));
                format!(
                    "{}({} {test} {})",
                    self.pick(&["", "!"]),
                    self.expression(ty, depth),
                    self.expression(ty, depth)
                )
            }
            ("Node", 0) => format!("{}.Next", self.expression(ty, depth)),
            ("Node", 1) => format!("((Node)({} as Leaf))", self.expression("IValue", depth)),
            ("Node" | "Pair", 2) => format!("(({ty}){})", self.expression("IValue", depth)),
            ("IValue", 0..6) => format!("((IValue){})", {
                let ty = self.pick(&["Pair", "Node"]);
                self.expression(ty, depth)
            }),
            ("int[]", 0 | 1) => format!("(new int[{} & 7])", self.expression("int", depth)),
            _ => format!("Same({})", self.expression(ty, depth)),
        }
    }
}
