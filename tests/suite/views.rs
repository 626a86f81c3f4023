//! The views of a program: listings, the trace, and the tour that shows them.

use std::fs;
use std::path::Path;

use libtest_mimic::{Failed, Trial};
use serde_json::Value;

use crate::case::{Case, command, step};
use crate::folder::Folder;
use crate::modes::RCLR;
use crate::trials_of;

pub fn trials() -> Vec<Trial> {
    trials_of!("views":
        the_trace_of_a_sum_shows_the_stack,
        values_look_as_csharp_writes_them,
        a_filter_shows_before_the_finally_that_it_precedes,
        a_long_trace_is_cut_and_the_program_runs_on,
        control_characters_stay_text,
        machine_code_is_listed_for_either_cpu,
        a_listing_says_which_checks_were_removed,
        the_tour_shows_what_rclr_prints,
    )
}

/// Every view takes the case, and tracing it changes nothing of what it prints.
pub fn check_every_view(case: &Case) -> Result<(), Failed> {
    let folder = tempfile::tempdir()?;
    let view = |arguments: &str| {
        let mut view = command(RCLR);
        view.args(arguments.split(' ')).arg(&case.path).current_dir(&folder);
        view
    };
    let mut views = vec!["il --source --stack --bytes", "asm", "explain --limit 3000 -o page.html"];
    views.extend((!case.is_il()).then_some(["lower", "il --compare"]).into_iter().flatten());
    for arguments in views {
        step(&mut view(arguments))?;
    }
    let trace = String::from_utf8(view("trace --release --limit 3000 --format json").output()?.stdout)?;
    let printed: String =
        events(&trace).filter(|event| event["stream"] == "stdout").map(|event| text(&event["text"])).collect();
    if Some(printed.as_bytes()) == case.file("stdout").as_deref() {
        Ok(())
    } else {
        Err(format!("traced, it printed:\n{printed}").into())
    }
}

fn events(trace: &str) -> impl Iterator<Item = Value> {
    trace.lines().map(|line| serde_json::from_str(line).unwrap())
}

fn text(value: &Value) -> String {
    value.as_str().unwrap().into()
}

fn traced(source: &str) -> Vec<Value> {
    events(&Folder::with(&[("a.cs", source)]).rclr("trace --format json a.cs").succeeded()).collect()
}

fn the_trace_of_a_sum_shows_the_stack() {
    let events = traced("int a = 5; int b = 6; int c = a + b;");
    assert_eq!(events[0]["version"], 1);
    let steps: Vec<_> = events.iter().filter(|event| event["event"] == "step").collect();
    let opcodes: Vec<_> = steps.iter().map(|step| text(&step["opcode"])).collect();
    let stacks: Vec<_> = steps.iter().map(|step| step["stack"].to_string().replace('"', "")).collect();
    assert_eq!(opcodes.join(" "), "ldc.i4.5 stloc.0 ldc.i4.6 stloc.1 ldloc.0 ldloc.1 add stloc.2");
    assert_eq!(stacks.join(" "), "[5] [] [6] [] [5] [5,6] [11] []");
}

fn values_look_as_csharp_writes_them() {
    let source = r#"
        bool yes = true; char letter = 'a'; var colour = Color.Red; var point = new Point { X = 1 }; object box = 5;
        int x = 3; ref int alias = ref x; alias = 4; int? maybe = 2; var pair = (1.0, "two"); decimal price = 1.50m;
        var loud = new Loud(); loud.Level = 11; int[] cells = new int[2]; cells[1] = 9;
        enum Color { Green, Red }
        struct Point { public int X, Y; }
        class Loud { public int Level; public override string ToString() => throw new Exception(); }"#;
    let events = traced(source);
    let changes = events.iter().flat_map(|event| event["changes"].as_array()).flatten();
    let changes: Vec<_> =
        changes.map(|change| format!("{} = {}", text(&change["name"]), text(&change["value"]))).collect();
    let expected = [
        "yes = true",
        "letter = 'a'",
        "colour = Color.Red",
        "point = Point { X = 1, Y = 0 }",
        "box = boxed int 5",
        "alias = ref x",
        "x = 4",
        "maybe = 2",
        "pair = (1.0, \"two\")",
        "price = 1.50m",
        "Loud#3.Level = 11",
        "int[2]#4[1] = 9",
    ];
    assert!(expected.iter().all(|each| changes.iter().any(|change| change == each)), "{changes:#?}");
}

