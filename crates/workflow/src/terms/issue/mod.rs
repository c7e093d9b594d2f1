//! Drafting terms from an issue. The criteria may be read only on the issue's page before they are funded, so its
//! author must not be able to hide any there, and each is in the issue's own words.

mod criteria;
mod found;
mod left_out;
mod markup;
mod outline;
mod pasted;
mod plan;
mod price;
mod schedule;
mod table;
mod tree;
mod words;

use escrow::limits::{DESCRIPTION_CHARS, TITLE_CHARS};
use escrow::{PinnedIssue, SourceKind};
use normalize::text::{shorten, trim};
use normalize::{Issue, Web};

pub use self::criteria::Split;
use self::criteria::Written;
pub use self::left_out::{LeftOut, Why};
use self::markup::{left_open_at, uncommented};
pub(super) use self::pasted::list_tables;
pub use self::pasted::split_pasted;

/// What a form for a new case starts from. Each field is within the contract's limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Drafted {
    pub title: String,
    /// The issue's Markdown, without its comments.
    pub description: String,
    /// For the whole of the work, one to a line.
    pub criteria: String,
    pub criteria_from: CriteriaFrom,
    /// What `criteria` lacks of the issue's lists, tables and sections of criteria.
    pub left_out: Vec<LeftOut>,
    /// The same work as milestones, in place of `criteria` and `left_out`, if the issue prices them.
    pub split: Option<Split>,
    /// What is stored as the source's text, whatever the funder then makes of the rest.
    pub source_text: PinnedIssue,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CriteriaFrom {
    Checklist,
    /// The issue lists nothing, and the criteria ask that it be resolved, with any prose that says what is wanted.
    Title,
    /// There are none, since the checklist follows HTML that is not closed and may hide it.
    Nowhere,
}

pub fn draft(issue: &Issue) -> Drafted {
    let title = shorten(&issue.title, TITLE_CHARS);
    let resolves = format!("The pull request resolves the issue: {}", title.replace(['\r', '\n'], " "));
    let of = |markdown: &str| criteria::write(found::find(&tree::read(markdown)), &resolves);
    let from =
        |written: &Written| if written.is_listed { CriteriaFrom::Checklist } else { CriteriaFrom::Title };
    let milestones = |written: &Written| written.split.as_ref().map(|split| split.milestones.clone());

    let whole = of(&issue.body);
    let (criteria_from, written) = match left_open_at(&issue.body).map(|at| of(&issue.body[..at])) {
        None => (from(&whole), whole),
        Some(sure)
            if !whole.is_listed
                || sure.criteria == whole.criteria && milestones(&sure) == milestones(&whole) =>
        {
            (from(&sure), sure)
        }
        // Whether the page shows what follows depends on how it mends the HTML, so neither guess is funded.
        Some(_) => (CriteriaFrom::Nowhere, Written::default()),
    };
    let Written { criteria, left_out, split, .. } = written;
    let body = uncommented(&issue.body);
    let description = shorten(trim(&body), DESCRIPTION_CHARS);
    let source_text = judge::pinned_issue(&issue.title, &body);
    Drafted { title, description, criteria, criteria_from, left_out, split, source_text }
}

/// A source's text as it would be stored now. `None` if there is no source, or it cannot be read.
pub fn read_source(web: &mut impl Web, kind: SourceKind, url: &str) -> Option<PinnedIssue> {
    judge::read_source(web, kind, url, uncommented)
}

/// A source's text as it is sent. An imported issue is already the description, and is not stored twice.
pub(crate) fn beside(description: &str, mut source: PinnedIssue) -> PinnedIssue {
    if source.body == normalize::clean_text(description) {
        source.body.clear();
    }
    source
}
