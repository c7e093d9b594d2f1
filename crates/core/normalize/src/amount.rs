//! Amounts of GEN, to and from wei, without floating point.

use alloc::format;
use alloc::string::String;

use crate::text::{is_blank, strip_prefix_ignore_case, strip_suffix_ignore_case, trim};

/// Wei in one GEN.
pub const WEI_PER_GEN: u128 = 10_u128.pow(DECIMALS as u32);

const DECIMALS: usize = 18;
const MAX_LENGTH: usize = 100;

/// Why text is not an amount of GEN.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AmountError {
    Empty,
    Negative,
    Exponent,
    /// One comma before three digits, which is a thousand times more in some countries than in others.
    Ambiguous,
    Grouping,
    TooPrecise,
    TooLarge,
    NotANumber,
}

impl AmountError {
    /// What to tell the user.
    pub fn sentence(self) -> &'static str {
        match self {
            Self::Empty => "Enter an amount in GEN, such as 1.5.",
            Self::Negative => "The amount cannot be negative.",
            Self::Exponent => "Write the amount in full, without an exponent: 1000 rather than 1e3.",
            Self::Ambiguous => {
                "That comma is ambiguous: it could mark thousands or decimals. \
                 Leave it out (1500) or use a point (1.5)."
            }
            Self::Grouping => "The separators in the amount are out of place. Write it like 1500.25.",
            Self::TooPrecise => "GEN has at most 18 decimal places.",
            Self::TooLarge => "The amount is too large.",
            Self::NotANumber => "The amount must be a number of GEN, such as 1.5.",
        }
    }
}

crate::sentence::error_with_sentence!(AmountError);

/// Reads an amount of GEN as wei. Zero is an amount; whether it is allowed is the caller's rule.
///
/// A lone point is always the decimal mark, so whatever [`format_gen`] writes reads back the same.
pub fn parse_gen(text: &str) -> Result<u128, AmountError> {
    let text = trim(text);
    if text.is_empty() {
        return Err(AmountError::Empty);
    }
    if text.len() > MAX_LENGTH {
        return Err(AmountError::TooLarge);
    }
    let number =
        trim(strip_suffix_ignore_case(text, "GEN").or(strip_prefix_ignore_case(text, "GEN")).unwrap_or(text));
    if number.starts_with(['-', '−', '–']) {
        return Err(AmountError::Negative);
    }
    let number = number.strip_prefix('+').unwrap_or(number);
    if !is_numeral(number) {
        let is_scientific = number.split_once(['e', 'E']).is_some_and(|(base, power)| {
            is_numeral(base) && is_numeral(power.trim_start_matches(['+', '-']))
        });
        return Err(if is_scientific { AmountError::Exponent } else { AmountError::NotANumber });
    }
    let (whole, fraction) = split_at_decimal_mark(number)?;
    if !is_well_grouped(whole) || !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(AmountError::Grouping);
    }
    let fraction = fraction.trim_end_matches('0');
    let padding = DECIMALS.checked_sub(fraction.len()).ok_or(AmountError::TooPrecise)?;
    let digits = whole.chars().chain(fraction.chars()).filter_map(|c| c.to_digit(10));
    digits
        .chain(core::iter::repeat_n(0, padding))
        .try_fold(0_u128, |wei, digit| wei.checked_mul(10)?.checked_add(digit.into()))
        .ok_or(AmountError::TooLarge)
}

/// Wei as an exact number of GEN, with no unit and no trailing zeros: `1.5`.
pub fn format_gen(wei: u128) -> String {
    let number = format!("{}.{:0DECIMALS$}", wei / WEI_PER_GEN, wei % WEI_PER_GEN);
    number.trim_end_matches('0').trim_end_matches('.').into()
}

fn is_separator(c: char) -> bool {
    matches!(c, '.' | ',' | '_' | '\'' | '’') || is_blank(c)
}

fn is_numeral(text: &str) -> bool {
    text.chars().any(|c| c.is_ascii_digit()) && text.chars().all(|c| c.is_ascii_digit() || is_separator(c))
}

/// The last point or comma is the decimal mark, unless it is repeated and so separates thousands.
fn split_at_decimal_mark(number: &str) -> Result<(&str, &str), AmountError> {
    let Some(at) = number.rfind(['.', ',']) else { return Ok((number, "")) };
    let (whole, mark, fraction) = (&number[..at], &number[at..=at], &number[at + 1..]);
    if whole.contains(mark) {
        return Ok((number, ""));
    }
    let could_be_thousands = (1..=3).contains(&whole.len()) && !whole.starts_with('0') && fraction.len() == 3;
    if mark == "," && could_be_thousands { Err(AmountError::Ambiguous) } else { Ok((whole, fraction)) }
}

fn is_well_grouped(whole: &str) -> bool {
    let Some(separator) = whole.chars().find(|c| is_separator(*c)) else { return true };
    let mut groups = whole.split(separator);
    groups.next().is_some_and(|first| (1..=3).contains(&first.len()) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && group.bytes().all(|byte| byte.is_ascii_digit()))
}
