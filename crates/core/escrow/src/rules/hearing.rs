//! What is said and done in a hearing while it is open: challenges, answers, draws and votes.

use alloc::string::String;
use alloc::vec::Vec;

use alloy_primitives::{Address, B256};

use super::effects::Subject;
use super::{State, Transition};
use crate::seating::seed_for;
use crate::storage::keys;
use crate::{
    ActionKind, Case, Challenge, ChallengeKind, Direction, Entry, EventKind, Hearing, Purpose, Purse,
    Refusal, Statement, StatementKind, Vote, ensure, limits, read_reason,
};

impl Case {
    /// The parties who have neither challenged, answered nor passed. `Address::ZERO` stands for an author with no
    /// address, who cannot.
    pub fn yet_to_speak(&self, hearing: &Hearing, payee: Option<Address>) -> Vec<Address> {
        let mut parties: Vec<Address> = self.funders.iter().map(|funder| funder.address).collect();
        parties.extend(Some(payee.unwrap_or_default()).filter(|payee| !self.is_funder(*payee)));
        parties.retain(|party| !hearing.has_spoken(*party));
        parties
    }
}

impl Transition<'_> {
    pub(super) fn challenge(
        &mut self,
        entry: Entry,
        payee: Option<Address>,
        grounds: &str,
        chosen: Option<Direction>,
    ) -> Result<(), Refusal> {
        let by = self.caller;
        let direction = self.state.may_challenge(&entry, payee, by, chosen)?;
        let bond = self.state.bond(&entry, direction, by);
        let (kind, if_short) = if payee == Some(by) || self.state.case.is_funder(by) {
            (ChallengeKind::Appeal, Refusal::InsufficientAppealBond)
        } else {
            (ChallengeKind::Flag, Refusal::InsufficientFlagBond)
        };
        self.bring(entry, Challenge { by, kind, direction, bond }, grounds, if_short)
    }

    pub(super) fn escalate(&mut self, entry: Entry, grounds: &str) -> Result<(), Refusal> {
        let (by, bond) = (self.caller, self.state.escalation_bond(&entry));
        let challenge = Challenge { by, kind: ChallengeKind::Escalation, direction: Direction::Up, bond };
        self.bring(entry, challenge, grounds, Refusal::InsufficientAppealBond)
    }

    /// Opens the hearing, or joins the one that is open.
    fn bring(
        &mut self,
        mut entry: Entry,
        challenge: Challenge,
        grounds: &str,
        if_short: Refusal,
    ) -> Result<(), Refusal> {
        let subject = Subject::of(&entry);
        self.take_value(subject, Purpose::Bond, challenge.bond, Purse::Deposit.of(challenge.by), if_short)?;
        if challenge.direction == Direction::Up {
            // The bond left these shares out, so the ruling must not reach them.
            for funder in self.state.shares_past_hearings() {
                self.state.leave(funder.address);
            }
        }
        for part in entry.backing.iter_mut().filter(|_| entry.hearing.is_none()) {
            // A share that has left is not in the bond either, and must not count by coming back.
            part.amount = part.amount.min(self.state.case.funder(part.address).map_or(0, |it| it.held));
        }
        let mut hearing =
            entry.hearing.take().unwrap_or_else(|| self.state.open_hearing(&entry, challenge.by));
        hearing.challenges.push(challenge);
        entry.hearing = Some(hearing);
        self.put_statement(&mut entry, StatementKind::Grounds, None, read_reason(grounds)?);
        self.state.log(EventKind::Challenged, subject);
        self.state.take_words(entry, true);
        Ok(())
    }

    /// With no text it is a pass.
    pub(super) fn answer(&mut self, mut entry: Entry, text: &str) -> Result<(), Refusal> {
        let has_words = !text.is_empty();
        if has_words {
            self.put_statement(&mut entry, StatementKind::Answer, None, read_reason(text)?);
        }
        self.state.note_answer(entry, self.caller, has_words);
        Ok(())
    }

    pub(super) fn draw(&mut self, mut entry: Entry) -> Result<(), Refusal> {
        let hearing = entry.hearing.as_mut().ok_or(Refusal::NotAppealed)?;
        let next = hearing.needed_draw().ok_or(Refusal::NothingToDraw)?;
        let mut seed = B256::ZERO;
        if let Some(round) = next.round {
            let randomness = self.validators.read_beacon(round).ok_or(Refusal::BeaconUnreachable)?;
            seed = seed_for(randomness, self.state.case.id, entry.number);
        }
        hearing.seat(&mut self.state.case, next, seed, self.state.now);
        self.state.log(EventKind::Drawn, Subject::of(&entry));
        self.state.save(&entry);
        Ok(())
    }

    pub(super) fn vote(&mut self, mut entry: Entry, payout: u8, reason: &str) -> Result<(), Refusal> {
        ensure(limits::PAYOUTS.contains(&payout), Refusal::InvalidJuryDecision)?;
        // An author can name any address for their pay. If that barred a juror, it would be a way to strike one out.
        ensure(payout == 0 || self.state.payee(&entry) != Some(self.caller), Refusal::JurorIsPayee)?;
        self.put_statement(&mut entry, StatementKind::Reason, Some(payout), read_reason(reason)?);
        self.state.log(EventKind::Voted, Subject::of(&entry));
        entry.hearing.as_mut().ok_or(Refusal::NotAppealed)?.add_vote(Vote { juror: self.caller, payout });
        self.state.rule_if_decided(entry);
        Ok(())
    }

    fn put_statement(&mut self, entry: &mut Entry, kind: StatementKind, vote: Option<u8>, text: String) {
        let slot = keys::statement(self.state.case.id, entry.number, entry.statement_count);
        self.writes.put(&slot, &Statement { kind, by: self.caller, at: self.state.now, vote, text });
        entry.statement_count += 1;
    }
}

