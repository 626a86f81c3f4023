//! Programs that are very long must run, and those that are too deep or that explode must be refused.
//!
//! Nothing here is timed. All of it runs in 4 GB of address space, and at sizes where quadratic work would show.

use assert_cmd::Command;
use libtest_mimic::{Failed, Trial};

use crate::case::{command, step};
use crate::modes::RCLR;

pub fn trials() -> Vec<Trial> {
    let long = [long_expressions(), long_switches(), long_bodies(), nested_programs()].concat();
    let long = long.into_iter().map(|(name, source, expected)| {
        Trial::test(format!("limits::runs_{name}"), move || expect_output(source, expected))
    });
    let excessive = [excessive_csharp(), excessive_il()].concat().into_iter().map(|(file, source, message)| {
        Trial::test(format!("limits::refuses_{file}"), move || expect_refusal(file, &source, message))
    });
    long.chain(excessive).collect()
}

/// A name, a program, and what it prints; or a file's name, its content, and part of the error.
type Example = (&'static str, String, &'static str);

/// The statements, where `x` is 1 and the compiler cannot know it.
fn with_x(statements: String) -> String {
    format!("int[] a = [1]; int x = a[0]; {statements}")
}

fn print(value: String) -> String {
    with_x(format!("Console.Write({value});"))
}

fn long_expressions() -> Vec<Example> {
    let sum = repeat(20_000, " + ", |_| "x".into());
    let structs = repeat(70_000, ", ", |_| "new() { X = x }".into());
    vec![
        ("sum", print(sum.clone()), "20000"),
        ("sum_in_lambda", print(format!("a.Sum(_ => {sum})")), "20000"),
        ("conjunction", print(repeat(10_000, " && ", |i| format!("x < {}", i + 2))), "True"),
        ("holes", print(format!("$\"{}\".Length", "{x}".repeat(10_000))), "10000"),
        ("calls", print(format!("\"a\"{}", ".Trim()".repeat(3_000))), "a"),
        ("extension_calls", print(format!("a{}[0]", ".ToArray()".repeat(5_000))), "1"),
        ("initializer", print(format!("new[] {{ {} }}[^1]", repeat(100_000, ", ", |i| i.to_string()))), "99999"),
        ("struct_initializers", print(format!("new S[] {{ {structs} }}[^1].X")) + "struct S { public int X; }", "1"),
        ("tuple", with_x(format!("var t = ({}); Console.Write(t.Item200);", repeat(200, ", ", |_| "x".into()))), "1"),
    ]
}

fn long_switches() -> Vec<Example> {
    let choose = |statement| with_x(format!("int found = 0; x += 4998; {statement} Console.Write(found);"));
    let cases = repeat(5_000, " ", |i| format!("case {i}: found = {i}; break;"));
    let ladder = repeat(10_000, " else ", |i| format!("if (x == {i}) found = {i};"));
    let switch = |operand, arms| choose(format!("found = {operand} switch {{ {arms}, _ => -1 }};"));
    let flags = |value: &dyn Fn(usize) -> &'static str| format!("({})", repeat(40, ", ", |i| value(i).into()));
    let scattered = |arm: usize| flags(&|i| if [arm, (arm * 7 + 3) % 40].contains(&i) { "true" } else { "_" });
    vec![
        ("else_if", choose(ladder.clone()), "4999"),
        ("else_if_in_lambda", choose(format!("a.Sum(_ => {{ {ladder} return 0; }});")), "4999"),
        ("switch", choose(format!("switch (x) {{ {cases} }}")), "4999"),
        ("string_switch", switch("$\"{x}\"".into(), repeat(5_000, ", ", |i| format!("\"{i}\" => {i}"))), "4999"),
        ("range_switch", switch("x".into(), repeat(5_000, ", ", |i| format!("<= {i} => {i}"))), "4999"),
        ("guarded_switch", switch("x".into(), repeat(5_000, ", ", |i| format!("> 0 when x == {i} => {i}"))), "4999"),
        ("alternatives", print(format!("x is {}", repeat(10_000, " or ", |i| (9_999 - i).to_string()))), "True"),
        (
            "unrelated_cases",
            switch(flags(&|_| "x > 0"), repeat(40, ", ", |i| format!("{} when x == 4960 + {i} => {i}", scattered(i)))),
            "39",
        ),
    ]
}

fn long_bodies() -> Vec<Example> {
    let unused = repeat(15_000, "\n", |i| format!("int v{i} = {i}; const int c{i} = {i};"));
    let then_print = |statements| with_x(format!("{statements} Console.Write(x);"));
    let classes = repeat(5_000, " ", |i| format!("class C{i} {{ public int M() => 1; }}"));
    vec![
        ("unused_locals", then_print("\n#pragma warning disable 219\n".to_owned() + &unused), "1"),
        ("locals", then_print(repeat(10_000, " ", |i| format!("int v{i} = x; x = v{i} + 1;"))), "10001"),
        ("handlers", then_print("try { x++; } finally { x++; }".repeat(5_000)), "10001"),
        ("classes", then_print(repeat(5_000, " ", |i| format!("x += new C{i}().M();"))) + &classes, "5001"),
    ]
}

