//! The commands as a user meets them: their arguments, their messages and their exit statuses.

use std::fs;

use libtest_mimic::Trial;

use crate::folder::{Folder, HELLO};
use crate::trials_of;

pub fn trials() -> Vec<Trial> {
    trials_of!("commands":
        words_after_the_program_reach_it_untouched,
        a_program_can_come_from_standard_input,
        a_missing_file_and_a_wrong_call_give_status_2,
        a_local_function_is_found_by_its_name,
        a_compile_error_gives_status_1_and_shows_its_line,
        run_defines_debug_and_build_does_not,
        building_twice_gives_the_same_bytes,
        a_folder_leaves_out_its_build_output,
        a_project_chooses_files_and_symbols,
        includes_are_followed_once,
        wrong_il_is_reported_at_its_line,
        an_unhandled_exception_shows_files_and_lines,
        stats_tell_what_was_compiled_and_why,
        a_method_that_collects_gets_no_compiled_frame,
        bench_replays_input_to_every_engine,
        completions_and_the_manual_cover_the_options,
        colour_is_used_only_where_it_is_wanted,
    )
}

fn words_after_the_program_reach_it_untouched() {
    let folder = Folder::with(&[("echo.cs", "Console.Write(string.Join('|', args)); return 7;")]);
    for prefix in ["run ", "run --tier jit ", ""] {
        let ran = folder.rclr(&format!("{prefix}echo.cs --help -- --tier é -"));
        assert_eq!((ran.status, &*ran.out), (7, "--help|--|--tier|é|-"), "{prefix}");
    }
}

fn a_program_can_come_from_standard_input() {
    assert_eq!(Folder::with(&[]).rclr_reading("run -", HELLO).succeeded(), "hello\n");
}

fn a_missing_file_and_a_wrong_call_give_status_2() {
    let folder = Folder::with(&[("a.cs", HELLO)]);
    folder.rclr("run absent.cs").failed(2, "cannot read 'absent.cs'");
    folder.rclr("rnu a.cs").failed(2, "'rnu' is neither a command nor a file");
    folder.rclr("run --tier fast a.cs").failed(2, "fast");
    folder.rclr("il --method Absent a.cs").failed(2, "no method 'Absent'");
}

fn a_local_function_is_found_by_its_name() {
    let source = "Console.Write(Twice(1) + Other());\nint Twice(int x) => x * 2;\nint Other() => 3;";
    let folder = Folder::with(&[("a.cs", source)]);
    for command in ["lower", "il", "asm"] {
        let listing = folder.rclr(&format!("{command} --method Twice a.cs")).succeeded();
        assert!(listing.contains("Twice") && !listing.contains("Other"), "{listing}");
    }
    assert!(folder.rclr("lower --after local --method Twice a.cs").succeeded().contains("int Twice(int x)"));
}

fn a_compile_error_gives_status_1_and_shows_its_line() {
    let folder = Folder::with(&[("a.cs", "int x = 1;\nConsole.WriteLine(y + x);")]);
    folder.rclr("run a.cs").failed(1, "Console.WriteLine(y + x);");
    folder.rclr("check --message-format short a.cs").failed(1, "a.cs(2,19): error CS0103: ");
    let message: serde_json::Value =
        serde_json::from_str(&folder.rclr("check --message-format json a.cs").out).unwrap();
    assert_eq!(message["code"], "CS0103");
}

fn run_defines_debug_and_build_does_not() {
    let folder = Folder::with(&[("a.cs", "#if DEBUG\nConsole.Write(\"debug\");\n#endif\nConsole.Write('.');")]);
    assert_eq!(folder.rclr("run a.cs").succeeded(), "debug.");
    folder.rclr("build -o out/a.dll a.cs").succeeded();
    assert_eq!(folder.rclr("run out/a.dll").succeeded(), ".");
    assert!(["a.pdb", "a.runtimeconfig.json"].iter().all(|name| folder.path().join("out").join(name).is_file()));
}

fn building_twice_gives_the_same_bytes() {
    let folder = Folder::with(&[("a.cs", "int[] a = { 1, 2, 3 }; Console.Write(a.Sum(x => x * x));")]);
    let build = || {
        folder.rclr("build -o a.dll a.cs").succeeded();
        ["a.dll", "a.pdb"].map(|name| fs::read(folder.path().join(name)).unwrap())
    };
    assert_eq!(build(), build());
}

fn a_folder_leaves_out_its_build_output() {
    let library = "static class Lib { public const int N = 3; }";
    let folder = Folder::with(&[
        ("app/Main.cs", "Console.Write(Lib.N);"),
        ("app/lib/Lib.cs", library),
        ("app/obj/Lib.cs", library),
    ]);
    assert_eq!(folder.rclr("run app").succeeded(), "3");
}

fn a_project_chooses_files_and_symbols() {
    let project = r#"<Project Sdk="Microsoft.NET.Sdk">
        <PropertyGroup><ImplicitUsings>enable</ImplicitUsings><DefineConstants>$(DefineConstants);FANCY</DefineConstants></PropertyGroup>
        <ItemGroup><Compile Remove="old\**" /><Using Include="System.Text" /></ItemGroup>
    </Project>"#;
    let main = "#if FANCY\nConsole.Write(new StringBuilder(\"fancy\"));\n#endif";
    let with_package =
        "<Project Sdk=\"Microsoft.NET.Sdk\">\n<ItemGroup><PackageReference Include=\"X\" /></ItemGroup></Project>";
    let folder = Folder::with(&[
        ("app/app.csproj", project),
        ("app/Main.cs", main),
        ("app/old/Bad.cs", "}"),
        ("other/b.csproj", with_package),
    ]);
    assert_eq!(folder.rclr("run app").succeeded(), "fancy");
    assert_eq!(folder.rclr("run app/app.csproj").succeeded(), "fancy");
    folder.rclr("run other").failed(1, "b.csproj(2): rclr does not support packages");
}

