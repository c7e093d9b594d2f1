//! What a sender reads on a forge before a call. If it cannot be read from here, the validators may still be able to.

use std::pin::pin;

use client::{Client, Reason};
use escrow::{
    Act, Action, CaseFile, EntryFile, Inspection, Proof, Refusal, SourceKind, Terms, first_link, is_several,
};
use futures_util::future::{Either, join, select};
use judge::FactKind;

use super::host::Sender;
use crate::terms::{beside, read_source};

/// How long a funder waits for the forge, in milliseconds.
const LOOKUP_MS: u64 = 4000;

/// `None` if the forge takes too long.
async fn in_time<T>(client: &Client, lookup: impl Future<Output = T>) -> Option<T> {
    // A timer that nothing needs is never started.
    match select(pin!(lookup), pin!(async { client.sleep(LOOKUP_MS).await })).await {
        Either::Left((found, _)) => Some(found),
        Either::Right(_) => None,
    }
}

pub(super) fn lacks_source(terms: &Terms) -> bool {
    terms.source != SourceKind::Manual && terms.source_text.is_none()
}

fn lacks_target(terms: &Terms) -> bool {
    let of_source = normalize::parse_reference(&terms.source_url).ok().filter(|_| terms.source.is_on_forge());
    let is_named =
        !terms.branch.is_empty() || of_source.is_none_or(|link| link.repository() != terms.repository);
    !terms.repository.is_empty() && terms.repository_id.is_none() && (terms.must_be_merged || is_named)
}

/// The terms with what a call that carries money cannot ask validators for. Without the repository's id and branch, the
/// first entry fixes both. Without the source's text, the judge goes by the description and the criteria alone.
pub(super) async fn completed(client: &Client, sender: &dyn Sender, terms: &Terms) -> Result<Terms, Refusal> {
    look_up(client, sender, terms.clone(), Wanted { target: true, source: true }).await
}

struct Wanted {
    target: bool,
    source: bool,
}

/// Fills in what is wanted and missing, as far as it comes in time.
async fn look_up(
    client: &Client,
    sender: &dyn Sender,
    mut terms: Terms,
    wanted: Wanted,
) -> Result<Terms, Refusal> {
    let (mut target, mut text, fetch) = (Ok(None), None, |url| sender.fetch(url));
    let find_target = async {
        if wanted.target && lacks_target(&terms) {
            target =
                normalize::replay(fetch, |web| judge::find_target(web, &terms.repository, &terms.branch))
                    .await;
        }
    };
    let find_text = async {
        if wanted.source && lacks_source(&terms) {
            text = normalize::replay(fetch, |web| read_source(web, terms.source, &terms.source_url)).await;
        }
    };
    in_time(client, join(find_target, find_text)).await;
    if let Some(target) = target? {
        (terms.repository_id, terms.branch) = (Some(target.repository_id), target.branch);
    }
    if let Some(text) = text {
        terms.source_text = Some(beside(&terms.description, text));
    }
    Ok(terms)
}

/// The same for an amendment that changes the source or moves the work. One that agrees to another party's must stay as it is.
pub(super) async fn amended(
    client: &Client,
    sender: &dyn Sender,
    case: &CaseFile,
    terms: &Terms,
) -> Result<Terms, Refusal> {
    if case.amendment.as_ref() == Some(terms) {
        return Ok(terms.clone());
    }
    let wanted = Wanted {
        target: (&terms.repository, &terms.branch) != (&case.terms.repository, &case.terms.branch),
        source: terms.source_url != case.terms.source_url,
    };
    let is_outdated =
        terms.repository != case.terms.repository && terms.repository_id == case.terms.repository_id;
    let terms = Terms { repository_id: terms.repository_id.filter(|_| !is_outdated), ..terms.clone() };
    look_up(client, sender, terms, wanted).await
}

