//! The timeline as JSON. Its tables are flat lists of numbers, so that a long run still makes a small page.

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::Panes;
use super::panes::instruction_key;
use crate::timeline::{Progress, Timeline};

pub(super) fn to_json(timeline: &Timeline, panes: &Panes<'_>) -> Value {
    // What a step says and where it is in the panes repeats with every turn of a loop, so it is stored once.
    let mut sites = IndexSet::new();
    let mut steps = Vec::new();
    let (mut printed, mut printed_units) = (0, 0);
    for (index, step) in timeline.steps.iter().enumerate() {
        let code = timeline.code(timeline.frame(index));
        let (popped, pushed) = timeline.traffic(index);
        let source = panes.source_key(code.path.as_deref(), timeline.line(index));
        let site = sites
            .insert_full((
                timeline.template(index),
                source,
                instruction_key(code.method, step.offset),
                popped.len(),
                pushed,
            ))
            .0;
        // JavaScript counts text in UTF-16.
        printed_units += timeline.output[printed..step.output_end as usize].encode_utf16().count() as u32;
        printed = step.output_end as usize;
        steps.extend([
            site as u32,
            step.frame,
            step.before,
            step.after,
            timeline.changes_of(index).len() as u32,
            printed_units,
        ]);
    }
    let frame = |frame: &crate::timeline::Frame| {
        let caller = frame.caller.map(|(caller, offset)| {
            (caller, timeline.code(&timeline.frames[caller as usize]).instruction(offset).line)
        });
        json!([
            frame.code,
            frame.first_cell,
            frame.depth,
            caller.map_or(-1, |(frame, _)| i64::from(frame)),
            caller.and_then(|(_, line)| line).unwrap_or(0)
        ])
    };
    json!({
        "steps": steps,
        "sites": sites.into_iter().collect::<Vec<_>>(),
        "changes": timeline.changes.iter().flat_map(|change| [change.cell, change.old, change.new]).collect::<Vec<_>>(),
        "frames": timeline.frames.iter().map(frame).collect::<Vec<_>>(),
        "methods": timeline.codes.iter().map(|code| json!({ "name": code.name, "variables": code.variables })).collect::<Vec<_>>(),
        "texts": timeline.values.iter().map(|value| &value.text).collect::<Vec<_>>(),
        "referents": timeline.values.iter().map(|value| value.object.unwrap_or(0)).collect::<Vec<_>>(),
        "stacks": timeline.stacks.iter().flat_map(|&(value, below)| [value, below]).collect::<Vec<_>>(),
        "objects": timeline.objects.iter().map(|object| json!([object.title, object.parts])).collect::<Vec<_>>(),
        "objectCells": timeline.object_cells.iter().collect::<std::collections::BTreeMap<_, _>>(),
        "cellCount": timeline.cell_count(),
        "output": timeline.output,
        "ending": match timeline.progress {
            Progress::Exited(status) => format!("The program ended, with status {status}."),
            _ => "The recording was cut here, and the program stopped. Make the page with a larger --limit to see more.".into(),
        },
    })
}
