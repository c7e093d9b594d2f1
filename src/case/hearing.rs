//! A dispute before the jurors: its grounds, their votes and their ruling.

use alloy_primitives::Address;
use escrow::{CaseFile, Challenge, ChallengeKind, Decision, Direction, EntryFile, Hearing, Statement};
use leptos::prelude::*;

use super::verdict::{banner, section};
use crate::ui::parts::{amount, folded, gauge, paragraph, payout_tone, who};
use crate::ui::stranger::prose;
use crate::ui::{Panel, Tag, Tone};

pub(super) fn panel(case: &CaseFile, entry: &EntryFile) -> AnyView {
    let Some(hearing) = &entry.hearing else { return earlier(&entry.statements).into_any() };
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
    let grounds =
        section("Grounds", hearing.challenges.iter().map(|one| challenge(entry, hearing, one)).collect());
    let votes = section("Jurors", case.jurors.iter().map(|juror| vote(entry, hearing, *juror)).collect());
    let title = if hearing.ruling.is_some() { "Jurors' ruling" } else { "Hearing" };
    let earlier = earlier(entry.statements.get(..hearing.first_statement as usize).unwrap_or_default());
    view! { <Panel title>{outcome}{grounds}{votes}{earlier}</Panel> }.into_any()
}

/// What was said in hearings whose outcome no longer stands.
fn earlier(statements: &[Statement]) -> Option<AnyView> {
    let said = |Statement { by, vote, text, .. }: &Statement| {
        let what = vote.map_or(" gave these grounds".into(), |payout| format!(" voted {payout}%"));
        view! { <li><p>{who(*by)}{what}</p><blockquote>{prose("", text)}</blockquote></li> }.into_any()
    };
    section("Statements", statements.iter().map(said).collect())
        .map(|list| folded("An earlier hearing", list))
}

fn quote(entry: &EntryFile, by: Address, class: &str) -> Option<AnyView> {
    let statement = entry.statement_by(by)?;
    Some(view! { <blockquote>{prose(class, &statement.text)}</blockquote> }.into_any())
}

fn challenge(entry: &EntryFile, hearing: &Hearing, challenge: &Challenge) -> AnyView {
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
            {quote(entry, challenge.by, "bright")}
        </li>
    }
    .into_any()
}

fn vote(entry: &EntryFile, hearing: &Hearing, juror: Address) -> AnyView {
    let vote = hearing.votes.iter().find(|vote| vote.juror == juror);
    let (tone, text) = match vote {
        Some(vote) => (payout_tone(vote.payout), format!("voted {}%", vote.payout)),
        None if hearing.closed_at.is_some() => (Tone::Dim, "no vote".into()),
        None if entry.payee() == Some(juror) => (Tone::Dim, "its payee".into()),
        None => (Tone::Dim, "yet to vote".into()),
    };
    let reason = vote.and_then(|_| quote(entry, juror, ""));
    view! { <li><p>{who(juror)}" "<Tag tone text /></p>{reason}</li> }.into_any()
}
