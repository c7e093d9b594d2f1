//! Words for a hearing: where it stands, who said what, and what taking part in it does.

use alloy_primitives::Address;
use escrow::{CaseFile, ChallengeKind, Direction, Draw, EntryFile, Time, limits};

use super::reader::{Reader, Wording, says};
use crate::format::{brief_amount, counted, length};
use crate::hearing::{Party, Proceedings, Said, Seating, Side, State, Summons, Wanted, latest_hearing};

/// What a hearing waits for and what happens then, or how it closed. It holds nothing that a stranger wrote.
pub fn hearing_state(hearing: &Proceedings, now: Time, moment: fn(Time) -> String) -> String {
    let unheard = parties(&hearing.yet_to_speak);
    let waits = match hearing.state {
        State::Ruled { ruling, .. } => return format!("The jurors ruled {ruling}%."),
        State::Lapsed { .. } => {
            return "The hearing ran out without a ruling, and any bond goes back.".into();
        }
        State::Dismissed { .. } => {
            return "The entry was settled or added to before the jurors ruled, and any bond goes back."
                .into();
        }
        State::AwaitsAnswers { ruling, until } => {
            let unless =
                unheard.map(|who| format!(", unless an answer from {who} comes first")).unwrap_or_default();
            return format!(
                "The votes come to {ruling}%. That is the ruling from {}{unless}.",
                moment(until)
            );
        }
        State::AwaitsDraw { from } => {
            let who = if hearing.draws.is_empty() { "The jurors" } else { "Replacements for silent jurors" };
            Some(match now < from {
                true => {
                    format!("{who} can be drawn from {}, when the drand beacon gives the seed.", moment(from))
                }
                false => format!("{who} are due to be drawn, which anyone can do."),
            })
        }
        State::AwaitsVotes => hearing.next_draw.as_ref().map(|next| match now < next.due_at {
            true => format!("A juror who has not voted by {} is replaced.", moment(next.due_at)),
            false => format!("Silent jurors' seats can be filled from {}.", moment(next.opens_at)),
        }),
        State::AwaitsEnd { ruling } => Some(match ruling {
            Some(ruling) => {
                format!("No juror is left to ask, so the votes give {ruling}% when the hearing ends.")
            }
            None => "No juror is left to ask.".into(),
        }),
    };
    let answers = unheard.map(|who| match hearing.answers_until {
        Some(until) => format!("Until {} no vote decides without word from {who}.", moment(until)),
        None => format!("Nothing has been heard from {who}, and votes now count."),
    });
    let is_asked_again = hearing.seats.iter().any(|seat| matches!(seat.seating, Seating::AskedAgain(_)));
    let again = is_asked_again.then(|| "Those who voted before the last words are asked again.".to_owned());
    let sentences = again.into_iter().chain(waits).chain(answers).reduce(|first, next| first + " " + &next);
    sentences.unwrap_or_else(|| "Two equal votes rule, and three different ones give the middle one.".into())
}

/// `the worker and 2 funders`.
fn parties(parties: &[Party]) -> Option<String> {
    let funders = parties.iter().filter(|party| party.side == Side::Funder).count();
    let worker = parties.iter().find(|party| party.side == Side::Worker).map(|worker| match worker.account {
        Some(_) => "the worker".to_owned(),
        None => "the author (who must first link an address)".into(),
    });
    let funders = match funders {
        0 => None,
        1 => Some("a funder".into()),
        _ => Some(counted(funders, "funder")),
    };
    worker.into_iter().chain(funders).reduce(|worker, funders| format!("{worker} and {funders}"))
}

pub fn side(side: Side) -> &'static str {
    match side {
        Side::Worker => "worker",
        Side::Funder => "funder",
        Side::Outsider => "outsider",
        Side::Juror => "juror",
    }
}

/// To follow the speaker's name.
pub fn said(said: Said) -> String {
    match said {
        Said::Grounds { challenge, .. } => {
            let aim = match (challenge.kind, challenge.direction) {
                (ChallengeKind::Escalation, _) => "got no verdict, and asks for a ruling",
                (_, Direction::Up) => "asks for a higher payout",
                (_, Direction::Down) => "asks for a lower payout",
            };
            match challenge.bond {
                0 => aim.into(),
                bond => format!("{aim}, on a bond of {}", brief_amount(bond)),
            }
        }
        Said::Answer => "answers".into(),
        Said::Vote { payout, is_superseded: false } => format!("voted {payout}%"),
        Said::Vote { payout, .. } => format!("voted {payout}%, and later voted again"),
    }
}

/// To follow the juror's name.
pub fn seating(seating: Seating) -> String {
    match seating {
        Seating::YetToVote => "yet to vote".into(),
        Seating::Voted(payout) => format!("voted {payout}%"),
        Seating::AskedAgain(payout) => format!("voted {payout}% before the last words, and is asked again"),
        Seating::Replaced => "lost the seat by silence".into(),
        Seating::NoVote => "no vote".into(),
    }
}

/// `3 jurors drawn by drand round 123`.
pub fn drawn(draw: &Draw) -> String {
    let jurors = counted(draw.jurors.len(), "juror");
    match draw.round {
        Some(round) => format!("{jurors} drawn by drand round {round}"),
        None => format!("{jurors} seated, with no others to choose from"),
    }
}

