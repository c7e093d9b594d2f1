//! Several links in one paste: a list, a table, a message or a row of numbers.

use normalize::text::{is_blank, parse_decimal};
use normalize::{LinkError, parse_pull, parse_web_url};

/// The most bytes that are searched.
const LONGEST: usize = 20_000;

/// Each link, in order and without the words around it. `pull_of` makes a link of a pull request's number.
pub(super) fn links_in(text: &str, pull_of: impl Fn(u64) -> Option<String>) -> Result<Vec<String>, String> {
    if text.len() > LONGEST {
        return Err("That is too much text. Paste the links alone.".into());
    }
    let text = [",http", ";http", "，http", "；http", "、http"]
        .into_iter()
        .fold(without_labels(text), |text, joint| text.replace(joint, " http"));
    let items = text.split(|c| is_blank(c) || matches!(c, ',' | ';' | '&' | '+'));
    let items = items.filter(|item| !matches!(*item, "" | "-" | "*") && !item.eq_ignore_ascii_case("and"));
    // Beside a link, a bare number is more likely its place in a list.
    let is_all_numbers = items.clone().all(|item| number(item).is_some());
    let pull = |item: &str| match number(item) {
        Some(number) => pull_of(number).filter(|_| is_all_numbers || item.starts_with(['#', '!'])),
        None => parse_pull(item).ok().filter(|_| !item.contains('|')).map(|pull| pull.html_url()),
    };
    if let Some(links) = items.map(pull).collect() {
        return Ok(links);
    }
    let mut links = Vec::new();
    for word in text.split(|c| is_blank(c) || c == '|') {
        let bare = word.trim_matches(|c: char| !c.is_alphanumeric() && !matches!(c, '#' | '!'));
        let (start, rest) = word.split_once('/').unwrap_or((word, ""));
        let is_host = start.split_once('.').is_some_and(|(_, end)| end.starts_with(char::is_alphabetic));
        match parse_pull(word) {
            Ok(pull) => links.push(pull.html_url()),
            Err(error @ LinkError::BadNumber) => return Err(format!("{word}: {}", error.sentence())),
            _ if rest.starts_with('/') || (is_host && !rest.is_empty()) => {
                links.push(parse_web_url(word).map_err(|error| format!("{word}: {}", error.sentence()))?);
            }
            // To drop it could lose part of the work, and to take it could hand in a file's name or an issue.
            _ if (is_host && bare.len() > "e.g".len())
                || (bare.starts_with(['#', '!']) && number(bare).is_some()) =>
            {
                return Err(format!("It is not clear if {bare} is a link. Give it whole, or leave it out."));
            }
            _ => {}
        }
    }
    Ok(links)
}

/// `12`, `#12`, or `!12` as on GitLab.
fn number(word: &str) -> Option<u64> {
    parse_decimal(word.trim_start_matches(['#', '!']))
}

/// A Markdown label can say anything; the target is where the link leads.
fn without_labels(text: &str) -> String {
    let mut pieces = text.split("](").peekable();
    let mut plain = String::new();
    while let Some(piece) = pieces.next() {
        let label = pieces.peek().and_then(|_| piece.rfind('['));
        plain.extend([&piece[..label.unwrap_or(piece.len())], " "]);
    }
    plain
}

