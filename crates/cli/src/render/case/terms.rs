//! Who takes part in a case, and on what terms.

use console::style;
use escrow::{CaseFile, Claim, EvidenceKind, Grading, Member, Terms, Time, limits};
use workflow::format::{self, amount};
use workflow::wording;

use super::layout::{field, fields, quoted, section};
use crate::render::{paint, text};

fn moment(at: Time, now: Time) -> String {
    format!("{} ({})", format::utc(at), format::relative(at, now))
}

fn members(name: &str, team: &[Member]) -> Vec<String> {
    fields(name, team.iter().map(|member| format!("{} {}%", member.address, member.percent)))
}

pub(crate) fn people(case: &CaseFile, now: Time) -> Vec<String> {
    let mut lines = vec![field("Creator", case.creator.to_string())];
    if case.funders.len() > 1 {
        lines.extend(case.funders.iter().map(|funder| {
            let leaving = if funder.leaves_at.is_some() { ", has asked to leave" } else { "" };
            field("Funder", format!("{} {}{leaving}", funder.address, amount(funder.amount)))
        }));
    }
    for open in case.claims.iter().filter(|claim| claim.ended_at.is_none()) {
        lines.push(field("Claim", claim(case, open, now)));
        lines.extend(members(" team", &open.team));
    }
    lines.extend(members("Proposed", &case.proposed_team));
    lines.extend((case.tips > 0).then(|| field("Tips", amount(case.tips))));
    lines
}

fn claim(case: &CaseFile, claim: &Claim, now: Time) -> String {
    let mut notes = vec![claim.worker.to_string()];
    notes.extend((claim.stake > 0).then(|| format!("{} staked", amount(claim.stake))));
    if !case.is_running(claim, now) {
        notes.push(if case.has_ended() { "to be released" } else { "lapsed" }.into());
    } else if claim.entries == 0 {
        notes.push(format!("ends {}", format::relative(case.claim_end(claim.expires_at), now)));
    }
    notes.join(", ")
}

/// What the creator fixed, as shown before anyone funds or claims.
pub(crate) fn terms(case: &CaseFile, now: Time) -> Vec<String> {
    let terms = &case.terms;
    let claims = listed(&[
        (!terms.is_hire(), format!("last {}", format::length(terms.claim_length))),
        (terms.stake_percent > 0, format!("need a stake of {}%", terms.stake_percent)),
    ]);
    let chosen = if terms.named_jurors.is_empty() { "" } else { " (chosen by the creator)" };

    let mut lines = vec![field("Reward", amount(case.reward()))];
    if !case.has_other_rules() {
        let how = wording::how_pay_works(terms).map(|how| format!(". {how}")).unwrap_or_default();
        lines.push(field("Kind", text::line(&format!("{}{how}", wording::kind(terms)))));
    }
    lines.extend(terms.assignee.map(|assignee| field("Assignee", assignee.to_string())));
    lines.extend((!terms.source_url.is_empty()).then(|| field("Source", text::line(&terms.source_url))));
    lines.extend(repository(case).map(|name| field("Repository", text::line(&name))));
    lines.extend(terms.deadline.map(|at| field("Deadline", moment(at, now))));
    lines.extend([field("Evidence", evidence(case)), field("Judging", judging(terms))]);
    lines.extend(fields("Checks", terms.checks.iter().map(|name| text::line(name))));
    let only_window = terms.dispute_window.filter(|_| case.has_other_rules());
    lines.push(field("Appeals", only_window.map_or_else(|| wording::window(terms), format::length)));
    lines.extend((!claims.is_empty()).then(|| field("Claims", claims)));
    lines.extend(fields("Jurors", case.jurors.iter().map(|juror| format!("{juror}{chosen}"))));
    lines.extend((case.jurors.len() > limits::JURORS).then(|| field("", wording::who_hears(case))));
    lines.extend(section("Description", quoted(&terms.description)));
    if let Some(source) = terms.distinct_source() {
        lines.extend(section("Source, as funded", [quoted(&source.title), quoted(&source.body)].concat()));
    }
    lines.extend(section("Criteria", quoted(&terms.criteria)));
    lines
}

fn listed(all: &[(bool, String)]) -> String {
    all.iter().filter(|(is, _)| *is).map(|(_, text)| &text[..]).collect::<Vec<_>>().join(", ")
}

fn repository(case: &CaseFile) -> Option<String> {
    if case.terms.any_repository {
        return Some("Any".into());
    }
    let name = Some(&case.terms.repository).filter(|name| !name.is_empty())?;
    Some(match case.target.as_ref().map_or(&case.terms.branch, |target| &target.branch).as_str() {
        "" if case.has_other_rules() => name.clone(),
        "" => format!("{name}, its default branch"),
        branch => format!("{name}, branch {branch}"),
    })
}

fn evidence(case: &CaseFile) -> String {
    let terms = &case.terms;
    let names_worker = terms.prove_authorship && terms.takes_pulls() && !case.is_merge_bounty();
    let rules = listed(&[
        (terms.must_be_merged, "merged".into()),
        (terms.checks_must_pass, "with passing checks".into()),
        (names_worker, "that names the worker's address".into()),
    ]);
    let is_all_pulls = (0..case.milestones.len()).all(|index| terms.evidence_of(index) == EvidenceKind::Pull);
    match wording::handed_in(terms) {
        kind if rules.is_empty() => kind.into(),
        kind if is_all_pulls => format!("{kind}, {rules}"),
        kind => format!("{kind}. For code, a pull request, {rules}"),
    }
}

fn judging(terms: &Terms) -> String {
    listed(&[
        (true, wording::grading(terms.grading).into()),
        (
            terms.grading == Grading::Verdict && !terms.is_merge_bounty(),
            format::counted(terms.max_revisions.into(), "revision"),
        ),
        (terms.track_record_bonus, "track-record bonus".into()),
        (terms.reopen_on_rejection && !terms.is_hire(), "reopens on rejection".into()),
    ])
}

/// The heading and criteria of a milestone that has a name of its own.
pub(crate) fn milestone(case: &CaseFile, index: usize, now: Time) -> Vec<String> {
    if case.terms.is_plain() {
        return Vec::new();
    }
    let (terms, status) = (&case.terms.milestones[index], paint::status(case.milestone_status(index, now)));
    let (name, worth) =
        (style(format!("Milestone {}", index + 1)).bold(), amount(case.milestones[index].amount));
    let heading = format!("{name} {status} · {worth} · {}", text::line(&terms.title));
    let late = if case.is_late(index, now) { format!(" {}", style("LATE").red()) } else { String::new() };
    let own = wording::own_terms(&case.terms, index, format::utc).map(|own| format!("  {own}{late}"));
    [vec![String::new(), heading], Vec::from_iter(own), quoted(&terms.criteria)].concat()
}

/// Each term that differs, before and after.
pub(crate) fn changes(old: &Terms, new: &Terms) -> Vec<String> {
    let changes = workflow::terms::changes(old, new, format::utc);
    changes.iter().map(|change| format!("  {}", text::line(&change.to_string()))).collect()
}

/// The terms that some of a hire's parties have agreed to.
pub(crate) fn amendment(case: &CaseFile) -> Vec<String> {
    let Some(proposed) = &case.amendment else { return Vec::new() };
    let agreed = fields("Agreed by", case.amended_by.iter().map(ToString::to_string));
    section("Proposed terms", [changes(&case.terms, proposed), agreed].concat())
}
