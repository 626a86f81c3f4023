//! `rclr explain`: one HTML page that needs no other file and no network.
//!
//! The program reaches the page only as JSON, which the script puts on screen as text nodes, so nothing that the
//! program says or prints can become markup.

mod panes;
mod run;

use serde::Serialize;

pub use self::panes::{LoweredPass, Panes};
use crate::timeline::Timeline;

const TEMPLATE: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPTS: [&str; 4] =
    [include_str!("elements.js"), include_str!("panes.js"), include_str!("machine.js"), include_str!("player.js")];

#[derive(Serialize)]
struct Data<'a> {
    title: &'a str,
    panes: serde_json::Value,
    run: run::Run<'a>,
}

pub fn render(title: &str, panes: &Panes<'_>, timeline: &Timeline) -> String {
    let data = Data { title, panes: panes.to_json(timeline), run: run::tables(timeline, panes) };
    // In JSON a `<` occurs only inside a string, where it may be escaped; then no `</script>` can end the element.
    let data = serde_json::to_string(&data).expect("the tables are plain data").replace('<', "\\u003c");
    TEMPLATE
        .replace("/* style */", STYLE)
        .replace("/* script */", &SCRIPTS.concat())
        .replace("\"data goes here\"", &data)
}
