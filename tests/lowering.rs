//! What a reader must be able to find in a listing, and what lowered code expects of the class library.

use rclr_emit::{Sources, analyze, console_options};
use rclr_loader::Module;
use rclr_lowering::{Pass, PrintOptions, lower_until, print};
use rclr_semantics::{BoundProgram, Compilation, WellKnownMember};

fn with_program<T>(source: &str, finish: impl FnOnce(&Compilation, BoundProgram) -> Option<T>) -> Result<T, String> {
    let mut sources = Sources::new(console_options("program"));
    sources.add("program.cs", source.as_bytes());
    let outcome = analyze(sources, vec![Module::parse_trusted(rclr_corlib_image::IMAGE).unwrap()], finish);
    outcome.result.ok_or_else(|| outcome.diagnostics.iter().map(|it| it.message.as_str()).collect())
}

fn listing(source: &str, pass: Pass, options: PrintOptions) -> Result<String, String> {
    let printed = with_program(source, |cx, program| print(cx, lower_until(cx, program, pass), &options))?;
    assert_eq!(printed.text.lines().count(), printed.origins.len());
    Ok(printed.text)
}

#[track_caller]
fn assert_shows(source: &str, pass: Pass, present: &[&str], absent: &[&str]) {
    let text = listing(source, pass, PrintOptions::default()).unwrap();
    for fragment in present {
        assert!(text.contains(fragment), "no `{fragment}` in:\n{text}");
    }
    for fragment in absent {
        assert!(!text.contains(fragment), "`{fragment}` in:\n{text}");
    }
}

#[test]
fn the_class_library_has_every_well_known_member() {
    let missing = with_program("return;", |cx, _| {
        Some(WellKnownMember::ALL.iter().filter(|&&known| cx.find_well_known_member(known).is_none()).collect())
    });
    assert_eq!(missing, Ok(Vec::<&WellKnownMember>::new()));
}

#[test]
fn foreach_indexes_an_array_and_enumerates_a_list() {
    let array = "foreach (var a in args) Console.WriteLine(a);";
    assert_shows(array, Pass::Async, &["for (int index = 0; index < items.Length;", "<Main>$"], &["try"]);
    let list = "List<int> list = [1, 2]; foreach (var n in list) Console.WriteLine(n);";
    let parts =
        ["CollectionsMarshal.SetCount", "CollectionsMarshal.AsSpan", "while (enumerator.MoveNext())", "finally"];
    assert_shows(list, Pass::Async, &parts, &[]);
}

#[test]
fn a_record_shows_its_members() {
    let members = ["EqualityContract", "PrintMembers", "GetHashCode", "<Clone>$", "Deconstruct", "operator =="];
    assert_shows("return; record Point(int X);", Pass::Async, &members, &["record"]);
}

#[test]
fn a_switch_expression_converts_its_arms_before_boxing() {
    let source = "int n = args.Length; object o = n switch { 0 => 0.5, _ => n }; Console.WriteLine(o);";
    assert_shows(source, Pass::Local, &["result = (double)n;", "(object)result"], &[]);
}

#[test]
fn only_what_crosses_a_suspension_becomes_a_field() {
    let source = "int kept = 1, brief = 2; Console.WriteLine(brief); await Task.Yield(); Console.WriteLine(kept);";
    assert_shows(source, Pass::Async, &["public int <kept>5__", "int brief = 2;", "switch (state)"], &["<brief>5__"]);
    assert_shows(source, Pass::Closures, &["await Task.Yield();"], &["state"]);
}

#[test]
fn a_display_class_is_a_struct_unless_a_delegate_needs_it() {
    let called = "int n = 0; Bump(); void Bump() => n++;";
    assert_shows(called, Pass::Closures, &["struct <>c__DisplayClass", "(ref locals)"], &["class <>c__DisplayClass"]);
    let converted = "int n = 0; Action a = Bump; a(); void Bump() => n++;";
    assert_shows(converted, Pass::Closures, &["class <>c__DisplayClass"], &["struct"]);
}

#[test]
fn one_method_is_shown_with_what_was_made_for_it() {
    let source = "return; class C { Func<int> A(int x) => () => x; IEnumerable<int> B() { yield return 1; } }";
    let only = |name: &str| listing(source, Pass::Async, PrintOptions { method: Some(name.into()), runnable: false });
    let text = only("C.A").unwrap();
    assert!(text.contains("<A>b__0") && !text.contains("<B>d__") && !text.contains("Program"), "{text}");
    assert!(only("Missing").is_err());
}

#[test]
fn a_runnable_listing_names_what_it_cannot_say() {
    let source = "new B(); class A { public A(int n) {} }
        class B : A { public B() : base(int.TryParse(\"1\", out int n) ? n : 0) { Console.Write(n); } }";
    let error = listing(source, Pass::Async, PrintOptions { method: None, runnable: true }).unwrap_err();
    assert!(error.contains("needs variables before it calls another"), "{error}");
}

#[test]
fn a_runnable_listing_refuses_a_class_in_a_variant_interface() {
    let runnable = |variance: &str| {
        let interface = "{ System.Func<int> Next(int n) => () => n + 1; }";
        let source = format!("System.Console.WriteLine(); interface I<{variance} T> {interface}");
        listing(&source, Pass::Async, PrintOptions { method: None, runnable: true })
    };
    assert!(runnable("out").unwrap_err().contains("inside a variant interface"));
    assert!(runnable("").unwrap().contains("DisplayClass"));
}