fn includes_are_followed_once() {
    let main = "#:include lib/Lib.cs\n#:property DefineConstants=LOUD\nConsole.Write(Lib.Word);";
    let library = "#:include ../main.cs\nstatic class Lib {\n#if LOUD\npublic const string Word = \"HI\";\n#endif\n}";
    let folder = Folder::with(&[("main.cs", main), ("lib/Lib.cs", library), ("lost.cs", "#:include gone.cs\nreturn;")]);
    assert_eq!(folder.rclr("run main.cs").succeeded(), "HI");
    folder.rclr("run lost.cs").failed(1, "there is no file 'gone.cs'");
}

fn wrong_il_is_reported_at_its_line() {
    let method = |code: &str| format!(".method static void Main() {{\n.entrypoint\nldc.i4.1\n{code}\nret\n}}");
    let folder = Folder::with(&[
        ("typo.il", &method("pip")),
        ("short.il", &method("add")),
        ("mixed.il", &method("ldc.r8 1.0 and pop")),
    ]);
    folder
        .rclr("check --message-format short typo.il")
        .failed(1, "typo.il(4,1): error RCLR0100: 'pip' is not an instruction");
    folder.rclr("check --message-format short short.il").failed(1, "short.il(4,1): error RCLR0101: ");
    folder.rclr("check --message-format short mixed.il").failed(1, "mixed.il(4,12): error RCLR0101: ");
}

fn an_unhandled_exception_shows_files_and_lines() {
    let folder = Folder::with(&[(
        "a.cs",
        "Boom.Go();\nstatic class Boom {\npublic static void Go() => throw new Exception(\"bang\");\n}",
    )]);
    for tier in ["interp", "jit"] {
        let ran = folder.rclr(&format!("run --tier {tier} a.cs"));
        let trace = "Unhandled exception. System.Exception: bang\n   at Boom.Go() in a.cs:line 3\n   at Program.<Main>$(String[] args) in a.cs:line 1\n";
        assert_eq!((ran.status, &*ran.errors), (134, trace));
    }
}

fn stats_tell_what_was_compiled_and_why() {
    let ran =
        Folder::with(&[("a.cs", "do GC.Collect(); while (args.Length > 0);")]).rclr("run --tier jit --stats a.cs");
    assert!(
        ran.errors.contains("Program.<Main>$  first call") && ran.errors.contains("1 full collections"),
        "{}",
        ran.errors
    );
}

fn a_method_that_collects_gets_no_compiled_frame() {
    let ran = Folder::with(&[("a.cs", include_str!("dropped_objects.cs"))]).rclr("run --tier jit --stats a.cs");
    let is_kept_back = |line: &str| line.contains("Watcher.Watch") && line.contains("it calls GC.Collect");
    assert!(ran.errors.lines().any(is_kept_back), "{}", ran.errors);
    // In an unoptimised rclr, the interpreter's own frames are full of stale words.
    if !cfg!(debug_assertions) {
        assert_eq!(ran.out, "1 alive, then 0\n".repeat(2));
    }
}

fn bench_replays_input_to_every_engine() {
    let folder = Folder::with(&[("a.cs", "Console.WriteLine(Console.ReadLine()!.Length);")]);
    let report: serde_json::Value =
        serde_json::from_str(&folder.rclr_reading("bench --runs 2 --json a.cs", "abc\n").succeeded()).unwrap();
    let engines = report["engines"].as_array().unwrap();
    assert_eq!(
        engines.iter().map(|engine| engine["name"].as_str().unwrap()).collect::<Vec<_>>(),
        ["interpreter", "JIT", "tiered"]
    );
    assert!(
        engines
            .iter()
            .all(|engine| engine["outputs_agree"] == true && engine["times_ms"].as_array().unwrap().len() == 2)
    );
    folder.rclr_reading("bench a.cs", "").failed(1, "NullReferenceException");
}

fn completions_and_the_manual_cover_the_options() {
    let folder = Folder::with(&[]);
    for shell in ["bash", "zsh", "fish"] {
        assert!(folder.rclr(&format!("completions {shell}")).succeeded().contains("message-format"), "{shell}");
    }
    let page = folder.rclr("man").succeeded();
    assert!([".TH rclr 1", ".SH \"RCLR TRACE\"", r"\-\-tier", "no sandbox"].iter().all(|part| page.contains(part)));
    assert_eq!(folder.rclr("--version").succeeded(), format!("rclr {}\n", env!("CARGO_PKG_VERSION")));
}

fn colour_is_used_only_where_it_is_wanted() {
    let folder = Folder::with(&[("a.cs", HELLO), ("wrong.cs", "oops")]);
    for arguments in ["il a.cs", "trace a.cs", "run wrong.cs", "run x.cs"] {
        let has_colour = |variables| {
            let ran = folder.shell(&format!("unset NO_COLOR; {variables} rclr {arguments}"));
            (ran.out + &ran.errors).contains('\x1b')
        };
        assert!(!has_colour("") && !has_colour("NO_COLOR=1 CLICOLOR_FORCE=1"), "{arguments}");
        assert!(has_colour("CLICOLOR_FORCE=1"), "{arguments}");
    }
}
