//! In a sandbox, a way past the days that a hearing waits.

use escrow::Time;
use leptos::prelude::*;
use workflow::hearing::{Seat, State, latest_hearing};

use super::state::{CaseView, Shown};
use crate::browser::focus_when_drawn;
use crate::ui::format::moment;
use crate::ui::parts::{live, paragraph, row};
use crate::ui::{Button, Look};

/// The page knows the chain's time only to a second or two.
const MARGIN: Time = 5;

#[derive(Clone, Copy, PartialEq)]
struct Jump {
    to: Time,
    label: &'static str,
    look: Look,
}

fn jump(case_view: CaseView) -> Option<Jump> {
    let session = case_view.session;
    let (hearing, now) = case_view.with(|Shown { case, entry, now, .. }| {
        Some((latest_hearing(case, entry.filter(|_| session.is_sandbox())?, now)?, now))
    })?;
    let can_vote_here = |seat: &Seat| seat.may_vote() && session.actor_for(seat.juror).is_some();
    let (to, look) = match hearing.state {
        // Only their silence can move it on.
        State::AwaitsVotes if !hearing.seats.iter().any(can_vote_here) => {
            (hearing.next_draw.as_ref().map(|next| next.opens_at).or(hearing.ends_at)?, Look::Plain)
        }
        _ => (hearing.waits_until(now)?, Look::Primary),
    };
    let label = match hearing.state {
        State::AwaitsAnswers { .. } => "Move the clock to the ruling",
        _ if hearing.next_draw.is_some() => "Move the clock to the draw",
        _ => "Move the clock to the end",
    };
    (now < to).then_some(Jump { to, label, look })
}

pub(super) fn button(case_view: CaseView) -> AnyView {
    let (session, is_moving) = (case_view.session, RwSignal::new(false));
    let jump = Memo::new(move |_| jump(case_view));
    live(move || {
        let Jump { to, label, look } = jump.get()?;
        let press = move || {
            is_moving.set(true);
            session.attempt(async move {
                let moved = session.move_clock(to.saturating_sub(untrack(|| session.now())) + MARGIN).await;
                session.catch_up().await;
                is_moving.try_set(false);
                focus_when_drawn(case_view.situation_selector());
                moved
            });
        };
        Some(row(vec![
            view! { <Button look disabled=is_moving on_press=press>{label}</Button> }.into_any(),
            paragraph("hint", format!("The whole sandbox skips to {}.", moment(to))),
        ]))
    })
}
