//! Which issues a pull request says that it closes, by GitHub's own keywords.

use normalize::text::{is_one_of_ignore_case, parse_decimal};

use super::limits::ISSUES_A_PULL;
use super::markdown::prose;

const KEYWORDS: &str = "close closes closed fix fixes fixed resolve resolves resolved";

/// `repository` is `owner/name` in lower case.
pub(super) fn closed_issues(description: &str, repository: &str) -> Vec<u64> {
    let mut issues = Vec::new();
    for line in prose(description).replace(":#", ": #").lines() {
        let words: Vec<&str> = line.split_whitespace().collect();
        for pair in words.windows(2) {
            let keyword = pair[0].trim_end_matches(':').rsplit(|c: char| !c.is_alphanumeric()).next();
            if keyword.is_some_and(|word| is_one_of_ignore_case(word, KEYWORDS)) {
                issues.extend(issue(pair[1], repository).filter(|number| !issues.contains(number)));
            }
            if issues.len() == ISSUES_A_PULL {
                return issues;
            }
        }
    }
    issues
}

fn issue(word: &str, repository: &str) -> Option<u64> {
    let word = word.trim_end_matches(|c: char| !c.is_alphanumeric());
    match word.strip_prefix('#') {
        Some(rest) => parse_decimal(rest.split(|c: char| !c.is_alphanumeric()).next()?),
        None => {
            normalize::parse_issue(word).ok().filter(|it| it.repository() == repository).map(|it| it.number)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_keyword_and_form_of_reference_closes_an_issue() {
        for text in [
            "Closes #7",
            "FIXES: #7.",
            "fixes:#7",
            "This **resolves** #7, and more",
            "Summary\r\n\r\n- [x] (fixed Octo/Widgets#7)",
            "close https://github.com/octo/widgets/issues/7",
            "Fixes [the rattle](https://github.com/octo/widgets/issues/7)",
            "Fixes #7, #8 and fixes #7",
            "Fixes #7,#8",
        ] {
            assert_eq!(closed_issues(text, "octo/widgets"), [7], "{text}");
        }
    }

    #[test]
    fn a_mention_a_template_or_another_repository_closes_nothing() {
        for text in [
            "See #7",
            "prefixes #7",
            "Fixes #7a",
            "Fixes\n#7",
            "<!-- Fixes #7 -->",
            "`Fixes #7`",
            "```\nFixes #7\n```",
            "Fixes other/widgets#7",
            "Fixes https://github.com/octo/widgets/pull/7",
        ] {
            assert_eq!(closed_issues(text, "octo/widgets"), [0; 0], "{text}");
        }
    }

    #[test]
    fn one_pull_request_is_entered_on_a_few_issues_at_most() {
        let text: String = (1..1000).map(|number| format!("closes #{number} ")).collect();
        assert_eq!(closed_issues(&text, "octo/widgets"), [1, 2, 3, 4, 5]);
    }
}
