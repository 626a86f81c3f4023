//! Programs that are very long must run, and those that are too deep or that explode must be refused.

use libtest_mimic::{Failed, Trial};

use crate::case::{command, step};
use crate::modes::RCLR;

/// A name, a program, and what it prints.
fn long_programs() -> Vec<(&'static str, String, &'static str)> {
    let cases = repeat(5_000, " ", |i| format!("case {i}: found = {i}; break;"));
    let ladder = repeat(10_000, " else ", |i| format!("if (x == {i}) found = {i};"));
    let choose = |statement| format!("int x = 4999 + args.Length, found = 0; {statement} Console.Write(found);");
    let print = |value| format!("int[] a = [1]; int x = a[0]; Console.Write({value});");
    let tasks = nest(12, "Console.Write(1);", |_, inner| format!("await Task.Run(async () => {{ {inner} }});"));
    vec![
        ("sum", print(repeat(10_000, " + ", |_| "x".into())), "10000"),
        ("else_if", choose(ladder), "4999"),
        ("switch", choose(format!("switch (x) {{ {cases} }}")), "4999"),
        ("initializer", print(format!("new[] {{ {} }}[^1]", repeat(100_000, ", ", |i| i.to_string()))), "99999"),
        ("calls", print(format!("\"a\"{}", ".Trim()".repeat(3_000))), "a"),
        ("expression_lambdas", print(nest(12, "x", |i, inner| format!("a.Sum(p{i} => p{i} + {inner})"))), "13"),
        (
            "block_lambdas",
            print(nest(12, "x", |i, inner| format!("a.Sum(p{i} => {{ return p{i} + {inner}; }})"))),
            "13",
        ),
        ("async_lambdas", tasks, "1"),
    ]
}

fn excessive_programs() -> Vec<(&'static str, String)> {
    let overloads = ["int", "long", "char"].map(|ty| format!("public static int M(Func<{ty}, int> f) => 1;")).concat();
    let overloaded = nest(12, "1", |i, inner| format!("C.M(p{i} => {inner})"));
    let doubled = nest(40, "1", |_, inner| format!("Pair({inner})"));
    vec![
        ("parentheses", format!("var x = {}1{};", "(".repeat(50_000), ")".repeat(50_000))),
        ("blocks", "{".repeat(50_000) + &"}".repeat(50_000)),
        ("type_arguments", format!("{}int{} x;", "List<".repeat(5_000), ">".repeat(5_000))),
        ("doubling_type", format!("var x = {doubled}; static (T, T) Pair<T>(T value) => (value, value);")),
        ("overloaded_lambdas", format!("{overloaded}; class C {{ {overloads} }}")),
    ]
}

pub fn trials() -> Vec<Trial> {
    let long = long_programs().into_iter().map(|(name, source, expected)| {
        Trial::test(format!("limits::long_{name}"), move || expect_output(source, expected))
    });
    let excessive = excessive_programs()
        .into_iter()
        .map(|(name, source)| Trial::test(format!("limits::refuses_{name}"), move || expect_refusal(source)));
    long.chain(excessive).collect()
}

fn expect_output(source: String, expected: &str) -> Result<(), Failed> {
    let printed = String::from_utf8(step(command(RCLR).args(["run", "-"]).write_stdin(source))?)?;
    if printed == expected { Ok(()) } else { Err(format!("expected {expected}, got {printed}").into()) }
}

fn expect_refusal(source: String) -> Result<(), Failed> {
    let output = command(RCLR).args(["check", "--message-format", "short", "-"]).write_stdin(source).output()?;
    let messages = String::from_utf8(output.stderr)?;
    let is_refused = output.status.code() == Some(1) && messages.contains("error CS8078");
    if is_refused { Ok(()) } else { Err(format!("expected CS8078, got {}:\n{messages}", output.status).into()) }
}

fn repeat(count: usize, separator: &str, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(separator)
}

fn nest(depth: usize, innermost: &str, wrap: impl Fn(usize, String) -> String) -> String {
    (0..depth).fold(innermost.to_owned(), |inner, level| wrap(level, inner))
}
