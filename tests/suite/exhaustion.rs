//! Programs that run out of something, or are cut short. They end as on .NET, and lose nothing that they have printed.

use libtest_mimic::Trial;

use crate::folder::Folder;
use crate::trials_of;

pub fn trials() -> Vec<Trial> {
    trials_of!("exhaustion":
        a_full_heap_is_an_exception_in_every_tier,
        a_request_that_fails_before_any_collection_can_be_caught,
        threads_run_out_gently,
        runaway_generics_are_refused,
        a_cast_that_expands_for_ever_fails,
        a_signal_loses_no_output,
        a_crash_loses_no_output,
        a_program_that_handles_ctrl_c_goes_on,
    )
}

/// Enough lines for the later ones to be gathered in a buffer.
const MANY_LINES: &str = "for (int i = 1; i <= 500; i++) Console.WriteLine(i);";
const SEND_SIGNAL: &str = "System.Diagnostics.Process.Start(\"bash\", [\"-c\", $\"kill -{args[0]} $PPID\"]);";

fn program(source: &str) -> Folder {
    Folder::with(&[("a.cs", source)])
}

fn a_full_heap_is_an_exception_in_every_tier() {
    let folder = program(
        "try { Fill(); } catch (OutOfMemoryException) { Console.Write(\"full \"); }
         Console.Write(new byte[50_000_000].Length);
         [System.Runtime.CompilerServices.MethodImpl(8 /* NoInlining */)]
         static void Fill() { var all = new List<byte[]>(); while (true) all.Add(new byte[1_000_000]); }",
    );
    for tier in ["auto", "interp", "jit"] {
        assert_eq!(
            folder.shell(&format!("ulimit -v 1500000; rclr run --tier {tier} a.cs")).succeeded(),
            "full 50000000"
        );
    }
}

fn a_request_that_fails_before_any_collection_can_be_caught() {
    let folder = program(
        "var large = new byte[300_000_000];
         try { Console.Write(new long[large.Length].Length); } catch (OutOfMemoryException) { Console.Write(\"full\"); }",
    );
    assert_eq!(folder.shell("ulimit -v 1500000; rclr run a.cs").succeeded(), "full");
}

fn threads_run_out_gently() {
    let folder = program(
        "var (threads, go) = (new List<Thread>(), new ManualResetEventSlim());
         try { while (true) { var thread = new Thread(go.Wait); thread.Start(); threads.Add(thread); } }
         catch (OutOfMemoryException) { go.Set(); }
         threads.ForEach(thread => thread.Join());
         Console.Write($\"{threads.Count > 100} {await Task.Run(() => 1)}\");",
    );
    assert_eq!(folder.shell("ulimit -v 4000000; rclr run a.cs").succeeded(), "True 1");
}

fn runaway_generics_are_refused() {
    for grown in ["List<T>", "Tuple<T, T>", "T[]"] {
        let folder = program(&format!("Grow<int>(); static int Grow<T>() => Grow<{grown}>() + 1;"));
        folder.rclr("run --tier interp a.cs").failed(134, "nest more than 5000 deep");
    }
}

fn a_cast_that_expands_for_ever_fails() {
    let folder =
        program("Console.Write((object)new C<int>() is N<C<int>>); interface N<in Z>; class C<X> : N<N<C<C<X>>>>;");
    assert_eq!(folder.rclr("run a.cs").succeeded(), "False");
}

/// The program notes in a file each line that it has printed, and goes on printing until the signal comes.
fn a_signal_loses_no_output() {
    let folder = program(&format!(
        "{MANY_LINES} {SEND_SIGNAL}
         using var noted = new FileStream(\"noted\", FileMode.Create, FileAccess.Write, FileShare.Read, 0);
         while (true) {{ Console.Write('x'); noted.WriteByte(0); }}"
    ));
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let ran = folder.shell(&format!("env --default-signal rclr run a.cs {signal}; exit $?"));
        let noted = std::fs::read(folder.path().join("noted")).map_or(0, |bytes| bytes.len());
        assert!(ran.status == status && ran.out.contains("\n500\n"), "status {}: {}", ran.status, ran.errors);
        assert!(ran.out.matches('x').count() >= noted);
    }
}

fn a_crash_loses_no_output() {
    let folder = program(&format!("{MANY_LINES} unsafe {{ *(int*)0x7000_0000_0008 = 1; }}"));
    let ran = folder.shell("ulimit -c 0; rclr run a.cs; exit $?");
    assert_eq!((ran.status, ran.out.lines().last()), (139, Some("500")));
}

fn a_program_that_handles_ctrl_c_goes_on() {
    let folder = program(&format!(
        "{MANY_LINES} var pressed = new ManualResetEventSlim();
         Console.CancelKeyPress += (_, press) => {{ press.Cancel = true; pressed.Set(); }};
         {SEND_SIGNAL} pressed.Wait(); Thread.Sleep(50); Console.Write(\"on\");"
    ));
    assert!(folder.shell("env --default-signal rclr run a.cs INT").succeeded().ends_with("500\non"));
}
