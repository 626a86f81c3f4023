use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::ast::{CompilationUnit, Expr, ExprKind, StmtKind};
use crate::{Format, MAX_NESTING, ParseOptions, SourceMap};

/// The tree, and each diagnostic as `line CODE`.
fn parse(bytes: &[u8]) -> (SourceMap, CompilationUnit, Vec<String>) {
    let mut sources = SourceMap::new();
    let file = sources.add_bytes("a.cs", bytes);
    let (unit, diagnostics) = crate::parse(&sources, file, &ParseOptions::default());
    assert_eq!(
        crate::render(&sources, &diagnostics, Format::Human { colour: false }).is_empty(),
        diagnostics.is_empty()
    );
    let found = diagnostics.iter().map(|each| format!("{} {}", sources.location(each.span).unwrap().line, each.code));
    let found = found.collect();
    (sources, unit, found)
}

fn errors(text: &str) -> String {
    parse(text.as_bytes()).2.join(", ")
}

/// An expression, with brackets that show how it was grouped.
fn grouped(expression: &str) -> String {
    fn show(sources: &SourceMap, expr: &Expr) -> String {
        let show = |inner: &Expr| show(sources, inner);
        match &expr.kind {
            ExprKind::Binary { op, left, right } => format!("‹{} {} {}›", show(left), op.as_str(), show(right)),
            ExprKind::Assign { target, value, .. } => format!("‹{} = {}›", show(target), show(value)),
            ExprKind::Conditional { condition, when_true, when_false } => {
                format!("‹{} ? {} : {}›", show(condition), show(when_true), show(when_false))
            }
            ExprKind::ConditionalAccess { receiver, access } => format!("‹{} then {}›", show(receiver), show(access)),
            ExprKind::Cast { ty, operand } => format!("‹{} from {}›", sources.text(ty.span), show(operand)),
            ExprKind::Call { target, arguments, .. } => {
                let arguments: Vec<_> = arguments.iter().map(|argument| show(&argument.value)).collect();
                format!("{}({})", show(target), arguments.join(" | "))
            }
            _ => sources.text(expr.span).to_owned(),
        }
    }
    let (sources, unit, errors) = parse(format!("return {expression};").as_bytes());
    let (StmtKind::Return(Some(expr)), []) = (&unit.statements[0].kind, &errors[..]) else { panic!("{errors:?}") };
    show(&sources, expr)
}

#[test]
fn operators_group_by_precedence() {
    assert_eq!(grouped("a - b - c * d >>> e"), "‹‹‹a - b› - ‹c * d›› >>> e›");
    assert_eq!(grouped("a = b ?? c ?? d || e"), "‹a = ‹b ?? ‹c ?? ‹d || e››››");
    assert_eq!(grouped("a is 1 | b"), "‹a is 1 | b›");
}

#[test]
fn the_token_after_angle_brackets_decides_what_they_are() {
    assert_eq!(grouped("F(G<A, B>(7))"), "F(G<A, B>(7))");
    assert_eq!(grouped("F(G<A, B>7)"), "F(‹G < A› | ‹B > 7›)");
    assert_eq!(grouped("F(G<A, B>>7)"), "F(‹G < A› | ‹B >> 7›)");
}

#[test]
fn casts_are_told_from_parentheses() {
    assert_eq!(grouped("(a) - b"), "‹(a) - b›");
    assert_eq!(grouped("(int) - b"), "‹int from - b›");
    assert_eq!(grouped("(a)(b)"), "‹a from (b)›");
    assert_eq!(grouped("(a)!"), "(a)!");
}

#[test]
fn question_marks_are_told_apart() {
    assert_eq!(grouped("a ? [b] : c"), "‹a ? [b] : c›");
    assert_eq!(grouped("a ? b?[c] : d"), "‹a ? ‹b then ?[c]› : d›");
    assert_eq!(grouped("a ? b ? [c] : d : e"), "‹a ? ‹b ? [c] : d› : e›");
    assert_eq!(grouped("a is T ? b : c"), "‹a is T ? b : c›");
    assert_eq!(grouped("a ? (b) => c : d"), "‹a ? (b) => c : d›");
    assert_eq!(grouped("a?.b?.c = d"), "‹a then ‹?.b then ‹?.c = d›››");
}

