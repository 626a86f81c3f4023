//! The files that rclr reads and writes, and what may go wrong with them: nothing is lost, and the cause is named.

use std::fs;

use libtest_mimic::Trial;

use crate::folder::{Folder, HELLO};
use crate::trials_of;

pub fn trials() -> Vec<Trial> {
    trials_of!("files":
        files_that_are_not_programs_are_named_for_what_they_are,
        invalid_bytes_are_an_error_at_their_line,
        build_never_replaces_a_source_file,
        no_other_input_is_replaced,
        a_failed_write_leaves_the_old_files,
        links_and_pipes_are_written_through,
        a_full_disk_is_an_error_and_a_closed_pipe_is_not,
        many_runs_share_a_folder_with_an_awkward_name,
    )
}

fn files_that_are_not_programs_are_named_for_what_they_are() {
    let folder = Folder::with(&[("a.cs", HELLO), ("text.dll", HELLO), ("empty.cs", ""), ("none/notes.txt", "")]);
    folder.rclr("build -o a.dll a.cs").succeeded();
    fs::write(folder.path().join("cut.dll"), &fs::read(folder.path().join("a.dll")).unwrap()[..700]).unwrap();
    folder.rclr("run cut.dll").failed(1, "truncated");
    folder.rclr("run text.dll").failed(1, "not a .NET assembly");
    folder.rclr("run empty.cs").failed(1, "CS5001]: the program is empty");
    folder.shell("cp a.dll binary.cs; rclr run binary.cs").failed(1, "'binary.cs' is a binary file");
    folder.shell("cp a.dll binary.il; rclr run binary.il").failed(1, "'binary.il' is a binary file");
    folder.rclr("run all.sln").failed(2, "is a solution");
    folder.rclr("run none").failed(1, "no .cs files");
}

fn build_never_replaces_a_source_file() {
    let folder = Folder::with(&[("a.cs", HELLO), ("b.cs", HELLO)]);
    folder.rclr("build -o a.cs a.cs").failed(2, "would replace");
    folder.rclr("build -o b.cs a.cs").failed(2, "would replace");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
    assert_eq!(fs::read_to_string(folder.path().join("a.cs")).unwrap(), HELLO);
}

fn invalid_bytes_are_an_error_at_their_line() {
    let folder = Folder::with(&[]);
    fs::write(folder.path().join("a.cs"), b"return;\n// caf\xe9\n").unwrap();
    folder.rclr("check --message-format short a.cs").failed(1, "a.cs(2,7): error RCLR0002");
}

fn no_other_input_is_replaced() {
    let folder = Folder::with(&[("a.cs", HELLO), ("input.txt", "kept")]);
    folder.rclr("build -o a.dll a.cs").succeeded();
    folder.rclr("build -o a.dll a.dll").failed(2, "would replace");
    folder.rclr("explain -o a.pdb a.dll").failed(2, "would replace");
    folder.shell("rclr explain -o input.txt a.cs < input.txt").failed(2, "would replace");
    folder.shell("ln -s a.cs link.dll; rclr build -o link.dll a.cs").failed(2, "would replace");
    folder.rclr("build -o b.pdb a.cs").failed(2, "needed for a file that goes beside it");
    assert_eq!(folder.shell("cat input.txt; rclr run a.cs; rclr run a.dll").succeeded(), "kepthello\nhello\n");
}

/// A limit on the size of files stands in for a full disk. The companions fit in it, and the assembly does not.
fn a_failed_write_leaves_the_old_files() {
    let folder = Folder::with(&[("a.cs", HELLO), ("a.dll", "old"), ("a.pdb", "old"), ("a.html", "old")]);
    for command in ["build -o a.dll", "explain -o a.html"] {
        folder.shell(&format!("trap '' XFSZ; ulimit -f 1; rclr {command} a.cs")).failed(2, "cannot write 'a.");
    }
    assert_eq!(folder.shell("cat a.dll a.pdb a.html; ls -A").succeeded(), "oldoldolda.cs\na.dll\na.html\na.pdb\n");
}

fn links_and_pipes_are_written_through() {
    let folder = Folder::with(&[("a.cs", HELLO), ("site/page.html", "old")]);
    let linked =
        "chmod 600 site/*; ln -s site/page.html link; rclr explain -o link a.cs; stat -c %a site/*; readlink link";
    assert_eq!(folder.shell(linked).succeeded(), "600\nsite/page.html\n");
    assert!(fs::read_to_string(folder.path().join("site/page.html")).unwrap().contains("<script"));
    let piped = "mkfifo pipe; cat pipe > a.dll & rclr build -o pipe a.cs; wait; test -p pipe && rclr run a.dll";
    assert_eq!(folder.shell(piped).succeeded(), "hello\n");
}

fn a_full_disk_is_an_error_and_a_closed_pipe_is_not() {
    let folder = Folder::with(&[("a.cs", HELLO)]);
    for arguments in ["il a.cs", "lower a.cs", "asm a.cs", "trace a.cs", "man", "completions bash"] {
        folder.shell(&format!("rclr {arguments} > /dev/full")).failed(2, "cannot write the output");
        // The reader has gone before rclr starts.
        let ran = folder.shell(&format!("exec > >(true); wait $!; rclr {arguments}"));
        assert_eq!((ran.status, &*ran.errors), (0, ""), "{arguments}");
    }
}

/// Whoever may write anywhere is not stopped by the folder's permissions, so its contents are checked too.
fn many_runs_share_a_folder_with_an_awkward_name() {
    let folder = Folder::with(&[("mes leçons/première page.cs", HELLO)]);
    let script = "cd mes*; chmod a-w .
        for run in {1..8}; do rclr run prem* & rclr build -o '../tout à fait.dll' prem* & done; wait
        rclr run ../*.dll; ls -A; chmod u+w .";
    let ran = folder.shell(script);
    assert_eq!((ran.out, &*ran.errors), ("hello\n".repeat(9) + "première page.cs\n", ""));
}
