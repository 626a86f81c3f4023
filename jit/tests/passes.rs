//! What each pass removes, and what it must leave. Each test compiles a little C#, and looks at the final graph of `F`.

mod support;

use rclr_jit::Listing;
use rclr_vm::Method;
use rclr_vm::analysis::BlockId;

/// The optimised graph of the method `F`, which is among these members of a class.
fn graph(members: &str) -> Graph {
    final_graph(listing(method_after("", members), None))
}

/// `F`, once the interpreter has run these statements and so made its profile.
fn method_after(statements: &str, members: &str) -> Method {
    let class = format!("unsafe class Test {{ static void Main() {{ {statements} }} {members} }}");
    let program = support::load(support::compile(&format!("using System.Runtime.CompilerServices; {class}")));
    let test = program.find_type("", "Test").unwrap();
    if !statements.is_empty() {
        assert_eq!(test.vm.run(program, &[]).unwrap(), 0);
    }
    test.methods_named("F").next().unwrap()
}

fn listing(method: Method, from_loop: Option<BlockId>) -> Listing {
    rclr_jit::listing(method, from_loop, rclr_jit::Target::host()).unwrap()
}

fn final_graph(mut listing: Listing) -> Graph {
    Graph(listing.stages.pop().unwrap().1)
}

struct Graph(String);

impl Graph {
    #[track_caller]
    fn has(&self, count: usize, text: &str) -> &Graph {
        assert_eq!(self.0.matches(text).count(), count, "occurrences of '{text}' in\n{}", self.0);
        self
    }

    #[track_caller]
    fn lacks(&self, text: &str) -> &Graph {
        self.has(0, text)
    }

    #[track_caller]
    fn keeps(&self, text: &str) -> &Graph {
        assert!(self.0.contains(text), "'{text}' is missing from\n{}", self.0);
        self
    }

    /// The one block that branches back to itself.
    #[track_caller]
    fn inner_loop(&self) -> Graph {
        let loops_to_itself = |block: &&str| block.contains(&format!("→ b{}(", block.split('(').next().unwrap()));
        let blocks: Vec<&str> = self.0.split("\nb").filter(loops_to_itself).collect();
        assert_eq!(blocks.len(), 1, "loops of one block in\n{}", self.0);
        Graph(blocks[0].to_owned())
    }
}

const BOUNDS_CHECK: &str = "Check(IndexOutOfRange)";
const NULL_CHECK: &str = "Check(NullReference)";
const NO_INLINING: &str = "[MethodImpl(MethodImplOptions.NoInlining)]";

mod inlining {
    use super::*;

    #[test]
    fn small_callees_are_inlined_and_their_constants_propagate() {
        graph("static int Scale(int x, bool twice) => twice ? x * 2 : x / x; static int F() => Scale(21, true);")
            .lacks("Call")
            .lacks("Branch")
            .keeps("Return 42");
    }

    #[test]
    fn recursion_is_unrolled_only_so_far() {
        graph("static int F(int n) => n < 2 ? n : F(n - 1) + F(n - 2);").has(8, "Call");
    }

    #[test]
    fn methods_that_need_their_own_frame_stay_calls() {
        graph(&format!("{NO_INLINING} static int G() => 1; static int F() => G();")).has(1, "Call");
        graph("static int G(int n) { int* p = stackalloc int[n]; return *p; } static int F() => G(3);").has(1, "Call");
        graph("static int G(int n) { try { return 1 / n; } catch when (n == 0) { return 0; } } static int F(int n) => G(n);")
            .has(1, "Call");
    }
}

mod promotion {
    use super::*;

    const POINT: &str = "struct P { public int X, Y; public void Move(int d) { X += d; Y -= d; } }";

    #[test]
    fn a_struct_leaves_memory_once_its_methods_are_inlined() {
        graph(&format!("{POINT} static int F(P p) {{ p.Move(3); return p.X * p.Y; }}")).lacks("slot");
    }

    #[test]
    fn a_struct_whose_address_escapes_stays_in_memory() {
        graph(&format!(
            "{POINT} {NO_INLINING} static void G(ref P p) {{ }} static int F(P p) {{ G(ref p); return p.X; }}"
        ))
        .keeps("Load(I32 Frame");
    }

