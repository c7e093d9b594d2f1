//! Where a milestone stands, and whose move it is, in a sentence or two.

use escrow::{Case, Stage, Time};
use leptos::prelude::*;
use workflow::format;
use workflow::wording::basis;

use crate::browser::href;
use crate::ui::format::moment;
use crate::ui::parts::{amount, notice, who};
use crate::ui::stranger::prose;
use crate::ui::{TimeLeft, Tone};

pub(super) fn situation(case: &Case, index: usize, now: Time) -> AnyView {
    let milestone = &case.milestones[index];
    let left = case
        .milestone_due(index)
        .filter(|due| now <= *due)
        .map(|until| view! { <TimeLeft until /> }.into_any());
    let standing =
        milestone.award.map(|award| format!("The payout is {}%, {}. ", award.payout, basis(award.basis)));
    let sentence = match milestone.stage() {
        Stage::Open => before_delivery(case, index, now, left),
        Stage::Submitted => "The work is in. Anyone can have it judged.".into_any(),
        Stage::Revising => {
            view! { "The verdict asks for a revision. The worker has "{left}" to resubmit." }.into_any()
        }
        Stage::Decided if left.is_some() => {
            let waiting = case.yet_to_accept(index).into_iter().enumerate();
            let waiting = waiting.map(|(at, account)| view! { {(at > 0).then_some(" and ")}{who(account)} });
            view! {
                {standing}"It can be disputed for "{left}", unless "{waiting.collect_view()}" accept"
                {(case.yet_to_accept(index).len() == 1).then_some("s")}" it first."
            }
            .into_any()
        }
        Stage::Decided => {
            view! { {standing}"It can no longer be disputed, and anyone can finalize it." }.into_any()
        }
        Stage::Heard => {
            let votes = milestone.open_hearing().map_or(0, |hearing| hearing.votes.len());
            view! {
                {format!("The jurors are hearing this: {votes} of {} have voted, with ", case.jurors.len())}
                {left}
                " left."
            }
            .into_any()
        }
        Stage::Settled => settled(case, index),
    };
    let request = milestone.verdict.as_ref().filter(|_| milestone.stage() == Stage::Revising);
    let request =
        request.map(|verdict| view! { <blockquote>{prose("warn", &verdict.required_revision)}</blockquote> });
    view! { <p>{sentence}</p>{request}{warnings(case, index, now)} }.into_any()
}

fn before_delivery(case: &Case, index: usize, now: Time, left: Option<AnyView>) -> AnyView {
    match (case.worker(), case.terms.assignee) {
        _ if case.claim_has_lapsed(now) => "The claim has lapsed with work undelivered.".into_any(),
        (Some(worker), _) if case.milestones[index].has_rejected(worker) => {
            "The work was rejected. This reopens to others when the worker's claim ends.".into_any()
        }
        (Some(worker), _) => view! {
            {who(worker)}
            " holds the claim"
            {left.map(|left| view! { ", with "{left}" left to deliver" })}
            "."
        }
        .into_any(),
        _ if case.terms.is_past_deadline(now) => {
            "The deadline has passed. The creator can take the refund.".into_any()
        }
        (None, Some(assignee)) => {
            view! { "Offered to "{who(assignee)}", who has not taken it up yet." }.into_any()
        }
        (None, None) if case.milestones[index].rejections.is_empty() => {
            "Funded, and open to any worker.".into_any()
        }
        (None, None) => "Earlier work was rejected. It is open again, to other workers.".into_any(),
    }
}

fn settled(case: &Case, index: usize) -> AnyView {
    let (paid, refunded) =
        case.milestones[index].settlement.as_ref().map_or((0, 0), |one| (one.paid, one.refunded));
    let next = case.milestones.iter().position(|milestone| milestone.settlement.is_none()).map(|next| {
        let link = href(&format!("/case/{}?m={}", case.id, next + 1));
        view! { " "<a href=link data-noscroll="">{format!("Go on to milestone {}", next + 1)}</a> }
    });
    view! {
        "Settled: "
        {(paid > 0).then(|| view! { {amount(paid)}" paid" })}
        {(paid > 0 && refunded > 0).then_some(" and ")}
        {(paid == 0 || refunded > 0).then(|| view! { {amount(refunded)}" refunded" })}
        "."{next}
    }
    .into_any()
}

fn warnings(case: &Case, index: usize, now: Time) -> Vec<AnyView> {
    let mut warnings = Vec::new();
    if let Some(claim) = &case.claim {
        if case.claim_has_lapsed(now) && claim.stake > 0 && !claim.excused {
            warnings.push(format!(
                "The next action on this case forfeits the worker's stake of {}.",
                format::amount(claim.stake)
            ));
        }
        if claim.cancel_requested {
            warnings.push(
                "The creator has asked to cancel. That takes effect \
                if the worker agrees, or when the claim ends."
                    .into(),
            );
        }
    }
    let milestone = &case.milestones[index];
    let down_since = milestone.submission.as_ref().and_then(|submission| submission.down_since);
    if let Some(since) = down_since.filter(|_| milestone.stage() == Stage::Submitted) {
        warnings.push(format!(
            "{} It was first found down on {}.",
            escrow::Refusal::PageDown.sentence(),
            moment(since)
        ));
    }
    let mut views: Vec<_> = warnings.into_iter().map(|text| notice(Tone::Warn, text)).collect();
    let offer = |offer: &escrow::Proposal| {
        view! { <p class="info">{who(offer.by)}{format!(" offers to settle at {}%.", offer.payout)}</p> }
            .into_any()
    };
    views.extend(milestone.proposals.iter().filter(|_| milestone.settlement.is_none()).map(offer));
    views
}
