//! Where a milestone stands, and whose move it is, in a sentence or two.

use alloy_primitives::Address;
use escrow::{
    Award, Case, CaseFile, EndReason, EntryFile, EntryNumber, EvidenceKind, Milestone, Stage, Time, Wei,
};

use self::Phrase::{Account, Amount, TimeLeft};
use super::warnings::warnings;
use crate::format;
use crate::hearing::{State, latest_hearing};
use crate::wording::{basis, hearing_state};

/// Part of a sentence. The app draws accounts as links, and lets the time left run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Phrase {
    Words(String),
    Account(Address),
    Amount(Wei),
    /// Until this time.
    TimeLeft(Time),
}

/// It holds nothing that a stranger wrote.
pub struct Situation {
    pub phrases: Vec<Phrase>,
    pub warnings: Vec<String>,
}

impl Situation {
    /// The sentences and then the warnings, as plain text.
    pub fn text(&self, now: Time) -> String {
        let phrase = |phrase: &Phrase| match phrase {
            Phrase::Words(words) => words.clone(),
            Account(account) => account.to_string(),
            Amount(wei) => format::brief_amount(*wei),
            TimeLeft(until) => format::length(until.saturating_sub(now)),
        };
        self.phrases
            .iter()
            .map(phrase)
            .chain(self.warnings.iter().map(|warning| format!(" {warning}")))
            .collect()
    }
}

/// The position of the milestone to look at first: one with work in flight, else one that is not settled.
pub fn liveliest_milestone(case: &Case) -> usize {
    let position = |suits: fn(&Milestone) -> bool| case.milestones.iter().position(suits);
    let in_flight = position(|one| one.race.live > 0 || one.award.is_some());
    in_flight.or(position(|one| one.settlement.is_none())).unwrap_or(0)
}

/// `moment` writes a time in the reader's zone.
pub fn situation(case: &CaseFile, index: usize, now: Time, moment: fn(Time) -> String) -> Situation {
    situation_around(case, index, None, now, moment)
}

/// The same, but of several hearings it tells of that on this entry.
pub fn situation_around(
    case: &CaseFile,
    index: usize,
    entry: Option<EntryNumber>,
    now: Time,
    moment: fn(Time) -> String,
) -> Situation {
    let heard = entry.filter(|number| case.entry(*number).is_some_and(|it| it.open_hearing().is_some()));
    let telling = Telling { case, index, milestone: &case.milestones[index], heard, now, moment };
    Situation {
        phrases: [telling.standing(), telling.holds()].concat(),
        warnings: warnings(case, index, now, moment),
    }
}

fn words(text: impl Into<String>) -> Phrase {
    Phrase::Words(text.into())
}

/// A clause that is left out when it has no middle.
fn between(before: &str, middle: Option<Phrase>, after: &str) -> Vec<Phrase> {
    middle.map(|middle| vec![words(before), middle, words(after)]).unwrap_or_default()
}

struct Telling<'a> {
    case: &'a CaseFile,
    index: usize,
    milestone: &'a Milestone,
    /// The entry whose hearing the reader is looking at.
    heard: Option<EntryNumber>,
    now: Time,
    moment: fn(Time) -> String,
}

