//! The parts of a `NumberFormatInfo` that formatting and parsing need.

use std::cell::RefCell;

thread_local! {
    /// The symbols that were last used, encoded and decoded. Most programs use one culture throughout.
    static LATEST: RefCell<(Vec<u16>, Vec<String>)> = RefCell::default();
}

/// The decimal separator, the group separator, and the usual number of decimals for one kind of format.
#[derive(Clone, Copy)]
pub struct Notation<'a> {
    pub decimal: &'a str,
    pub group: &'a str,
    pub decimals: i32,
    /// Pictures in which `n` stands for the number, `-` for the sign and `$` for the currency or percent symbol.
    pub positive: &'static str,
    pub negative: &'static str,
    pub symbol: &'a str,
    /// Digits in each group from the right, between commas. The last size repeats, unless it is 0.
    pub group_sizes: &'a str,
}

#[derive(Clone, Copy)]
pub struct Symbols<'a> {
    pub minus: &'a str,
    pub plus: &'a str,
    pub number: Notation<'a>,
    pub currency: Notation<'a>,
    pub percent: Notation<'a>,
    pub per_mille: &'a str,
    pub nan: &'a str,
    pub infinity: &'a str,
    pub negative_infinity: &'a str,
}

const NUMBER_NEGATIVE: [&str; 5] = ["(n)", "-n", "- n", "n-", "n -"];
const CURRENCY_POSITIVE: [&str; 4] = ["$n", "n$", "$ n", "n $"];
const CURRENCY_NEGATIVE: [&str; 17] = [
    "($n)", "-$n", "$-n", "$n-", "(n$)", "-n$", "n-$", "n$-", "-n $", "-$ n", "n $-", "$ n-", "$ -n", "n- $", "($ n)",
    "(n $)", "$- n",
];
const PERCENT_POSITIVE: [&str; 4] = ["n $", "n$", "$n", "$ n"];
const PERCENT_NEGATIVE: [&str; 12] =
    ["-n $", "-n$", "-$n", "$-n", "$n-", "n-$", "n$-", "-$ n", "n $-", "$ n-", "$ -n", "n- $"];

const PLAIN: Notation =
    Notation { decimal: ".", group: ",", decimals: 2, positive: "n", negative: "-n", symbol: "", group_sizes: "3" };

impl<'a> Symbols<'a> {
    pub const INVARIANT: Symbols<'static> = Symbols {
        minus: "-",
        plus: "+",
        number: PLAIN,
        currency: Notation { positive: "$n", negative: "($n)", symbol: "¤", ..PLAIN },
        percent: Notation { positive: "n $", negative: "-n $", symbol: "%", ..PLAIN },
        per_mille: "‰",
        nan: "NaN",
        infinity: "Infinity",
        negative_infinity: "-Infinity",
    };

    /// Gives `action` what `NumberFormatInfo.SymbolsOf` encoded: its properties in order, with a NUL between each two.
    pub fn with<R>(encoded: &[u16], action: impl FnOnce(&Symbols) -> R) -> R {
        LATEST.with_borrow_mut(|(key, parts)| {
            if key != encoded {
                *key = encoded.to_vec();
                *parts = encoded.split(|&unit| unit == 0).map(String::from_utf16_lossy).collect();
            }
            action(&Symbols::read(parts))
        })
    }

    fn read(parts: &'a [String]) -> Symbols<'a> {
        let text = |index: usize| parts.get(index).map_or("", String::as_str);
        let number = |index| text(index).parse::<u16>().unwrap_or(0);
        let picture =
            |pictures: &[&'static str], index| pictures.get(usize::from(number(index))).copied().unwrap_or("n");
        let notation = |kind: usize, positive, negative, symbol| Notation {
            decimal: text(2 + 2 * kind),
            group: text(3 + 2 * kind),
            decimals: number(14 + kind).into(),
            positive,
            negative,
            symbol,
            group_sizes: text(22 + kind),
        };
        Symbols {
            minus: text(0),
            plus: text(1),
            number: notation(0, "n", picture(&NUMBER_NEGATIVE, 17), ""),
            currency: notation(1, picture(&CURRENCY_POSITIVE, 18), picture(&CURRENCY_NEGATIVE, 19), text(8)),
            percent: notation(2, picture(&PERCENT_POSITIVE, 20), picture(&PERCENT_NEGATIVE, 21), text(9)),
            per_mille: text(10),
            nan: text(11),
            infinity: text(12),
            negative_infinity: text(13),
        }
    }
}

impl Notation<'_> {
    /// Whether a group separator follows the digit that has this many whole digits after it.
    pub fn ends_group(&self, mut digits_after: i32) -> bool {
        if self.group_sizes == "3" {
            return digits_after > 0 && digits_after % 3 == 0;
        }
        let mut size = 0;
        for each in self.group_sizes.split(',') {
            size = each.parse().unwrap_or(0);
            digits_after -= size;
            if size == 0 || digits_after <= 0 {
                return size != 0 && digits_after == 0;
            }
        }
        digits_after % size == 0
    }
}
