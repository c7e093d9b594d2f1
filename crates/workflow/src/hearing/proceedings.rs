//! One hearing, whole.

use alloy_primitives::Address;
use escrow::{CaseFile, Draw, EntryFile, EntryNumber, Hearing, NextDraw, Preview, Time, Verdict, Vote, Wei};

use super::seats::{Seat, Seating, seats};
use super::speeches::{Party, Said, Side, Speech, party, speeches};

/// What an open hearing waits for, or how it closed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum State {
    /// Nobody can vote until the next draw, which anyone can make from then.
    AwaitsDraw {
        from: Time,
    },
    AwaitsVotes,
    /// The votes agree. They rule at that time, or sooner if the parties who are yet to speak pass.
    AwaitsAnswers {
        ruling: u8,
        until: Time,
    },
    /// The votes disagree and no juror is left to ask, so they decide at the end.
    AwaitsEnd {
        ruling: Option<u8>,
    },
    Ruled {
        ruling: u8,
        at: Time,
    },
    /// It ran out with no ruling.
    Lapsed {
        at: Time,
    },
    /// The entry was settled or ended before the jurors ruled.
    Dismissed {
        at: Time,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Proceedings {
    pub entry: EntryNumber,
    pub state: State,
    pub opened_at: Time,
    /// The latest that it can end. `None` on an original deployment, which has no limit.
    pub ends_at: Option<Time>,
    /// `None` for an entry that had no verdict.
    pub challenged_payout: Option<u8>,
    /// The validators' verdict that it is about.
    pub verdict: Option<Verdict>,
    /// What those who vote share.
    pub fee: Wei,
    /// Grounds, answers and votes, oldest first.
    pub speeches: Vec<Speech>,
    pub passed: Vec<Party>,
    /// Empty once it has closed, and on an older contract, which takes no answers.
    pub yet_to_speak: Vec<Party>,
    /// Until when no vote decides, for their sake. `None` once votes count. They can still answer after that.
    pub answers_until: Option<Time>,
    pub draws: Vec<Draw>,
    /// The draw that it will need unless votes come first.
    pub next_draw: Option<NextDraw>,
    pub seats: Vec<Seat>,
    /// The record that this was made from.
    pub record: Hearing,
}

/// All of an entry's hearings, oldest first.
pub fn hearings(case: &CaseFile, entry: &EntryFile, now: Time) -> Vec<Proceedings> {
    entry.hearings().map(|hearing| Proceedings::of(case, entry, hearing, now)).collect()
}

/// The hearing that is open, or that on the payout which stands.
pub fn latest_hearing(case: &CaseFile, entry: &EntryFile, now: Time) -> Option<Proceedings> {
    Some(Proceedings::of(case, entry, entry.hearing.as_ref()?, now))
}

/// Who would get what if this juror voted so and, where that decides nothing yet, the next votes agreed with theirs.
pub fn preview_vote(case: &CaseFile, number: EntryNumber, juror: Address, payout: u8, now: Time) -> Preview {
    let mut case = case.clone();
    let Some(entry) = case.entries.iter_mut().find(|entry| entry.number == number) else {
        return Preview::default();
    };
    let index = entry.index();
    match &mut entry.hearing {
        Some(hearing) if !hearing.has_voted(juror) => hearing.add_vote(Vote { juror, payout }),
        _ => return Preview::default(),
    }
    case.preview(index, Some(number), payout, now)
}

impl Proceedings {
    pub fn of(case: &CaseFile, entry: &EntryFile, hearing: &Hearing, now: Time) -> Self {
        let (speeches, seats) = (speeches(case, entry, hearing), seats(hearing, now));
        let ends_at = Some(case.hearing_ends_at(hearing)).filter(|end| *end > hearing.opened_at);
        let takes_answers = hearing.closed_at.is_none() && !case.has_other_rules();
        let unheard = if takes_answers { case.yet_to_speak(hearing, entry.payee()) } else { Vec::new() };
        let has_passed = |account: &&Address| {
            speeches.iter().all(|speech| (speech.by, speech.said) != (**account, Said::Answer))
        };
        let next_draw = hearing.needed_draw().filter(|_| now <= hearing.draws_end());
        let state = match (hearing.closed_at, hearing.ruling, hearing.majority(), &next_draw) {
            (Some(at), Some(ruling), ..) => State::Ruled { ruling, at },
            (Some(at), ..) if ends_at.is_some_and(|end| at >= end) => State::Lapsed { at },
            (Some(at), ..) => State::Dismissed { at },
            (_, _, Some(ruling), _) if takes_answers => {
                State::AwaitsAnswers { ruling, until: hearing.votes_count_from }
            }
            _ if seats.iter().any(Seat::may_vote) => State::AwaitsVotes,
            (.., Some(next)) => State::AwaitsDraw { from: next.opens_at },
            _ => State::AwaitsEnd { ruling: hearing.ruling_at_end().filter(|_| takes_answers) },
        };
        Self {
            entry: entry.number,
            state,
            opened_at: hearing.opened_at,
            ends_at,
            challenged_payout: hearing.challenged_payout,
            verdict: entry.verdict_in(hearing).cloned(),
            fee: hearing.fee,
            passed: hearing.answered.iter().filter(has_passed).map(|it| party(case, *it)).collect(),
            yet_to_speak: unheard.into_iter().map(|account| party(case, account)).collect(),
            answers_until: Some(hearing.votes_count_from).filter(|from| takes_answers && now < *from),
            draws: hearing.draws.clone(),
            next_draw,
            speeches,
            seats,
            record: hearing.clone(),
        }
    }

    pub fn is_open(&self) -> bool {
        self.record.closed_at.is_none()
    }

    /// The last moment for a seated juror's vote: when silence would cost the seat, or the hearing would close.
    pub(super) fn votes_until(&self, juror: Address) -> Option<Time> {
        let replaced = self.record.next_draw().filter(|next| next.replaces.contains(&juror));
        let ruled = if let State::AwaitsAnswers { until, .. } = self.state { Some(until) } else { None };
        [replaced.map(|next| next.due_at), ruled, self.ends_at].into_iter().flatten().min()
    }

    /// The ruling that the votes would give with this one, once they count. `None` if it would take another vote.
    /// It need not be `payout`: three different votes give the middle one.
    pub fn ruling_with(&self, juror: Address, payout: u8) -> Option<u8> {
        let others = self.record.current_votes().iter().filter(|vote| vote.juror != juror);
        let votes = others.copied().chain([Vote { juror, payout }]).collect();
        Hearing { votes, ..Hearing::default() }.majority()
    }

    /// Whether the votes so far leave this ruling possible, unless further words have the jurors vote again.
    pub fn can_rule(&self, payout: u8) -> bool {
        let ruling = self.record.majority().or(self.ruling_with(Address::ZERO, payout));
        ruling.is_none_or(|ruling| ruling == payout)
    }

    /// For a juror who is asked again: their vote, and what the sides have said since.
    pub fn said_since_vote(&self, juror: Address) -> Option<(u8, Vec<&Speech>)> {
        let Seating::AskedAgain(payout) = self.seats.iter().find(|seat| seat.juror == juror)?.seating else {
            return None;
        };
        let vote = self.speeches.iter().rposition(|it| (it.by, it.side) == (juror, Side::Juror))?;
        Some((payout, self.speeches[vote..].iter().filter(|it| it.side != Side::Juror).collect()))
    }

    /// The time to which a sandbox's clock must move before the hearing can go on. `None` if a draw or a vote can be
    /// made now, or it has closed.
    pub fn waits_until(&self, now: Time) -> Option<Time> {
        let time = match self.state {
            State::AwaitsDraw { from } => Some(from),
            State::AwaitsAnswers { until, .. } => Some(until),
            State::AwaitsEnd { .. } => self.ends_at,
            _ => None,
        };
        time.filter(|time| now < *time)
    }
}
