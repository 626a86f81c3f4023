//! What the Unicode standard says about single characters.

use unicode_general_category::{GeneralCategory, get_general_category};

use super::recorded;

/// In the order of `System.Globalization.UnicodeCategory`.
const CATEGORIES: [GeneralCategory; 30] = {
    use GeneralCategory::*;
    [
        UppercaseLetter,
        LowercaseLetter,
        TitlecaseLetter,
        ModifierLetter,
        OtherLetter,
        NonspacingMark,
        SpacingMark,
        EnclosingMark,
        DecimalNumber,
        LetterNumber,
        OtherNumber,
        SpaceSeparator,
        LineSeparator,
        ParagraphSeparator,
        Control,
        Format,
        Surrogate,
        PrivateUse,
        ConnectorPunctuation,
        DashPunctuation,
        OpenPunctuation,
        ClosePunctuation,
        InitialPunctuation,
        FinalPunctuation,
        OtherPunctuation,
        MathSymbol,
        CurrencySymbol,
        ModifierSymbol,
        OtherSymbol,
        Unassigned,
    ]
};

fn general_category(code_point: u32) -> GeneralCategory {
    char::from_u32(code_point).map_or(GeneralCategory::Surrogate, get_general_category)
}

pub fn category(code_point: u32) -> i32 {
    let category = general_category(code_point);
    CATEGORIES.iter().position(|&each| each == category).unwrap_or(CATEGORIES.len() - 1) as i32
}

/// The value of a digit, or of another numeral such as `²` or `½`. Otherwise -1.
pub fn numeric_value(code_point: u32) -> f64 {
    match general_category(code_point) {
        // Every script's digits are ten in a row, from zero.
        GeneralCategory::DecimalNumber => {
            let earlier =
                (0..code_point).rev().take_while(|&each| general_category(each) == GeneralCategory::DecimalNumber);
            (earlier.count() % 10) as f64
        }
        GeneralCategory::LetterNumber | GeneralCategory::OtherNumber => {
            let row = recorded::row(recorded::NUMERALS, &format!("{code_point:X}"));
            row.and_then(|fields| fields[0].parse().ok()).unwrap_or(-1.0)
        }
        _ => -1.0,
    }
}

/// .NET changes case one character for one. The invariant culture also keeps `ı` and `İ` out of ASCII.
fn simple_case<I: ExactSizeIterator<Item = char>>(code_point: u32, convert: impl Fn(char) -> I) -> u32 {
    let converted = char::from_u32(code_point).filter(|c| !matches!(c, 'ı' | 'İ')).map(convert);
    converted.filter(|chars| chars.len() == 1).and_then(|mut chars| chars.next()).map_or(code_point, u32::from)
}

pub fn upper(code_point: u32) -> u32 {
    // Rust spells a Greek letter with an iota beneath it as two capitals, though there is a single one for it.
    match code_point {
        0x1F80..=0x1FAF => code_point | 8,
        0x1FB3 | 0x1FC3 | 0x1FF3 => code_point + 9,
        _ => simple_case(code_point, char::to_uppercase),
    }
}

pub fn lower(code_point: u32) -> u32 {
    simple_case(code_point, char::to_lowercase)
}

/// The form in which comparisons that ignore case see a code unit.
pub fn fold(unit: u16) -> u16 {
    match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => byte.to_ascii_uppercase().into(),
        // The long s has an ASCII capital, yet is not equal to it.
        _ if unit == 'ſ' as u16 => unit,
        _ => upper(unit.into()) as u16,
    }
}

/// Converts each character, and copies lone surrogates. No character changes its length in UTF-16.
pub fn convert_case(source: &[u16], destination: &mut [u16], convert: fn(u32) -> u32) {
    destination.copy_from_slice(source);
    let mut at = 0;
    for decoded in char::decode_utf16(source.iter().copied()) {
        let converted = decoded.ok().and_then(|c| char::from_u32(convert(c.into())));
        at += converted.map_or(1, |c| c.encode_utf16(&mut destination[at..]).len());
    }
}
