//! What was typed into a form: reading it, and keeping it for the life of the tab.

use leptos::prelude::*;
use normalize::text::trim;

use crate::browser::storage::Store;

/// A field's value that outlives a reload, a redraw and a change of account.
pub(crate) fn kept(key: String, initial: &str) -> RwSignal<String> {
    let saved = Store::Tab.load(&key).ok().and_then(|mut items| items.pop());
    let value = RwSignal::new(saved.unwrap_or_else(|| initial.into()));
    Effect::new(move |earlier: Option<()>| {
        let text = value.get();
        if earlier.is_some() {
            // A full store costs only the copy: the field still holds the text.
            let _ = Store::Tab.save(&key, &[text]);
        }
    });
    value
}

/// Drops every kept value whose key starts so.
pub(crate) fn forget(start: &str) {
    for key in Store::Tab.keys(start) {
        Store::Tab.remove(&key);
    }
}

/// A whole number, with or without a percent sign. One too large to hold reads as the largest,
/// for the rules to refuse.
pub(crate) fn whole_number(text: &str) -> Result<u8, String> {
    large_number(text).map(|number| number.try_into().unwrap_or(u8::MAX))
}

pub(crate) fn large_number(text: &str) -> Result<u64, String> {
    let digits = trim(trim(text).trim_end_matches('%'));
    if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err("Enter a whole number, in digits.".into());
    }
    Ok(digits.parse().unwrap_or(u64::MAX))
}

/// The words of a list, however they are separated.
pub(crate) fn words(text: &str) -> Vec<&str> {
    let is_separator = |c| normalize::text::is_blank(c) || matches!(c, ',' | ';' | ':' | '=');
    text.split(is_separator).filter(|word| !word.is_empty()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_whole_number_never_wraps_or_rounds() {
        assert_eq!([" 40 % ", "007", "356"].map(whole_number), [Ok(40), Ok(7), Ok(255)]);
        assert!(["", "1.5", "1,5", "-1", "1e2"].map(whole_number).iter().all(Result::is_err));
    }
}
