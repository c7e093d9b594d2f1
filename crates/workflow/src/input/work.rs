//! The work that is handed in.

use escrow::{Case, EvidenceKind, Proof};
use normalize::text::{parse_decimal, trim};
use normalize::{LinkError, Reference, ReferenceKind, parse_issue, parse_pull, parse_web_url};

/// The repository that a milestone's pull request has to be in, if the terms fix one.
pub fn pull_repository(case: &Case, index: usize) -> Option<String> {
    let is_fixed = case.terms.evidence_of(index) == EvidenceKind::Pull && !case.terms.repository.is_empty();
    is_fixed.then(|| case.terms.repository.clone())
}

/// Reads a link to a pull request, or `12`, `#12` or `!12` in `repository` unless that is empty.
pub fn pull_link(repository: &str, text: &str) -> Result<Reference, LinkError> {
    match parse_decimal(trim(text).trim_start_matches(['#', '!'])) {
        Some(number) if !repository.is_empty() => Reference::new(repository, ReferenceKind::Pull, number),
        _ => parse_pull(text),
    }
}

/// The canonical link to work on this milestone, or nothing if it takes text. It says more exactly than the
/// contract would what is wrong with a link. Where there is a [`pull_repository`], a number is enough.
pub fn link(case: &Case, index: usize, text: &str) -> Result<String, String> {
    let link = match case.terms.evidence_of(index) {
        EvidenceKind::Pull => pull_link(&case.terms.repository, text).map(|pull| pull.html_url()),
        EvidenceKind::Issue => parse_issue(text).map(|issue| issue.html_url()),
        EvidenceKind::Url => parse_web_url(text),
        EvidenceKind::Text => Ok(String::new()),
    };
    link.map_err(|error| error.sentence().into())
}

/// The proof that was meant. For a milestone that takes text, work given where a link would go is the text.
/// A link that cannot be read stays as it is, for the rules to refuse.
pub fn proof(case: &Case, index: usize, given: Proof) -> Proof {
    match case.terms.evidence_of(index) {
        EvidenceKind::Text if given.text.is_empty() => Proof { url: String::new(), text: given.url },
        EvidenceKind::Text => given,
        _ => Proof { url: link(case, index, &given.url).unwrap_or(given.url), text: given.text },
    }
}

#[cfg(test)]
mod tests {
    use escrow::{SourceKind, Terms};

    use super::*;
    use crate::examples::{Example, text_terms};

    fn as_meant(terms: Terms, url: &str) -> Proof {
        proof(&Example::open(terms).case(), 0, Proof { url: url.into(), text: String::new() })
    }

    #[test]
    fn a_number_names_a_pull_request_only_where_the_repository_is_fixed() {
        let anywhere = Terms { evidence: EvidenceKind::Pull, ..text_terms() };
        let source_url = "https://github.com/octo/app/issues/7".into();
        let for_issue = Terms { source: SourceKind::Issue, source_url, ..anywhere.clone() };
        for text in ["20", " #20 ", "octo/app#20"] {
            assert_eq!(as_meant(for_issue.clone(), text).url, "https://github.com/octo/app/pull/20");
        }
        assert_eq!(as_meant(anywhere, "#20").url, "#20");
    }

    #[test]
    fn a_number_names_a_merge_request_on_gitlab() {
        let terms =
            Terms { evidence: EvidenceKind::Pull, repository: "gitlab.com/a/b/c".into(), ..text_terms() };
        for text in ["20", "#20", " !20", "a/b/c!20"] {
            assert_eq!(as_meant(terms.clone(), text).url, "https://gitlab.com/a/b/c/-/merge_requests/20");
        }
    }

    #[test]
    fn a_case_that_takes_text_reads_the_link_as_its_text() {
        assert_eq!(as_meant(text_terms(), "20"), Proof { url: String::new(), text: "20".into() });
    }
}
