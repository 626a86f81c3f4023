//! All the standings as one picture: a panel of bars for each contest, with a line where rclr would equal its peer.

use crate::contest::{Row, Standings};

const PANEL_WIDTH: f64 = 400.0;
const LABEL_WIDTH: f64 = 130.0;
/// The length of the longest bar.
const BAR_ROOM: f64 = 220.0;
const LINE_HEIGHT: f64 = 17.0;
/// A panel's title, the label of its line, and the gap after it.
const LINES_AROUND: usize = 4;

const STYLE: &str = "text { font: 12px sans-serif; fill: #222 } .title { font-weight: bold } \
                     .ahead { fill: #2b7bba } .behind { fill: #d9730d } line { stroke: #222; stroke-dasharray: 3 }";

/// The panels lie in two columns, each in the one that is the shorter so far.
pub fn svg(results: &[Standings]) -> String {
    let (mut panels, mut heights) = (String::new(), [0.0; 2]);
    for standings in results {
        let column = usize::from(heights[1] < heights[0]);
        let (x, y) = (column as f64 * PANEL_WIDTH, heights[column]);
        panels += &format!("<g transform='translate({x} {y})'>\n{}</g>\n", panel(standings));
        heights[column] += (standings.rows.len() + LINES_AROUND) as f64 * LINE_HEIGHT;
    }
    let (width, height) = (results.len().min(2) as f64 * PANEL_WIDTH, f64::max(heights[0], heights[1]));
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' role='img'>\n\
         <title>The time that rclr takes, as a ratio to its peer's. Shorter is better.</title>\n\
         <style>{STYLE}</style>\n<rect width='100%' height='100%' fill='white'/>\n{panels}</svg>\n"
    )
}

fn panel(standings: &Standings) -> String {
    let mut rows: Vec<&Row> = standings.rows.iter().collect();
    rows.sort_by(|a, b| a.time_ratio().total_cmp(&b.time_ratio()));
    let unit = BAR_ROOM / rows.iter().map(|row| row.time_ratio()).fold(1.0, f64::max);
    let baseline = |line: usize| (line + 1) as f64 * LINE_HEIGHT;
    let (title, mean) = (standings.contest.title(), standings.geometric_mean(Row::time_ratio));
    let (even, top, bottom) = (LABEL_WIDTH + unit, baseline(1) + 4.0, baseline(rows.len() + 1) + 4.0);
    let mut text = format!(
        "<text class='title' x='10' y='{}'>{title}: {mean:.2} of the time</text>\n\
         <text x='{even:.1}' y='{}' text-anchor='middle'>{} = 1</text>\n\
         <line x1='{even:.1}' x2='{even:.1}' y1='{top}' y2='{bottom}'/>\n",
        baseline(0),
        baseline(1),
        standings.contest.peer()
    );
    text.extend(rows.iter().enumerate().map(|(index, row)| bar(row, baseline(index + 2), unit)));
    text
}

fn bar(row: &Row, baseline: f64, unit: f64) -> String {
    let (ratio, name) = (row.time_ratio(), row.program.replace('&', "&amp;").replace('<', "&lt;"));
    let (class, length) = (if ratio <= 1.0 { "ahead" } else { "behind" }, ratio * unit);
    let (name_end, top, figure_start) = (LABEL_WIDTH - 6.0, baseline - 10.0, LABEL_WIDTH + BAR_ROOM + 6.0);
    format!(
        "<text x='{name_end}' y='{baseline}' text-anchor='end'>{name}</text>\
         <rect class='{class}' x='{LABEL_WIDTH}' y='{top}' width='{length:.1}' height='12'/>\
         <text x='{figure_start}' y='{baseline}'>{ratio:.2}</text>\n"
    )
}
