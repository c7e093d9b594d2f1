//! Numbers and amounts.

use escrow::{CaseId, Wei};
use normalize::text::{parse_decimal, trim};

/// A whole number, with or without a percent sign. One too large to hold reads as the largest, for the rules to refuse.
pub fn whole_number(text: &str) -> Result<u64, String> {
    let number = trim(trim(text).trim_end_matches('%'));
    let digits = match number.split_once(['.', ',']) {
        // A spreadsheet writes 60 as 60.00. Three zeros could be thousands.
        Some((whole, "0" | "00")) => whole,
        _ => number,
    };
    let digits = digits.strip_prefix('+').unwrap_or(digits);
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("Enter a whole number, in digits.".into());
    }
    Ok(digits.parse().unwrap_or(u64::MAX))
}

/// A [`whole_number`] that the rules keep in a byte.
pub fn small_number(text: &str) -> Result<u8, String> {
    whole_number(text).map(|number| number.try_into().unwrap_or(u8::MAX))
}

pub fn percent(text: &str) -> Result<u8, String> {
    let percent = small_number(text).ok().filter(|percent| *percent <= 100);
    percent.ok_or_else(|| "Enter a whole number from 0 to 100 percent.".into())
}

pub fn amount(text: &str) -> Result<Wei, String> {
    normalize::parse_gen(text).map_err(|error| error.sentence().into())
}

/// `7` or `#7`.
pub fn case_number(text: &str) -> Result<CaseId, String> {
    parse_decimal(trim(text).trim_start_matches('#')).ok_or_else(|| "A case is named by its number.".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_number_never_wraps_or_rounds() {
        let read = [" 40 % ", "007", "356", "60.00%", "60,0"].map(small_number);
        assert_eq!(read, [Ok(40), Ok(7), Ok(255), Ok(60), Ok(60)]);
        assert!(["", "1.5", "1,5", "1.000", ".0", "-1", "1e2"].map(small_number).iter().all(Result::is_err));
    }

    #[test]
    fn a_percentage_ends_at_a_hundred() {
        assert_eq!(["0", "60.00%", "100 %"].map(percent), [Ok(0), Ok(60), Ok(100)]);
        assert!(["101", "356", "33.5"].map(percent).iter().all(Result::is_err));
    }

    #[test]
    fn a_case_is_named_with_or_without_its_mark() {
        assert_eq!(["7", " #7\n", "\u{feff}7"].map(case_number), [Ok(7), Ok(7), Ok(7)]);
        assert!(["", "#", "seven", "-7"].map(case_number).iter().all(Result::is_err));
    }
}