    const WIDE: &str = "struct W { public long A, B, C, D, E, F, G, H, I, J; }";

    #[test]
    fn only_the_fields_that_are_read_of_a_large_copy_are_loaded() {
        graph(&format!("{WIDE} static long F(ref W w) {{ W copy = w; w.A = 0; return copy.A + copy.J; }}"))
            .lacks("slot")
            .has(2, "Load");
    }

    #[test]
    fn a_large_struct_that_is_passed_on_is_copied_whole() {
        graph(&format!("{WIDE} {NO_INLINING} static void G(W w) {{ }} static void F(ref W w) => G(w);")).has(1, "Copy");
    }

    #[test]
    fn an_array_initialiser_is_a_plain_copy() {
        graph("static int[] F() => new[] { 1, 2, 3, 4, 5 };").lacks("Call").has(1, "CopyBytes");
    }

    #[test]
    fn a_stackalloc_is_a_slot_unless_it_may_be_repeated() {
        graph("static int F(int i) { int* p = stackalloc int[4]; return p[i]; }").lacks("LocalAlloc");
        graph("static void F(int** p, int n) { while (n-- > 0) { int* q = stackalloc int[4]; p[n] = q; } }")
            .keeps("LocalAlloc");
    }

    #[test]
    fn overlapping_accesses_stay_in_memory() {
        graph("static byte F(int x) => ((byte*)&x)[1];").keeps("Load(U8 Frame");
    }
}

mod value_numbering {
    use super::*;

    #[test]
    fn a_repeated_load_and_its_null_check_go() {
        graph("int a, b; static int F(Test t) { int x = t.a; t.b = 1; return x + t.a; }")
            .has(1, "Load")
            .has(1, NULL_CHECK);
    }

    #[test]
    fn a_load_stays_after_whatever_may_have_changed_it() {
        graph("int a; static int F(Test t, Test u) { int x = t.a; u.a = 1; return x + t.a; }").has(2, "Load");
        graph("int a; static int F(Test t, ref int r) { int x = t.a; r = 1; return x + t.a; }").has(2, "Load");
        graph("volatile int a; static int F(Test t) => t.a + t.a;").has(2, "Load");
    }

    #[test]
    fn the_length_of_an_array_made_in_a_try_block_is_known() {
        graph("static int F(long n) { try { return new int[n].Length; } catch { return 0; } }").lacks("Load");
    }

    #[test]
    fn a_handler_does_not_learn_from_the_check_that_failed() {
        graph("int a; static int F(Test t) { try { return t.a; } catch { return t.a; } }").has(2, NULL_CHECK);
    }
}

mod devirtualisation {
    use super::*;

    const SHAPES: &str = "interface I { int M(); } class A : I { public virtual int M() => 7; } class B : A { public override int M() => 8; }";

    #[test]
    fn a_new_object_has_an_exact_type() {
        graph(&format!("{SHAPES} static int F() {{ I i = new B(); return i is A ? i.M() : 0; }}")).keeps("Return 8");
    }

    #[test]
    fn a_class_that_can_be_extended_does_not() {
        graph(&format!("{SHAPES} static int F(A a) => a.M();")).has(1, "Dispatch");
    }
}

mod bounds_checks {
    use super::*;

    #[test]
    fn loops_over_an_array_need_none() {
        for header in
            ["int i = 0; i < a.Length; i++", "int i = a.Length - 1; i >= 0; i--", "int i = 1; i < a.Length - 1; i++"]
        {
            graph(&format!("static int F(int[] a) {{ int s = 0; for ({header}) s += a[i]; return s; }}"))
                .lacks(BOUNDS_CHECK);
        }
    }

    #[test]
    fn spans_strings_and_new_arrays_need_none() {
        graph("static int F(Span<int> a) { int s = 0; foreach (int x in a) s += x; return s; }").lacks(BOUNDS_CHECK);
        graph("static int F(string a) { int s = 0; foreach (char x in a) s += x; return s; }").lacks(BOUNDS_CHECK);
        graph("static int[] F(int n) { var a = new int[n]; for (int i = 0; i < n; i++) a[i] = i; return a; }")
            .lacks(BOUNDS_CHECK);
        graph("static int F(int x) => (new int[16])[x & 15];").lacks(BOUNDS_CHECK);
    }

