//! Dictionary order, which is how .NET compares and searches strings unless told to be ordinal.
//!
//! The Unicode Collation Algorithm compares strings three times: by their base letters, then by their accents, then by
//! case, with lower case first. ICU4X does that, with each language's own rules. Most comparisons never reach it: for
//! printable ASCII, in a language that leaves ASCII alone, a small table gives the same answer.

use std::cell::RefCell;
use std::cmp::Ordering;
use std::ops::Range;

use icu_collator::options::{AlternateHandling, CaseLevel, CollatorOptions, MaxVariable, Strength};
use icu_collator::preferences::CollationNumericOrdering;
use icu_collator::{Collator, CollatorBorrowed, CollatorPreferences};
use icu_locale_core::Locale;
use unicode_general_category::{GeneralCategory, get_general_category};

use super::search;

bitflags::bitflags! {
    /// Those of `System.Globalization.CompareOptions` that have an effect.
    #[derive(Clone, Copy, PartialEq)]
    pub struct Options: i32 {
        const IGNORE_CASE = 1;
        const IGNORE_ACCENTS = 2;
        const IGNORE_SYMBOLS = 4;
        const NUMERIC = 0x20;
    }
}

const ASCII_ORDER: &[u8] = b"\t\n\x0B\x0C\r _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$0123456789abcdefghijklmnopqrstuvwxyz";

/// Each ASCII character's place in the order, from 1. The other control characters have none, and are ignored.
const ASCII_RANKS: [u8; 128] = {
    let (mut ranks, mut index) = ([0; 128], 0);
    while index < ASCII_ORDER.len() {
        ranks[ASCII_ORDER[index] as usize] = index as u8 + 1;
        ranks[ASCII_ORDER[index].to_ascii_uppercase() as usize] = index as u8 + 1;
        index += 1;
    }
    ranks
};

/// Where a search may find its text. The values are those of `CompareInfo.Place`.
#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    First,
    Last,
    Prefix,
    Suffix,
}

#[derive(Clone, Copy)]
pub struct Collation<'a> {
    /// The culture's name; empty for one that has the root order.
    pub locale: &'a [u16],
    pub options: Options,
}

thread_local! {
    static COLLATORS: RefCell<Vec<(Vec<u16>, Options, CollatorBorrowed<'static>)>> = RefCell::default();
}

impl Collation<'_> {
    pub fn compare(self, left: &[u16], right: &[u16]) -> Ordering {
        if !self.is_plain() || !is_ranked(left) || !is_ranked(right) {
            return self.with_collator(|collator| collator.compare_utf16(left, right));
        }
        let rank = |&unit: &u16| ASCII_RANKS[usize::from(unit)];
        // With the letters alike, lower case has the greater code.
        let by_case = || if self.ignores_case() { Ordering::Equal } else { right.cmp(left) };
        left.iter().map(rank).cmp(right.iter().map(rank)).then_with(by_case)
    }

    /// Bytes that compare as the text does.
    pub fn sort_key(self, text: &[u16]) -> Vec<u8> {
        let mut key = Vec::new();
        let Ok(()) = self.with_collator(|collator| collator.write_sort_key_utf16_to(text, &mut key));
        key
    }

    /// The part of `text` that collates as equal to `sought`.
    pub fn search(self, text: &[u16], sought: &[u16], place: Place) -> Option<Range<usize>> {
        if self.is_plain() && stands_for_itself(sought) {
            let (found, examined) = self.search_units(text, sought, place);
            if stands_for_itself(examined) {
                return found.map(|start| start..start + sought.len());
            }
        }
        self.with_collator(|collator| search_by_collator(collator, text, sought, place))
    }

    /// An ordinal search, and the part of the text that could make a linguistic one end otherwise.
    fn search_units<'t>(self, text: &'t [u16], sought: &[u16], place: Place) -> (Option<usize>, &'t [u16]) {
        let is_at = |&start: &usize| {
            text.get(start..start + sought.len())
                .is_some_and(|part| search::compare(part, sought, self.ignores_case()) == 0)
        };
        let through = |start: usize| &text[..text.len().min(start + sought.len() + 1)];
        let last_start = text.len().saturating_sub(sought.len());
        match place {
            Place::Prefix => (Some(0).filter(is_at), through(0)),
            Place::Suffix => (Some(last_start).filter(is_at), &text[last_start..]),
            Place::First => {
                search::find(text, sought, self.ignores_case()).map_or((None, text), |at| (Some(at), through(at)))
            }
            Place::Last => {
                search::find_last(text, sought, self.ignores_case()).map_or((None, text), |at| (Some(at), &text[at..]))
            }
        }
    }

    fn is_plain(self) -> bool {
        self.locale.is_empty() && Options::IGNORE_CASE.contains(self.options)
    }

    fn ignores_case(self) -> bool {
        self.options.contains(Options::IGNORE_CASE)
    }

    fn with_collator<R>(self, action: impl FnOnce(&CollatorBorrowed<'static>) -> R) -> R {
        COLLATORS.with_borrow_mut(|made| {
            let index = made.iter().position(|it| it.0 == self.locale && it.1 == self.options).unwrap_or_else(|| {
                made.push((self.locale.to_vec(), self.options, self.new_collator()));
                made.len() - 1
            });
            action(&made[index].2)
        })
    }

    fn new_collator(self) -> CollatorBorrowed<'static> {
        let locale = String::from_utf16_lossy(self.locale).parse().unwrap_or(Locale::UNKNOWN);
        let (mut preferences, mut options) = (CollatorPreferences::from(locale), CollatorOptions::default());
        if self.options.contains(Options::IGNORE_ACCENTS) {
            options.strength = Some(Strength::Primary);
            options.case_level = (!self.ignores_case()).then_some(CaseLevel::On);
        } else if self.ignores_case() {
            options.strength = Some(Strength::Secondary);
        }
        if self.options.contains(Options::IGNORE_SYMBOLS) {
            (options.alternate_handling, options.max_variable) =
                (Some(AlternateHandling::Shifted), Some(MaxVariable::Currency));
        }
        preferences.numeric_ordering =
            self.options.contains(Options::NUMERIC).then_some(CollationNumericOrdering::True);
        Collator::try_new(preferences, options)
            .expect("every locale falls back to the root collation, which is built in")
    }
}