impl State<'_> {
    fn open_hearing(&mut self, entry: &Entry, by: Address) -> Hearing {
        // Only a juror's own act takes them out of the draw, since an author can name anyone as the payee.
        let payee = self.payee(entry).filter(|payee| *payee == by || *payee == entry.sender);
        let (case, now) = (&mut self.case, self.now);
        let window_end = case.window_ends_at(entry).unwrap_or(0);
        let mut hearing = Hearing {
            opened_at: now,
            challenged_payout: entry.payout.map(|payout| payout.percent),
            fee: case.milestones[entry.index()].juror_fee(),
            verdicts_before: entry.verdict_count,
            first_statement: entry.statement_count,
            votes_count_from: window_end.clamp(now + limits::ANSWER_TIME, now + limits::LONGEST_ANSWER_TIME),
            undrawn: ((1 << case.jurors.len()) - 1) & !case.juror_bits(payee.as_slice()),
            ..Hearing::default()
        };
        if let Some(next) = hearing.next_draw().filter(|next| next.round.is_none()) {
            hearing.seat(case, next, B256::ZERO, now);
        }
        hearing
    }

    pub(super) fn note_answer(&mut self, mut entry: Entry, by: Address, has_words: bool) {
        self.log(if has_words { EventKind::Answered } else { EventKind::Passed }, Subject::of(&entry));
        if let Some(hearing) = &mut entry.hearing {
            hearing.answered.push(by);
            hearing.payee_answers += u8::from(!self.case.is_funder(by));
        }
        self.take_words(entry, has_words);
    }

    /// Words that come in time must be read before a vote counts, so those who have voted are asked again.
    fn take_words(&mut self, mut entry: Entry, has_words: bool) {
        let (now, payee) = (self.now, self.payee(&entry));
        if let Some(hearing) = entry.hearing.as_mut().filter(|hearing| now < hearing.votes_count_from) {
            if has_words {
                hearing.outdated_votes = hearing.votes.len() as u32;
            }
            if self.case.yet_to_speak(hearing, payee).is_empty() {
                hearing.votes_count_from = now;
            }
        }
        self.rule_if_decided(entry);
    }

    fn rule_if_decided(&mut self, mut entry: Entry) {
        let counted = entry.open_hearing().filter(|hearing| self.now >= hearing.votes_count_from);
        if let Some(ruling) = counted.and_then(Hearing::majority) {
            self.rule(&mut entry, ruling);
        }
        self.save(&entry);
    }

    /// The direction of the caller's challenge. A party's follows from their side; an outsider may choose.
    pub(super) fn may_challenge(
        &self,
        entry: &Entry,
        payee: Option<Address>,
        caller: Address,
        chosen: Option<Direction>,
    ) -> Result<Direction, Refusal> {
        let (percent, is_payee, is_funder) =
            (entry.percent(), payee == Some(caller), self.case.is_funder(caller));
        let direction = match chosen {
            // Anyone can write a funder's address into their own pull request, which must not cost the funder's appeal.
            _ if is_payee && is_funder && percent > 0 => Direction::Down,
            _ if is_payee => Direction::Up,
            // A maintainer may post the bond for an author whose merged work was rejected.
            _ if is_funder && (percent > 0 || entry.merge.is_none()) => Direction::Down,
            Some(chosen) => chosen,
            None if percent == 0 => Direction::Up,
            None => Direction::Down,
        };
        ensure(percent != if direction == Direction::Up { 100 } else { 0 }, Refusal::NothingToGain)?;
        // Nobody's challenge stands in for a party's, or an opponent could plant a weak one to keep their grounds out.
        let mut challenges = entry.hearing.iter().flat_map(|hearing| &hearing.challenges);
        let is_repeat = challenges
            .any(|other| other.by == caller || (!is_payee && !is_funder && other.direction == direction));
        ensure(!is_repeat, Refusal::AlreadyAppealed)?;
        // An author can link one address after another, and so bring more bonds than one call could return.
        let is_as_payee = |it: &&Challenge| {
            (it.kind, it.direction) == (ChallengeKind::Appeal, Direction::Up) && !self.case.is_funder(it.by)
        };
        let as_payee = entry.hearing.iter().flat_map(|it| &it.challenges).filter(is_as_payee).count();
        ensure(!is_payee || is_funder || as_payee < 2, Refusal::AlreadyAppealed)?;
        ensure(!entry.accepted_by.contains(&caller), Refusal::AlreadyAccepted)?;
        ensure(self.case.window_ends_at(entry).is_some_and(|end| self.now < end), Refusal::WindowExpired)?;
        ensure(entry.hearing.is_some() || !self.is_shut_out(entry), Refusal::PaymentDue)?;
        Ok(direction)
    }

    /// Who may answer, draw and vote in an open hearing.
    pub(super) fn may_in_hearing(
        &self,
        kind: ActionKind,
        hearing: &Hearing,
        payee: Option<Address>,
        caller: Address,
    ) -> Result<(), Refusal> {
        match kind {
            ActionKind::Answer => {
                let is_funder = self.case.is_funder(caller);
                ensure(is_funder || payee == Some(caller), Refusal::OnlyParties)?;
                // An author can link one address after another, but answers only as a worker line and once more.
                ensure(
                    !hearing.answered.contains(&caller) && (is_funder || hearing.payee_answers < 2),
                    Refusal::AlreadyAnswered,
                )
            }
            ActionKind::Draw => ensure(
                hearing.needed_draw().is_some_and(|next| self.now >= next.opens_at),
                Refusal::DrawNotDue,
            ),
            _ => {
                let is_undrawn = hearing.undrawn & self.case.juror_bits(&[caller]) != 0;
                ensure(!is_undrawn || !hearing.draws.is_empty(), Refusal::JurorsNotDrawn)?;
                ensure(hearing.draws.iter().any(|draw| draw.jurors.contains(&caller)), Refusal::NotJuror)?;
                ensure(hearing.is_seated(caller, self.now), Refusal::JurorReplaced)?;
                ensure(!hearing.has_voted(caller), Refusal::AlreadyVoted)
            }
        }
    }
}
