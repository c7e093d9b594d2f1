//! Addresses, alone and in lists and tables.

use alloy_primitives::Address;
use escrow::{Member, Refusal};
use normalize::text::{is_blank, list_item};

use super::numbers::percent;

const MEMBER_FORM: &str = "Write an address, then its share as a whole percentage.";

/// The address of an account. Nobody has the zero address.
pub fn address(text: &str) -> Result<Address, String> {
    let address = normalize::parse_address(text).map_err(|error| error.sentence())?;
    if address.is_zero() { Err(Refusal::InvalidAddress.sentence().into()) } else { Ok(address) }
}

/// A list of addresses, on one line or several.
pub fn addresses(text: &str) -> Result<Vec<Address>, String> {
    let read = |(word, number)| address(word).map_err(|why| format!("Address {number}: {why}"));
    text.lines().flat_map(words).zip(1..).map(read).collect()
}

/// An address and its percentage, in either order.
pub fn member(text: &str) -> Result<Member, String> {
    let (account, share) = match words(text)[..] {
        // An address is never as short as a percentage.
        [first, second] if first.len() < second.len() => (second, first),
        [first, second] => (first, second),
        _ => return Err(MEMBER_FORM.into()),
    };
    Ok(Member { address: address(account)?, percent: percent(share)? })
}

/// One [`member`] to a line.
pub fn team(text: &str) -> Result<Vec<Member>, String> {
    let lines = (1..).zip(text.lines()).filter(|(_, line)| !words(line).is_empty());
    lines.map(|(number, line)| member(line).map_err(|why| format!("Line {number}: {why}"))).collect()
}

/// The words on one line of a list or table, without its bullet, quotes and separators.
fn words(line: &str) -> Vec<&str> {
    let is_separator = |c| is_blank(c) || ",;:=|\"'`[]".contains(c);
    let words = list_item(line).unwrap_or(line).split(is_separator);
    words.filter(|word| !matches!(*word, "" | "%" | "-" | "–")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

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

    #[test]
    fn a_team_reads_the_same_however_it_is_separated() {
        let [first, second] = [1, 2].map(Address::repeat_byte);
        let members = vec![Member { address: first, percent: 70 }, Member { address: second, percent: 30 }];
        for text in [
            format!("{first}=70,\n{second}=30"),
            format!("\u{feff}{first},70%\r\n\r\n {second}:\t30 %"),
            format!("\"{first}\",\"70.00%\"\n\"{second}\",\"30.00%\""),
            format!("- {first} - 70\n- {second} - 30"),
            format!("| {first} | 70 |\n| {second} | 30 |"),
            format!("70% {first}\n30% {second}"),
        ] {
            assert_eq!(team(&text), Ok(members.clone()), "{text}");
        }
    }

    #[test]
    fn a_bad_line_is_named() {
        let address = Address::repeat_byte(1);
        for bad in [
            "0x12 50".to_owned(),
            format!("{address} 33,5"),
            format!("{address} 33.5"),
            format!("{address} -50"),
            address.to_string(),
        ] {
            assert!(team(&format!("{address} 50\n{bad}")).unwrap_err().starts_with("Line 2: "));
        }
    }
}