/// What a hearing asks of the reader, and by when.
pub fn summons(summons: Summons, moment: fn(Time) -> String) -> String {
    let by = summons.until.map(|until| format!(" by {}", moment(until))).unwrap_or_default();
    match summons.wanted {
        Wanted::Vote => format!("Your vote is wanted{by}."),
        Wanted::VoteAgain => format!("More has been said since you voted. Read it, and vote again{by}."),
        Wanted::Answer if summons.until.is_some() => {
            format!("You can answer for free, or pass. Do so{by}, or the votes count without you.")
        }
        Wanted::Answer => "You can still answer for free, but the jurors no longer wait for it.".into(),
    }
}

/// What this vote would decide.
pub fn vote_effect(hearing: &Proceedings, juror: Address, payout: u8, moment: fn(Time) -> String) -> String {
    let Some(ruling) = hearing.ruling_with(juror, payout) else {
        return "This vote does not decide alone: it takes two equal votes, or three.".into();
    };
    let middle = if ruling == payout { "" } else { ", the middle of the three votes" };
    match hearing.answers_until {
        None => format!("With this vote the ruling is {ruling}%{middle}."),
        Some(until) => format!(
            "With this vote the ruling is {ruling}%{middle}, from {} unless an answer comes first.",
            moment(until)
        ),
    }
}

/// What passing would do.
pub fn pass_effect(hearing: &Proceedings, account: Address) -> String {
    match ruling_on_pass(hearing, account) {
        Some(ruling) => format!("Passing makes the votes' {ruling}% the ruling at once, and that is final."),
        None => "Passing says that you have nothing to add, so that the votes need not wait for you.".into(),
    }
}

/// The ruling that comes at once if the account passes.
fn ruling_on_pass(hearing: &Proceedings, account: Address) -> Option<u8> {
    let State::AwaitsAnswers { ruling, .. } = hearing.state else { return None };
    hearing.yet_to_speak.iter().all(|party| party.account == Some(account)).then_some(ruling)
}

pub(super) fn answer(case: &CaseFile, entry: Option<&EntryFile>, reader: Reader) -> Wording {
    let hearing = entry.and_then(|entry| latest_hearing(case, entry, reader.now));
    let has_challenged = hearing.as_ref().is_some_and(|it| it.record.has_spoken(reader.account));
    let effect = match hearing {
        Some(hearing) if hearing.answers_until.is_none() => "Votes already count, and those cast stand.",
        Some(hearing) if !hearing.record.votes.is_empty() => "Those who have voted are asked to vote again.",
        _ => "They read it beside the evidence.",
    };
    says(
        if has_challenged { "Reply" } else { "Answer" },
        format!("Gives the jurors your side, for free. {effect}"),
    )
    .warning("You can answer or pass only once in a hearing.")
}

pub(super) fn draw(entry: Option<&EntryFile>) -> Wording {
    let next = entry.and_then(|entry| entry.open_hearing()?.needed_draw());
    let (label, what) = match next.as_ref().is_some_and(|next| !next.replaces.is_empty()) {
        true => {
            ("Replace silent jurors", "Gives the seats of jurors who have not voted to others on the roster.")
        }
        false => ("Draw jurors", "Seats this hearing's jurors from the roster."),
    };
    let how = match next.and_then(|next| next.round) {
        Some(round) => format!(" Round {round} of the drand beacon picks them, whoever sends this."),
        None => String::new(),
    };
    says(label, format!("{what}{how}"))
}

pub(super) fn vote(case: &CaseFile, entry: Option<&EntryFile>, fee: &str, account: Address) -> Wording {
    let hearing = entry.and_then(|entry| entry.open_hearing());
    let is_again =
        hearing.is_some_and(|it| !it.has_voted(account) && it.votes.iter().any(|it| it.juror == account));
    let finality = match case.has_other_rules() {
        true => "A vote is final.",
        false => "You vote again only if a side has more to say in time.",
    };
    let is_payee = entry.is_some_and(|entry| entry.payee() == Some(account));
    says(
        if is_again { "Vote again" } else { "Cast vote" },
        format!(
            "Two equal votes rule; three different ones give the middle one. {finality} \
             Those who vote share {fee}, whichever side wins."
        ),
    )
    .warning_if(is_payee, "This entry would pay your address, so you can only vote 0.")
}

/// For the last party who has not spoken.
pub(super) fn end_hearing(entry: Option<&EntryFile>) -> Wording {
    let ruling = entry.and_then(|entry| entry.open_hearing()?.majority()).unwrap_or(0);
    says(
        "Accept jurors' votes",
        format!("Passes, so that the votes rule {ruling}% now, and settles what is then due."),
    )
    .warning("You give up your answer, and the ruling is final.")
}

/// Who would hear a dispute on this case.
pub fn who_hears(case: &CaseFile) -> String {
    match case.jurors.len() {
        ..=limits::JURORS => "These jurors hear any dispute.".into(),
        count => format!(
            "Each hearing draws {} of these {count} by lot, and replaces those who are silent for {}.",
            limits::JURORS,
            length(limits::SILENCE_TIME)
        ),
    }
}
