//! The standings of one contest as a section of Markdown.

use crate::contest::{Row, Standings};

/// Its heading, and the ratio that it holds.
type Column = (&'static str, fn(&Row) -> f64);

pub fn markdown(standings: &Standings) -> String {
    let mut ratios: Vec<Column> = vec![("Time ratio", Row::time_ratio), ("Peak memory ratio", Row::memory_ratio)];
    if standings.rows.iter().all(|row| row.third.is_some()) {
        ratios.push(("Mono's time ratio", |row| row.third.map_or(f64::NAN, |mono| mono.seconds / row.peer.seconds)));
    }
    let line = |first: [&str; 3], cell: &dyn Fn(&Column) -> String| {
        format!("| {} | {} |\n", first.join(" | "), ratios.iter().map(cell).collect::<Vec<_>>().join(" | "))
    };
    let mut text = format!("## {}\n\n", standings.contest.title());
    text += &line(["Program", standings.contest.peer(), "rclr"], &|(heading, _)| heading.to_string());
    text += &line(["---", "---:", "---:"], &|_| "---:".into());
    for row in &standings.rows {
        let [peer, rclr] = [row.peer, row.rclr].map(|figure| milliseconds(figure.seconds));
        text += &line([&row.program, &peer, &rclr], &|(_, ratio)| format!("{:.2}", ratio(row)));
    }
    text += &line(["**Geometric mean**", "", ""], &|(_, ratio)| format!("**{:.2}**", standings.geometric_mean(ratio)));
    text + &line(["**Worst**", "", ""], &|(_, ratio)| {
        format!("**{:.2}**", standings.rows.iter().map(ratio).fold(0.0, f64::max))
    })
}

fn milliseconds(seconds: f64) -> String {
    format!("{:.*} ms", usize::from(seconds < 0.1), seconds * 1000.0)
}
