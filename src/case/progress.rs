//! Where a case stands: its heading, its track from funding to settlement, and its milestones.

use escrow::{Case, Milestone, Stage, percent_down};
use leptos::prelude::*;
use workflow::format::brief_gen;

use crate::browser::href;
use crate::session::use_session;
use crate::ui::parts::{amount, figures, gauge, payout_tone};
use crate::ui::{Amount, StatusTag, TimeLeft, Title, Tone};

pub(super) fn heading(case: &Case) -> AnyView {
    let summary =
        use_session().deployment().map_or_else(|| case.summary(), |contract| contract.summary(case));
    let mut list = vec![("In escrow", amount(summary.held))];
    if summary.held != summary.reward {
        let settlements = case.milestones.iter().filter_map(|milestone| milestone.settlement.as_ref());
        let (paid, refunded) = settlements.fold((0, 0), |sum, one| (sum.0 + one.paid, sum.1 + one.refunded));
        list.extend(
            [("Paid", paid), ("Refunded", refunded)]
                .into_iter()
                .filter(|sum| sum.1 > 0)
                .map(|(name, wei)| (name, amount(wei))),
        );
    }
    list.extend(summary.due.map(|until| ("Time left", view! { <TimeLeft until /> }.into_any())));
    view! {
        <header class="case-heading">
            <div>
                <p class="row">
                    <span class="dim">{format!("CASE #{}", case.id)}</span>
                    <span data-testid="status"><StatusTag status=summary.status /></span>
                    <span class="dim">{summary.repository}</span>
                </p>
                <Title text=summary.title />
            </div>
            {figures(list)}
        </header>
    }
    .into_any()
}

pub(super) fn track(case: &Case, index: usize) -> AnyView {
    let milestone = &case.milestones[index];
    let had_worker = milestone.settlement.as_ref().is_some_and(|settlement| !settlement.payees.is_empty());
    let steps = [
        ("Funded", true),
        ("Claimed", case.claim.is_some() || had_worker || milestone.submission.is_some()),
        ("Submitted", milestone.submission.is_some()),
        (
            "Judged",
            milestone.verdict.is_some()
                || milestone.hearing.as_ref().is_some_and(|hearing| hearing.ruling.is_some()),
        ),
        ("Settled", milestone.stage() == Stage::Settled),
    ];
    let step = |(name, is_done): (&'static str, bool)| {
        view! {
            <li class=if is_done { "done" } else { "" }>
                {name}
                <span class="unseen">{if is_done { ": yes" } else { ": no" }}</span>
            </li>
        }
    };
    let name = (!case.terms.is_plain()).then(|| {
        view! {
            <h2>
                {format!("Milestone {}: ", index + 1)}
                <bdi>{case.terms.milestones[index].title.clone()}</bdi>
            </h2>
        }
    });
    view! {
        <div class="stack tight">
            {name}
            <ol class="track plain" aria-label="Progress">{steps.into_iter().map(step).collect_view()}</ol>
        </div>
    }
    .into_any()
}

/// Each row links to its milestone, which the panels below then show.
pub(super) fn milestones(case: &Case, shown: Memo<usize>) -> AnyView {
    let row = |(index, milestone): (usize, &Milestone)| {
        view! {
            <li>
                <a
                    href=href(&format!("/case/{}?m={}", case.id, index + 1)) data-row="" data-noscroll=""
                    aria-current=move || (shown.get() == index).to_string()
                >
                    <span class="number">{(index + 1).to_string()}</span>
                    <span>
                        <bdi class="bright">{case.terms.milestones[index].title.clone()}</bdi><br />
                        <StatusTag status=case.milestone_status(index) />
                        " "
                        <Amount wei=milestone.amount brief=true />
                    </span>
                    <div class="bars">{bars(milestone)}</div>
                </a>
            </li>
        }
    };
    view! { <ol class="milestones plain">{case.milestones.iter().enumerate().map(row).collect_view()}</ol> }
        .into_any()
}

fn bars(milestone: &Milestone) -> Vec<AnyView> {
    let score = milestone
        .verdict
        .as_ref()
        .map(|verdict| gauge("Score", verdict.score, Tone::Info, format!("{}/100", verdict.score)));
    let payout = milestone.award.map(|award| {
        let (pay, rest) = match &milestone.settlement {
            Some(settlement) => (settlement.paid, settlement.refunded),
            None => {
                let pay = percent_down(milestone.held(), award.payout);
                (pay, milestone.held() - pay)
            }
        };
        let figure = format!("{}%: {} GEN, remainder {}", award.payout, brief_gen(pay), brief_gen(rest));
        gauge("Payout", award.payout, payout_tone(award.payout), figure)
    });
    let score = score.or_else(|| payout.is_none().then(|| gauge("Score", 0, Tone::Dim, "not judged".into())));
    score.into_iter().chain(payout).collect()
}
