//! What one validator does with a submission, and when two validators agree.
//!
//! [`inspect`] pins a submission. [`judge`] checks the facts in code, and only then asks a model. [`preview`] runs
//! the same code without a model, for anyone who wants to see what the judge would.

#![no_std]

extern crate alloc;

mod answer;
mod consensus;
mod criteria;
mod delivery;
mod evidence;
mod facts;
pub mod fence;
mod folder;
mod grade;
mod lookup;
mod output;
mod pin;
mod preview;
mod prompt;
mod standard;
mod surroundings;
mod tokens;

use alloc::string::String;
use alloc::vec::Vec;

pub use answer::FACT_LABEL;
pub use consensus::{inspections_agree, is_well_formed, judgements_agree};
pub use criteria::{open_criteria, split_criteria};
use escrow::{Brief, Grading, Inspection, Judgement, Lens, Refusal, Verdict, ensure};
pub use evidence::{Commits, Evidence, Exhibit, exhibits};
use facts::Facts;
pub use facts::{Fact, FactKind, Standing};
pub use folder::FOLDER_FILES;
pub use lookup::{find_target, read_gist, read_source};
use normalize::Fetcher;
pub use normalize::{Reply, Web};
use pin::Found;
pub use pin::pinned_issue;
pub use preview::{EvidencePreview, blank_brief, preview};
pub use prompt::Dossier;
pub use surroundings::{SURROUNDED_FILES, SURROUNDINGS_BUDGET, Surroundings, surroundings};

/// A language model.
pub trait Model {
    /// The model's answer, as it wrote it; `None` when it gave none.
    fn ask(&mut self, prompt: &str) -> Option<String>;
}

/// Checks that the link exists and is in the right repository, and pins the facts that the rules decide on.
pub fn inspect(web: &mut impl Web, brief: &Brief) -> Inspection {
    match pin::pin(&mut Fetcher::new(web), brief, &mut Facts::until_one_fails()) {
        Ok(found) => Inspection::Pinned(found.pin),
        Err(refusal) if facts::is_fault_of_link(refusal) => Inspection::Refused(refusal),
        Err(_) => Inspection::Unreachable,
    }
}

/// Gathers the evidence for the brief's pin, checks the facts and, if they hold, asks the model.
pub fn judge(web: &mut impl Web, model: &mut impl Model, brief: &Brief) -> Judgement {
    let Some(pin) = brief.pin.clone() else { return Judgement::Wait(Refusal::InvalidEvaluation) };
    let facts = &mut Facts::until_one_fails();
    evidence::gather(&mut Fetcher::new(web), brief, Found::from(pin), facts)
        .and_then(|mut evidence| {
            standard::choose(brief, &mut evidence, facts)?;
            standard::read_surroundings(web, &mut evidence)?;
            deliberate(model, brief, &evidence)
        })
        .map(output::within_limit)
        .map_or_else(Judgement::Wait, Judgement::Decided)
}

/// The part of [`judge`] that follows the facts. It fails with `ModelUnavailable` or `InvalidEvaluation`.
pub fn deliberate(model: &mut dyn Model, brief: &Brief, evidence: &Evidence) -> Result<Verdict, Refusal> {
    let dossier = Dossier::new(brief, evidence);
    let mut ask = |lens| model.ask(&dossier.prompt(lens)).ok_or(Refusal::ModelUnavailable);
    let verdict = match brief.grading {
        Grading::Verdict if evidence.changes_nothing() => answer::no_changes(&dossier),
        Grading::Verdict => {
            answer::verdict(&ask(None)?, &dossier, evidence).ok_or(Refusal::InvalidEvaluation)?
        }
        Grading::Graded => {
            let (mut readings, mut findings) = (Vec::new(), [const { Vec::new() }; 3]);
            for (&lens, found) in Lens::ALL.iter().zip(&mut findings) {
                let reading;
                (reading, *found) = if evidence.changes_nothing() {
                    answer::no_changes_reading(lens, &dossier)
                } else {
                    answer::reading(&ask(Some(lens))?, lens, &dossier, evidence)
                        .ok_or(Refusal::InvalidEvaluation)?
                };
                readings.push(reading);
            }
            grade::verdict(readings, &findings, brief.bonus, &dossier)
        }
    };
    ensure(is_well_formed(&verdict, brief), Refusal::InvalidEvaluation)?;
    Ok(verdict)
}
