//! The frame of a generated program: its variables, its methods, and the checksum that it prints.

use std::ops::Range;

use fastrand::Rng;

const METHODS: usize = 3;
const LOCALS: usize = 6;
const STATEMENTS: usize = 5;

pub const INTEGERS: [&str; 8] = ["sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong"];
pub const NUMBERS: [&str; 12] =
    ["sbyte", "byte", "short", "ushort", "int", "uint", "long", "ulong", "int", "long", "float", "double"];

/// Variables that every method has, beside its own locals.
const SETUP: &str = "Pair pair = default; Nest nest = new Nest { Items = ints }; Twice twice = default; \
    Node node = x % 3 == 0 ? new Leaf() : new Node(); var shorts = new short[3]; var reals = new double[4];";
const SHARED_PLACES: [(&str, &str); 14] = [
    ("x", "int"),
    ("y", "long"),
    ("r", "int"),
    ("total", "ulong"),
    ("pair.A", "int"),
    ("pair.B", "byte"),
    ("pair.C", "double"),
    ("nest.A", "short"),
    ("nest.B", "long"),
    ("nest.P.A", "int"),
    ("node.A", "uint"),
    ("node.B", "float"),
    ("node.P.B", "byte"),
    ("twice.Calls", "int"),
];

pub struct Generator {
    pub rng: Rng,
    /// The variables that may be assigned, with their types.
    pub places: Vec<(String, &'static str)>,
    /// The counters of the loops around this point, which may only be read.
    pub counters: Vec<String>,
    /// A method calls only earlier ones, so that every program ends.
    pub earlier_methods: usize,
    pub names_used: usize,
}

pub fn batch(seeds: Range<u64>) -> String {
    let runs: String = seeds.clone().map(|seed| format!("Kit.Run({seed}, P{seed}.Run);\n")).collect();
    runs + include_str!("prelude.cs") + &seeds.map(program).collect::<String>()
}

fn program(seed: u64) -> String {
    let mut generator = Generator {
        rng: Rng::with_seed(seed),
        places: Vec::new(),
        counters: Vec::new(),
        earlier_methods: 0,
        names_used: 0,
    };
    let methods: String = (0..METHODS).map(|number| generator.method(number)).collect();
    let calls: String = (0..METHODS)
        .map(|number| format!("Kit.Mix(M{number}(round - 2, (long)total, ref ints[round % 8], ints)); "))
        .collect();
    format!(
        "\nstatic class P{seed}\n{{\nstatic ulong total = {seed};\n\
        public static void Run(int round) {{ int[] ints = {{ 3, -1, 4, 1, -5, 9, 2, round }}; {calls}}}\n{methods}}}\n"
    )
}

impl Generator {
    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())]
    }

    pub fn fresh_name(&mut self, prefix: &str) -> String {
        self.names_used += 1;
        format!("{prefix}{}", self.names_used)
    }

    fn method(&mut self, number: usize) -> String {
        self.earlier_methods = number;
        self.places = SHARED_PLACES.iter().map(|&(place, ty)| (place.into(), ty)).collect();
        let mut code = format!("static long M{number}(int x, long y, ref int r, int[] ints)\n{{\n{SETUP}\n");
        for _ in 0..LOCALS {
            let (name, ty) = (self.fresh_name("v"), self.pick(&NUMBERS));
            code += &format!("{ty} {name} = {};\n", self.expression(ty, 0));
            // Locals are what the optimiser works hardest on, so they are chosen most often.
            self.places.extend(std::iter::repeat_n((name, ty), 3));
        }
        code += &self.statements(STATEMENTS, 3, true);
        self.places.dedup();
        code.extend(self.places.iter().map(|(place, ty)| mix(place, ty)));
        code + "Kit.Mix(shorts[1] + reals[2]);\nreturn y;\n}\n"
    }
}

pub fn mix(value: &str, ty: &str) -> String {
    format!("Kit.Mix(({}){value}); ", if INTEGERS.contains(&ty) { "long" } else { "double" })
}