fn nested_programs() -> Vec<Example> {
    let tasks = nest(12, "Console.Write(1);", |_, inner| format!("await Task.Run(async () => {{ {inner} }});"));
    let sums = |body: fn(String) -> String| {
        print(nest(12, "x", |i, inner| format!("a.Sum(p{i} => {})", body(format!("p{i} + {inner}")))))
    };
    vec![
        ("expression_lambdas", sums(|value| value), "13"),
        ("block_lambdas", sums(|value| format!("{{ return {value}; }}")), "13"),
        ("async_lambdas", tasks, "1"),
        ("deep_type", print(format!("new {}().Count", nest(300, "int", |_, inner| format!("List<{inner}>")))), "0"),
    ]
}

fn excessive_csharp() -> Vec<Example> {
    let overloads = ["int", "long", "char"].map(|ty| format!("public static int M(Func<{ty}, int> f) => 1;")).concat();
    let overloaded = nest(12, "1", |i, inner| format!("C.M(p{i} => {inner})"));
    let doubled = nest(40, "1", |_, inner| format!("Pair({inner})"));
    let constants = repeat(40, " ", |i| format!("const string s{} = s{i} + s{i};", i + 1));
    vec![
        ("parentheses.cs", format!("var x = {}1{};", "(".repeat(50_000), ")".repeat(50_000)), "CS8078"),
        ("blocks.cs", "{".repeat(50_000) + &"}".repeat(50_000), "CS8078"),
        ("type_arguments.cs", format!("{}int{} x;", "List<".repeat(5_000), ">".repeat(5_000)), "CS8078"),
        ("long_sum.cs", print("x + ".repeat(200_000) + "x"), "CS8078"),
        ("long_assignment.cs", print("x = ".repeat(200_000) + "x"), "CS8078"),
        ("mistake_after_long_sum.cs", print("x + ".repeat(99_000) + "y"), "CS0103"),
        ("doubling_type.cs", format!("var x = {doubled}; static (T, T) Pair<T>(T value) => (value, value);"), "CS8078"),
        (
            "doubling_name.cs",
            format!("; class X<A, B> {{ class Y : X<Y, Y> {{ {}Y y; }} }}", "Y.".repeat(40)),
            "CS8078",
        ),
        ("doubling_constant.cs", format!("const string s0 = \"a\"; {constants}"), "CS8095"),
        ("overloaded_lambdas.cs", format!("{overloaded}; class C {{ {overloads} }}"), "CS8078"),
        ("endless_instantiation.cs", "F(1); static void F<T>(T x) => F(new List<T>());".into(), "TypeLoadException"),
    ]
}

fn excessive_il() -> Vec<Example> {
    let main = |code| format!(".method static void Main() {{ .entrypoint {code} ret }}");
    let arrays = nest(400, "int32", |_, inner| format!("class [A]G<{inner}>{}", "[]".repeat(400)));
    let endless = ".class interface A<T> implements class A<class A<!0>>, class A<!0[]> {}
        .class C implements class A<int32> { .method public instance void .ctor() { ret } }";
    let is_disposable = "newobj instance void C::.ctor() isinst [System.Runtime]System.IDisposable";
    let copies = format!("#define MANY \"{}\"\n", "nop ".repeat(50_000));
    vec![
        ("blocks.il", main("{".repeat(50_000) + &"}".repeat(50_000)), "nested more than"),
        ("reals.il", main(format!("ldc.r4 {}", "float32(".repeat(100_000))), "nested more than"),
        ("arrays.il", main(format!("ldtoken {arrays}")), "nested more than"),
        ("macros.il", copies + &main("MANY ".repeat(50_000)), "macros"),
        (
            "endless_interfaces.il",
            endless.to_owned() + &main(format!("{is_disposable} pop ldnull throw")),
            "NullReference",
        ),
        ("data.il", ".data int64 [65535] ".repeat(20_000), "larger than"),
    ]
}

fn rclr_in_4_gb() -> Command {
    let mut shell = command("sh");
    shell.args(["-c", r#"ulimit -v 4000000; exec "$0" "$@""#, RCLR]);
    shell
}

fn expect_output(source: String, expected: &str) -> Result<(), Failed> {
    let printed = String::from_utf8(step(rclr_in_4_gb().args(["run", "-"]).write_stdin(source))?)?;
    if printed == expected { Ok(()) } else { Err(format!("expected {expected}, got {printed}").into()) }
}

fn expect_refusal(file: &str, source: &str, message: &str) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    std::fs::write(folder.path().join(file), source)?;
    let output = rclr_in_4_gb().current_dir(&folder).args(["run", file]).output()?;
    let said = String::from_utf8(output.stderr)?;
    let is_refused = matches!(output.status.code(), Some(1 | 134)) && said.contains(message);
    if is_refused { Ok(()) } else { Err(format!("expected {message}, got {}:\n{said:.2000}", output.status).into()) }
}

fn repeat(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn nest(depth: usize, innermost: &str, wrap: impl Fn(usize, String) -> String) -> String {
    (0..depth).fold(innermost.to_owned(), |inner, level| wrap(level, inner))
}
