//! What the JIT makes of a method, for people to read. Nothing made here is ever run.

use std::ops::Range;

use rclr_vm::analysis::BlockId;
use rclr_vm::{Fault, Method};
use rustc_hash::FxHashSet;

use crate::backend::{Backend, Target};
use crate::graph::{Cfg, Graph, Op, SiteId};
use crate::{Error, passes};

/// One method at each step on its way to machine code.
#[derive(Clone, Debug)]
pub struct Listing {
    /// The name of each pass that changed the graph, and the graph as it left it. The last is the final graph.
    pub stages: Vec<(String, String)>,
    /// The methods that were inlined, in that order.
    pub inlined: Vec<Method>,
    pub null_checks: Checks,
    pub bounds_checks: Checks,
    /// Cranelift's own instructions, after its optimiser.
    pub cranelift: String,
    /// What the number after each `@` in that text stands for, as in [`Origin::frames`].
    pub sites: Vec<Vec<(Method, u32)>>,
    /// Where the code was placed. Its calls are relative to this.
    pub address: usize,
    /// The instructions, and after them any constants.
    pub code: Vec<u8>,
    /// Where stretches of the code came from, in order. Moved and merged instructions may have lost their origin.
    pub origins: Vec<Origin>,
}

/// The places in the IL that need a check of some kind, those in inlined methods included, as in [`Origin::frames`].
#[derive(Clone, Debug)]
pub struct Checks {
    pub removed: Vec<Vec<(Method, u32)>>,
    /// Where some copy of the code still makes the check.
    pub kept: Vec<Vec<(Method, u32)>>,
}

#[derive(Clone, Debug)]
pub struct Origin {
    /// Offsets in [`Listing::code`].
    pub bytes: Range<usize>,
    /// A method and an IL offset in it; then the call that it was inlined at, and so on out to the compiled method.
    pub frames: Vec<(Method, u32)>,
}

/// Compiles `method`, or its entry at a loop, with whatever the VM has learnt about it so far.
pub fn listing(method: Method, from_loop: Option<BlockId>, target: Target) -> Result<Listing, Error> {
    let (mut graph, shape) = crate::build_graph(method, from_loop)?;
    let mut stages: Vec<(String, String)> = Vec::new();
    let mut built = FxHashSet::default();
    passes::optimize(&mut graph, &mut |pass, graph| {
        built.extend(checks_in(graph));
        let text = graph.to_string();
        if stages.last().is_none_or(|(_, earlier)| *earlier != text) {
            stages.push((pass.to_owned(), text));
        }
    });
    let output = Backend::new(target)?.compile(&graph, shape, from_loop.is_none().then_some(method))?;
    let addresses = output.info.addresses;
    let origins = output.code.buffer.get_srclocs_sorted().iter().filter(|location| !location.loc.is_default());
    Ok(Listing {
        stages,
        inlined: graph.frames[1..].iter().map(|frame| frame.method).collect(),
        null_checks: fate_of_checks(&graph, Fault::NullReference, &built),
        bounds_checks: fate_of_checks(&graph, Fault::IndexOutOfRange, &built),
        cranelift: output.function.to_string(),
        sites: (0..graph.sites.len() as u32).map(|site| frames_of(&graph, SiteId(site))).collect(),
        address: addresses.start,
        // SAFETY: this is the function's code, which stays readable for ever.
        code: unsafe { std::slice::from_raw_parts(addresses.start as *const u8, addresses.len()) }.to_vec(),
        origins: origins
            .map(|at| Origin {
                bytes: at.start as usize..at.end as usize,
                frames: frames_of(&graph, SiteId(at.loc.bits())),
            })
            .collect(),
    })
}

fn checks_in(graph: &Graph) -> FxHashSet<(Fault, SiteId)> {
    let cfg = Cfg::new(graph);
    let nodes = cfg.order().iter().flat_map(|&block| &graph[block].nodes).map(|&node| &graph[node]);
    nodes.filter_map(|node| if let Op::Check(fault) = node.op { Some((fault, node.site)) } else { None }).collect()
}

fn fate_of_checks(graph: &Graph, kind: Fault, built: &FxHashSet<(Fault, SiteId)>) -> Checks {
    let left = checks_in(graph);
    let places = |is_kept: bool| {
        let checks = built.iter().filter(|&check| check.0 == kind && left.contains(check) == is_kept);
        checks.map(|&(_, site)| frames_of(graph, site)).collect()
    };
    Checks { removed: places(false), kept: places(true) }
}

fn frames_of(graph: &Graph, site: SiteId) -> Vec<(Method, u32)> {
    let sites = std::iter::successors(Some(graph[site]), |inner| graph[inner.frame].caller.map(|caller| graph[caller]));
    sites.map(|site| (graph[site.frame].method, site.il_offset)).collect()
}
