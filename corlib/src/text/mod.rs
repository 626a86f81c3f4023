//! Strings and characters.

mod collation;
mod encoding;
mod recorded;
mod search;
pub mod unicode;

use std::hash::BuildHasher;
use std::ops::Range;

use rclr_loader::Primitive;
use rclr_vm::{Array, ByRef, Native, Result, Span, Str, Thread, natives};
use rustc_hash::FxBuildHasher;
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;

use crate::arrays::{new_array_of, new_string_array};
use crate::bulk::{index_of, position};
use collation::{Collation, Options, Place};

pub static NATIVES: &[Native] = natives! {
    "System.String::Filled" => |t: &Thread, unit: u16, count: i32| {
        t.new_string_with(count as usize, |units| units.fill(unit))
    },
    "System.String::JoinAll" => join_all,
    "System.String::WithCase" => with_case,
    "System.String::SplitAtChar" => split_at_char,
    "System.String::Replaced" => replaced,
    "System.String::Normalized" => normalized,
    "System.String::Intern" => |t: &Thread, text: Str| t.vm().intern(text),
    "System.String::IsInterned" => |t: &Thread, text: Str| t.vm().interned(text.chars()),
    "System.Chars::IndexOf" => |text: Span<u16>, unit: u16| position(index_of(text.as_slice(), unit)),
    "System.Chars::Find" => find,
    "System.Chars::FindLast" => find_last,
    "System.Chars::CompareOrdinal" => compare_ordinal,
    "System.Chars::Hash" => |text: Span<u16>, ignore_case: bool| search::hash(text.as_slice(), ignore_case),
    "System.Globalization.CompareInfo::Collate" => collate,
    "System.Globalization.CompareInfo::HashOfKey" => hash_of_key,
    "System.Globalization.CompareInfo::Search" => search_collated,
    "System.Globalization.CultureInfo::Describe" => describe_culture,
    "System.Globalization.Recorded::Keys" => |t: &Thread, table: u32| {
        new_string_array(t, &recorded::keys(table as usize))
    },
    "System.Globalization.Recorded::Row" => recorded_row,
    "System.Globalization.CultureInfo::LocaleName" => recorded::culture_of_environment,
    "System.Globalization.StringInfo::GetNextTextElementLength" => text_element_length,
    "System.Char::CategoryOf" => unicode::category,
    "System.Char::NumericValueOf" => unicode::numeric_value,
    "System.Char::LowerOf" => unicode::lower,
    "System.Char::UpperOf" => unicode::upper,
    "System.Text.Encoding::ToBytes" => encode,
    "System.Text.Encoding::Decode" => decode,
    "System.Text.Encoding::FindInvalid" => find_invalid,
};

fn find(text: Span<u16>, sought: Span<u16>, ignore_case: bool) -> i32 {
    position(search::find(text.as_slice(), sought.as_slice(), ignore_case))
}

fn find_last(text: Span<u16>, sought: Span<u16>, ignore_case: bool) -> i32 {
    position(search::find_last(text.as_slice(), sought.as_slice(), ignore_case))
}

fn compare_ordinal(left: Span<u16>, right: Span<u16>, ignore_case: bool) -> i32 {
    search::compare(left.as_slice(), right.as_slice(), ignore_case)
}

fn collation(locale: &Str, options: i32) -> Collation<'_> {
    Collation { locale: locale.chars(), options: Options::from_bits_truncate(options) }
}

fn collate(left: Span<u16>, right: Span<u16>, locale: Str, options: i32) -> i32 {
    collation(&locale, options).compare(left.as_slice(), right.as_slice()) as i32
}

fn hash_of_key(text: Span<u16>, locale: Str, options: i32) -> i32 {
    FxBuildHasher.hash_one(collation(&locale, options).sort_key(text.as_slice())) as i32
}

fn search_collated(
    text: Span<u16>,
    sought: Span<u16>,
    place: u32,
    locale: Str,
    options: i32,
    length: ByRef<i32>,
) -> i32 {
    let place = [Place::First, Place::Last, Place::Prefix, Place::Suffix][place as usize];
    deliver_range(collation(&locale, options).search(text.as_slice(), sought.as_slice(), place), length)
}

/// Stores the length, and returns the start or -1.
fn deliver_range(found: Option<Range<usize>>, length: ByRef<i32>) -> i32 {
    length.set(found.as_ref().map_or(0, |range| range.len() as i32));
    position(found.map(|range| range.start))
}

fn describe_culture(t: &Thread, name: Str) -> Result<Option<Array<Option<Str>>>> {
    recorded::culture(&name.to_string()).map(|fields| new_string_array(t, &fields)).transpose()
}

fn recorded_row(t: &Thread, table: u32, key: Str) -> Result<Option<Array<Option<Str>>>> {
    recorded::row(table as usize, &key.to_string()).map(|fields| new_string_array(t, &fields)).transpose()
}

