//! Finds a phrase in a text, as whole words.

use normalize::text::is_one_of_ignore_case;

const HEDGES: &str = "not never no nothing none neither nor cannot without almost nearly half partly partially \
                      hardly barely mostly un non far will soon be";

/// How a phrase occurs in prose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Occurrence {
    Absent,
    /// Only as in "not done" or "done?".
    Hedged,
    /// In one place plainly, and in another hedged.
    Mixed,
    Plain,
}

/// Ignores letter case and the kind and amount of white space.
pub(crate) fn in_prose(text: &str, phrase: &str) -> Occurrence {
    let (text, phrase) = (fold(text), fold(phrase));
    let hedges: Vec<bool> =
        whole_matches(&text, &phrase).map(|at| is_hedged(&text[..at], &text[at + phrase.len()..])).collect();
    match (hedges.contains(&false), hedges.contains(&true)) {
        (false, false) => Occurrence::Absent,
        (false, true) => Occurrence::Hedged,
        (true, true) => Occurrence::Mixed,
        (true, false) => Occurrence::Plain,
    }
}

pub(crate) fn in_code(line: &str, phrase: &str) -> bool {
    whole_matches(line, phrase).next().is_some()
}

pub(crate) fn fold(text: &str) -> String {
    text.to_lowercase().replace('’', "'").split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Where `phrase` starts without being part of a longer word, as "done" is of "undone".
pub(crate) fn whole_matches<'a>(text: &'a str, phrase: &'a str) -> impl Iterator<Item = usize> + 'a {
    let joins =
        |a: Option<char>, b: Option<char>| a.zip(b).is_some_and(|(a, b)| is_in_word(a) && is_in_word(b));
    text.match_indices(phrase).map(|(at, _)| at).filter(move |at| {
        !joins(text[..*at].chars().next_back(), phrase.chars().next())
            && !joins(phrase.chars().next_back(), text[at + phrase.len()..].chars().next())
    })
}

/// Chinese and Japanese put no spaces between words.
fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() && !('\u{3040}'..='\u{9fff}').contains(&c)
}

fn is_hedged(before: &str, after: &str) -> bool {
    let clause = before.rsplit(['.', ',', ';', ':', '!', '?']).next().unwrap_or("");
    let words = clause.rsplit(|c: char| !c.is_alphanumeric() && c != '\'').filter(|word| !word.is_empty());
    let is_hedge = |word: &str| {
        is_one_of_ignore_case(word, HEDGES)
            || word.ends_with("n't")
            || is_one_of_ignore_case(word, "isnt aint wasnt")
    };
    after.starts_with('?')
        || words.take_while(|word| !is_one_of_ignore_case(word, "and but")).take(4).any(is_hedge)
}
