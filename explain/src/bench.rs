//! The results of `rclr bench`, as a table with bars or as JSON.

use std::fmt;

use serde_json::json;

use crate::printable;
use crate::statistics::{Report, megabytes};
use crate::style::{CHANGE, HEADING, QUIET, STACK};

const JSON_VERSION: u32 = 1;
const BAR_COLUMNS: f64 = 24.0;
const MOST_MOVES_SHOWN: usize = 12;

pub struct Comparison {
    /// From source to IL, which is done once, before any engine starts.
    pub compile_ms: f64,
    /// The interpreter comes first: speed-ups are measured from it.
    pub engines: Vec<Engine>,
}

pub struct Engine {
    pub name: &'static str,
    pub samples: Vec<Sample>,
    /// Whether every run printed what the very first did.
    pub outputs_agree: bool,
}

pub struct Sample {
    pub wall_ms: f64,
    pub peak_bytes: u64,
    /// Another runtime gives none.
    pub report: Option<Report>,
}

impl Engine {
    pub fn new(name: &'static str) -> Self {
        Self { name, samples: Vec::new(), outputs_agree: true }
    }

    /// The quickest run, the median one and the slowest.
    fn summary(&self) -> [&Sample; 3] {
        let mut sorted: Vec<_> = self.samples.iter().collect();
        sorted.sort_by(|a, b| a.wall_ms.total_cmp(&b.wall_ms));
        [0, (sorted.len() - 1) / 2, sorted.len() - 1].map(|index| sorted[index])
    }

    fn median(&self) -> &Sample {
        self.summary()[1]
    }
}

impl Comparison {
    fn speed_up(&self, engine: &Engine) -> f64 {
        self.engines[0].median().wall_ms / engine.median().wall_ms
    }

    pub fn to_json(&self) -> serde_json::Value {
        let engine = |engine: &Engine| {
            json!({
                "name": engine.name,
                "times_ms": engine.samples.iter().map(|sample| sample.wall_ms).collect::<Vec<_>>(),
                "median_ms": engine.median().wall_ms,
                "speed_up": self.speed_up(engine),
                "peak_bytes": engine.median().peak_bytes,
                "outputs_agree": engine.outputs_agree,
                "statistics": engine.median().report,
            })
        };
        json!({ "version": JSON_VERSION, "compile_ms": self.compile_ms, "engines": self.engines.iter().map(engine).collect::<Vec<_>>() })
    }

    fn times(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING}{:12}{:>11}  {:19}speed-up{HEADING:#}", "", "median", "range")?;
        let best = self.engines.iter().map(|engine| self.speed_up(engine)).fold(1.0, f64::max);
        for engine in &self.engines {
            let [low, median, high] = engine.summary().map(|sample| sample.wall_ms);
            let speed_up = self.speed_up(engine);
            let bar = "█".repeat((speed_up / best * BAR_COLUMNS).ceil() as usize);
            let range = format!("{low:.1} to {high:.1}");
            writeln!(
                f,
                "{:12}{median:8.1} ms  {QUIET}{range:19}{QUIET:#}{STACK}{bar}{STACK:#} {speed_up:.1}×",
                engine.name
            )?;
        }
        Ok(())
    }

    fn costs(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{HEADING}{:12}{:>11}{:>14}{:>13}{:>13}{HEADING:#}",
            "", "in the JIT", "allocated", "collections", "peak memory"
        )?;
        for engine in &self.engines {
            let median = engine.median();
            let [jit, allocated, collections] = median.report.as_ref().map_or_else(Default::default, |report| {
                let collections = report.young_collections + report.full_collections;
                [
                    format!("{:.1} ms", report.jit_ms()),
                    format!("{:.1} MB", megabytes(report.allocated_bytes)),
                    collections.to_string(),
                ]
            });
            writeln!(
                f,
                "{:12}{jit:>11}{allocated:>14}{collections:>13}{:10.1} MB",
                engine.name,
                megabytes(median.peak_bytes)
            )?;
        }
        Ok(())
    }

    fn moves(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tiered = self.engines.iter().rev().find_map(|engine| engine.median().report.as_ref());
        let moves = tiered.map_or(&[][..], |report| &report.compilations);
        if moves.is_empty() {
            return writeln!(f, "Tiered, nothing ran for long enough to be compiled.");
        }
        writeln!(f, "{HEADING}Tiered, these moved up to native code:{HEADING:#}")?;
        for each in moves.iter().take(MOST_MOVES_SHOWN) {
            writeln!(f, "{:9.1} ms  {}  {QUIET}{}{QUIET:#}", each.at_ms, printable(&each.method), each.reason)?;
        }
        match moves.len().saturating_sub(MOST_MOVES_SHOWN) {
            0 => Ok(()),
            more => writeln!(f, "{:14}and {more} more, which --json lists", ""),
        }
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let runs = self.engines[0].samples.len();
        writeln!(
            f,
            "Compiling to IL took {:.1} ms. Each engine then ran that, as a whole process, {runs} times.\n",
            self.compile_ms
        )?;
        for section in [Self::times, Self::costs, Self::moves] {
            section(self, f)?;
            writeln!(f)?;
        }
        let differing: Vec<_> =
            self.engines.iter().filter(|engine| !engine.outputs_agree).map(|engine| engine.name).collect();
        if differing.is_empty() {
            return writeln!(f, "Every run printed the same.");
        }
        writeln!(f, "{CHANGE}The output differed from the first run's under: {}.{CHANGE:#}", differing.join(", "))?;
        writeln!(f, "That is to be expected only if the program prints times or random numbers.")
    }
}
