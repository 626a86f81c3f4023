//! What the Unicode standard says about single characters.

use unicode_general_category::{GeneralCategory, get_general_category};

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

/// The value of a digit, or of a number that decomposes into digits such as `²` or `½`. Otherwise -1.
pub fn numeric_value(code_point: u32) -> f64 {
    match general_category(code_point) {
        // Every script's digits are ten in a row, from zero.
        GeneralCategory::DecimalNumber => {
            let earlier =
                (0..code_point).rev().take_while(|&each| general_category(each) == GeneralCategory::DecimalNumber);
            (earlier.count() % 10) as f64
        }
        GeneralCategory::LetterNumber if (0x2160..0x2180).contains(&code_point) => {
            [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 50, 100, 500, 1000][code_point as usize % 16].into()
        }
        GeneralCategory::OtherNumber => {
            let mut digits = String::new();
            char::from_u32(code_point)
                .inspect(|&c| unicode_normalization::char::decompose_compatible(c, |c| digits.push(c)));
            let (above, below) = digits.split_once('\u{2044}').unwrap_or((&digits, "1"));
            above.parse::<f64>().ok().zip(below.parse::<f64>().ok()).map_or(-1.0, |(above, below)| above / below)
        }
        _ => -1.0,
    }
}

/// .NET changes case one character for one. The invariant culture also keeps `ı`, `İ` and `ſ` out of ASCII.
fn simple_case<I: ExactSizeIterator<Item = char>>(code_point: u32, convert: impl Fn(char) -> I) -> u32 {
    let converted = char::from_u32(code_point).filter(|c| !matches!(c, 'ı' | 'İ' | 'ſ')).map(convert);
    converted.filter(|chars| chars.len() == 1).and_then(|mut chars| chars.next()).map_or(code_point, u32::from)
}

pub fn upper(code_point: u32) -> u32 {
    simple_case(code_point, char::to_uppercase)
}

pub fn lower(code_point: u32) -> u32 {
    simple_case(code_point, char::to_lowercase)
}

/// The form in which comparisons that ignore case see a code unit.
pub fn fold(unit: u16) -> u16 {
    match u8::try_from(unit) {
        Ok(byte) if byte.is_ascii() => byte.to_ascii_uppercase().into(),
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
