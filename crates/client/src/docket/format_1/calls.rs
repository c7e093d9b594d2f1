//! Commands as the calls that it takes.

use abi::{Codec, Method};
use calldata::{Call, Map, Value};
use escrow::{Act, ActionKind, Command, MilestoneTerms, Terms, Wei};

use crate::{Error, Result};

macro_rules! lacks {
    ($what:literal) => {
        Err(Error::Unsupported(concat!(
            "This deployment runs an older contract, which cannot ",
            $what,
            ". Its cases can still be finished. To use this, deploy the contract anew."
        )))
    };
}

/// It knows no entries, revisions or roster revisions.
pub(crate) fn call(command: &Command) -> Result<Call> {
    match command {
        Command::Open { terms, reward, .. } => open(terms, *reward),
        Command::Act(act) => match act.action.kind() {
            ActionKind::Drop => lacks!("drop a claim"),
            ActionKind::Amend => lacks!("amend a case"),
            ActionKind::Extend => lacks!("extend a deadline"),
            ActionKind::ExtendMilestone => lacks!("extend a milestone's due date"),
            ActionKind::Record => lacks!("record a merge"),
            ActionKind::Award => lacks!("award a case"),
            ActionKind::Answer => lacks!("take an answer in a hearing"),
            ActionKind::Draw => lacks!("draw jurors"),
            _ => Ok(abi::call(&Command::Act(Act { entry: None, revision: None, ..act.clone() }))),
        },
        Command::Link(_) => lacks!("link a GitHub account"),
        Command::CarryScores(_) | Command::CarryLink(_) => lacks!("carry records over"),
        Command::Retire(_) => Err(Error::Unsupported(
            "This is a format-1 contract, which cannot be retired: it will always take new cases. \
             Its successor works without that. Point your site and your users at the successor.",
        )),
        _ => Ok(abi::call(command)),
    }
}

fn open(terms: &Terms, reward: Wei) -> Result<Call> {
    if normalize::Forge::of(&source_repository(terms)) != normalize::Forge::GitHub {
        return lacks!("read GitLab or Codeberg");
    }
    if !terms.repository.is_empty() && terms.repository != source_repository(terms) {
        return lacks!("name a repository other than its source's");
    }
    if terms.any_repository {
        return lacks!("take work outside its source's repository");
    }
    if !terms.branch.is_empty() {
        return lacks!("name a branch");
    }
    if !terms.checks.is_empty() {
        return lacks!("name checks");
    }
    if (0..terms.milestones.len()).any(|index| terms.evidence_of(index) != terms.evidence) {
        return lacks!("give a milestone its own kind of evidence");
    }
    if terms.milestones.iter().any(|own| own.due.is_some()) {
        return lacks!("give a milestone a due date");
    }
    let given = terms.to_value();
    // It gives a term that is left out its own default, and refuses one that it does not know.
    let is_kept = |(name, value): &(&str, &Value)| match *name {
        "repository" | "any_repository" | "repository_id" | "branch" | "source_text" | "checks" => false,
        "dispute_window" => **value != Value::Null,
        _ => true,
    };
    let kept = given.as_map().into_iter().flat_map(|map| map.iter()).filter(is_kept);
    let mut kept: Map = kept.map(|(name, value)| (name, value.clone())).collect();
    kept.insert("milestones", Value::Array(terms.milestones.iter().map(milestone).collect()));
    Ok(Method::OpenCase.call(vec![kept.into(), reward.into()]))
}

fn milestone(own: &MilestoneTerms) -> Value {
    let texts = Map::new().with("title", own.title.as_str()).with("criteria", own.criteria.as_str());
    texts.with("share", own.share).into()
}

/// The only repository to which it can bind a case. Empty if the source is no issue or pull request.
pub(super) fn source_repository(terms: &Terms) -> String {
    let source = normalize::parse_reference(&terms.source_url).ok().filter(|_| terms.source.is_on_forge());
    source.map(|link| link.repository()).unwrap_or_default()
}