/// What to tell someone whose link is to a kind of file that validators cannot read, going by its name.
pub(super) fn unreadable(link: &str) -> Option<String> {
    let path = link.split_once("://")?.1.split('?').next()?.split_once('/')?.1;
    let name = path.rsplit('/').next()?;
    let publish = "Publish its text as a web page or a Markdown file, and link to that.";
    let (kind, advice) = match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "pdf" => ("a PDF", publish),
        "doc" | "docx" | "odt" | "ppt" | "pptx" | "odp" => ("an office document", publish),
        "xls" | "xlsx" | "ods" => ("a spreadsheet", "Publish it as CSV, and link to that."),
        "png" | "jpg" | "jpeg" | "gif" | "webp" => ("an image", "Link to a page that says what it shows."),
        "mp4" | "mov" | "webm" | "mp3" => ("a recording", "Link to its transcript."),
        "zip" | "gz" | "tgz" | "7z" => {
            ("an archive", "Push its files to a repository, and link to the folder.")
        }
        _ => return None,
    };
    Some(format!("{name} is {kind}, which validators cannot read. {advice}"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    const PULL: &str = "https://github.com/acme/app/pull/";

    fn found(text: &str) -> Result<Vec<String>, String> {
        links_in(text, |number| Some(format!("{PULL}{number}")))
    }

    #[test]
    fn numbers_are_pull_requests_only_where_nothing_else_is_written() {
        let both = Ok(vec![format!("{PULL}41"), format!("{PULL}42")]);
        for text in ["41 42", "#41, #42", "41,42", "!41 and !42", "- #41\r\n- #42\r\n"] {
            assert_eq!(found(text), both, "{text}");
        }
        assert_eq!(found(&format!("{PULL}41 and #42")), both);
        assert_eq!(found(&format!("1\t{PULL}41\n2\t{PULL}42")), both);
        assert_eq!(found(&format!("Milestone 2, e.g. 3.5 days:\n1. {PULL}41\n2. {PULL}42")), both);
    }

    #[test]
    fn a_word_that_may_be_a_link_is_named() {
        for (word, named) in [
            ("docs.example.com", "docs.example.com"),
            ("(#12)", "#12"),
            ("see !12", "!12"),
            ("total.py,", "total.py"),
        ] {
            let error = found(&format!("{PULL}41 {word} {PULL}42")).unwrap_err();
            assert!(error.contains(&format!("if {named} is")), "{error}");
        }
        assert!(found(&format!("{PULL}41 {PULL}4x")).unwrap_err().starts_with(&format!("{PULL}4x: ")));
        assert!(found(&format!("{PULL}41 ftp://example.com/a")).unwrap_err().contains("http"));
    }

    #[test]
    fn a_file_that_is_not_text_is_named_with_what_to_do() {
        let advice = unreadable("https://example.com/a/Final%20Report.PDF?dl=1").unwrap();
        assert!(advice.starts_with("Final%20Report.PDF is a PDF") && advice.contains("Markdown"));
        for link in
            ["https://example.zip/", "https://example.com/a.pdf/notes", "https://example.com/?f=a.pdf"]
        {
            assert_eq!(unreadable(link), None, "{link}");
        }
    }

    fn dressed() -> impl Strategy<Value = (String, String)> {
        let link = prop_oneof![
            (1..9999_u32).prop_map(|number| format!("{PULL}{number}")),
            "[a-z]{1,8}".prop_map(|name| format!("https://example.com/{name}_(draft)")),
            "[a-f0-9]{7}".prop_map(|head| format!("https://codeberg.org/acme/app/compare/v1.0...{head}")),
        ];
        let forms =
            ["@", "<@>", "- @", "3. \"@\"", "[the docs.rs fix #3](@)", "| Done | @ |", "see @.", "`@`"];
        (link, prop::sample::select(forms.to_vec())).prop_map(|(link, form)| (form.replace('@', &link), link))
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn links_read_the_same_however_they_are_listed(
            items in prop::collection::vec(dressed(), 1..10),
            between in prop::sample::select(vec![" ", ", ", "\r\n", "\t", " and ", ";\u{a0}"]),
        ) {
            let (texts, links): (Vec<_>, Vec<_>) = items.into_iter().unzip();
            prop_assert_eq!(found(&texts.join(between)), Ok(links));
        }

        #[test]
        fn whatever_is_found_is_a_link_that_reads_as_itself(text in "([a-z#\\[\\]()/.:|é ]|https://|\\]\\(){0,40}") {
            for link in found(&text).unwrap_or_default() {
                prop_assert_eq!(parse_web_url(&link), Ok(link));
            }
        }
    }
}
