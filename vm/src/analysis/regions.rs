//! The regions of a method's exception clauses: how they nest, and how control may enter and leave them
//! (ECMA-335 I.12.4.2).
//!
//! ```text
//!   a try       is entered at its first instruction, with an empty stack; or anywhere, by `leave` from its own catch
//!               is left by `leave`
//!   a handler   is entered only by an exception or, for a finally, by a `leave` that passes it
//!               is left by `leave` if it is a catch, and otherwise by `endfinally` or `endfilter`
//! ```

use std::cmp::Reverse;
use std::ops::Range;

use rclr_loader::{Clause, ClauseKind};

use super::ClauseId;

/// A failure says what is wrong.
type Verdict<T = ()> = Result<T, &'static str>;

/// A tree of regions, listed in the order in which they start. Of two clauses that share a try, the later is the outer.
pub(super) struct Regions<'a>(Vec<Region<'a>>);

/// A clause's try block; or its handler, with its filter if it has one.
pub(super) struct Region<'a> {
    pub id: ClauseId,
    pub clause: &'a Clause,
    pub is_handler: bool,
    pub offsets: Range<u32>,
    parent: Option<usize>,
}

impl Region<'_> {
    pub fn is_finally_or_fault(&self) -> bool {
        matches!(self.clause.kind, ClauseKind::Finally | ClauseKind::Fault)
    }

    pub fn has_in_filter(&self, offset: u32) -> bool {
        self.is_handler && (self.offsets.start..self.clause.handler.start).contains(&offset)
    }
}

impl<'a> Regions<'a> {
    pub fn new(clauses: &'a [Clause]) -> Verdict<Self> {
        let mut regions = Vec::with_capacity(2 * clauses.len());
        for (id, clause) in (0..).map(ClauseId).zip(clauses) {
            let start = if let ClauseKind::Filter(filter) = clause.kind { filter } else { clause.handler.start };
            let is_empty = clause.protected.is_empty() || clause.handler.is_empty() || start > clause.handler.start;
            require(!is_empty, "an exception clause has an empty part")?;
            let parts = [(false, clause.protected.clone()), (true, start..clause.handler.end)];
            regions.extend(parts.map(|(is_handler, offsets)| Region { id, clause, is_handler, offsets, parent: None }));
        }
        regions.sort_by_key(|region| (region.offsets.start, Reverse((region.offsets.end, region.id))));
        let mut open: Vec<usize> = Vec::new();
        for index in 0..regions.len() {
            let Range { start, end } = regions[index].offsets;
            while open.pop_if(|outer| regions[*outer].offsets.end <= start).is_some() {}
            require(
                open.last().is_none_or(|&outer| end <= regions[outer].offsets.end),
                "two exception clauses overlap",
            )?;
            regions[index].parent = open.last().copied();
            open.push(index);
        }
        Ok(Regions(regions))
    }

    pub fn all(&self) -> &[Region<'a>] {
        &self.0
    }

    fn parent(&self, region: &Region<'a>) -> Option<&Region<'a>> {
        region.parent.map(|index| &self.0[index])
    }

    /// The regions that hold `region`, innermost first.
    pub fn outside(&self, region: &Region<'a>) -> impl Iterator<Item = &Region<'a>> {
        std::iter::successors(self.parent(region), |region| self.parent(region))
    }

    /// The regions that hold `offset`, innermost first.
    pub fn at(&self, offset: u32) -> impl Iterator<Item = &Region<'a>> {
        let latest = self.0[..self.0.partition_point(|region| region.offsets.start <= offset)].last();
        std::iter::successors(latest, |region| self.parent(region)).skip_while(move |it| !it.offsets.contains(&offset))
    }

    pub fn handlers_at(&self, offset: u32) -> impl Iterator<Item = &Region<'a>> {
        self.at(offset).filter(|region| region.is_handler)
    }

    /// The regions that control leaves in going from one offset to another.
    pub fn left(&self, from: u32, to: u32) -> impl Iterator<Item = &Region<'a>> {
        self.at(from).take_while(move |region| !region.offsets.contains(&to))
    }
}

/// The rules, which trusted code is known to keep.
impl<'a> Regions<'a> {
    /// A jump, or a fall from one block into the next.
    pub fn check_branch(&self, from: u32, to: u32, has_values: bool) -> Verdict {
        require(self.left(from, to).next().is_none(), "control goes out of a try block or a handler without leave")?;
        let stays_in_part = |region: &Region| region.has_in_filter(from) == region.has_in_filter(to);
        require(self.at(from).next().is_none_or(stays_in_part), "a branch joins a filter and its handler")?;
        self.left(to, from).try_for_each(|entered| {
            check_entry(entered, to)?;
            require(!has_values, "the stack is not empty on entry to a try block")
        })
    }

    pub fn check_leave(&self, from: u32, to: u32) -> Verdict {
        let left_handlers = || self.left(from, to).filter(|region| region.is_handler);
        require(!left_handlers().any(Region::is_finally_or_fault), "leave cannot end a finally or fault handler")?;
        let is_own_try =
            |it: &Region| !it.is_handler && left_handlers().any(|left| left.clause.protected == it.offsets);
        self.left(to, from).filter(|entered| !is_own_try(entered)).try_for_each(|entered| check_entry(entered, to))
    }

