//! Which hearings wait for this browser's jurors, and the list of them.

use escrow::{CaseFile, CaseId, EntryNumber, Summary, Time};
use leptos::prelude::*;
use workflow::hearing::{Wanted, ballots, may_hold_ballot, may_need_draw};
use workflow::next_step::draws;

use crate::case::{entry_link, entry_name};
use crate::session::{Actor, Session};
use crate::ui::TimeLeft;
use crate::ui::rows::keep_focus_on_its_row;

/// How many cases are read. Any more are only listed, and take the place of those that are done.
const READ_AT_ONCE: usize = 20;

pub(super) type HearingId = (CaseId, EntryNumber);

/// A hearing in which one of this browser's accounts can vote, or may be drawn.
#[derive(Clone, PartialEq)]
pub(super) struct Waiting {
    pub(super) id: HearingId,
    title: String,
    part: String,
    /// Empty if it waits for a draw.
    jurors: Vec<(Actor, Wanted)>,
    until: Option<Time>,
}

/// The cases worth reading, by number. A row does not show that its hearing ran out, so those in doubt come last.
pub(super) fn candidates(session: Session, opened: &[HearingId]) -> Vec<CaseId> {
    let (own, now, docket) = (session.own_accounts(), session.now(), session.docket.read());
    let has_ballot = |row: &Summary| own.iter().any(|(_, account)| may_hold_ballot(row, *account, now));
    let rows = || docket.rows().iter().filter(|_| !own.is_empty());
    let sure = rows().rev().filter(|row| has_ballot(row) && !may_need_draw(row, now));
    let (likely, unlikely): (Vec<_>, Vec<_>) =
        rows().filter(|row| may_need_draw(row, now)).partition(|row| has_ballot(row));
    let wanted: Vec<_> = sure.chain(likely).chain(unlikely).take(READ_AT_ONCE).map(|row| row.id).collect();
    let is_read = |id: &CaseId| wanted.contains(id) || opened.iter().any(|(case, _)| case == id);
    docket.rows().iter().rev().map(|row| row.id).filter(is_read).collect()
}

/// The most urgent first.
pub(super) fn waiting(session: Session, cases: &[CaseFile]) -> Vec<Waiting> {
    let (own, now) = (session.own_accounts(), session.now());
    let mut all = Vec::<Waiting>::new();
    for case in cases {
        let mut asked = Vec::new();
        for (actor, account) in &own {
            let ballots = ballots(case, *account, now).into_iter();
            asked.extend(ballots.map(|it| (it.offer.entry, (*actor, it.wanted), it.until)));
        }
        let may_draw =
            session.unasked_actor().is_none() && own.iter().any(|(_, own)| case.jurors.contains(own));
        let undrawn = if may_draw { draws(case, now) } else { Vec::new() };
        for entry in case.entries.iter().filter(|entry| entry.open_hearing().is_some()) {
            let asked = || asked.iter().filter(|(number, ..)| *number == Some(entry.number));
            let jurors: Vec<_> = asked().map(|(_, juror, _)| *juror).collect();
            if jurors.is_empty() && undrawn.iter().all(|job| job.act.entry != Some(entry.number)) {
                continue;
            }
            let until = asked().filter_map(|(.., until)| *until).min();
            let (id, title) = ((case.id, entry.number), case.terms.title.clone());
            let place = all.partition_point(|other| other.until <= until);
            all.insert(place, Waiting { id, title, part: part(case, entry.number), jurors, until });
        }
    }
    all
}

/// Tells one of a case's hearings from the others: its milestone, its entry or both.
pub(super) fn part(case: &CaseFile, number: EntryNumber) -> String {
    let Some(entry) = case.entry(number) else { return String::new() };
    let milestone = (!case.terms.is_plain())
        .then(|| format!("Milestone {}: {}", entry.milestone, case.terms.milestones[entry.index()].title));
    let name = (!case.terms.is_hire()).then(|| entry_name(entry));
    name.into_iter().chain(milestone).collect::<Vec<_>>().join(" · ")
}

pub(super) fn list(all: Vec<Waiting>, show: impl Fn(HearingId) + Copy + 'static) -> AnyView {
    let row = |Waiting { id, title, part, jurors, until }| {
        let press = move |event: leptos::ev::MouseEvent| {
            if !(event.ctrl_key() || event.meta_key() || event.shift_key()) {
                event.prevent_default();
                show(id);
            }
        };
        let name = |(actor, wanted): &(Actor, Wanted)| {
            format!("{}{}", actor.name(), if *wanted == Wanted::VoteAgain { " (asked again)" } else { "" })
        };
        let task = match jurors.iter().map(name).collect::<Vec<_>>().join(", ") {
            names if names.is_empty() => "Its jurors are due to be drawn, and you may be one".into(),
            names => format!("Waits for {names}"),
        };
        view! {
            <li>
                <a href=entry_link(id.0, id.1) data-row="" on:click=press>
                    <span class="number">{format!("#{}", id.0)}</span>
                    <div>
                        <p class="bright"><bdi>{title}</bdi></p>
                        <p class="info"><bdi>{part}</bdi></p>
                        <p class="row spread">
                            <span>{task}</span>
                            {until.map(|until| view! { <span><TimeLeft until />" left"</span> })}
                        </p>
                    </div>
                </a>
            </li>
        }
    };
    keep_focus_on_its_row(".queue");
    let rows = all.into_iter().map(row).collect_view();
    view! { <ol class="queue picker plain" aria-label="Hearings that wait" tabindex="-1">{rows}</ol> }
        .into_any()
}
