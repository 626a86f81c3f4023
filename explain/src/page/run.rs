//! The timeline as JSON. Its tables are flat lists of numbers, so that a long run still makes a small page.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::{Value, json};

use super::Panes;
use super::panes::instruction_key;
use crate::timeline::{Frame, Progress, Timeline};

/// `elements.js` describes each table.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Run<'t> {
    steps: Vec<u32>,
    sites: Vec<(String, usize, u64, usize, usize)>,
    changes: Vec<u32>,
    frames: Vec<(u32, u32, u32, i64, u32)>,
    methods: Vec<Value>,
    texts: Vec<&'t str>,
    referents: Vec<u32>,
    stacks: Vec<u32>,
    objects: Vec<(u32, &'t [[u32; 2]])>,
    object_cells: BTreeMap<u32, u32>,
    cell_count: usize,
    output: &'t str,
    ending: String,
}

pub(super) fn tables<'t>(timeline: &'t Timeline, panes: &Panes<'_>) -> Run<'t> {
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
    let frame = |frame: &Frame| {
        let line =
            |(caller, offset): (u32, u32)| timeline.code(&timeline.frames[caller as usize]).instruction(offset).line;
        let caller = frame.caller.map_or(-1, |(caller, _)| i64::from(caller));
        (frame.code, frame.first_cell, frame.depth, caller, frame.caller.and_then(line).unwrap_or(0))
    };
    Run {
        steps,
        sites: sites.into_iter().collect(),
        changes: timeline.changes.iter().flat_map(|change| [change.cell, change.old, change.new]).collect(),
        frames: timeline.frames.iter().map(frame).collect(),
        methods: timeline.codes.iter().map(|code| json!({ "name": code.name, "variables": code.variables })).collect(),
        texts: timeline.values.iter().map(|value| &*value.text).collect(),
        referents: timeline.values.iter().map(|value| value.object.unwrap_or(0)).collect(),
        stacks: timeline.stacks.iter().flat_map(|&(value, below)| [value, below]).collect(),
        objects: timeline.objects.iter().map(|object| (object.title, &*object.parts)).collect(),
        object_cells: timeline.object_cells.iter().map(|(&number, &cell)| (number, cell)).collect(),
        cell_count: timeline.cell_count(),
        output: &timeline.output,
        ending: match timeline.progress {
            Progress::Exited(status) => format!("The program ended, with status {status}."),
            _ => "The recording was cut here, and the program stopped. A larger --limit shows more.".into(),
        },
    }
}