impl Telling<'_> {
    fn standing(&self) -> Vec<Phrase> {
        let (case, milestone) = (self.case, self.milestone);
        if milestone.settlement.is_some() {
            return self.settled();
        }
        let heard = self.heard.or(milestone.lead.first_hearing.map(|hearing| hearing.entry));
        let foremost = heard.or(milestone.front_runner()).and_then(|number| case.entry(number));
        let now_open = match (milestone.award, foremost) {
            (_, Some(entry)) if heard.is_some() => self.hearing(entry),
            (Some(award), _) => self.awarded(award),
            (_, Some(entry)) if milestone.race.live > 1 => self.ahead(entry),
            (_, Some(entry)) => self.decided(entry),
            _ if milestone.race.live > 0 => self.racing(),
            _ => self.before_delivery(),
        };
        let paid = (milestone.paid > 0).then_some(Amount(milestone.paid));
        [between("", paid, " was paid for a part of the work. "), now_open].concat()
    }

    fn left(&self, until: Option<Time>) -> Option<Phrase> {
        until.filter(|until| self.now < *until).map(TimeLeft)
    }

    fn settled(&self) -> Vec<Phrase> {
        let sums = match (self.milestone.paid, self.milestone.refunded) {
            (0, refunded) => vec![Amount(refunded), words(" refunded.")],
            (paid, 0) => vec![Amount(paid), words(" paid.")],
            (paid, refunded) => {
                vec![Amount(paid), words(" paid and "), Amount(refunded), words(" refunded.")]
            }
        };
        [vec![words("Settled: ")], sums].concat()
    }

    fn holds(&self) -> Vec<Phrase> {
        let about = |entry: &EntryFile| {
            let number = entry.number;
            let Some(hold) = &entry.hold else {
                let is_returned = entry.paid > 0 && entry.payees.is_empty();
                let returned =
                    format!(" for entry {number} was never collected, and went back to the funders.");
                return between(" The ", is_returned.then_some(Amount(entry.paid)), &returned);
            };
            let until = match entry.payee() {
                Some(_) => ", who now has an address. Anyone can collect it for them.".into(),
                None => format!(
                    " until they link their GitHub account. From {} it can go back to the funders.",
                    (self.moment)(hold.until)
                ),
            };
            vec![
                words(" "),
                Amount(hold.amount()),
                words(format!(" is held for the author of entry {number}{until}")),
            ]
        };
        self.case.entries_on(self.index).flat_map(about).collect()
    }

    fn hearing(&self, entry: &EntryFile) -> Vec<Phrase> {
        let Some(hearing) = latest_hearing(self.case, entry, self.now) else { return Vec::new() };
        let (what, rivals) = match self.milestone.race.live {
            1 => ("this".into(), ""),
            _ => (format!("entry {}", entry.number), " No entry is paid until every hearing has ended."),
        };
        let (votes, seats) = (hearing.record.current_votes().len(), hearing.record.jurors.len());
        let tally = match seats {
            0 => format!("A hearing is open on {what}"),
            _ => format!("The jurors are hearing {what}: {votes} of {seats} have voted"),
        };
        let left = hearing.ends_at.filter(|_| !matches!(hearing.state, State::AwaitsAnswers { .. }));
        let state = hearing_state(&hearing, self.now, self.moment);
        [
            vec![words(tally)],
            between(", with ", self.left(left), " left"),
            vec![words(format!(". {state}{rivals}"))],
        ]
        .concat()
    }

    /// Whether anyone could finalize the entry now.
    fn is_payable(&self, entry: EntryNumber) -> bool {
        let act = escrow::Act {
            entry: Some(entry),
            ..escrow::Act::new(self.case.id, None, escrow::Action::Finalize)
        };
        self.case.refusal_of(&act, Address::ZERO, self.now).is_none()
    }

    fn awarded(&self, award: Award) -> Vec<Phrase> {
        const RIVAL: &str = "a rival that is merged, approved or before the jurors";
        let next = if self.is_payable(award.entry) {
            "Anyone can finalize it.".into()
        } else if self.now < award.due() {
            format!("It is paid from {}, but {RIVAL} is settled first.", (self.moment)(award.due()))
        } else {
            format!("It waits for {RIVAL}.")
        };
        vec![words(format!("The funders have awarded {}% to entry {}. {next}", award.percent, award.entry))]
    }

    fn ahead(&self, entry: &EntryFile) -> Vec<Phrase> {
        let (case, milestone) = (self.case, self.milestone);
        let why = entry.payout.map_or("", |payout| basis(payout.basis));
        let (number, live, percent) = (entry.number, milestone.race.live, entry.percent());
        let lead =
            words(format!("Entry {number} leads a race of {live} with a payout of {percent}%, {why}. "));
        let Some(due) = case.payment_due(milestone).filter(|due| self.now < *due) else {
            return vec![lead, words("Its rivals have had their time, and anyone can finalize it.")];
        };
        let waits = match case.entries_end(milestone) < Some(due) {
            true => "a merged rival still has time for its verdict",
            false => "it can be disputed or outrun",
        };
        vec![
            lead,
            words("It is paid in "),
            TimeLeft(due),
            words(format!(", from {}. Until then {waits}.", (self.moment)(due))),
        ]
    }

    /// The only live entry, which has a payout.
    fn decided(&self, entry: &EntryFile) -> Vec<Phrase> {
        let why = entry.payout.map_or("", |payout| basis(payout.basis));
        let mut phrases = vec![words(format!("The payout is {}%, {why}. ", entry.percent()))];
        let Some(left) = self.left(self.case.window_ends_at(entry)) else {
            phrases.push(words("It can no longer be disputed, and anyone can finalize it."));
            return phrases;
        };
        phrases.extend([words("It can be disputed for "), left]);
        let waiting = self.case.yet_to_accept(entry, entry.payee());
        // An author with no address cannot accept.
        if waiting.is_empty() || waiting.contains(&Address::ZERO) {
            phrases.push(words("."));
            return phrases;
        }
        for (at, account) in waiting.iter().enumerate() {
            phrases.extend([words(if at == 0 { ", unless " } else { " and " }), Account(*account)]);
        }
        phrases.push(words(if waiting.len() == 1 { " accepts it first." } else { " accept it first." }));
        phrases
    }

    /// Live entries, of which none is to be paid yet.
    fn racing(&self) -> Vec<Phrase> {
        let (case, race) = (self.case, self.milestone.race);
        let live = || case.entries_on(self.index).filter(|entry| entry.is_live());
        let unjudged = || live().filter(|entry| entry.stage() == Stage::Submitted);
        let only = race.only_entry().and_then(|number| case.entry(number));
        let entered = match race.live {
            1 => "1 entry is in the race".into(),
            live => format!("{live} entries are in the race"),
        };
        let sentence = match (only, unjudged().find(|entry| entry.merge.is_some())) {
            (Some(entry), _) if entry.stage() == Stage::Decided => return self.decided(entry),
            (Some(entry), _) if entry.stage() == Stage::Revising => {
                let left = between(" The worker has ", self.left(case.revision_due(entry)), " to resubmit.");
                return [vec![words("The verdict asks for a revision.")], left].concat();
            }
            _ if race.unjudged > 0 && !case.has_other_rules() && self.now > case.verdicts_end() => {
                format!("{entered}, but the time for verdicts is over.")
            }
            (Some(_), Some(_)) => "The work is merged. Anyone can have it judged.".into(),
            (None, Some(merged)) => {
                format!("{entered}. Entry {} is merged, and anyone can have it judged.", merged.number)
            }
            _ if race.unjudged == 0 => format!("{entered}, each rejected or being revised."),
            (Some(entry), _) if entry.closed_at.is_some() => {
                "The pull request that was entered is closed, with no merge that counts.".into()
            }
            _ if case.terms.must_be_merged && case.terms.evidence_of(self.index) == EvidenceKind::Pull => {
                format!("{entered}. Once the project merges a pull request, anyone can have it judged.")
            }
            (Some(_), _) => "The work is in. Anyone can have it judged.".into(),
            (None, _) => format!("{entered}. Anyone can have those without a verdict judged."),
        };
        vec![words(sentence)]
    }

    fn before_delivery(&self) -> Vec<Phrase> {
        let (case, now) = (self.case, self.now);
        let holder = case.holder.and_then(|holder| Some((holder, case.running_claim(holder.worker, now)?)));
        let claims = case.claims.iter().filter(|claim| case.is_running(claim, now)).count();
        let was_rejected = case.entries_on(self.index).any(|entry| entry.has_ended_as(EndReason::Rejected));
        let due = case.terms.milestones[self.index].due;
        if let Some(due) = due.filter(|_| case.is_late(self.index, now) && !case.terms.is_past_deadline(now))
        {
            let due = (self.moment)(due);
            return vec![words(format!("It was due {due}, and takes no work until the creator extends it."))];
        }
        let sentence = match (holder, case.terms.assignee) {
            (Some((holder, claim)), _) if case.terms.is_hire() || now <= holder.until => {
                let end =
                    case.claim_end(claim.expires_at).min(due.filter(|due| now <= *due).unwrap_or(Time::MAX));
                let left = between(", with ", self.left(Some(end)), " left to deliver");
                let others =
                    if case.is_merge_bounty() { ". Merged work by others still counts." } else { "." };
                return [vec![Account(holder.worker), words(" holds the claim")], left, vec![words(others)]]
                    .concat();
            }
            (None, _) if case.holder.is_some() => "The claim has lapsed with work undelivered.",
            _ if case.has_other_rules() && case.terms.is_past_deadline(now) => {
                "The deadline has passed. The creator can take the refund."
            }
            _ if case.cancellation(now).is_some() => "No work is entered.",
            (_, Some(assignee)) => {
                return between("Offered to ", Some(Account(assignee)), ", who has not taken it up yet.");
            }
            _ if self.milestone.paid > 0 => "The rest is open to any worker.",
            _ if was_rejected => "Earlier work was rejected. It is still open to any worker.",
            _ if case.is_merge_bounty() => {
                "Funded, and open to any worker. The pull request that the project merges is judged, and its author paid."
            }
            _ => "Funded, and open to any worker.",
        };
        let at_work = match claims {
            0 => String::new(),
            1 => " 1 person says that they are at work on it.".into(),
            _ => format!(" {claims} people say that they are at work on it."),
        };
        vec![words(format!("{sentence}{at_work}"))]
    }
}

