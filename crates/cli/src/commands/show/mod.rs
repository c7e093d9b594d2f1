//! `proofworks show`

mod outcome;

use anyhow::Result;
use client::Address;
use console::style;
use escrow::{ActionKind, Case, CaseId, EvidenceKind, Grading, Member, Offer, Time};
use workflow::format::{self, amount, words};
use workflow::json;
use workflow::next_step::{next_step, situation};
use workflow::wording::{self, Reader};

pub(crate) use self::outcome::outcome;
use crate::context::session::{Session, case_now};
use crate::render::paint;
use crate::render::{output, text, view};

pub(crate) async fn run(session: &Session, id: CaseId) -> Result<()> {
    let contract = session.contract().await?;
    let (case, now) = case_now(&contract, id).await?;
    // An original deployment has rules of its own.
    let is_ours = !contract.is_original().await?;
    let me = if is_ours { session.me()? } else { None };
    if output::is_json() {
        return output::json(&view::merged(
            json::case(&case, me, now),
            serde_json::json!({ "contract": view::address(contract.address()) }),
        ));
    }
    let mut lines = vec![paint::headline(&contract.summary(&case), now), String::new()];
    lines.extend(people(&case, now));
    lines.extend(terms(&case, now));
    for index in 0..case.milestones.len() {
        let outcome = outcome(&case, index, now);
        if case.terms.is_plain() {
            lines.extend(section("Work", outcome));
        } else {
            lines.extend(milestone(&case, index));
            lines.extend(outcome);
        }
    }
    lines.extend(section("Timeline", timeline(&case)));
    lines.extend(section("Next step", if is_ours { next(&case, me, now) } else { Vec::new() }));
    lines.extend(section("You can", me.map(|me| actions(&case, me, now)).unwrap_or_default()));
    out!("{}", lines.join("\n"));
    Ok(())
}

fn field(name: &str, value: impl AsRef<str>) -> String {
    format!("  {} {}", style(format!("{name:<11}")).dim(), value.as_ref())
}

/// Someone's text behind a bar, so that it cannot pass for the program's own lines.
fn quoted(text: &str) -> Vec<String> {
    text::block(text).lines().map(|line| format!("  {} {line}", style("│").dim())).collect()
}

fn section(heading: &str, lines: Vec<String>) -> Vec<String> {
    if lines.is_empty() {
        lines
    } else {
        [vec![String::new(), style(heading).bold().to_string()], lines].concat()
    }
}

fn members(name: &str, team: &[Member]) -> Vec<String> {
    team.iter().map(|member| field(name, format!("{} {}%", member.address, member.percent))).collect()
}

fn people(case: &Case, now: Time) -> Vec<String> {
    let mut lines = vec![field("Creator", case.creator.to_string())];
    if case.funders.len() > 1 {
        lines.extend(
            case.funders
                .iter()
                .map(|funder| field("Funder", format!("{} {}", funder.address, amount(funder.amount)))),
        );
    }
    lines.extend(
        case.shown_worker()
            .filter(|worker| Some(*worker) != case.terms.assignee)
            .map(|worker| field("Worker", worker.to_string())),
    );
    if let Some(claim) = &case.claim {
        let mut notes = Vec::new();
        notes.extend((claim.stake > 0).then(|| format!("{} staked", amount(claim.stake))));
        notes.extend(case.claim_has_lapsed(now).then(|| "lapsed".into()));
        notes.extend(claim.cancel_requested.then(|| "the creator asks to cancel".into()));
        lines.extend((!notes.is_empty()).then(|| field("Claim", notes.join(", "))));
        lines.extend(members("Team", &claim.team));
    }
    lines.extend(members("Proposed", &case.proposed_team));
    lines.extend((case.tips > 0).then(|| field("Tips", amount(case.tips))));
    lines
}

