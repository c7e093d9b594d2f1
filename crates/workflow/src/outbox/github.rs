//! What a sender reads on GitHub before a call. If it cannot be read from here, the validators may still be able to.

use std::pin::pin;

use client::Client;
use escrow::{CaseFile, EntryFile, Inspection, Proof, Refusal, Terms};
use futures_util::future::{Either, select};
use judge::FactKind;

use super::host::Sender;

/// How long a funder waits for GitHub, in milliseconds.
const LOOKUP_MS: u64 = 4000;

/// The terms with their repository's id and branch, which a call that carries money cannot ask validators for.
/// Without them the first entry fixes both.
pub(super) async fn with_target(
    client: &Client,
    sender: &dyn Sender,
    terms: &Terms,
) -> Result<Terms, Refusal> {
    let of_source =
        normalize::parse_reference(&terms.source_url).ok().filter(|_| terms.source.is_on_github());
    let is_named =
        !terms.branch.is_empty() || of_source.is_none_or(|link| link.repository() != terms.repository);
    if terms.repository.is_empty() || terms.repository_id.is_some() || !(terms.must_be_merged || is_named) {
        return Ok(terms.clone());
    }
    let lookup = normalize::replay(
        |url| sender.fetch(url),
        |web| judge::find_target(web, &terms.repository, &terms.branch),
    );
    let found = match select(pin!(lookup), pin!(client.sleep(LOOKUP_MS))).await {
        Either::Left((found, _)) => found?,
        Either::Right(_) => None,
    };
    Ok(match found {
        Some(target) => {
            Terms { repository_id: Some(target.repository_id), branch: target.branch, ..terms.clone() }
        }
        None => terms.clone(),
    })
}

/// The same for an amendment that moves the work elsewhere. One that agrees to another party's must stay as it is.
pub(super) async fn amended(
    client: &Client,
    sender: &dyn Sender,
    case: &CaseFile,
    terms: &Terms,
) -> Result<Terms, Refusal> {
    let has_moved = (&terms.repository, &terms.branch) != (&case.terms.repository, &case.terms.branch);
    if !has_moved || case.amendment.as_ref() == Some(terms) {
        return Ok(terms.clone());
    }
    let is_outdated =
        terms.repository != case.terms.repository && terms.repository_id == case.terms.repository_id;
    with_target(
        client,
        sender,
        &Terms { repository_id: terms.repository_id.filter(|_| !is_outdated), ..terms.clone() },
    )
    .await
}

/// The id of the account that wrote a pull request which nobody has entered.
pub(super) async fn author_of(
    client: &Client,
    sender: &dyn Sender,
    case: &CaseFile,
    index: usize,
    url: &str,
) -> Option<u64> {
    let proof = case.terms.evidence.read(&Proof { url: url.into(), text: String::new() }).ok()?;
    let brief = case.brief(index, sender.address(), &proof);
    let lookup = normalize::replay(|url| sender.fetch(url), |web| judge::inspect(web, &brief));
    match select(pin!(lookup), pin!(client.sleep(LOOKUP_MS))).await {
        Either::Left((Inspection::Pinned(pin), _)) => Some(pin.pull?.author?.id),
        _ => None,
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
    let seen = preview.evidence.as_ref().and_then(|evidence| evidence.pin.pull.as_ref());
    match fact(FactKind::Merged).filter(|_| awaits_merge) {
        None => {}
        Some(Some(Refusal::NotMerged)) => return Err(Refusal::NotMerged),
        // An older contract asks only that the very commit be merged, and records nothing.
        Some(Some(Refusal::PullClosed)) if case.has_other_rules() => return Err(Refusal::NotMerged),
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
