//! What the creator fixed: the task, its criteria and its terms.

use escrow::{CaseFile, Claim, Funder, Member, PinnedIssue, SourceKind, Terms};
use leptos::prelude::*;
use workflow::{format, wording};

use super::markdown::markdown;
use super::state::Shown;
use crate::repository::repository_link;
use crate::session::use_session;
use crate::ui::format::moment;
use crate::ui::parts::{Fact, amount, facts, first_lines, folded, lines, live, paragraph, who};
use crate::ui::stranger::{bare_link, outside_link, prose, unmasked};
use crate::ui::{Panel, Tag, Tone};

/// Criteria numbered as a verdict's findings are, and shown letter for letter as the judge gets them.
pub(crate) fn criteria(text: &str) -> AnyView {
    marked_criteria(text, &judge::split_criteria(text))
}

/// Those that are not `open` were met by earlier work.
fn marked_criteria(text: &str, open: &[String]) -> AnyView {
    let item = |criterion: String| {
        let mark = (!open.contains(&criterion)).then(|| view! { " "<Tag tone=Tone::Dim text="paid for" /> });
        view! { <li class="prose">{unmasked(&criterion)}{mark}</li> }
    };
    view! { <ol class="criteria">{judge::split_criteria(text).into_iter().map(item).collect_view()}</ol> }
        .into_any()
}

/// The criteria that apply to one milestone.
pub(super) fn criteria_panel(Shown { case, index, .. }: Shown) -> AnyView {
    let brief = case.brief(index, case.creator, &escrow::Proof::default());
    let list = marked_criteria(&brief.criteria, &judge::open_criteria(&brief));
    view! { <Panel title="Criteria">{list}</Panel> }.into_any()
}

pub(super) fn description_panel(case: Memo<CaseFile>) -> AnyView {
    let texts = Memo::new(move |_| {
        let terms = &case.read().terms;
        (terms.description.clone(), terms.distinct_source().cloned())
    });
    live(move || {
        let (text, source) = texts.get();
        let (text, source) = ((!text.is_empty()).then(|| markdown(&text)), source.as_ref().map(source_text));
        (text.is_some() || source.is_some())
            .then(|| view! { <Panel title="Description">{text}{source}</Panel> })
    })
}

pub(crate) fn source_text(source: &PinnedIssue) -> AnyView {
    folded("The source, as it was funded", stored_text(source))
}

/// An issue is Markdown. A page, which has no title, is plain text.
pub(super) fn stored_text(stored: &PinnedIssue) -> AnyView {
    match stored.title.as_str() {
        "" => prose("", &stored.body),
        title => view! { {prose("bright", title)}{markdown(&stored.body)} }.into_any(),
    }
}

pub(crate) fn terms(case: &CaseFile) -> AnyView {
    let terms = &case.terms;
    let text = |name, text: String| -> Fact { (name, text.into_any()) };
    let mut list = Vec::new();
    if terms.source != SourceKind::Manual || !terms.source_url.is_empty() {
        list.push(("Source", bare_link(&terms.source_url)));
    }
    if !case.has_other_rules() {
        list.push(text("Kind", wording::kind(terms).into()));
    }
    if !terms.repository.is_empty() {
        let (link, forge) =
            (normalize::repository_url(&terms.repository), normalize::Forge::of(&terms.repository));
        let links = view! { {repository_link(&terms.repository)}" · "{outside_link(&link, forge.name())} };
        list.push(("Repository", links.into_any()));
        list.extend(branch(case).map(|branch| ("Branch", branch)));
    }
    list.extend(terms.any_repository.then(|| text("Repository", "Any".into())));
    list.push(text("Evidence", wording::handed_in(terms).into()));
    list.push(text("Grading", wording::grading(terms.grading).into()));
    list.push(text("Deadline", terms.deadline.map_or("None".into(), moment)));
    list.extend(terms.assignee.map(|assignee| ("Assigned to", who(assignee))));
    list.push(text(
        "Stake",
        if terms.stake_percent == 0 { "None".into() } else { format!("{}%", terms.stake_percent) },
    ));
    let follows_pushes = case.is_merge_bounty();
    list.push(text(
        "Revisions",
        if follows_pushes { "Free until the merge".into() } else { terms.max_revisions.to_string() },
    ));
    // An original deployment's cases have none of the other terms.
    if use_session().is_read_only() {
        return facts(list);
    }
    list.extend(terms.assignee.is_none().then(|| text("A claim lasts", format::length(terms.claim_length))));
    // An older contract has one window for all work.
    let window = terms.dispute_window.filter(|_| case.has_other_rules());
    list.push(text("Dispute window", window.map_or_else(|| wording::window(terms), format::length)));
    let rules = rules(terms, follows_pushes);
    if !rules.is_empty() {
        list.push(("Rules", lines(rules)));
    }
    if !terms.checks.is_empty() {
        list.push(("Checks that count", prose("", &terms.checks.join("\n"))));
    }
    list.push(("Jurors", jurors(case)));
    facts(list)
}

