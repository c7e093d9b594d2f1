//! What the creator fixed: the task, its criteria and its terms.

use escrow::{Case, Member, SourceKind, Terms};
use leptos::prelude::*;
use workflow::{format, wording};

use super::markdown::markdown;
use crate::session::use_session;
use crate::ui::Panel;
use crate::ui::format::moment;
use crate::ui::parts::{Fact, amount, facts, lines, who};
use crate::ui::stranger::{bare_link, unmasked};

/// Criteria numbered as a verdict's findings are, and shown letter for letter as the judge gets them.
pub(crate) fn criteria(text: &str) -> AnyView {
    let item = |criterion: String| view! { <li class="prose">{unmasked(&criterion)}</li> };
    view! { <ol class="criteria">{judge::split_criteria(text).into_iter().map(item).collect_view()}</ol> }
        .into_any()
}

/// The criteria that apply to one milestone.
pub(super) fn criteria_panel(case: &Case, index: usize) -> AnyView {
    let list = criteria(&case.brief(index, case.creator, &escrow::Proof::default()).criteria);
    view! { <Panel title="Criteria">{list}</Panel> }.into_any()
}

pub(super) fn description_panel(case: &Case) -> Option<AnyView> {
    let text = Some(&case.terms.description).filter(|text| !text.is_empty()).map(|text| markdown(text))?;
    Some(view! { <Panel title="Description">{text}</Panel> }.into_any())
}

pub(crate) fn terms(case: &Case) -> AnyView {
    let terms = &case.terms;
    let text = |name, text: String| -> Fact { (name, text.into_any()) };
    let mut list = Vec::new();
    if terms.source != SourceKind::Manual || !terms.source_url.is_empty() {
        list.push(("Source", bare_link(&terms.source_url)));
    }
    list.push(text("Evidence", wording::evidence(terms.evidence).into()));
    list.push(text("Grading", wording::grading(terms.grading).into()));
    list.push(text("Deadline", terms.deadline.map_or("None".into(), moment)));
    list.extend(terms.assignee.map(|assignee| ("Assigned to", who(assignee))));
    list.push(text(
        "Stake",
        if terms.stake_percent == 0 { "None".into() } else { format!("{}%", terms.stake_percent) },
    ));
    list.push(text("Revisions", terms.max_revisions.to_string()));
    // An original deployment's cases have none of the other terms.
    if use_session().is_read_only() {
        return facts(list);
    }
    list.extend(terms.assignee.is_none().then(|| text("A claim lasts", format::length(terms.claim_length))));
    list.push(text("Dispute window", format::length(terms.dispute_window)));
    let rules = rules(terms);
    if !rules.is_empty() {
        list.push(("Rules", lines(rules)));
    }
    let jurors = lines(case.jurors.iter().copied().map(who).collect());
    list.push(match (case.jurors.is_empty(), terms.named_jurors.is_empty()) {
        (true, _) => text("Jurors", "Three from the contract's roster".into()),
        (false, true) => ("Jurors", jurors),
        (false, false) => {
            ("Jurors", view! { {jurors}<p class="warn">"Chosen by the creator"</p> }.into_any())
        }
    });
    facts(list)
}

fn rules(terms: &Terms) -> Vec<AnyView> {
    let rules = [
        (terms.must_be_merged, "Must be merged"),
        (terms.checks_must_pass, "Checks must pass"),
        (terms.prove_authorship, "Prove authorship"),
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
pub(super) fn people(case: &Case) -> AnyView {
    let mut list = vec![("Creator", who(case.creator))];
    if case.funders.len() > 1 {
        let funders = case
            .funders
            .iter()
            .map(|funder| view! { {who(funder.address)}" "{amount(funder.amount)} }.into_any());
        list.push(("Funders", lines(funders.collect())));
    }
    list.extend(case.shown_worker().map(|worker| ("Worker", who(worker))));
    if let Some(claim) = &case.claim {
        list.extend((!claim.team.is_empty()).then(|| ("Team", team(&claim.team))));
        list.extend((claim.stake > 0).then(|| ("Stake held", amount(claim.stake))));
    }
    if !case.proposed_team.is_empty() {
        list.push(("Proposed team", team(&case.proposed_team)));
    }
    list.extend((case.tips > 0).then(|| ("Tips", amount(case.tips))));
    facts(list)
}
