//! The work that is handed in.

use alloy_primitives::Address;
use client::Reason;
use escrow::{Case, CaseFile, EvidenceKind, Proof, Refusal, Terms, is_several};
use normalize::text::{parse_decimal, trim};
use normalize::{LinkError, Reference, ReferenceKind, parse_issue, parse_pull, parse_web_url};

use super::links::{links_in, unreadable};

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

/// Whether the milestone takes a delivery of several links. An older contract never does.
pub fn takes_several(case: &CaseFile, index: usize) -> bool {
    case.terms.takes_several(index) && !case.has_other_rules()
}

/// The canonical link to work on this milestone, or a delivery's links, or nothing if it takes text. It says more
/// exactly than the contract would what is wrong with a link. Where there is a [`pull_repository`], a number is enough.
pub fn link(case: &CaseFile, index: usize, text: &str) -> Result<String, String> {
    read_link(case, index, text).map_err(|reason| reason.message)
}

/// The same, with the code that the contract would give.
pub(crate) fn read_link(case: &CaseFile, index: usize, text: &str) -> Result<String, Reason> {
    let kind = case.terms.evidence_of(index);
    let pull_of = |number| {
        Some(Reference::new(&pull_repository(case, index)?, ReferenceKind::Pull, number).ok()?.html_url())
    };
    let one = match kind {
        EvidenceKind::Pull => pull_link(&case.terms.repository, text).map(|pull| pull.html_url()),
        EvidenceKind::Issue => parse_issue(text).map(|issue| issue.html_url()),
        EvidenceKind::Url => parse_web_url(text),
        EvidenceKind::Text => Ok(String::new()),
    };
    let refused = |message: String| {
        let refusal = kind.read(&Proof { url: text.into(), text: String::new() }).err();
        Reason { message, ..refusal.unwrap_or(Refusal::InvalidProofUrl).into() }
    };
    let listed = if takes_several(case, index) { links_in(text, pull_of) } else { Ok(Vec::new()) };
    // Some lists also read as one link, such as `…/pull/1/files,https://…`, and the rest would be lost.
    let has_others = |link: &String| {
        listed.as_ref().is_ok_and(|links| links.len() > 1 && links.iter().any(|it| it != link))
    };
    let error = match one {
        Ok(link) if has_others(&link) => LinkError::Several,
        Ok(link) => return readable(link),
        Err(error) => error,
    };
    let links = listed.map_err(refused)?;
    if links.len() < 2 && (links.is_empty() || error == LinkError::HasSpace) {
        return Err(refused(error.sentence().into()));
    }
    let links = readable(links.join(" "))?;
    match case.terms.read_proof(index, &Proof { url: links.clone(), text: String::new() }) {
        Ok(proof) => Ok(proof.url),
        Err(Refusal::InvalidPullUrl) if case.terms.takes_only_pulls(index) && !is_several(&links) => {
            Err(refused(error.sentence().into()))
        }
        Err(Refusal::InvalidPullUrl) if case.terms.takes_only_pulls(index) => Err(Refusal::OnlyPulls.into()),
        Err(Refusal::InvalidPullUrl) => Err(refused(match pull_repository(case, index) {
            Some(name) => {
                format!("Link to a pull request or a range of commits in {name}. Pages can go beside it.")
            }
            None => "Link to a pull request, a range of commits, a file or a folder. Pages can go beside it."
                .into(),
        })),
        Err(refusal) => Err(refusal.into()),
    }
}

/// The links in a paste, as a hire that sets no rule would take them.
pub fn delivery(text: &str) -> Result<String, String> {
    let links = readable(links_in(text, |_| None)?.join(" ")).map_err(|reason| reason.message)?;
    let terms = Terms { evidence: EvidenceKind::Url, assignee: Some(Address::ZERO), ..Terms::default() };
    let proof = terms.read_proof(0, &Proof { url: links, text: String::new() });
    proof.map(|proof| proof.url).map_err(|refusal| refusal.sentence().into())
}

fn readable(links: String) -> Result<String, Reason> {
    match escrow::links(&links).find_map(unreadable) {
        Some(message) => Err(Reason { message, ..Refusal::NotText.into() }),
        None => Ok(links),
    }
}

/// The proof that was meant. For a milestone that takes text, work given where a link would go is the text.
/// A link that cannot be read stays as it is, for the rules to refuse.
pub fn proof(case: &CaseFile, index: usize, given: Proof) -> Proof {
    match case.terms.evidence_of(index) {
        EvidenceKind::Text if given.text.is_empty() => Proof { url: String::new(), text: given.url },
        EvidenceKind::Text => given,
        _ => Proof { url: link(case, index, &given.url).unwrap_or(given.url), text: given.text },
    }
}

#[cfg(test)]
mod tests {
    use escrow::SourceKind;

    use super::*;
    use crate::examples::{Example, WORKER, text_terms};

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
    fn a_list_that_also_reads_as_one_link_loses_nothing() {
        let hire = Terms { evidence: EvidenceKind::Pull, assignee: Some(WORKER), ..text_terms() };
        let (first, second) = ("https://github.com/octo/app/pull/1", "https://github.com/octo/app/pull/2");
        for text in [
            format!("{first}/files,{second}"),
            format!("{first}/files|{second}"),
            format!("{first}/files，{second}"),
            format!("{first}#issuecomment-1;{second}"),
            format!("github.com/octo/app/pull/1 and [two]({second})"),
        ] {
            assert_eq!(as_meant(hire.clone(), &text).url, format!("{first} {second}"), "{text}");
        }
    }

    #[test]
    fn a_case_that_takes_text_reads_the_link_as_its_text() {
        assert_eq!(as_meant(text_terms(), "20"), Proof { url: String::new(), text: "20".into() });
    }
}
