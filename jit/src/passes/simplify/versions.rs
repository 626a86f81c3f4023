//! Versions of memory. Every write gives the alias classes that it touches a new version, and two loads from one
//! address are the same value if they see the same version.

use crate::graph::{AliasSet, BlockId, Cfg, Graph};

/// Past this many blocks between a join and its dominator, assume that everything was written.
const LONGEST_SEARCH: usize = 400;

#[derive(Clone, Copy)]
struct Versions {
    by_class: [u32; 64],
    newest: u32,
}

pub struct Memory {
    current: Versions,
    /// Those at the end of each block that dominates the current one.
    at_ends: Vec<(BlockId, Versions)>,
    writes: Vec<AliasSet>,
    last_searched_for: Vec<Option<BlockId>>,
    writes_so_far: u32,
}

impl Memory {
    pub fn new(graph: &Graph, cfg: &Cfg) -> Memory {
        let mut writes = vec![AliasSet::NONE; graph.blocks.len()];
        cfg.order().iter().for_each(|&block| writes[block.index()] = graph.writes_of(&graph[block].nodes));
        Memory {
            current: Versions { by_class: [0; 64], newest: 0 },
            at_ends: Vec::new(),
            last_searched_for: vec![None; writes.len()],
            writes,
            writes_so_far: 0,
        }
    }

    /// Starts from the end of the block's dominator, and allows for all that may be written on the way from there.
    pub fn enter(&mut self, cfg: &Cfg, block: BlockId) {
        let dominator = cfg.dominator(block);
        while self.at_ends.pop_if(|(earlier, _)| *earlier != dominator).is_some() {}
        if let Some((_, versions)) = self.at_ends.last() {
            self.current = *versions;
        }
        let (mut written, mut searched) = (AliasSet::NONE, 0);
        let mut pending: Vec<BlockId> = cfg.predecessors(block).filter(|&from| from != dominator).collect();
        while let Some(between) = pending.pop().filter(|_| written != AliasSet::ALL) {
            if between != dominator && self.last_searched_for[between.index()].replace(block) != Some(block) {
                searched += 1;
                written |= if searched > LONGEST_SEARCH { AliasSet::ALL } else { self.writes[between.index()] };
                pending.extend(cfg.predecessors(between));
            }
        }
        self.write(written);
    }

    pub fn leave(&mut self, cfg: &Cfg, block: BlockId) {
        if cfg.dominated_by(block).len() > 1 {
            self.at_ends.push((block, self.current));
        }
    }

    pub fn write(&mut self, classes: AliasSet) {
        if classes == AliasSet::ALL {
            self.writes_so_far += 1;
            self.current = Versions { by_class: [self.writes_so_far; 64], newest: self.writes_so_far };
        } else if classes != AliasSet::NONE {
            self.writes_so_far += 1;
            self.current.newest = self.writes_so_far;
            classes.classes().for_each(|class| self.current.by_class[class] = self.writes_so_far);
        }
    }

    pub fn version(&self, classes: AliasSet) -> u32 {
        if classes == AliasSet::ALL {
            return self.current.newest;
        }
        classes.classes().map(|class| self.current.by_class[class]).max().unwrap_or(0)
    }
}
