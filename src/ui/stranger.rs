//! Text and links that someone else wrote.

use leptos::prelude::*;

/// The sandbox's sample cases name a repository that is not on GitHub, where anyone could take the name.
const SAMPLE_OWNER: &str = "https://github.com/proofworks-example/";

/// Shows the characters that would reorder or hide text where the judge, too, sees a mark.
pub(crate) fn unmasked(text: &str) -> String {
    let mark = |c| if judge::fence::is_unprintable(c) { char::REPLACEMENT_CHARACTER } else { c };
    text.replace("\r\n", "\n").chars().map(mark).collect()
}

/// A paragraph in its own direction, which reads as it does to the judge.
pub(crate) fn prose(class: &str, text: &str) -> AnyView {
    view! { <p class=format!("prose {class}")>{unmasked(text)}</p> }.into_any()
}

/// A link to another site. A case from an older contract can hold any text as its link, and that stays text.
pub(crate) fn outside_link(url: &str, words: &str) -> AnyView {
    let words = words.to_owned();
    match normalize::parse_web_url(url) {
        Ok(url) if !url.starts_with(SAMPLE_OWNER) => {
            view! { <a href=url.clone() title=url target="_blank" rel="noreferrer nofollow">{words}</a> }
                .into_any()
        }
        _ => words.into_any(),
    }
}

pub(crate) fn bare_link(url: &str) -> AnyView {
    outside_link(url, url.strip_prefix("https://").unwrap_or(url))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_be_reordered_unseen() {
        assert_eq!(unmasked("a\u{202e}b\tשלום\r\nc"), "a\u{fffd}b\tשלום\nc");
    }
}