    #[test]
    fn loops_that_can_leave_the_array_keep_theirs() {
        for (header, index) in [
            ("int i = 0; i <= a.Length; i++", "i"),
            ("int i = n; i < a.Length; i++", "i"),
            ("int i = 0; i < n; i++", "i"),
            ("int i = 0; i < a.Length; i++", "i + 1"),
            ("int i = 0; i < a.Length; i++", "i - 1"),
            ("int i = 0; i < a.Length; i--", "i"),
            ("int i = 0; i < a.Length; i += 0x7FFF0000", "i"),
            ("int i = a.Length; i >= 0; i--", "i"),
        ] {
            graph(&format!("static int F(int[] a, int n) {{ int s = 0; for ({header}) s += a[{index}]; return s; }}"))
                .keeps(BOUNDS_CHECK);
        }
    }
}

mod loops {
    use super::*;

    #[test]
    fn invariant_loads_and_checks_leave_the_loop() {
        let source = "static double F(double[][] a, double[] b, int r, int n) { double s = 0; for (int k = 0; k < n; k++) s += a[r][k] * b[k]; return s; }";
        graph(source).inner_loop().lacks(NULL_CHECK).has(2, BOUNDS_CHECK).has(2, "Load");
    }

    #[test]
    fn a_load_that_the_loop_may_change_stays_in_it() {
        let source = "int a; static void F(Test t, ref int r, int n) { for (int k = 0; k < n; k++) r = t.a + k; }";
        graph(source).inner_loop().has(1, "Load");
    }

    #[test]
    fn the_lengths_of_a_grid_are_read_once() {
        let source = "static void F(int[,] g, int r) { for (int c = 0; c < g.GetLength(1); c++) g[r, c] = 0; }";
        graph(source).lacks("Call").inner_loop().lacks("Load");
    }

    #[test]
    fn a_few_known_turns_are_unrolled() {
        let sum = |header: &str| {
            graph(&format!("static int F(int[] a, int n) {{ int s = 0; {header} s += a[i]; return s; }}"))
        };
        sum("for (int i = 0; i < 4; i++)").lacks("Branch").has(4, "Element(16");
        sum("for (int k = 0; k < 2; k++) for (int i = 2; i >= 0; i--)").lacks("Branch");
        sum("for (int i = 0; i < 100; i++)").inner_loop();
        sum("for (int i = 0; i < n; i++)").inner_loop();
    }

    #[test]
    fn only_a_loop_that_might_not_end_is_polled() {
        graph("static int F(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }").lacks("Poll");
        graph("static volatile bool done; static void F() { while (!done) { } }").has(1, "Poll");
    }
}

mod escape_analysis {
    use super::*;

    #[test]
    fn boxes_closures_and_delegates_that_stay_local_are_not_allocated() {
        graph("static int Open(object o) => (int)o; static int F(int x) => Open(x);").lacks("Allocate");
        graph("static int F(int x) { Func<int, int> add = y => x + y; return add(add(1)); }")
            .lacks("Allocate")
            .lacks("Call");
    }

    #[test]
    fn an_object_that_escapes_or_has_a_finalizer_is() {
        graph("static object kept; static void F(int x) { kept = x; }").has(1, "Allocate");
        graph("class R { ~R() { } } static void F() { new R(); }").has(1, "Allocate");
    }
}

mod handlers {
    use super::*;

    #[test]
    fn a_finally_with_nothing_left_to_do_goes() {
        graph("struct D : IDisposable { public void Dispose() { } } static int F(int[] a) { using (new D()) return a[0]; }")
            .lacks("Try")
            .lacks("Unwind");
    }

    #[test]
    fn one_that_does_something_stays() {
        graph("static int n; static int F(int[] a) { try { return a[0]; } finally { n = 1; } }")
            .has(1, "SuspendUnwind")
            .has(2, "Store");
    }
}

mod barriers {
    use super::*;

    #[test]
    fn a_new_object_needs_none_until_a_safepoint() {
        graph("object a; static Test F(object o) => new Test { a = o };").lacks("barrier");
        graph("object a; static Test F() => new Test { a = new object() };").has(1, "barrier");
    }
}

mod selects {
    use super::*;