/// A case's repository id is its creator's word. With a false one, they could merge a friend's work in a repository of their own.
pub(super) async fn check_repository(
    client: &Client,
    sender: &dyn Sender,
    case: &CaseFile,
) -> Result<(), Refusal> {
    let Some(target) = case.target.as_ref().filter(|_| !case.is_funder(sender.address())) else {
        return Ok(());
    };
    let find = |web: &mut _| judge::find_target(web, &case.terms.repository, &target.branch);
    let lookup = normalize::replay(|url| sender.fetch(url), find);
    match in_time(client, lookup).await {
        Some(Ok(Some(found))) => escrow::ensure(found == *target, Refusal::RepositoryNotAsNamed),
        _ => Ok(()),
    }
}

/// The id of the account that wrote a pull request which nobody has entered.
pub(super) async fn author_of(
    client: &Client,
    sender: &dyn Sender,
    case: &CaseFile,
    index: usize,
    url: &str,
) -> Option<u64> {
    let proof = case
        .terms
        .evidence_of(index)
        .read(&Proof { url: first_link(url).into(), text: String::new() })
        .ok()?;
    let brief = case.brief(index, sender.address(), &proof);
    let lookup = normalize::replay(|url| sender.fetch(url), |web| judge::inspect(web, &brief));
    match in_time(client, lookup).await? {
        Inspection::Pinned(pin) => Some(pin.pull?.payable_author()?.id),
        _ => None,
    }
}

/// The contract does not say which of several links it refused. Reading them from here usually does.
pub(super) async fn with_link_named(
    client: &Client,
    sender: &dyn Sender,
    case: &CaseFile,
    act: &Act,
    reason: Reason,
) -> Reason {
    let (Action::Submit(proof) | Action::Resubmit(proof), Ok(index)) =
        (&act.action, case.index_of(act.milestone))
    else {
        return reason;
    };
    // A link that is down from here need not be the one that is down for validators.
    if !is_several(&proof.url) || reason.refusal().is_none_or(|it| it == Refusal::PartDown) {
        return reason;
    }
    let brief = case.brief(index, sender.address(), proof);
    let lookup = normalize::replay(|url| sender.fetch(url), |web| judge::preview(web, &brief));
    let Some(preview) = in_time(client, lookup).await else {
        return reason;
    };
    let fact = preview.facts.iter().find(|fact| fact.refusal == reason.refusal());
    match fact.and_then(|fact| fact.link_in(&brief)) {
        Some(link) => Reason { message: format!("{link}: {}", reason.message), ..reason },
        None => reason,
    }
}

/// Spares the fee for a judging that can bring neither a verdict nor anything to record.
pub(super) async fn check_readiness(
    sender: &dyn Sender,
    case: &CaseFile,
    entry: &EntryFile,
) -> Result<(), Refusal> {
    let brief = case.entry_brief(entry);
    let awaits_merge = brief.must_be_merged && entry.merge.is_none();
    if !awaits_merge && !brief.checks_must_pass {
        return Ok(());
    }
    let preview = normalize::replay(|url| sender.fetch(url), |web| judge::preview(web, &brief)).await;
    let fact = |kind| preview.facts.iter().find(|fact| fact.kind == kind).map(|fact| fact.refusal);
    let seen = preview.evidence.as_ref().and_then(|evidence| evidence.exhibits.first()?.pin.pull.as_ref());
    match fact(FactKind::Merged).filter(|_| awaits_merge) {
        None => {}
        Some(Some(Refusal::NotMerged)) => return Err(Refusal::NotMerged),
        // An older contract asks only that the very commit be merged, and records nothing.
        Some(Some(Refusal::PullClosed)) if case.has_other_rules() => return Err(Refusal::PullClosed),
        Some(_) if case.has_other_rules() => {
            let is_same = seen.zip(entry.pinned_pull()).is_none_or(|(seen, pinned)| seen.head == pinned.head);
            escrow::ensure(is_same, Refusal::MergedOtherCommit)?;
        }
        Some(Some(refusal)) if entry.closed_at.is_some() => return Err(refusal),
        // The judging records the merge or the closing, even if no verdict comes.
        Some(_) => return Ok(()),
    }
    let is_unready =
        |it: &Refusal| matches!(it, Refusal::ChecksMissing | Refusal::ChecksPending | Refusal::ChecksFailed);
    fact(FactKind::Checks).flatten().filter(is_unready).map_or(Ok(()), Err)
}