/// The length of the first grapheme cluster. Ever longer beginnings are tried, so as not to convert the whole text.
fn text_element_length(text: Span<u16>) -> i32 {
    let first_in = |units: &[u16]| {
        String::from_utf16_lossy(units).graphemes(true).next().map_or(0, |it| it.encode_utf16().count())
    };
    let mut window = 16;
    loop {
        let length = first_in(&text.as_slice()[..window.min(text.len())]);
        if length + 2 < window {
            return length as i32;
        }
        window *= 2;
    }
}

/// Allocates the result once, and copies each part straight into it.
fn concatenate<'a>(t: &Thread, parts: impl Iterator<Item = &'a [u16]> + Clone) -> Result<Str> {
    t.new_string_with(parts.clone().map(<[u16]>::len).sum(), |mut rest| {
        for part in parts {
            // Another thread may have changed an array of parts since they were measured.
            if let Some(place) = rest.split_off_mut(..part.len()) {
                place.copy_from_slice(part);
            }
        }
    })
}

fn chars_or_none(text: &Option<Str>) -> &[u16] {
    text.as_ref().map_or(&[], |text| text.chars())
}

fn join_all(t: &Thread, separator: Str, parts: Span<Option<Str>>) -> Result<Str> {
    concatenate(t, parts.as_slice().iter().flat_map(|part| [separator.chars(), chars_or_none(part)]).skip(1))
}

fn with_case(t: &Thread, text: Str, upper: bool) -> Result<Str> {
    let (source, changed) = (text.chars(), if upper { b'a'..=b'z' } else { b'A'..=b'Z' });
    if source.iter().all(|&unit| unit < 128 && !changed.contains(&(unit as u8))) {
        return Ok(text);
    }
    t.new_string_with(source.len(), |destination| {
        if !source.iter().all(|&unit| unit < 128) {
            return unicode::convert_case(source, destination, if upper { unicode::upper } else { unicode::lower });
        }
        for (place, &unit) in destination.iter_mut().zip(source) {
            *place = if upper { (unit as u8).to_ascii_uppercase() } else { (unit as u8).to_ascii_lowercase() }.into();
        }
    })
}

fn split_at_char(t: &Thread, text: Str, separator: u16, drop_empty: bool) -> Result<Array<Option<Str>>> {
    let parts = text.chars().split(|&unit| unit == separator).filter(|part| !(drop_empty && part.is_empty()));
    let array = t.new_array(t.vm().primitive(Primitive::String), parts.clone().count())?;
    for (index, part) in parts.enumerate() {
        array.set(index, Some(t.new_string_utf16(part)?));
    }
    Ok(array)
}

fn replaced(t: &Thread, text: Str, old: Str, new: Str, ignore_case: bool) -> Result<Str> {
    let (source, old) = (text.chars(), old.chars());
    let next_from = |start: usize| search::find(&source[start..], old, ignore_case).map(|found| start + found);
    let mut starts = Vec::new();
    for found in std::iter::successors(next_from(0), |found| next_from(found + old.len())) {
        starts.try_reserve(1).map_err(|_| t.out_of_memory())?;
        starts.push(found as u32);
    }
    if starts.is_empty() {
        return Ok(text);
    }
    let kept = |index: usize| {
        let start = index.checked_sub(1).map_or(0, |earlier| starts[earlier] as usize + old.len());
        &source[start..starts.get(index).map_or(source.len(), |&found| found as usize)]
    };
    concatenate(t, (0..=starts.len()).flat_map(|index| [new.chars(), kept(index)]).skip(1))
}

/// `form` is a `System.Text.NormalizationForm`.
fn normalized(text: Str, form: i32) -> String {
    let text = text.to_string();
    match form {
        2 => text.nfd().collect(),
        5 => text.nfkc().collect(),
        6 => text.nfkd().collect(),
        _ => text.nfc().collect(),
    }
}

fn encode(t: &Thread, text: Span<u16>, code_page: i32) -> Result<Array<u8>> {
    let units = text.as_slice();
    if !encoding::extends_ascii(code_page) || units.iter().fold(0, |all, unit| all | unit) >= 128 {
        return new_array_of(t, &encoding::encode(units, code_page));
    }
    let mut bytes = t.new_array(t.vm().primitive(Primitive::U1), units.len())?;
    bytes.as_mut_slice().iter_mut().zip(units).for_each(|(byte, &unit)| *byte = unit as u8);
    Ok(bytes)
}

fn decode(t: &Thread, bytes: Span<u8>, code_page: i32) -> Result<Str> {
    let bytes = bytes.as_slice();
    if !encoding::extends_ascii(code_page) || !bytes.is_ascii() {
        return t.new_string(&encoding::decode(bytes, code_page));
    }
    t.new_string_with(bytes.len(), |units| units.iter_mut().zip(bytes).for_each(|(unit, &byte)| *unit = byte.into()))
}

fn find_invalid(bytes: Span<u8>, code_page: i32, length: ByRef<i32>) -> i32 {
    deliver_range(encoding::first_invalid(bytes.as_slice(), code_page), length)
}
