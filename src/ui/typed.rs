//! Reading what was typed or pasted into a field. An error is a sentence to show beside it.

use alloy_primitives::Address;
use escrow::{Refusal, Wei};
use normalize::text::{is_blank, list_item, trim};

/// A whole number, with or without a percent sign. One too large to hold reads as the largest,
/// for the rules to refuse.
pub(crate) fn whole_number(text: &str) -> Result<u8, String> {
    large_number(text).map(|number| number.try_into().unwrap_or(u8::MAX))
}

pub(crate) fn large_number(text: &str) -> Result<u64, String> {
    let number = trim(trim(text).trim_end_matches('%'));
    let digits = match number.split_once(['.', ',']) {
        // A spreadsheet writes 60 as 60.00. Three zeros could be thousands.
        Some((whole, "0" | "00")) => whole,
        _ => number,
    };
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("Enter a whole number, in digits.".into());
    }
    Ok(digits.parse().unwrap_or(u64::MAX))
}

pub(crate) fn amount(text: &str) -> Result<Wei, String> {
    normalize::parse_gen(text).map_err(|error| error.sentence().into())
}

pub(crate) fn address(text: &str) -> Result<Address, String> {
    let address = normalize::parse_address(text).map_err(|error| error.sentence())?;
    if address.is_zero() { Err(Refusal::InvalidAddress.sentence().into()) } else { Ok(address) }
}

/// The words on one line of a list or table, without its bullet, quotes and separators.
pub(crate) fn words(line: &str) -> Vec<&str> {
    let is_separator = |c| is_blank(c) || ",;:=|\"'`[]".contains(c);
    let words = list_item(line).unwrap_or(line).split(is_separator);
    words.filter(|word| !matches!(*word, "" | "%" | "-" | "–")).collect()
}

/// A list of addresses, on one line or several.
pub(crate) fn addresses(text: &str) -> Result<Vec<Address>, String> {
    let read = |(word, number)| address(word).map_err(|why| format!("Address {number}: {why}"));
    text.lines().flat_map(words).zip(1..).map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_number_never_wraps_or_rounds() {
        let read = [" 40 % ", "007", "356", "60.00%", "60,0"].map(whole_number);
        assert_eq!(read, [Ok(40), Ok(7), Ok(255), Ok(60), Ok(60)]);
        assert!(["", "1.5", "1,5", "1.000", ".0", "-1", "1e2"].map(whole_number).iter().all(Result::is_err));
    }

    #[test]
    fn addresses_read_the_same_however_they_are_listed() {
        let [a, b] = [1, 2].map(Address::repeat_byte);
        for text in [
            format!("{a}\n{b}"),
            format!("\u{feff}{a}; {b};\r\n"),
            format!("1. {a}\n2. {b}"),
            format!("- `{a}`\n- `{b}`"),
            format!(r#"["{a}", "{b}"]"#),
        ] {
            assert_eq!(addresses(&text), Ok(vec![a, b]), "{text}");
        }
        assert!(addresses(&format!("{a}, 0x12")).unwrap_err().starts_with("Address 2: "));
    }
}