/// What the creator fixed, as shown before anyone funds or claims.
pub(crate) fn terms(case: &Case, now: Time) -> Vec<String> {
    let terms = &case.terms;
    let is_pull = terms.evidence == EvidenceKind::Pull;
    let evidence = match terms.evidence {
        EvidenceKind::Pull => "a pull request",
        EvidenceKind::Issue => "a GitHub issue",
        EvidenceKind::Url => "a web page",
        EvidenceKind::Text => "text",
    };
    let listed = |all: &[(bool, String)]| {
        all.iter().filter(|(is, _)| *is).map(|(_, text)| &text[..]).collect::<Vec<_>>().join(", ")
    };
    let evidence = listed(&[
        (true, evidence.into()),
        (terms.must_be_merged, "merged".into()),
        (terms.checks_must_pass, "with passing checks".into()),
        (terms.prove_authorship && is_pull, "that names the worker's address".into()),
    ]);
    let judging = listed(&[
        (terms.grading == Grading::Graded, "graded by three readings".into()),
        (
            terms.grading == Grading::Verdict,
            format!("one verdict, {}", format::counted(terms.max_revisions.into(), "revision")),
        ),
        (terms.track_record_bonus, "track-record bonus".into()),
        (terms.dispute_window > 0, format!("{} to appeal", format::length(terms.dispute_window))),
        (terms.reopen_on_rejection && terms.assignee.is_none(), "reopens on rejection".into()),
    ]);
    let claim = listed(&[
        (terms.assignee.is_none(), format!("last {}", format::length(terms.claim_length))),
        (terms.stake_percent > 0, format!("need a stake of {}%", terms.stake_percent)),
    ]);

    let mut lines = vec![field("Reward", amount(case.reward()))];
    lines.extend(terms.assignee.map(|assignee| field("Assignee", assignee.to_string())));
    lines.extend((!terms.source_url.is_empty()).then(|| field("Source", text::line(&terms.source_url))));
    lines.extend(
        terms
            .deadline
            .map(|at| field("Deadline", format!("{} ({})", format::utc(at), format::relative(at, now)))),
    );
    lines.extend([field("Evidence", evidence), field("Judging", judging)]);
    lines.extend((!claim.is_empty()).then(|| field("Claims", claim)));
    let chosen = if terms.named_jurors.is_empty() { "" } else { " (chosen by the creator)" };
    lines.extend(case.jurors.iter().map(|juror| field("Juror", format!("{juror}{chosen}"))));
    lines.extend(section("Description", quoted(&terms.description)));
    lines.extend(section("Criteria", quoted(&terms.criteria)));
    lines
}

pub(crate) fn milestone(case: &Case, index: usize) -> Vec<String> {
    let (terms, status) = (&case.terms.milestones[index], paint::status(case.milestone_status(index)));
    let (name, worth) =
        (style(format!("Milestone {}", index + 1)).bold(), amount(case.milestones[index].amount));
    [
        vec![String::new(), format!("{name} {status} · {worth} · {}", text::line(&terms.title))],
        quoted(&terms.criteria),
    ]
    .concat()
}

fn timeline(case: &Case) -> Vec<String> {
    let line = |event: &escrow::Event| {
        let milestone =
            event.milestone.filter(|_| !case.terms.is_plain()).map(|number| format!(", milestone {number}"));
        let by = event.by.map(|by| format!(" by {by:#}"));
        let what = [words(event.kind.name()), by.unwrap_or_default(), milestone.unwrap_or_default()].concat();
        format!("  {}  {what}", style(format::utc(event.at)).dim())
    };
    case.timeline.iter().map(line).collect()
}

/// Where each unsettled milestone stands, and what moves the case on for the account.
fn next(case: &Case, me: Option<Address>, now: Time) -> Vec<String> {
    let stands = |index: usize| {
        let name = if case.terms.is_plain() { String::new() } else { format!("Milestone {}: ", index + 1) };
        format!("  {name}{}", situation(case, index, now, format::utc).text(now))
    };
    let unsettled = (0..case.milestones.len()).filter(|index| case.milestones[*index].settlement.is_none());
    let step = me.and_then(|me| {
        let offer = next_step(&case.offers(me, now))?;
        let index = case.index_of(offer.milestone).unwrap_or(0);
        let label = wording::action(case, index, offer, Reader::in_utc(me, now)).label;
        let how = wording::why_not(offer, format::utc).unwrap_or_else(|| command(case, offer));
        Some(format!("  {label}: {how}"))
    });
    unsettled.map(stands).chain(step).collect()
}

/// The command that takes an action.
fn command_name(kind: ActionKind) -> String {
    match kind {
        ActionKind::SetTeam => "team".into(),
        ActionKind::Resubmit => "submit".into(),
        ActionKind::WithdrawSubmission => "unsubmit".into(),
        ActionKind::RefundStuck => "refund".into(),
        kind => kind.name().to_lowercase(),
    }
}

fn command(case: &Case, offer: Offer) -> String {
    let milestone = offer.milestone.map(|number| format!(" -m {number}")).unwrap_or_default();
    format!("proofworks {} {}{milestone}", command_name(offer.kind), case.id)
}

/// What is open to the account now, or will be by waiting.
fn actions(case: &Case, me: Address, now: Time) -> Vec<String> {
    let line = |offer: Offer| {
        let command = command(case, offer);
        let remark = match offer.opens_at {
            Some(at) => format::relative(at, now),
            None if offer.value > 1 => format!("needs {}", amount(offer.value)),
            None => return format!("  {command}"),
        };
        format!("  {command:<32} {}", style(remark).dim())
    };
    case.offers(me, now)
        .into_iter()
        .filter(|offer| offer.refusal.is_none() || offer.opens_at.is_some())
        .map(line)
        .collect()
}