fn a_filter_shows_before_the_finally_that_it_precedes() {
    let source = "try { Inner(); } catch (Exception) when (args.Length == 0) { }
        static void Inner() { try { throw new Exception(); } finally { Console.Write(1); } }";
    let events = traced(source);
    let story = events.iter().filter(|event| ["throw", "handle"].iter().any(|kind| event["event"] == *kind));
    let story: Vec<_> = story.map(|event| format!("{} {}", text(&event["event"]), event["depth"])).collect();
    assert_eq!(story, ["throw 1", "handle 0", "handle 1", "handle 0"]);
}

fn a_long_trace_is_cut_and_the_program_runs_on() {
    let folder =
        Folder::with(&[("a.cs", "int sum = 0; for (int i = 0; i < 1000; i++) sum += i; Console.WriteLine(sum);")]);
    let trace = folder.rclr("trace --limit 20 a.cs").succeeded();
    assert_eq!(trace.matches("  IL_").count(), 20);
    assert!(trace.contains("stops after 20 steps") && trace.ends_with("499500\n"), "{trace}");
}

fn control_characters_stay_text() {
    let folder = Folder::with(&[("a.cs", "string s = \"\\u001b[2J\"; // \u{1b}[31m\nreturn s.Length - 4;")]);
    for view in ["trace a.cs", "il --source a.cs", "asm --debug a.cs", "lower a.cs"] {
        assert!(!folder.rclr(view).succeeded().contains('\u{1b}'), "{view}");
    }
}

fn machine_code_is_listed_for_either_cpu() {
    let source = "static class P {\nstatic int Square(int x) => x * x;\nstatic int Main(string[] args) => Square(args.Length);\n}";
    let folder = Folder::with(&[("a.cs", source)]);
    for (target, multiply) in [("x86-64", " imul "), ("aarch64", " mul ")] {
        let listing = folder.rclr(&format!("asm --method Main --target {target} a.cs")).succeeded();
        assert!(
            [multiply, "inlined: P.Square", "; 2: static int Square"].iter().all(|part| listing.contains(part)),
            "{listing}"
        );
    }
}

fn a_listing_says_which_checks_were_removed() {
    let source = "static class P { static void Main() { }
        static int Sum(int[] items, int extra) { int sum = 0;
        for (int i = 0; i < items.Length; i++) sum += items[i];
        return sum + items[extra]; } }";
    let listing = Folder::with(&[("a.cs", source)]).rclr("asm --method Sum a.cs").succeeded();
    assert!(listing.contains("bounds checks removed: 1 (line 3)\n; bounds checks kept: 1 (line 4)"), "{listing}");
}

/// A `console` block of the tour is a command and what it prints, where `⋮` stands for lines left out.
fn the_tour_shows_what_rclr_prints() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let tour = fs::read_to_string(root.join("docs/tour.md")).unwrap();
    let blocks: Vec<_> =
        tour.split("```console\n$ rclr ").skip(1).map(|rest| rest.split_once("```").unwrap().0).collect();
    assert!(blocks.len() >= 10);
    for block in blocks {
        let (arguments, shown) = block.split_once('\n').unwrap();
        let printed =
            String::from_utf8(step(command(RCLR).args(arguments.split(' ')).current_dir(root)).unwrap()).unwrap();
        let printed: String = printed.lines().flat_map(|line| [line.trim_end(), "\n"]).collect();
        let mut rest = &*printed;
        for part in shown.split("⋮\n") {
            rest = rest
                .split_once(part)
                .unwrap_or_else(|| panic!("`rclr {arguments}` prints:\n{printed}\nwhich lacks:\n{part}"))
                .1;
        }
    }
}