    #[test]
    fn a_choice_between_integers_needs_no_branch() {
        graph("static int F(int a, int b) { int m = a; if (b > a) m = b; return m * 3; }")
            .has(1, "Select")
            .lacks("Branch");
    }

    #[test]
    fn what_may_throw_stays_behind_its_branch() {
        graph("static int F(int a, int b) { int q = 0; if (b != 0) q = a / b; return q * 3; }").lacks("Select");
    }
}

mod threading {
    use super::*;

    #[test]
    fn an_inlined_condition_is_not_tested_twice() {
        let source = "static int n; static bool Step(int x) { if (x > 0) { n++; return true; } n--; return false; }
                      static void F(int x) { if (Step(x)) n *= 3; }";
        graph(source).has(1, "Branch");
    }
}

mod isolation {
    use super::*;

    #[test]
    fn a_loop_gets_copies_only_in_a_method_that_calls() {
        let sum = "int s = 0; foreach (int x in a) s += x;";
        graph(&format!("static int F(int[] a) {{ {sum} return s; }}")).lacks("Isolate");
        graph(&format!("{NO_INLINING} static void G() {{ }} static int F(int[] a) {{ G(); {sum} G(); return s; }}"))
            .keeps("Isolate");
    }
}

mod profiles {
    use super::*;

    const HASH: &str = "static int G(int x) => (x * 31 + 7 ^ x >> 3) * (x - 5 | x << 9) + x / 3;";

    fn after_100_calls(members: &str) -> Graph {
        final_graph(listing(method_after("for (int i = 0; i < 100; i++) F(i);", members), None))
    }

    #[test]
    fn a_call_that_was_never_made_is_not_inlined() {
        after_100_calls(&format!("{HASH} static int F(int x) => x < 0 ? G(x) : G(x + 1);")).has(1, "Call");
    }

    #[test]
    fn a_callee_that_runs_for_long_is_not_inlined() {
        let sum = "static int G(int n) { int s = 0; for (int i = 0; i < n; i++) s += i; return s; }";
        let source = format!("{sum} static int F(int n) => G(n);");
        final_graph(listing(method_after("F(300);", &source), None)).has(1, "Call");
        final_graph(listing(method_after("F(3);", &source), None)).lacks("Call");
    }

    #[test]
    fn only_a_choice_that_went_both_ways_becomes_a_select() {
        let source = |limit| format!("static int F(int x) {{ int y = x; if (x > {limit}) y += 5; return y * 3; }}");
        after_100_calls(&source(50)).has(1, "Select");
        after_100_calls(&source(500)).lacks("Select").keeps("cold");
    }

    #[test]
    fn code_for_a_loop_leaves_out_what_has_not_run() {
        let source = "static int n; static void F(int turns) {
                          do n += 3; while (--turns > 0);
                          if (n < 0) for (int i = 0; i < 100; i++) n *= 7; }";
        let method = method_after("F(50);", source);
        final_graph(listing(method, Some(BlockId(1)))).lacks("Multiply");
        final_graph(listing(method, None)).keeps("Multiply");
    }
}

mod lowering {
    use super::*;

    #[test]
    fn only_an_explicit_multiply_add_is_fused() {
        graph("static float F(float a, float b) => MathF.FusedMultiplyAdd(a, a, b);")
            .has(1, "MultiplyAdd ")
            .lacks("Call");
        graph("static float F(float a, float b) => a * a + b;").lacks("MultiplyAdd");
    }

    #[test]
    fn types_are_compared_without_their_objects() {
        graph("static bool F(object a, object b) => a.GetType() == b.GetType();").lacks("TypeObject").has(2, "Null");
        graph("static bool F(object a, Type b) => a.GetType() == b;").has(1, "TypeObject");
    }

    #[test]
    fn two_shifts_that_make_a_rotation_are_one() {
        let rotates = |body| {
            listing(method_after("", &format!("static uint F(uint x, int n) => {body};")), None)
                .cranelift
                .contains("rotl")
        };
        assert!(rotates("x << 5 | x >> 27") && rotates("x >> n | x << 32 - n"));
        assert!(!rotates("x << 5 | x >> 26") && !rotates("x << n | (x + 1) >> 32 - n"));
    }
}
