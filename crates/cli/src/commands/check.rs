//! `proofworks check`: work held against a case's rules, for free.

use anyhow::{Context, Result, ensure};
use client::{Address, Contract};
use escrow::{Action, ActionKind, CaseFile, EntryFile, EntryNumber, Proof, Time};
use serde_json::{Value, json};
use workflow::next_step::race;
use workflow::outbox::{self, EntryName, Step, WorkCheck};

use crate::context::session::{Session, case_now};
use crate::context::web::Forges;
use crate::input::subject::Work;
use crate::render::{facts, output, text, view};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    work: Work,
    /// Read this entry instead, by the number that `show` lists
    #[arg(long, short, value_name = "NUMBER", conflicts_with_all = ["url", "text"])]
    entry: Option<EntryName>,
    /// Also print the exact text that the judge reads
    #[arg(long)]
    full: bool,
    #[command(flatten)]
    forges: Forges,
}

pub(crate) struct Checked {
    found: WorkCheck,
    /// The entry that was read, unless it was work yet to be submitted.
    entry: Option<EntryNumber>,
    /// For an entry that has a verdict: whether its evidence still reads as it did then.
    is_as_judged: Option<bool>,
}

/// Tries a submission as validators and the contract would, or reads the entry that it names.
pub(crate) async fn check(
    contract: &Contract,
    step: &Step,
    me: Option<Address>,
    forges: &Forges,
) -> Result<Checked> {
    let (case, now) = case_now(contract, step.case).await?;
    let Some(entry) = entry_meant(&case, step, me, now)? else {
        let found =
            outbox::check_work_on(contract, &case, now, me.unwrap_or_default(), step, |url| forges.get(url))
                .await?;
        return Ok(Checked { found, entry: None, is_as_judged: None });
    };
    let found = outbox::check_entry(&case, entry, |url| forges.get(url)).await;
    let is_as_judged = entry.verdict().and_then(|verdict| found.preview.matches(verdict.digest));
    Ok(Checked { found, entry: Some(entry.number), is_as_judged })
}

/// `None` for work that the account is about to submit.
fn entry_meant<'a>(
    case: &'a CaseFile,
    step: &Step,
    me: Option<Address>,
    now: Time,
) -> Result<Option<&'a EntryFile>> {
    let Action::Submit(proof) = &step.action else { return Ok(None) };
    if *proof != Proof::default() {
        ensure!(step.entry.is_none(), "Give an entry or new work, not both.");
        // Those who have a part in an entry name it by its link. Anyone else who gives that link wants to enter it.
        let is_only_read = |entry: &&EntryFile| {
            let may_revise = |me| {
                case.offers(me, now).iter().any(|offer| {
                    (offer.kind, offer.entry, offer.refusal)
                        == (ActionKind::Resubmit, Some(entry.number), None)
                })
            };
            let has_part = |me| {
                entry.sender == me
                    || entry.payee() == Some(me)
                    || case.is_funder(me)
                    || case.jurors.contains(&me)
            };
            entry.is_live() && proof.text.is_empty() && me.is_none_or(|me| has_part(me) && !may_revise(me))
        };
        let named = EntryName::Link(proof.url.clone()).find(case, step.milestone).ok();
        // More links than the entry has are new work, although the first names it.
        let adds_nothing = |entry: &&EntryFile| {
            let links = workflow::input::link(case, entry.index(), &proof.url).unwrap_or_default();
            escrow::links(&links).count() <= escrow::links(&entry.url).count()
        };
        return Ok(named.filter(is_only_read).filter(adds_nothing));
    }
    if let Some(name) = &step.entry {
        return Ok(Some(name.find(case, step.milestone)?));
    }
    let runners = race(case, case.index_of(step.milestone)?, me, now);
    let runner = runners.iter().find(|runner| runner.is_own && runner.is_live).or(runners.first());
    let runner = runner.context("Nothing has been submitted. Give a link or some text to check.")?;
    Ok(case.entry(runner.number))
}

impl Checked {
    pub(crate) fn json(&self, full: bool) -> Value {
        let WorkCheck { brief, preview, refusal } = &self.found;
        json!({
            "standing": self.found.standing().name(),
            "facts": view::list(&preview.facts, |fact| {
                json!({ "kind": fact.kind.name(), "standing": fact.standing.name(), "advice": fact.advice(), "link": fact.link_in(brief) })
            }),
            "refusal": refusal.as_ref().map(|reason| json!({ "code": reason.code, "message": reason.message })),
            "links": escrow::links(&brief.proof_url).collect::<Vec<_>>(),
            "entry": self.entry,
            "as_judged": self.is_as_judged,
            "dossier": preview.dossier.as_ref().filter(|_| full).map(|dossier| dossier.text()),
        })
    }
}

pub(crate) async fn run(session: &Session, args: Args) -> Result<()> {
    let me = session.me()?;
    let step = Step { entry: args.entry, ..args.work.step() };
    let checked = check(&session.contract().await?, &step, me, &args.forges).await?;
    if output::is_json() {
        return output::json(&checked.json(args.full));
    }
    let WorkCheck { brief, preview, refusal } = &checked.found;
    if let Some(dossier) = preview.dossier.as_ref().filter(|_| args.full) {
        out!("{}\n", text::block(dossier.text()));
    }
    if let Some(number) = checked.entry {
        let state = match checked.is_as_judged {
            Some(true) => " This is the evidence that was judged.",
            Some(false) => " The evidence has changed since it was judged.",
            None => "",
        };
        out!("Entry {number}.{state}");
    }
    escrow::links(&brief.proof_url).for_each(|link| out!("LINK    {}", text::line(link)));
    facts::print(brief, preview);
    refusal.iter().for_each(|refusal| facts::print_refusal(refusal, checked.found.standing()));
    facts::conclude(checked.found.standing())
}
