//! Where a case stands: its heading, its milestones, and the track from funding to settlement.

use escrow::{Case, CaseFile, Milestone, Time};
use leptos::prelude::*;
use workflow::format::brief_gen;
use workflow::next_step::entry_note;
use workflow::wording;

use super::entry::{entry_name, status_tag};
use super::state::{CaseView, Shown};
use crate::browser::href;
use crate::repository::repository_link;
use crate::session::use_session;
use crate::ui::format::moment;
use crate::ui::parts::{amount, figures, gauge, live, paragraph, payout_tone};
use crate::ui::{Amount, Panel, StatusTag, Tag, TimeLeft, Title, Tone};

pub(super) fn heading(Shown { case, now, .. }: Shown) -> AnyView {
    let summary =
        use_session().deployment().map_or_else(|| case.summary(), |contract| contract.summary(case));
    let mut list = vec![("In escrow", amount(summary.held))];
    let sum = |part: fn(&Milestone) -> u128| case.milestones.iter().map(part).sum();
    let sums = [("Paid", sum(|milestone| milestone.paid)), ("Refunded", sum(|milestone| milestone.refunded))];
    list.extend(sums.into_iter().filter(|(_, wei)| *wei > 0).map(|(name, wei)| (name, amount(wei))));
    // One milestone's due date passing does not end the case's time.
    let is_late = (0..case.milestones.len()).any(|index| case.is_late(index, now));
    let due = if is_late { Case { updated_at: now, ..case.case.clone() }.summary().due } else { summary.due };
    list.extend(due.map(|until| ("Time left", view! { <TimeLeft until /> }.into_any())));
    let status = summary.status_at(now);
    view! {
        <header class="case-heading">
            <div>
                <p class="row">
                    <span class="dim">{format!("CASE #{}", case.id)}</span>
                    <span data-testid="status"><StatusTag status /></span>
                    <span>{repository_link(&summary.repository)}</span>
                </p>
                <Title text=summary.title />
            </div>
            {figures(list)}
        </header>
    }
    .into_any()
}

pub(super) fn milestone_heading(Shown { case, index, .. }: Shown) -> AnyView {
    let title = Some(case.terms.milestones[index].title.clone()).filter(|_| !case.terms.is_plain());
    title.map(|title| view! { <h2>{format!("Milestone {}: ", index + 1)}<bdi>{title}</bdi></h2> }).into_any()
}

/// How far the entry in view has come, under its name if it has rivals.
pub(super) fn track(shown: Shown) -> AnyView {
    let Shown { case, index, entry, now } = shown;
    let milestone = &case.milestones[index];
    let is_claimed = case.is_claimed(now) || entry.is_some() || milestone.paid > 0;
    let submitted = ("Submitted", entry.is_some());
    let delivery = match case.is_merge_bounty() {
        true => [submitted, ("Merged", entry.is_some_and(|entry| entry.merge.is_some()))],
        false => [("Claimed", is_claimed), submitted],
    };
    let is_ruled = entry.and_then(|entry| entry.hearing.as_ref()?.ruling).is_some();
    let is_settled = milestone.settlement.is_some() || entry.is_some_and(|entry| !entry.is_live());
    let steps = [
        ("Funded", true),
        delivery[0],
        delivery[1],
        ("Judged", is_ruled || entry.is_some_and(|entry| entry.judging.is_some())),
        ("Settled", is_settled),
    ];
    let step = |(name, is_done): (&'static str, bool)| {
        view! {
            <li class=if is_done { "done" } else { "" }>
                {name}
                <span class="unseen">{if is_done { ": yes" } else { ": no" }}</span>
            </li>
        }
    };
    let is_leading = |number| case.leading_entry(index).is_some_and(|leading| leading.number == number);
    let name = entry.filter(|entry| shown.is_race() || !is_leading(entry.number)).map(|entry| {
        view! {
            <div data-testid="entry">
                <h2><bdi>{entry_name(entry)}</bdi>" "{status_tag(case.entry_status(entry))}</h2>
                {paragraph("dim", entry_note(case, entry, now))}
            </div>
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
pub(super) fn milestones(case_view: CaseView) -> AnyView {
    let rows = move || {
        let (case, now) = (case_view.case.read(), untrack(|| case_view.session.now()));
        let rows = (0..case.milestones.len()).map(|index| row(&case, index, case_view.index, now));
        view! { <ol class="milestones picker plain">{rows.collect_view()}</ol> }
    };
    let is_split = Memo::new(move |_| !case_view.case.read().terms.is_plain());
    live(move || is_split.get().then(|| view! { <Panel title="Milestones">{live(rows)}</Panel> }))
}

fn row(case: &CaseFile, index: usize, shown: Memo<usize>, now: Time) -> AnyView {
    let milestone = &case.milestones[index];
    view! {
        <li>
            <a
                href=href(&format!("/case/{}?m={}", case.id, index + 1)) data-row="" data-noscroll=""
                aria-current=move || (shown.get() == index).to_string()
            >
                <span class="number">{(index + 1).to_string()}</span>
                <span>
                    <bdi class="bright">{case.terms.milestones[index].title.clone()}</bdi><br />
                    <StatusTag status=case.milestone_status(index, now) />
                    " "
                    {case.is_late(index, now).then(|| view! { <Tag tone=Tone::Bad text="LATE" />" " })}
                    <Amount wei=milestone.amount brief=true />
                    {wording::own_terms(&case.terms, index, moment).map(|text| view! { <br /><span class="dim">{text}</span> })}
                </span>
                <div class="bars">{bars(milestone, case.leading_entry(index).and_then(|it| it.payout))}</div>
            </a>
        </li>
    }
    .into_any()
}

/// `leading` is the payout of the milestone's leading entry.
fn bars(milestone: &Milestone, leading: Option<escrow::Payout>) -> Vec<AnyView> {
    let score = milestone.score.map(|score| gauge("Score", score, Tone::Info, format!("{score}/100")));
    let (paid, refunded) = (brief_gen(milestone.paid), brief_gen(milestone.refunded));
    let promised = milestone.award.map(|award| award.percent).or(leading.map(|payout| payout.percent));
    let payout = match milestone.settlement.map(|settlement| settlement.percent) {
        Some(percent) => Some((percent, format!("{percent}%: {paid} GEN, remainder {refunded}"))),
        None => promised.map(|percent| (percent, format!("{percent}%, not final yet"))),
    };
    let payout = payout.map(|(percent, figure)| gauge("Payout", percent, payout_tone(percent), figure));
    let so_far = (milestone.settlement.is_none() && milestone.paid > 0)
        .then(|| paragraph("dim", format!("{paid} GEN paid so far")));
    score.into_iter().chain(payout).chain(so_far).collect()
}
