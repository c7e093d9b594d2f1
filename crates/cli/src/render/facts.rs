//! The facts about a submission, as `check` and `evidence` print them.

use anyhow::Result;
use client::Reason;
use escrow::{Brief, Refusal};
use judge::{EvidencePreview, Standing};

use crate::render::exit::Exit;
use crate::render::text;

/// Prints each fact with what to do about it.
pub(crate) fn print(brief: &Brief, preview: &EvidencePreview) {
    let worker = Some(brief.worker).filter(|worker| !worker.is_zero());
    for fact in &preview.facts {
        out!("{:<6}  {}", fact.standing.name().to_uppercase(), fact.kind.label());
        if let Some(link) = fact.link_in(brief) {
            out!("        {}", text::line(link));
        }
        if let Some(advice) = fact.advice() {
            out!("        {advice}");
        }
        if let (Some(Refusal::AuthorshipMissing | Refusal::WorkerLineRequired), Some(worker)) =
            (fact.refusal, worker)
        {
            out!("        {}", normalize::authorship_line(worker));
        }
    }
}

/// Prints what the contract would refuse the work for, as one more fact.
pub(crate) fn print_refusal(refusal: &Reason, standing: Standing) {
    out!(
        "{:<6}  The contract would take it now\n        {}",
        standing.name().to_uppercase(),
        text::line(&refusal.message)
    );
}

/// Fails if a fact does.
pub(crate) fn conclude(standing: Standing) -> Result<()> {
    match standing {
        Standing::Fail => Err(Exit::Refused.because("This would not be accepted as it is.")),
        _ => Ok(()),
    }
}
