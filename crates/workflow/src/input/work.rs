//! The work that is handed in.

use escrow::{Case, CaseFile, EntryNumber, EvidenceKind, Proof, Refusal};
use normalize::text::{parse_decimal, trim};
use normalize::{parse_issue, parse_pull, parse_web_url};

/// The repository that the case's pull request has to be in, if its terms fix one.
pub fn pull_repository(case: &Case) -> Option<String> {
    let is_fixed = case.terms.evidence == EvidenceKind::Pull && !case.terms.repository.is_empty();
    is_fixed.then(|| case.terms.repository.clone())
}

/// The canonical link to work on this case, or nothing for a case that takes text. It says more exactly than the
/// contract would what is wrong with a link. Where there is a [`pull_repository`], a number is enough.
pub fn link(case: &Case, text: &str) -> Result<String, String> {
    let link = match case.terms.evidence {
        EvidenceKind::Pull => {
            let number = parse_decimal(trim(text).trim_start_matches('#'));
            let short = pull_repository(case).zip(number).map(|(name, number)| format!("{name}#{number}"));
            parse_pull(short.as_deref().unwrap_or(text)).map(|pull| pull.html_url())
        }
        EvidenceKind::Issue => parse_issue(text).map(|issue| issue.html_url()),
        EvidenceKind::Url => parse_web_url(text),
        EvidenceKind::Text => Ok(String::new()),
    };
    link.map_err(|error| error.sentence().into())
}

/// The proof that was meant. For a case that takes text, work given where a link would go is the text.
/// A link that cannot be read stays as it is, for the rules to refuse.
pub fn proof(case: &Case, given: Proof) -> Proof {
    match case.terms.evidence {
        EvidenceKind::Text if given.text.is_empty() => Proof { url: String::new(), text: given.url },
        EvidenceKind::Text => given,
        _ => Proof { url: link(case, &given.url).unwrap_or(given.url), text: given.text },
    }
}

/// The entry that is named by its link, or as `entry 3`. A bare number is a pull request's where there is a
/// [`pull_repository`], and otherwise an entry's.
pub fn entry(case: &CaseFile, milestone: Option<u32>, text: &str) -> Result<EntryNumber, String> {
    let lower = trim(text).to_ascii_lowercase();
    let named = lower.strip_prefix("entry").or(pull_repository(case).is_none().then_some(&lower));
    let number = named.and_then(|digits| parse_decimal(trim(digits).trim_start_matches('#')));
    let mut found = match number {
        Some(number) => Vec::from_iter(number.try_into().ok().and_then(|number| case.entry(number))),
        None if case.terms.evidence == EvidenceKind::Text => {
            return Err("This case takes text, so name an entry by its number, like 3.".into());
        }
        None => {
            let url = link(case, text)?;
            (0..case.milestones.len()).filter_map(|index| case.entry_of_link(index, &url)).collect()
        }
    };
    found.retain(|entry| milestone.is_none_or(|number| number == entry.milestone));
    match found[..] {
        [only] => Ok(only.number),
        [] => Err(Refusal::EntryNotFound.sentence().into()),
        _ => Err(Refusal::MilestoneIndexRequired.sentence().into()),
    }
}

#[cfg(test)]
mod tests {
    use escrow::{SourceKind, Terms};

    use super::*;
    use crate::examples::{Example, WORKER, merge_terms, submit, text_terms};

    fn as_meant(terms: Terms, url: &str) -> Proof {
        proof(&Example::open(terms).case(), Proof { url: url.into(), text: String::new() })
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
    fn a_case_that_takes_text_reads_the_link_as_its_text() {
        assert_eq!(as_meant(text_terms(), "20"), Proof { url: String::new(), text: "20".into() });
    }

    #[test]
    fn an_entry_is_named_by_its_link_or_its_number() {
        let case = Example::open(merge_terms()).enter(20, None).enter(1, None).case();
        for text in ["20", "#20", "github.com/Acme/widget/pull/20/files", "entry 1", " Entry #1"] {
            assert_eq!(entry(&case, None, text), Ok(1), "{text}");
        }
        assert_eq!(entry(&case, None, "1"), Ok(2));
        assert_eq!(entry(&case, None, "2").unwrap_err(), Refusal::EntryNotFound.sentence());
        let texts = Example::open(text_terms()).act(WORKER, None, submit()).case();
        assert_eq!(entry(&texts, None, "1"), Ok(1));
    }
}