fn is_ranked(text: &[u16]) -> bool {
    text.iter().all(|&unit| ASCII_RANKS.get(usize::from(unit)).is_some_and(|&rank| rank != 0))
}

fn category(unit: u16) -> GeneralCategory {
    char::from_u32(unit.into()).map_or(GeneralCategory::Surrogate, get_general_category)
}

fn is_mark(unit: u16) -> bool {
    unit > 127
        && matches!(
            category(unit),
            GeneralCategory::NonspacingMark | GeneralCategory::SpacingMark | GeneralCategory::EnclosingMark
        )
}

/// Whether nothing in `text` is ignored or combines with its neighbour, so that only the same units are equal to it.
fn stands_for_itself(text: &[u16]) -> bool {
    let is_unranked = |unit: &&u16| !is_ranked(&[**unit]);
    text.iter()
        .filter(is_unranked)
        .all(|&unit| !is_mark(unit) && !matches!(category(unit), GeneralCategory::Control | GeneralCategory::Format))
}

/// Tries each stretch of the text that neither begins nor ends inside a character and its accents.
fn search_by_collator(
    collator: &CollatorBorrowed<'_>,
    text: &[u16],
    sought: &[u16],
    place: Place,
) -> Option<Range<usize>> {
    let is_ignored = |units: &[u16]| collator.compare_utf16(units, &[]).is_eq();
    if is_ignored(sought) {
        let at = if matches!(place, Place::First | Place::Prefix) { 0 } else { text.len() };
        return Some(at..at);
    }
    let is_boundary =
        |&at: &usize| at == 0 || text.get(at).is_none_or(|&unit| !is_mark(unit) && !(0xDC00..0xE000).contains(&unit));
    // One character collates as at most a few, so no match holds many more that count than the sought text does.
    let limit = 3 * sought.len();
    let counts = |at: &usize| !is_ignored(&text[*at..=*at]);
    let is_match = |range: &Range<usize>| collator.compare_utf16(&text[range.clone()], sought).is_eq();
    let match_at = |start: usize| {
        let ends = (start + 1..=text.len()).scan(0, |seen, end| {
            *seen += usize::from(counts(&(end - 1)));
            (*seen <= limit).then_some(end)
        });
        ends.filter(is_boundary).map(|end| start..end).find(is_match)
    };
    let starts = (0..text.len()).filter(is_boundary).filter(counts);
    match place {
        Place::First => starts.into_iter().find_map(match_at),
        Place::Last => starts.rev().find_map(match_at),
        Place::Prefix => match_at(0),
        Place::Suffix => starts.rev().take(limit).map(|start| start..text.len()).find(is_match),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_for_ascii_agrees_with_the_full_algorithm() {
        let units = || (0..128).filter(|&unit| is_ranked(&[unit]));
        for options in [Options::empty(), Options::IGNORE_CASE] {
            let collation = Collation { locale: &[], options };
            for (left, right) in units().flat_map(|a| units().map(move |b| ([a, b], [b, a]))) {
                assert_eq!(
                    collation.compare(&left, &right),
                    collation.with_collator(|it| it.compare_utf16(&left, &right))
                );
            }
        }
    }
}
