//! What the judge would see, for a worker before submitting and for a juror after the verdict.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::{Address, B256};
use escrow::{Brief, EvidenceKind, Grading, Refusal, SourceKind, ensure};
use normalize::{Fetcher, Web};

use crate::evidence::gather;
use crate::facts::Facts;
use crate::{Dossier, Evidence, Fact, FactKind, Standing};

/// A judging up to the point at which a model would be asked.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EvidencePreview {
    /// Each condition that applies. Those that need the chain, such as "not paid before", are not among them.
    pub facts: Vec<Fact>,
    /// The files, patches and pages. `None` when they could not be read; the first fact says why.
    pub evidence: Option<Evidence>,
    /// The same as the exact text that the judge reads, with its digest.
    pub dossier: Option<Dossier>,
}

impl EvidencePreview {
    /// The worst standing among the facts.
    pub fn standing(&self) -> Standing {
        let has = |standing| self.facts.iter().any(|fact| fact.standing == standing);
        [Standing::Fail, Standing::Wait].into_iter().find(|standing| has(*standing)).unwrap_or(Standing::Pass)
    }

    /// Whether this is the evidence behind a verdict with that digest; `None` when it could not be read.
    pub fn matches(&self, digest: B256) -> Option<bool> {
        self.dossier.as_ref().map(|dossier| dossier.digest() == digest)
    }
}

/// Gathers the evidence as a validator would, but goes on past a failed fact so as to show them all.
///
/// A brief without a pin shows what submitting now would pin. One with the stored pin shows what was judged.
pub fn preview(web: &mut impl Web, brief: &Brief) -> EvidencePreview {
    let mut checked = Facts::all();
    let gathered = gather(&mut Fetcher::new(web), brief, &mut checked);
    let mut facts = alloc::vec![Fact::new(FactKind::Readable, gathered.as_ref().err().copied())];
    if let Some(pull) =
        brief.pin.as_ref().and_then(|pin| pin.pull.as_ref()).filter(|_| brief.prove_authorship)
    {
        facts.push(Fact::new(FactKind::Authorship, ensure(pull.authored, Refusal::AuthorshipMissing).err()));
    }
    facts.extend(checked.checked.into_iter().map(|(kind, refusal)| Fact::new(kind, refusal)));
    let evidence = gathered.ok();
    if let Some(evidence) = evidence.as_ref().filter(|evidence| evidence.diff.is_some()) {
        let standing = if evidence.changes_nothing() { Standing::Fail } else { Standing::Pass };
        facts.push(Fact { kind: FactKind::Changes, standing, refusal: None });
    }
    EvidencePreview {
        facts,
        dossier: evidence.as_ref().map(|evidence| Dossier::new(brief, evidence)),
        evidence,
    }
}

/// A brief for a pull request, with no text and no rules: the start for evidence that belongs to no case.
pub fn blank_brief() -> Brief {
    Brief {
        title: String::new(),
        description: String::new(),
        milestone_title: String::new(),
        criteria: String::new(),
        source: SourceKind::Manual,
        source_url: String::new(),
        evidence: EvidenceKind::Pull,
        grading: Grading::Verdict,
        must_be_merged: false,
        checks_must_pass: false,
        prove_authorship: false,
        bonus: 0,
        worker: Address::ZERO,
        proof_url: String::new(),
        proof_text: String::new(),
        pin: None,
    }
}
