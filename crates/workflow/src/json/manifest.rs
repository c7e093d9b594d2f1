//! The manifest: a case, where it stands, and how a worker should deliver it.

use client::Contract;
use escrow::{CaseFile, CaseId, EvidenceKind, Time};
use serde::Serialize;

use super::case::{Case, Offer, case, offer};
use super::{Address, Quoted};
use crate::format;
use crate::next_step::{index_of, liveliest_milestone, next_step, situation};

#[derive(Serialize)]
pub struct Manifest {
    contract: Address,
    #[serde(flatten)]
    case: Case,
    /// Of the milestone that the next step is about, or else of the liveliest.
    situation: Option<String>,
    next_step: Option<Offer>,
    requires_url: bool,
    authorship_line: Option<String>,
}

/// Reads a case's manifest, as `worker` is to see it.
pub async fn manifest(
    contract: &Contract,
    id: CaseId,
    worker: Option<alloy_primitives::Address>,
) -> client::Result<Manifest> {
    let (cases, overview) = contract.cases(&[id]).await?;
    manifest_of(contract, &cases[0], worker, overview.now).await
}

/// The same, of a case that has been read.
pub async fn manifest_of(
    contract: &Contract,
    read: &CaseFile,
    worker: Option<alloy_primitives::Address>,
    now: Time,
) -> client::Result<Manifest> {
    // An original deployment has rules of its own.
    let is_ours = !contract.is_original().await?;
    let worker = worker.filter(|_| is_ours);
    let step = worker.and_then(|worker| next_step(read, &read.offers(worker, now), worker));
    let index = step.and_then(|step| index_of(read, &step)).unwrap_or(liveliest_milestone(read));
    let evidence = read.terms.evidence_of(index);
    let names_worker =
        read.is_merge_bounty() || (read.terms.prove_authorship && evidence == EvidenceKind::Pull);
    Ok(Manifest {
        contract: Quoted(contract.address()),
        case: case(read, worker, now),
        situation: is_ours.then(|| situation(read, index, now, format::utc).text(now)),
        next_step: step.as_ref().map(offer),
        requires_url: evidence != EvidenceKind::Text,
        authorship_line: worker.filter(|_| names_worker).map(normalize::authorship_line),
    })
}
