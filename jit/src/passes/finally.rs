//! Removes `finally` handlers that have nothing left to do, as when an enumerator's empty `Dispose` was inlined.
//!
//! The handler's copy for exceptions is then only "suspend unwinding, resume unwinding". With that gone, tidying finds
//! that the exceptional edges lead straight out of the method, and the `try` block becomes ordinary code.

use crate::graph::{Flow, Graph, Op};

pub fn remove_empty_finallys(graph: &mut Graph) {
    for &block in Flow::new(graph).order() {
        if let [first, second, ..] = graph[block].nodes[..]
            && let (Op::SuspendUnwind(suspended), Op::ResumeUnwind(resumed)) = (graph[first].op, graph[second].op)
            && suspended == resumed
        {
            graph[block].nodes.drain(..2);
        }
    }
}
