//! A dispute before the jurors: its grounds, their votes and their ruling.

use alloy_primitives::Address;
use escrow::{Case, Challenge, ChallengeKind, Decision, Direction, Hearing};
use leptos::prelude::*;

use super::verdict::{banner, section};
use crate::ui::parts::{amount, gauge, paragraph, payout_tone, who};
use crate::ui::stranger::prose;
use crate::ui::{Panel, Tag, Tone};

pub(super) fn panel(case: &Case, index: usize) -> Option<AnyView> {
    let hearing = case.milestones[index].hearing.as_ref()?;
    let outcome = match hearing.ruling {
        Some(payout) => {
            let before = hearing
                .challenged_payout
                .map(|before| gauge("Before", before, Tone::Dim, format!("{before}%")));
            let ruled = gauge("Ruled", payout, payout_tone(payout), format!("{payout}%"));
            Some(banner(
                Decision::for_payout(payout).name(),
                payout_tone(payout),
                before.into_iter().chain([ruled]).collect(),
            ))
        }
        None => hearing
            .closed_at
            .map(|_| paragraph("dim", "The hearing closed without a ruling, and any bond goes back.")),
    };
    let grounds = section("Grounds", hearing.challenges.iter().map(|one| challenge(hearing, one)).collect());
    let votes = section("Jurors", case.jurors.iter().map(|juror| vote(hearing, *juror)).collect());
    let title = if hearing.ruling.is_some() { "Jurors' ruling" } else { "Hearing" };
    Some(view! { <Panel title>{outcome}{grounds}{votes}</Panel> }.into_any())
}

fn challenge(hearing: &Hearing, challenge: &Challenge) -> AnyView {
    let aim = match (challenge.kind, challenge.direction) {
        (ChallengeKind::Escalation, _) => "got no verdict, and asks for a ruling",
        (_, Direction::Up) => "asks for a higher payout",
        (_, Direction::Down) => "asks for a lower payout",
    };
    let result = hearing.ruling.filter(|_| challenge.bond > 0).map(|payout| {
        match hearing.upholds(challenge, payout) {
            true => view! { <Tag tone=Tone::Good text="succeeded" /> },
            false => view! { <Tag tone=Tone::Bad text="failed" /> },
        }
    });
    view! {
        <li>
            <p>
                <Tag tone=Tone::Warn text=challenge.kind.name() />" "{who(challenge.by)}" "{aim}
                {(challenge.bond > 0).then(|| view! { ", on a bond of "{amount(challenge.bond)} })}" "{result}
            </p>
            <blockquote>{prose("bright", &challenge.grounds)}</blockquote>
        </li>
    }
    .into_any()
}

fn vote(hearing: &Hearing, juror: Address) -> AnyView {
    let vote = hearing.votes.iter().find(|vote| vote.juror == juror);
    let (tone, text) = match vote {
        Some(vote) => (payout_tone(vote.payout), format!("voted {}%", vote.payout)),
        None if hearing.closed_at.is_some() => (Tone::Dim, "no vote".into()),
        None => (Tone::Dim, "yet to vote".into()),
    };
    let reason = vote.map(|vote| view! { <blockquote>{prose("", &vote.reason)}</blockquote> });
    view! { <li><p>{who(juror)}" "<Tag tone text /></p>{reason}</li> }.into_any()
}