fn jurors(case: &CaseFile) -> AnyView {
    if case.jurors.is_empty() {
        return "Three from the contract's roster".into_any();
    }
    let source = match case.terms.named_jurors.is_empty() {
        true => paragraph("hint", format!("From the contract's roster. {}", wording::who_hears(case))),
        false => paragraph("warn", "Chosen by the creator"),
    };
    view! { {first_lines(case.jurors.iter().copied().map(who).collect())}{source} }.into_any()
}

/// `None` where a merge into any branch will do.
fn branch(case: &CaseFile) -> Option<AnyView> {
    let name = case.target.as_ref().map_or(&case.terms.branch, |target| &target.branch);
    let name = if name.is_empty() { "Its default branch".into_any() } else { prose("", name) };
    (!case.has_other_rules()).then_some(name)
}

fn rules(terms: &Terms, pays_author: bool) -> Vec<AnyView> {
    let rules = [
        (terms.must_be_merged, "Must be merged"),
        (terms.checks_must_pass, "Checks must pass"),
        (pays_author, "Pays the pull request's author"),
        (terms.prove_authorship && !pays_author, "Prove authorship"),
        (terms.reopen_on_rejection, "Reopen on rejection"),
        (terms.track_record_bonus, "Track-record bonus"),
    ];
    rules.into_iter().filter(|(applies, _)| *applies).map(|(_, name)| name.into_any()).collect()
}

pub(super) fn team(members: &[Member]) -> AnyView {
    let member =
        |member: &Member| view! { {who(member.address)}{format!(" {}%", member.percent)} }.into_any();
    lines(members.iter().map(member).collect())
}

/// Who takes part, and what each has put in.
pub(super) fn people(Shown { case, .. }: Shown) -> AnyView {
    let mut list = vec![("Creator", who(case.creator))];
    if case.funders.len() > 1 {
        list.push(("Funders", lines(case.funders.iter().map(funder).collect())));
    }
    let claims: Vec<_> = case.claims.iter().filter(|claim| claim.ended_at.is_none()).collect();
    match claims[..] {
        [] if case.entries.len() > 1 && !case.terms.is_hire() => {}
        [] => list.extend(case.shown_worker().map(|worker| ("Worker", who(worker)))),
        [claim] => {
            let name = if case.terms.is_hire() { "Worker" } else { "Claimed by" };
            list.push((name, who(claim.worker)));
            list.extend((!claim.team.is_empty()).then(|| ("Team", team(&claim.team))));
            list.extend((claim.stake > 0).then(|| ("Stake held", amount(claim.stake))));
        }
        _ => list.push(("Claimed by", first_lines(claims.into_iter().rev().map(claimant).collect()))),
    }
    if !case.proposed_team.is_empty() {
        list.push(("Proposed team", team(&case.proposed_team)));
    }
    list.extend((case.tips > 0).then(|| ("Tips", amount(case.tips))));
    facts(list)
}

fn funder(funder: &Funder) -> AnyView {
    let leaving = funder.leaves_at.map(|at| paragraph("warn", format!("Leaves from {}", moment(at))));
    view! { {who(funder.address)}" "{amount(funder.amount)}{leaving} }.into_any()
}

fn claimant(claim: &Claim) -> AnyView {
    let stake = (claim.stake > 0).then(|| view! { <span class="dim">" staked "</span>{amount(claim.stake)} });
    let members = (!claim.team.is_empty()).then(|| view! { <div class="inset">{team(&claim.team)}</div> });
    view! { {who(claim.worker)}{stake}{members} }.into_any()
}