#[cfg(test)]
mod tests {

    use escrow::{Action, Terms};
    use simulator::{DAY, HOUR, START};

    use super::*;
    use crate::examples::{CREATOR, Example, PASSERBY, WORKER, on_entry, submit, text_terms};

    fn said(example: &Example) -> String {
        situation(&example.case(), 0, example.now(), format::utc).text(example.now())
    }

    fn day(days: u64) -> String {
        format::utc(START + days * DAY)
    }

    #[test]
    fn each_stage_of_a_hire_has_its_sentence() {
        let open = Example::open(text_terms().assigned_to(Some(WORKER)));
        assert_eq!(said(&open), format!("Offered to {WORKER}, who has not taken it up yet."));
        let claimed = open.act(WORKER, None, Action::Claim).wait(HOUR);
        assert_eq!(said(&claimed), format!("{WORKER} holds the claim, with 29d 23h left to deliver."));
        let judged = claimed.act(WORKER, None, submit()).act(WORKER, None, Action::Evaluate);
        assert_eq!(
            said(&judged),
            format!(
                "The payout is 100%, by the verdict. It can be disputed for 7d, unless {CREATOR} accepts it first."
            )
        );
        assert_eq!(said(&judged.act(CREATOR, None, Action::Finalize)), "Settled: 10 GEN paid.");
    }

