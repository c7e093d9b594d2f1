//! Holding work against a case before it is submitted. It is free, and needs no key.

use alloy_primitives::Address;
use client::{Contract, Error, Reason};
use escrow::{Action, Brief, CaseFile, Command, EntryFile, PullId, Refusal, SourceKind, Time};
use futures_util::future::join;
use judge::{EvidencePreview, Standing};
use normalize::{Replay, Reply};

use super::step::{Step, check_link};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct WorkCheck {
    pub brief: Brief,
    pub preview: EvidencePreview,
    /// Why the contract would turn the work down now, unless one of the preview's facts says so already. Only the
    /// chain knows whether it was entered, judged or paid before, and whether the case still takes it.
    pub refusal: Option<Reason>,
}

impl WorkCheck {
    /// The worst of the facts' standings and the contract's.
    pub fn standing(&self) -> Standing {
        match (self.preview.standing(), self.refusal.as_ref().map(Reason::refusal)) {
            (standing, None) | (standing @ Standing::Fail, _) => standing,
            // Nothing is wrong with the work itself.
            (_, Some(Some(Refusal::InsufficientStake | Refusal::HeldByStake))) => Standing::Wait,
            _ => Standing::Fail,
        }
    }
}

/// Reads work that has been entered, as it was or will be judged.
pub async fn check_entry<Fetch: Future<Output = Option<Reply>>>(
    case: &CaseFile,
    entry: &EntryFile,
    fetch: impl FnMut(String) -> Fetch,
) -> WorkCheck {
    let brief = case.entry_brief(entry);
    let preview = normalize::replay(fetch, |web| preview_in(web, case, &brief)).await;
    WorkCheck { brief, preview, refusal: None }
}

/// An older contract's validators read the source themselves: an issue with each submission, and a page at each judging.
fn preview_in(web: &mut Replay, case: &CaseFile, brief: &Brief) -> EvidencePreview {
    let mut brief = brief.clone();
    if case.has_other_rules() && (brief.pin.is_none() || brief.source == SourceKind::Url) {
        brief.source_text = judge::read_source(web, brief.source, &brief.source_url, str::to_owned);
    }
    judge::preview(web, &brief)
}

/// A worker line that the case has pinned counts, although it has been edited out.
fn pass_pinned_lines(case: &CaseFile, preview: &mut EvidencePreview) {
    let Some(evidence) = &preview.evidence else { return };
    let has_line =
        |pull: PullId| case.entries.iter().any(|it| it.address.is_some() && it.pulls().contains(&pull));
    for fact in preview.facts.iter_mut().filter(|fact| fact.refusal == Some(Refusal::WorkerLineRequired)) {
        let pull = evidence.exhibits.get(fact.link.unwrap_or(0)).and_then(|it| it.pin.pull.as_ref());
        if pull.is_some_and(|pull| has_line(pull.id())) {
            (fact.standing, fact.refusal) = (Standing::Pass, None);
        }
    }
}

/// Checks a step that submits or resubmits. `worker` may be `Address::ZERO` for nobody in particular.
pub async fn check_work<Fetch: Future<Output = Option<Reply>>>(
    contract: &Contract,
    worker: Address,
    step: &Step,
    fetch: impl FnMut(String) -> Fetch,
) -> client::Result<WorkCheck> {
    let (mut cases, overview) = contract.cases(&[step.case]).await?;
    check_work_on(contract, &cases.remove(0), overview.now, worker, step, fetch).await
}

/// The same on a case that has just been read.
pub async fn check_work_on<Fetch: Future<Output = Option<Reply>>>(
    contract: &Contract,
    case: &CaseFile,
    now: Time,
    worker: Address,
    step: &Step,
    fetch: impl FnMut(String) -> Fetch,
) -> client::Result<WorkCheck> {
    let only_worker = case.terms.assignee.or(case.holder.map(|holder| holder.worker));
    let worker = only_worker.filter(|_| worker.is_zero()).unwrap_or(worker);
    // The check is of the terms as they are now.
    let act = escrow::Act { revision: None, ..step.resolve(case, worker, now)? };
    let (Action::Submit(proof) | Action::Resubmit(proof)) = &act.action else {
        return Err(Error::Unsupported("Only work that is to be submitted can be checked."));
    };
    check_link(case, &act)?;
    let index = case.index_of(act.milestone)?;
    let brief = case.brief(index, worker, &case.terms.read_proof(index, proof)?);
    let dry_run = async {
        if let Some(refusal) = case.refusal_of(&act, worker, now).filter(|_| !case.has_other_rules()) {
            return Err(refusal.into());
        }
        if contract.is_original().await? {
            return Ok(());
        }
        contract
            .client()
            .dry_run(worker, &contract.write(&Command::Act(act.clone()), 0).await?)
            .await
            .map(drop)
    };
    let (mut preview, ran) =
        join(normalize::replay(fetch, |web| preview_in(web, case, &brief)), dry_run).await;
    if case.has_other_rules() {
        // An older contract does not mind where or how a commit was merged.
        let is_moot = |refusal| matches!(refusal, Some(Refusal::MergedElsewhere | Refusal::MergedAsCopy));
        for fact in preview.facts.iter_mut().filter(|fact| is_moot(fact.refusal)) {
            (fact.standing, fact.refusal) = (Standing::Pass, None);
        }
    }
    pass_pinned_lines(case, &mut preview);
    let is_shown = |reason: &Reason| {
        preview.facts.iter().any(|it| it.refusal.is_some() && it.refusal == reason.refusal())
    };
    let refusal = match ran {
        Ok(()) => None,
        Err(Error::Refused(reason)) => Some(reason).filter(|reason| !is_shown(reason)),
        Err(error) => return Err(error),
    };
    Ok(WorkCheck { brief, preview, refusal })
}
