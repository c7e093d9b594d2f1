//! What the judge would see, for a worker before submitting and for a juror after the verdict.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::{Address, B256};
use escrow::{Brief, EvidenceKind, Grading, Pin, PinnedPull, Refusal, SourceKind, is_several};
use normalize::{Fetcher, Web};

use crate::evidence::{exhibits, gather};
use crate::facts::Facts;
use crate::pin::{Found, pin};
use crate::{Dossier, Evidence, Exhibit, Fact, FactKind, Standing, standard};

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
/// A brief without a pin shows what entering now would pin. One with the stored pin shows what was judged, or would
/// be: work that must be merged follows its pull request until it is.
pub fn preview(web: &mut impl Web, brief: &Brief) -> EvidencePreview {
    let mut facts = Facts::all();
    let gathered = find(web, brief, &mut facts).and_then(|found| {
        check_rules(brief, &exhibits(&brief.proof_url, found.pin.clone()), &mut facts)?;
        let mut evidence = gather(&mut Fetcher::new(web), brief, found, &mut facts)?;
        standard::choose(brief, &mut evidence, &mut facts)?;
        // No fact or digest depends on that code, so a reader who cannot reach it still gets the rest.
        standard::read_surroundings(web, &mut evidence).ok();
        Ok(evidence)
    });
    let mut checked = alloc::vec![(FactKind::Readable, gathered.as_ref().err().copied(), facts.link)];
    checked.extend(facts.checked);
    let evidence = gathered.ok();
    for (at, exhibit) in evidence.iter().flat_map(|evidence| evidence.exhibits.iter().enumerate()) {
        let is_empty = exhibit.changes_nothing() || exhibit.pin.pull.as_ref().is_some_and(|it| it.is_empty);
        if exhibit.diff.is_some() {
            checked.push((FactKind::Changes, is_empty.then_some(Refusal::EmptyDiff), Some(at)));
        }
    }
    EvidencePreview {
        facts: summed_up(&checked, is_several(&brief.proof_url)),
        dossier: evidence.as_ref().map(|evidence| Dossier::new(brief, evidence)),
        evidence,
    }
}

/// A condition that every link meets is listed once. One that some do not is listed for each of those.
fn summed_up(checked: &[(FactKind, Option<Refusal>, Option<usize>)], is_several: bool) -> Vec<Fact> {
    let mut facts: Vec<Fact> = Vec::new();
    for &(kind, refusal, link) in checked {
        let is_met_by_all = checked.iter().all(|other| other.0 != kind || other.1.is_none());
        if refusal.is_some() || (is_met_by_all && facts.iter().all(|fact| fact.kind != kind)) {
            facts.push(Fact::new(kind, refusal, link.filter(|_| is_several && refusal.is_some())));
        }
    }
    facts
}

/// The pin that would be judged.
fn find(web: &mut impl Web, brief: &Brief, facts: &mut Facts) -> Result<Found, Refusal> {
    // Format 1 stores no page, and reads it at each judging.
    let is_whole = |stored: &&Pin| {
        brief.evidence != EvidenceKind::Url || stored.page.is_some() || !stored.parts.is_empty()
    };
    let Some(stored) = brief.pin.as_ref().filter(is_whole) else {
        return pin(&mut Fetcher::new(web), brief, facts);
    };
    let is_followed =
        |pull: &&PinnedPull| brief.must_be_merged && brief.merge_of_all(pull, &stored.parts).is_err();
    let Some(first) = stored.pull.as_ref().filter(is_followed) else {
        return Ok(stored.clone().into());
    };
    let seen = pin(&mut Fetcher::new(web), brief, facts)
        .map_err(|refusal| if refusal == Refusal::PullNotFound { Refusal::PullHidden } else { refusal })?;
    let pull = seen.pin.pull.as_ref().filter(|pull| pull.repository_id == first.repository_id);
    let mut pin = Pin { pull: Some(first.following(pull.ok_or(Refusal::PullHidden)?)), ..stored.clone() };
    pin.follow_parts(&seen.pin.parts);
    Ok(Found { pin, pull: seen.pull })
}

/// The facts that the escrow decides from a pin.
fn check_rules(brief: &Brief, exhibits: &[Exhibit], facts: &mut Facts) -> Result<(), Refusal> {
    let latest = exhibits.first().and_then(|first| first.pin.pull.as_ref()).filter(|_| brief.pays_author);
    for (at, exhibit) in exhibits.iter().enumerate() {
        let Some(pull) = &exhibit.pin.pull else { continue };
        facts.link = Some(at);
        if brief.pays_author || brief.prove_authorship {
            let kind = if brief.pays_author { FactKind::Payee } else { FactKind::Authorship };
            // An entry's payee stays, whatever has been edited out since.
            let is_known = brief.pays_author && brief.pin.is_some();
            facts.check(kind, if is_known { Ok(()) } else { brief.check_payee(pull) })?;
        }
        if let Some(latest) = latest.filter(|_| at > 0) {
            facts.check(FactKind::Earlier, brief.joins(latest, pull))?;
        } else if brief.must_be_merged {
            facts.check(FactKind::Merged, brief.merge_of(pull).map(drop))?;
        }
    }
    Ok(())
}

/// A brief for a pull request, with no text and no rules: the start for evidence that belongs to no case.
pub fn blank_brief() -> Brief {
    Brief {
        title: String::new(),
        description: String::new(),
        milestone_title: String::new(),
        criteria: String::new(),
        met: 0,
        source: SourceKind::Manual,
        source_url: String::new(),
        source_text: None,
        evidence: EvidenceKind::Pull,
        grading: Grading::Verdict,
        repository: String::new(),
        branch: String::new(),
        target: None,
        opened_at: 0,
        must_be_merged: false,
        checks_must_pass: false,
        is_open_bounty: false,
        checks: Vec::new(),
        pays_author: false,
        prove_authorship: false,
        bonus: 0,
        worker: Address::ZERO,
        takes_several: false,
        proof_url: String::new(),
        proof_text: String::new(),
        pin: None,
    }
}
