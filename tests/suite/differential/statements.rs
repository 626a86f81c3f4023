//! Random statements.

use super::program::{Generator, mix};

const STRUCT_MOVES: [&str; 7] = [
    "pair = nest.P;",
    "nest.P = Kit.Bump(pair, x);",
    "node.P = pair;",
    "Kit.Swap(ref pair, ref node.P);",
    "(pair, nest.P) = (nest.P, pair);",
    "node = new Leaf { P = pair };",
    "y += ((IStep)twice).Step(y);",
];

/// Objects that the JIT may keep off the heap, type tests, and a struct too large for registers.
const OBJECT_USES: [&str; 6] = [
    "y += Kit.ThroughClosure(x, y);",
    "pair = (Pair)Kit.Id<object>(nest.P);",
    "y ^= Kit.Classify((x & 1) == 0 ? node : (IStep)twice);",
    "y += Kit.SumOfList(x, ints);",
    "nest = Kit.Turn(new Large { First = nest, Second = { P = pair, Items = ints } }).Second;",
    "try { y += (new int[x & 7])[y & 3]; } catch (IndexOutOfRangeException) { y--; }",
];

impl Generator {
    /// `may_jump` is false in a `finally`, which control may not leave.
    pub fn statements(&mut self, most: usize, depth: u32, may_jump: bool) -> String {
        (0..self.rng.usize(most.div_ceil(2)..=most)).map(|_| self.statement(depth, may_jump) + "\n").collect()
    }

    fn block(&mut self, depth: u32, may_jump: bool) -> String {
        format!("{{\n{}}}", self.statements(3, depth - 1, may_jump))
    }

    fn statement(&mut self, depth: u32, may_jump: bool) -> String {
        match self.rng.u32(..if depth == 0 { 10 } else { 17 }) {
            0..=4 => self.assignment(),
            5 if self.rng.bool() => self.pick(&OBJECT_USES).into(),
            5 => self.pick(&STRUCT_MOVES).into(),
            6 => {
                let (place, ty) = self.place(0);
                mix(&place, ty)
            }
            7 if may_jump && !self.counters.is_empty() => {
                format!("if {} {};", self.condition(0), self.pick(&["break", "continue"]))
            }
            7 if may_jump => format!("if {} return {};", self.condition(0), self.expression("long", 1)),
            8 if self.earlier_methods > 0 && self.counters.is_empty() => {
                let (method, aliased) =
                    (self.rng.usize(..self.earlier_methods), self.pick(&["x", "r", "pair.A", "ints[2]"]));
                format!("y ^= M{method}({}, y, ref {aliased}, ints);", self.expression("int", 1))
            }
            7..=9 => self.through_reference(),
            10 | 11 => {
                format!("if {} {} else {}", self.condition(1), self.block(depth, may_jump), self.block(depth, may_jump))
            }
            12..=14 => self.counted_loop(depth, may_jump),
            15 => {
                let value = self.expression("int", 1);
                let [first, second] = [(); 2].map(|()| self.block(depth, may_jump));
                format!(
                    "switch ({value} & 7) {{ case 0: case 2: case 3: {first} break; case 1: case 5: {second} break; }}"
                )
            }
            _ => self.try_statement(depth, may_jump),
        }
    }

    fn assignment(&mut self) -> String {
        let (place, ty) = self.place(1);
        format!("{place} {} {};", self.pick(&["=", "=", "+=", "-=", "*="]), self.expression(ty, 2))
    }

    fn through_reference(&mut self) -> String {
        let ((place, ty), name) = (self.place(0), self.fresh_name("p"));
        format!("{{ ref {ty} {name} = ref {place}; {} {name} += {}; }}", self.assignment(), self.expression(ty, 1))
    }

    fn counted_loop(&mut self, depth: u32, may_jump: bool) -> String {
        let i = self.fresh_name("i");
        let header = match self.rng.u32(..4) {
            0 => format!("int {i} = 0; {i} < ints.Length; {i}++"),
            1 => format!("int {i} = ints.Length - 2; {i} > 0; {i} -= 2"),
            2 => format!("int {i} = 1; {i} <= (x & 3); {i}++"),
            _ => format!("int {i} = 1; {i} < 4; {i}++"),
        };
        self.counters.push(i);
        let body = self.block(depth, may_jump);
        self.counters.pop();
        format!("for ({header}) {body}")
    }

    fn try_statement(&mut self, depth: u32, may_jump: bool) -> String {
        let ((place, ty), name) = (self.place(0), self.fresh_name("e"));
        let body = format!("{}\n{place} = {};\n{}", self.assignment(), self.risky(ty), self.block(depth, may_jump));
        let class = self.pick(&["Exception", "Exception", "ArithmeticException"]);
        let filter = if self.rng.u32(..3) == 0 { format!("when {}", self.condition(1)) } else { String::new() };
        let handler = format!("catch ({class} {name}) {filter} {{ Kit.Mix({name}); {} }}", self.block(depth, may_jump));
        let finally = if self.rng.bool() { format!("finally {}", self.block(1, false)) } else { String::new() };
        format!("try {{ {body} }}\n{handler}\n{finally}")
    }
}
