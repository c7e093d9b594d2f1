//! Takes one action on a case, and says how the case stands afterwards.

use anyhow::Result;
use client::{Address, Contract};
use escrow::{ActionKind, CaseFile, EntryNumber, Time};
use serde_json::json;
use workflow::next_step::situation;
use workflow::outbox::{Order, Step};
use workflow::{format, json};

use super::operator::Operator;
use super::perform::Performed;
use crate::context::session::case_now;
use crate::render::case::{entry, terms};
use crate::render::{paint, text};

pub(crate) async fn take(operator: &Operator, contract: &Contract, step: Step) -> Result<()> {
    let (id, kind, me) = (step.case, step.action.kind(), operator.address);
    let performed = operator.perform(contract, &Order::Act(step)).await?;

    // The action stands even if the case cannot be read back.
    let Ok((case, now)) = case_now(contract, id).await else {
        let summary = format!("Sent and accepted. See how the case stands with `proofworks show {id}`.");
        return operator.print(performed, json!({ "id": id }), &summary);
    };
    let number = entry_acted_on(&case, kind, &performed);
    let mut lines = vec![paint::headline(&case.summary(), now)];
    lines.extend(aftermath(&case, kind, number, me, now));
    let status = case.status(now).name();
    let more =
        json!({ "id": id, "status": status, "entry": number, "case": json::case(&case, Some(me), now) });
    operator.print(performed, more, &lines.join("\n"))
}

/// A call that makes an entry could not name it, so that one is found in the timeline.
fn entry_acted_on(case: &CaseFile, kind: ActionKind, performed: &Performed) -> Option<EntryNumber> {
    let Performed::Sent { sent, .. } = performed else { return None };
    let mut own_events = case.timeline.iter().rev().filter(|event| event.by == Some(sent.entry.record.from));
    let may_make_one = matches!(kind, ActionKind::Submit | ActionKind::Award);
    sent.entry.subject.entry.or_else(|| own_events.find_map(|event| event.entry).filter(|_| may_make_one))
}

fn aftermath(
    case: &CaseFile,
    kind: ActionKind,
    number: Option<EntryNumber>,
    me: Address,
    now: Time,
) -> Vec<String> {
    if let Some(file) = number.and_then(|number| case.entry(number)) {
        let mut lines = [vec![String::new()], entry::one(case, file.number, Some(me), now)].concat();
        if kind == ActionKind::Finalize && file.is_live() && file.accepted_by.contains(&me) {
            let stands = situation(case, file.index(), now, format::utc).text(now);
            lines.push(format!("\nYou have accepted it. {}", text::line(&stands)));
        }
        return lines;
    }
    match kind {
        _ if case.has_ended() => Vec::new(),
        ActionKind::Amend => terms::amendment(case),
        ActionKind::Extend => {
            Vec::from_iter(case.terms.deadline.map(|at| format!("The deadline is {}.", format::utc(at))))
        }
        ActionKind::ExtendMilestone => {
            let extended = case.timeline.iter().rfind(|event| event.kind == escrow::EventKind::Extended);
            let number = extended.and_then(|event| event.milestone);
            let due = case.index_of(number).ok().and_then(|index| case.terms.milestones[index].due);
            Vec::from_iter(number.zip(due).map(|(number, at)| format!("Milestone {number} is due {}.", format::utc(at))))
        }
        ActionKind::Cancel if case.has_other_rules() => {
            vec!["It is claimed, so it is canceled only if the worker agrees or the claim lapses.".into()]
        }
        ActionKind::Cancel => Vec::from_iter(case.refund_due(now).map(|due| {
            format!(
                "It takes no newcomers, and the work under way has its time. As things stand, from {} `proofworks cancel {}` pays any approved work and refunds the rest.",
                format::utc(due),
                case.id
            )
        })),
        ActionKind::Leave => Vec::from_iter(case.funder(me).and_then(|funder| case.leave_due(funder)).map(|due| {
            format!(
                "Work is under way, so your share stays for now. As things stand, from {} `proofworks leave {}` returns what is left of it.",
                format::utc(due),
                case.id
            )
        })),
        ActionKind::Agree => case.milestones.iter().flat_map(|it| entry::proposals(it, &it.proposals)).collect(),
        _ => Vec::new(),
    }
}
