//! `proofworks check`: work held against a case's rules, for free.

use anyhow::{Context, Result};
use client::Address;
use escrow::{Case, Proof};
use judge::EvidencePreview;
use serde_json::{Value, json};
use workflow::input;

use crate::commands::act::{Evidence, Part};
use crate::context::session::{Session, case_now};
use crate::context::web::Github;
use crate::render::{facts, output, text, view};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    on: Part,
    #[command(flatten)]
    evidence: Evidence,
    /// Also print the exact text that the judge reads
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    github: Github,
}

pub(crate) struct Checked {
    preview: EvidencePreview,
    /// For work that has a verdict: whether its evidence still reads as it did then.
    is_as_judged: Option<bool>,
}

/// Gathers `proof` as validators would, or the standing submission if it is empty. It is free.
pub(crate) async fn check(
    case: &Case,
    milestone: Option<u32>,
    worker: Option<Address>,
    proof: Proof,
    github: &Github,
) -> Result<Checked> {
    let index = case.index_of(milestone)?;
    let (brief, verdict) = if proof == Proof::default() {
        let brief = case
            .submitted_brief(index)
            .context("Nothing has been submitted. Give a link or some text to check.")?;
        (brief, case.milestones[index].verdict.as_ref())
    } else {
        let worker = worker.or(case.shown_worker()).unwrap_or_default();
        (case.brief(index, worker, &case.terms.evidence.read(&input::proof(case, proof))?), None)
    };
    let preview = github.replay(|web| judge::preview(web, &brief)).await;
    Ok(Checked { is_as_judged: verdict.and_then(|verdict| preview.matches(verdict.digest)), preview })
}

impl Checked {
    pub(crate) fn json(&self, full: bool) -> Value {
        json!({
            "standing": self.preview.standing().name(),
            "facts": view::list(&self.preview.facts, |fact| {
                json!({ "kind": fact.kind.name(), "standing": fact.standing.name(), "advice": fact.advice() })
            }),
            "as_judged": self.is_as_judged,
            "dossier": self.preview.dossier.as_ref().filter(|_| full).map(|dossier| dossier.text()),
        })
    }
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let (case, _) = case_now(&session.contract().await?, args.on.case).await?;
    let me = session.me()?;
    let checked = check(&case, args.on.milestone, me, args.evidence.proof(), &args.github).await?;
    if output::is_json() {
        return output::json(&checked.json(args.full));
    }
    if let Some(dossier) = checked.preview.dossier.as_ref().filter(|_| args.full) {
        out!("{}\n", text::block(dossier.text()));
    }
    match checked.is_as_judged {
        Some(true) => out!("This is the evidence that was judged."),
        Some(false) => out!("The evidence has changed since it was judged."),
        None => {}
    }
    facts::print(&checked.preview, me)
}
