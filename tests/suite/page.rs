//! The page of `rclr explain` in headless Chromium. A script is added to it that acts as a user, and reports what it saw.

use std::fs;
use std::process::Command;

use libtest_mimic::Trial;

use crate::case::{command, step};
use crate::folder::Folder;
use crate::trials_of;

pub fn trials() -> Vec<Trial> {
    let has_chromium = Command::new("chromium").arg("--version").output().is_ok();
    let in_browser = trials_of!("page": it_plays_the_run_and_links_the_panes);
    let in_browser = in_browser.into_iter().map(|trial| trial.with_ignored_flag(!has_chromium));
    in_browser.chain(trials_of!("page": an_endless_loop_gives_a_small_page)).collect()
}

fn it_plays_the_run_and_links_the_panes() {
    let source = r#"int a = 5, b = 6;
object box = a + b;
Console.WriteLine("</script><img src=x onerror='document.title=1'><!--" + box);"#;
    let folder = Folder::with(&[("a.cs", source)]);
    folder.rclr("explain -o page.html a.cs").succeeded();
    let page = folder.path().join("page.html");
    let user = format!("<script>{}</script></body>", include_str!("page_user.js"));
    fs::write(&page, fs::read_to_string(&page).unwrap().replace("</body>", &user)).unwrap();

    let mut chromium = command("chromium");
    chromium.args(
        "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update".split(' '),
    );
    chromium
        .args(["--window-size=1400,900", "--dump-dom"])
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    // Chromium's sandbox does not start for root.
    #[cfg(unix)]
    chromium.args((std::os::unix::fs::MetadataExt::uid(&fs::metadata(&page).unwrap()) == 0).then_some("--no-sandbox"));
    let dom = String::from_utf8(step(chromium.arg(&page)).unwrap()).unwrap();
    let seen =
        dom.split_once("<pre id=\"seen\">").and_then(|(_, rest)| rest.split_once("</pre>")).expect("the script ran").0;
    let expected = "\
after add: Pops 5 and 6, pushes their sum 11. | 11
after box: boxed int#2 | 1 arrow
back again: 11 | 0 arrow
at the end: printed as text | 0 images | a.cs
pointing at line 3 lights: C#, Lowered C#, IL, Cranelift IR, Machine code
theme: changed";
    assert_eq!(seen, expected);
}

fn an_endless_loop_gives_a_small_page() {
    let folder = Folder::with(&[("a.cs", "for (long i = 0; ; i++) _ = new int[] { (int)i }.Length * 7919 + i;")]);
    let ran = folder.rclr("explain -o page.html a.cs");
    assert!(ran.status == 0 && ran.errors.contains("stopped after 50000 steps"), "{}", ran.errors);
    assert!(fs::metadata(folder.path().join("page.html")).unwrap().len() < 5_000_000);
}
