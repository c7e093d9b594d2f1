//! The facts about a submission, as `check` and `evidence` print them.

use anyhow::Result;
use client::Address;
use escrow::Refusal;
use judge::{EvidencePreview, Standing};

use crate::render::exit::Exit;

/// Prints each fact with what to do about it, and fails if one does.
pub(crate) fn print(preview: &EvidencePreview, worker: Option<Address>) -> Result<()> {
    for fact in &preview.facts {
        out!("{:<6}  {}", fact.standing.name().to_uppercase(), fact.kind.label());
        if let Some(advice) = fact.advice() {
            out!("        {advice}");
        }
        if let (Some(Refusal::AuthorshipMissing), Some(worker)) = (fact.refusal, worker) {
            out!("        {}", normalize::authorship_line(worker));
        }
    }
    match preview.standing() {
        Standing::Fail => Err(Exit::Refused.because("This would not be accepted as it is.")),
        _ => Ok(()),
    }
}
