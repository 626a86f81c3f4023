//! What a run did: which methods were compiled, when and why, and how hard the collector worked.

use std::fmt;
use std::time::Duration;

use rclr_vm::Vm;
use serde::{Deserialize, Serialize};

use crate::style::{HEADING, QUIET};
use crate::{names, printable};

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Report {
    pub interpreted_methods: usize,
    pub compilations: Vec<Compilation>,
    pub allocated_bytes: u64,
    pub young_collections: u64,
    pub full_collections: u64,
    pub total_pause_ms: f64,
    pub longest_pause_ms: f64,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Compilation {
    pub method: String,
    pub is_in_library: bool,
    pub reason: String,
    /// From the start of the VM.
    pub at_ms: f64,
    pub took_ms: f64,
    pub code_bytes: usize,
    pub error: Option<String>,
}

pub fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}

pub fn megabytes(bytes: u64) -> f64 {
    bytes as f64 / f64::from(1 << 20)
}

impl Report {
    pub fn of(vm: &Vm) -> Self {
        let statistics = vm.statistics();
        let compilations = statistics.compilations.into_iter().map(|each| Compilation {
            method: names::method(each.method),
            is_in_library: each.method.is_in_corlib(),
            reason: each.reason.to_string(),
            at_ms: milliseconds(each.at),
            took_ms: milliseconds(each.duration),
            code_bytes: each.outcome.clone().unwrap_or(0),
            error: each.outcome.err(),
        });
        let heap = statistics.heap;
        Self {
            interpreted_methods: statistics.interpreted_methods,
            compilations: compilations.collect(),
            allocated_bytes: heap.allocated_bytes,
            young_collections: heap.young_collections,
            full_collections: heap.full_collections,
            total_pause_ms: milliseconds(heap.total_pause),
            longest_pause_ms: milliseconds(heap.longest_pause),
        }
    }

    pub fn jit_ms(&self) -> f64 {
        self.compilations.iter().fold(0.0, |total, each| total + each.took_ms)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (interpreted, compiled) = (self.interpreted_methods, self.compilations.len());
        writeln!(
            f,
            "{HEADING}Methods:{HEADING:#} {interpreted} interpreted, {compiled} compiled in {:.1} ms",
            self.jit_ms()
        )?;
        if compiled > 0 {
            writeln!(f, "{QUIET}    at ms  took ms   bytes  method, and why{QUIET:#}")?;
        }
        for each in &self.compilations {
            let why = each.error.as_ref().map_or_else(|| each.reason.clone(), |error| format!("failed: {error}"));
            let (at, took, bytes, method) = (each.at_ms, each.took_ms, each.code_bytes, printable(&each.method));
            writeln!(f, "{at:9.1} {took:8.1} {bytes:7}  {method}  {QUIET}{why}{QUIET:#}")?;
        }
        let (young, full, allocated) = (self.young_collections, self.full_collections, megabytes(self.allocated_bytes));
        write!(f, "{HEADING}Heap:{HEADING:#} {allocated:.1} MB allocated, {young} young and {full} full collections")?;
        if young + full > 0 {
            write!(f, ", pausing {:.1} ms in all and {:.1} ms at most", self.total_pause_ms, self.longest_pause_ms)?;
        }
        writeln!(f)
    }
}