    /// For each clause, how many different regions hold it.
    fn check_nesting(&self) -> Verdict<Vec<usize>> {
        let mut surroundings = vec![[None; 2]; self.0.len() / 2];
        let mut depths = vec![0; self.0.len() / 2];
        for region in &self.0 {
            let (index, parent) = (region.id.0 as usize, self.parent(region));
            let twin = parent.filter(|it| it.offsets == region.offsets && !it.is_handler && !region.is_handler);
            let is_shared_wrongly = twin.is_some_and(|twin| twin.is_finally_or_fault() || region.is_finally_or_fault());
            require(!is_shared_wrongly, "a finally or fault handler shares its try block with another handler")?;
            let is_late = parent.is_some_and(|parent| !parent.is_handler && parent.id < region.id);
            require(!is_late, "an exception clause is listed after the one around it")?;
            surroundings[index][usize::from(region.is_handler)] =
                twin.map_or(region.parent, |twin| surroundings[twin.id.0 as usize][0]);
            depths[index] = parent.map_or(0, |parent| depths[parent.id.0 as usize] + usize::from(twin.is_none()));
        }
        let are_together = surroundings.iter().all(|[of_try, of_handler]| of_try == of_handler);
        require(are_together, "a try block and its handler lie in different regions").map(|()| depths)
    }
}

/// Checks how the clauses nest, and puts each before those around it. One that is inside a *try* must be listed so
/// already, but .NET lets one that is inside a handler stand anywhere.
pub(super) fn arrange(clauses: &mut Vec<Clause>) -> Verdict {
    let regions = Regions::new(clauses)?;
    let depths = regions.check_nesting()?;
    if regions.0.iter().any(|region| regions.parent(region).is_some_and(|parent| parent.id < region.id)) {
        let mut by_depth: Vec<_> = depths.into_iter().zip(std::mem::take(clauses)).collect();
        by_depth.sort_by_key(|&(depth, _)| Reverse(depth));
        clauses.extend(by_depth.into_iter().map(|(_, clause)| clause));
    }
    Ok(())
}

fn check_entry(entered: &Region, offset: u32) -> Verdict {
    require(!entered.is_handler, "a branch goes into a handler")?;
    require(offset == entered.offsets.start, "a branch goes into the middle of a try block")
}

fn require(holds: bool, problem: &'static str) -> Verdict {
    if holds { Ok(()) } else { Err(problem) }
}

#[cfg(test)]
mod tests {
    use rclr_loader::Token;

    use super::*;

    fn catch(protected: Range<u32>, handler: Range<u32>) -> Clause {
        Clause { kind: ClauseKind::Catch(Token::NIL), protected, handler }
    }

    fn finally(protected: Range<u32>, handler: Range<u32>) -> Clause {
        Clause { kind: ClauseKind::Finally, protected, handler }
    }

    fn arranged(mut clauses: Vec<Clause>) -> Verdict<Vec<Clause>> {
        arrange(&mut clauses).map(|()| clauses)
    }

    #[test]
    fn a_clause_inside_a_try_must_come_first() {
        let (inner, twin, outer) = (catch(1..2, 2..3), catch(1..2, 3..4), finally(0..4, 4..5));
        let in_order = vec![inner.clone(), twin.clone(), outer.clone()];
        assert_eq!(arranged(in_order.clone()), Ok(in_order));
        assert!(arranged(vec![outer, inner, twin]).unwrap_err().contains("listed after"));
    }

    #[test]
    fn a_clause_inside_a_handler_is_moved_first() {
        let (inner, outer) = (catch(2..3, 3..4), finally(0..1, 1..5));
        assert_eq!(arranged(vec![outer.clone(), inner.clone()]), Ok(vec![inner, outer]));
    }

    #[test]
    fn clauses_that_do_not_nest_are_refused() {
        for (clauses, problem) in [
            (vec![finally(0..2, 4..5), finally(1..3, 5..6)], "overlap"),
            (vec![finally(0..1, 1..2), catch(0..1, 2..3)], "shares"),
            (vec![catch(0..4, 2..3)], "different regions"),
            (vec![catch(1..2, 5..6), finally(0..3, 3..4)], "different regions"),
            (vec![catch(0..0, 1..2)], "empty"),
        ] {
            assert!(arranged(clauses.clone()).unwrap_err().contains(problem), "{clauses:?}");
        }
    }

    #[test]
    fn control_enters_and_leaves_only_in_the_proper_ways() {
        let clauses = [catch(10..20, 20..30), finally(40..50, 50..60)];
        let regions = Regions::new(&clauses).unwrap();
        // From, to, whether a branch may go that way, and whether a `leave` may.
        for (from, to, by_branch, by_leave) in [
            (0, 10, true, true),
            (0, 15, false, false),
            (0, 20, false, false),
            (12, 15, true, true),
            (15, 35, false, true),
            (25, 35, false, true),
            (25, 15, false, true),
            (25, 45, false, false),
            (55, 65, false, false),
        ] {
            assert_eq!(regions.check_branch(from, to, false).is_ok(), by_branch, "branch from {from} to {to}");
            assert_eq!(regions.check_leave(from, to).is_ok(), by_leave, "leave from {from} to {to}");
        }
        assert!(regions.check_branch(0, 10, true).is_err());
    }
}
