//! Writes a random C# program that compiles, ends, and depends on nothing but its seed.
//!
//! A method calls only earlier ones, and every loop and call burns fuel. Programs throw freely: whether, when and what
//! they throw is part of their result.

use std::fmt::Write;

/// No exit status that the VM itself gives is this large.
pub const LEAST_RESULT: i32 = 256;

const METHODS: usize = 5;

pub const INTEGERS: [&str; 8] = ["sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong"];
pub const FLOATS: [&str; 2] = ["float", "double"];
const OTHERS: [&str; 9] = ["bool", "Pair", "Mixed", "Large", "Node", "Node", "IValue", "int[]", "Pair[]"];

#[derive(Clone)]
pub struct Variable {
    pub name: String,
    pub ty: &'static str,
    pub is_writable: bool,
    /// A `ref` parameter cannot be captured by a lambda.
    pub is_ref: bool,
}

#[derive(Clone)]
pub struct Signature {
    pub returns: &'static str,
    pub parameters: Vec<Variable>,
}

pub struct Generator {
    state: u64,
    names: usize,
    pub variables: Vec<Variable>,
    pub methods: Vec<Signature>,
    pub text: String,
}

pub fn program(seed: u64) -> String {
    let text = format!("{}\nstatic partial class Program {{\n", include_str!("prelude.cs"));
    let mut generator = Generator { state: seed, names: 0, variables: Vec::new(), methods: Vec::new(), text };
    for ty in INTEGERS.into_iter().chain(FLOATS).chain(OTHERS) {
        let (value, name) = (generator.fresh_value(ty), generator.declare(ty));
        generator.line(format!("static {ty} {name} = {value};"));
    }
    (0..METHODS).for_each(|_| generator.method());
    generator.main();
    generator.text + "}\n"
}

impl Generator {
    /// A number below `limit`, from SplitMix64.
    pub fn below(&mut self, limit: usize) -> usize {
        self.state = self.state.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mixed = (self.state ^ (self.state >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((mixed ^ (mixed >> 31)) % limit as u64) as usize
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    pub fn number_type(&mut self) -> &'static str {
        match self.below(6) {
            0 => self.pick(&FLOATS),
            1 | 2 => "int",
            _ => self.pick(&INTEGERS),
        }
    }

    pub fn any_type(&mut self) -> &'static str {
        if self.below(5) < 3 { self.number_type() } else { self.pick(&OTHERS) }
    }

    pub fn line(&mut self, line: impl std::fmt::Display) {
        writeln!(self.text, "{line}").unwrap();
    }

    pub fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    pub fn declare(&mut self, ty: &'static str) -> String {
        let name = self.name();
        self.variables.push(Variable { name: name.clone(), ty, is_writable: true, is_ref: false });
        name
    }

    fn method(&mut self) {
        let (returns, outside) = (self.any_type(), self.variables.len());
        for _ in 0..self.below(9) {
            let ty = self.any_type();
            self.declare(ty);
            self.variables.last_mut().unwrap().is_ref = self.below(5) == 0;
        }
        let parameters = self.variables[outside..].to_vec();
        let list: Vec<String> = parameters
            .iter()
            .map(|it| format!("{}{} {}", if it.is_ref { "ref " } else { "" }, it.ty, it.name))
            .collect();
        let hint = self.pick(&["", "", "[System.Runtime.CompilerServices.MethodImpl(256)] "]);
        self.line(format!("{hint}static {returns} M{}({}) {{", self.methods.len(), list.join(", ")));
        let fallback = self.fresh_value(returns);
        self.line(format!("if (--fuel < 0) return {fallback};"));
        (0..self.below(5)).for_each(|_| self.local());
        (0..1 + self.below(6)).for_each(|_| self.statement(3, crate::statements::Exits::from_method(returns)));
        self.mix_variables(outside);
        let result = self.expression(returns, 2);
        self.line(format!("return {result};\n}}"));
        self.variables.truncate(outside);
        self.methods.push(Signature { returns, parameters });
    }

    pub fn mix(&self, value: &str, ty: &str) -> String {
        format!("Mix({}{value})", if INTEGERS.contains(&ty) { "(long)" } else { "" })
    }

    fn mix_variables(&mut self, from: usize) {
        let mixes: Vec<String> = self.variables[from..].iter().map(|it| self.mix(&it.name, it.ty) + ";").collect();
        self.line(mixes.join("\n"));
    }

    /// Enough rounds for every method to change tiers under stress. Statics are renewed so that nulls do not pile up.
    fn main(&mut self) {
        self.line("static int Main() {\nfor (int round = 0; round < 30; round++) {");
        for method in 0..METHODS {
            let call = self.call(method, 1);
            let mix = self.mix(&call, self.methods[method].returns);
            self.line(format!("fuel = 150; try {{ {mix}; }} catch (Exception e) {{ Mix(e); }}"));
        }
        self.mix_variables(0);
        for Variable { name, ty, .. } in self.variables.clone() {
            let value =
                if INTEGERS.contains(&ty) { format!("({ty})(hash >> round % 8 * 8)") } else { self.fresh_value(ty) };
            self.line(format!("if (round % 3 == 0) {name} = {value};"));
        }
        self.line(format!("}}\nreturn (int)(hash >> 33) | {LEAST_RESULT};\n}}"));
    }
}
