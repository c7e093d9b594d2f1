//! `proofworks manifest`

use anyhow::Result;
use client::{Address, Contract};
use escrow::{Case, EvidenceKind, Time};
use serde_json::{Value, json};
use workflow::json;

use crate::commands::act::Whole;
use crate::context::session::{Session, case_now};
use crate::render::{output, view};

/// The case, and how `worker` should deliver it.
pub(crate) fn manifest(contract: &Contract, case: &Case, worker: Option<Address>, now: Time) -> Value {
    let names_worker = case.terms.prove_authorship && case.terms.evidence == EvidenceKind::Pull;
    let delivery = json!({
        "contract": view::address(contract.address()),
        "requires_url": case.terms.evidence != EvidenceKind::Text,
        "authorship_line": worker.filter(|_| names_worker).map(normalize::authorship_line),
    });
    view::merged(json::case(case, worker, now), delivery)
}

pub(crate) async fn run(session: &Session, args: Whole) -> Result<()> {
    let contract = session.contract().await?;
    let (case, now) = case_now(&contract, args.case).await?;
    output::json(&manifest(&contract, &case, session.me()?, now))
}