    #[test]
    fn each_stage_of_a_race_has_its_sentence_and_its_date() {
        let race = Example::race();
        assert_eq!(
            said(&race),
            "3 entries are in the race. Once the project merges a pull request, anyone can have it judged."
        );
        let merged = race.merge(3);
        assert!(said(&merged).ends_with("Entry 3 is merged, and anyone can have it judged."));
        let judged = merged.judge(3, 100);
        assert_eq!(
            said(&judged),
            format!(
                "Entry 3 leads a race of 3 with a payout of 100%, by the verdict. It is paid in 1d, from {}. \
                 Until then it can be disputed or outrun.",
                day(1)
            )
        );
        let waiting = said(&judged.clone().merge(2));
        assert!(waiting.contains(&day(5)) && waiting.contains("a merged rival"), "{waiting}");
        let heard = judged.clone().send(CREATOR, on_entry(3, Action::Appeal { grounds: "No".into() }));
        assert!(
            said(&heard).starts_with("The jurors are hearing entry 3: 0 of 3 have voted, with 18d left.")
        );
        let held = judged.wait(DAY).send(PASSERBY, on_entry(3, Action::Finalize));
        assert!(
            said(&held).contains("10 GEN is held for the author of entry 3")
                && said(&held).contains(&day(181))
        );
        let returned = held.wait(180 * DAY).send(PASSERBY, on_entry(3, Action::Finalize));
        assert!(said(&returned).ends_with("never collected, and went back to the funders."));
    }

    #[test]
    fn an_award_and_a_cancellation_give_their_dates() {
        let award = Action::Award { url: String::new(), percent: 100 };
        let awarded = Example::race().send(CREATOR, on_entry(2, award));
        assert!(
            said(&awarded).starts_with(&format!(
                "The funders have awarded 100% to entry 2. It is paid from {}",
                day(7)
            ))
        );
        assert!(said(&awarded.wait(7 * DAY)).ends_with("Anyone can finalize it."));
        let canceled = Example::race().act(CREATOR, None, Action::Cancel);
        assert!(said(&canceled).ends_with(&format!("is refunded from {}.", day(19))), "{}", said(&canceled));
        assert!(said(&canceled.wait(20 * DAY)).contains("Anyone can complete the cancellation"));
    }

    #[test]
    fn only_a_staked_claim_holds_a_bounty_or_is_missed() {
        let claimed = |stake_percent| {
            Example::open(Terms { stake_percent, ..text_terms() }).act(WORKER, None, Action::Claim)
        };
        assert_eq!(
            said(&claimed(0)),
            "Funded, and open to any worker. 1 person says that they are at work on it."
        );
        assert_eq!(said(&claimed(0).wait(8 * DAY)), "Funded, and open to any worker.");
        assert_eq!(
            said(&claimed(10).wait(8 * DAY)),
            "The claim has lapsed with work undelivered. Releasing the claim forfeits the worker's stake of 1 GEN."
        );
    }
}