#[test]
fn each_mistake_gives_one_message() {
    assert_eq!(errors("F(1;\nG(2);\nH(3 4);\nI()\nJ();"), "1 CS1026, 3 CS1003, 4 CS1002");
    assert_eq!(errors("for (int i = ; i < 3; i++)\n{\n    F();\n}\nG(,);"), "1 CS1525, 5 CS0839");
    assert_eq!(errors("class C {\n  void F() {\n    if (a) {\n  }\n  int x;\n}"), "6 CS1513");
    assert_eq!(errors("var s = \"abc;\nF(s);"), "1 CS1010");
}

#[test]
fn directives_renumber_lines_and_silence_warnings() {
    assert_eq!(errors("#line 100\nF(;\n#line default\nG();\nH(;"), "100 CS1026, 5 CS1026");
    let text = "#pragma warning disable CS0078, IDE1\nF(1l);\n#pragma warning restore 78\nF(1l);";
    assert_eq!(errors(text), "4 CS0078");
}

#[test]
fn a_file_that_is_not_text_is_refused_at_its_line() {
    assert_eq!(parse(b"F();\nG(\"caf\xE9\");").2, ["2 RCLR0002"]);
    assert_eq!(parse(b"\xFF\xFEF\0(\0)\0;\0").1.statements.len(), 1);
}

#[test]
fn flat_chains_have_no_limit() {
    for link in [" + a", ".F()", "?.a", " ?? a", " ? a : a", " = a", " < a"] {
        assert_eq!(errors(&format!("x = a{};", link.repeat(if link == " < a" { 100 } else { 10_000 }))), "", "{link}");
    }
    assert_eq!(errors(&format!("if (a) F();{}", " else if (a) F();".repeat(10_000))), "");
}

#[test]
fn deep_nesting_is_refused() {
    let deep = MAX_NESTING as usize + 1;
    for (open, close) in [("(", ")"), ("[", "]"), ("!", ""), ("x => ", ""), ("$\"{", "}\""), ("() => { return ", "; }")]
    {
        assert_eq!(errors(&format!("x = {}1{};", open.repeat(deep), close.repeat(deep))), "1 CS8078", "{open}");
    }
}

/// Has most of the grammar in it.
const SAMPLE: &str = r#"
#if A || !B
using static System.Math; using P = (int a, int b);
#endif
var (a, b) = (1, 2.5m); int[]? c = [1, .. d]; await foreach (var e in f) { yield return e?[0] ?? -1; }
switch (a) { case > 1 and not (2 or 3) when b is { X.Y: [_, .. var r] } p: goto default; default: break; }
F($"{a,3:x}{{", $$""" {{b}} """, 'c', out var g, static async (int h) => await h, from i in c orderby i select i);
try { using var j = new T<int> { K = { 1 }, [0] = 2 }; } catch (E k) when (k) { throw; } finally { }
namespace N {
[A(1, B = 2)] public sealed record R<T>(T X) : S(X), I where T : class?, new() {
    public required int P { get => field; init; } = 1; event D E; int I.this[int i] => i switch { 1 => 2, _ => 3 };
    public static R operator >>>(R a, int b) => a with { X = (T)b }; unsafe delegate*<ref int, void> f;
    extension<U>(U u) { void M() { for (scoped ref int i = ref u; ; i++) fixed (int* p = &i) p->x = sizeof(int); } }
} enum E : byte { A = 1, } }
"#;

#[test]
fn the_sample_is_valid() {
    assert_eq!(errors(SAMPLE), "");
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000, rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn mangled_source_gives_diagnostics_inside_the_file(
        edits in prop::collection::vec(any::<(u8, usize, usize)>(), 1..6),
    ) {
        let mut pieces: Vec<&str> = SAMPLE.split_inclusive(|c: char| !c.is_alphanumeric()).collect();
        for (action, at, from) in edits {
            let (at, other) = (at % pieces.len(), pieces[from % pieces.len()]);
            match action % 8 {
                0 => pieces.truncate(at + 1),
                1..=3 => pieces[at] = "",
                4 | 5 => pieces[at] = other,
                _ => pieces.insert(at, other),
            }
        }
        let mut sources = SourceMap::new();
        let file = sources.add("a.cs", pieces.concat());
        let (_, diagnostics) = crate::parse(&sources, file, &ParseOptions::default());
        prop_assert!(diagnostics.iter().all(|found| sources.file(file).span().contains(found.span)));
        prop_assert_eq!(crate::render(&sources, &diagnostics, Format::Short).lines().count(), diagnostics.len());
        crate::render(&sources, &diagnostics, Format::Human { colour: true });
    }
}
