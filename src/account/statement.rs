//! What one account put into a case and got out of it. The contract keeps no ledger, so stakes, bonds, fees and
//! tips are worked out again from the case's timeline. What cannot be worked out is named.

use alloy_primitives::Address;
use escrow::{
    Basis, Case, Challenge, ChallengeKind, Claim, Direction, Event, EventKind, Hearing, Milestone, Payment,
    Purpose, Settlement, Vote, Wei, limits, tip_payments,
};

/// One milestone's sums. What belongs to the whole case is on the first milestone's line.
#[derive(Clone, Default)]
pub(super) struct Line {
    pay: Wei,
    refund: Wei,
    funded: Wei,
    stake_paid: Wei,
    stake_received: Wei,
    bond_paid: Wei,
    bond_received: Wei,
    juror_fee: Wei,
    tips_paid: Wei,
    tips_received: Wei,
}

impl Line {
    /// In the order of the export's columns.
    pub(super) fn amounts(&self) -> [Wei; 10] {
        [
            self.pay,
            self.refund,
            self.funded,
            self.stake_paid,
            self.stake_received,
            self.bond_paid,
            self.bond_received,
            self.juror_fee,
            self.tips_paid,
            self.tips_received,
        ]
    }

    /// What the account got, less what it put in.
    pub(super) fn net(&self) -> i128 {
        let spent = self.funded + self.stake_paid + self.bond_paid + self.tips_paid;
        (self.amounts().iter().sum::<Wei>() - spent) as i128 - spent as i128
    }
}

pub(super) struct Statement {
    account: Address,
    /// One for each milestone.
    pub(super) lines: Vec<Line>,
    /// The kinds of sum that may be left out or wrong, because the case no longer holds enough to tell.
    pub(super) missing: Vec<&'static str>,
}

fn has(events: &[Event], kinds: &[EventKind]) -> bool {
    events.iter().any(|event| kinds.contains(&event.kind))
}

impl Statement {
    pub(super) fn of(case: &Case, account: Address) -> Self {
        let mut statement =
            Self { account, lines: vec![Line::default(); case.milestones.len()], missing: Vec::new() };
        let funder = case.funders.iter().find(|funder| funder.address == account);
        statement.lines[0].funded = funder.map_or(0, |funder| funder.amount);
        for index in 0..case.milestones.len() {
            statement.receive(index, &case.settled_payments(index));
            if funder.is_some() && case.untraced_refund(index) > 0 {
                statement.lacks("funding");
            }
        }
        // An original deployment keeps no timeline, and a full one has lost its early events.
        if (1..limits::TIMELINE_EVENTS).contains(&case.timeline.len()) {
            statement.replay(case);
        } else {
            statement.lacks("timeline");
        }
        statement
    }

    fn lacks(&mut self, what: &'static str) {
        if !self.missing.contains(&what) {
            self.missing.push(what);
        }
    }

    fn receive(&mut self, index: usize, payments: &[Payment]) {
        let line = &mut self.lines[index];
        for payment in payments.iter().filter(|payment| payment.to == self.account) {
            *match payment.purpose {
                Purpose::Pay => &mut line.pay,
                Purpose::Refund => &mut line.refund,
                Purpose::BondReturned | Purpose::BondAwarded => &mut line.bond_received,
                Purpose::JurorFee => &mut line.juror_fee,
                Purpose::StakeReturned | Purpose::StakeForfeited => &mut line.stake_received,
                Purpose::Tip => &mut line.tips_received,
                Purpose::Change => continue,
            } += payment.amount;
        }
    }

    fn replay(&mut self, case: &Case) {
        // The case as it was at each event, as far as money goes.
        let unstarted =
            |milestone: &Milestone| Milestone { amount: milestone.amount, ..Milestone::default() };
        let milestones = case.milestones.iter().map(unstarted).collect();
        let mut past = Case { milestones, claim: None, ..case.clone() };
        for (at, event) in case.timeline.iter().enumerate() {
            let (before, after) = (&case.timeline[..at], &case.timeline[at + 1..]);
            let index = event.milestone.map_or(0, |number| number as usize - 1);
            match event.kind {
                EventKind::Claimed => {
                    past.claim = event.by.map(|worker| Claim::new(worker, event.at, event.at, 0));
                    self.stake(case, &past, after);
                }
                // Its bonds and fee followed from a reward and funders that the case has forgotten.
                EventKind::Ruled if has(after, &[EventKind::FunderLeft]) => {}
                EventKind::Ruled => self.ruling(case, &mut past, index, before, after),
                EventKind::Settled => {
                    past.milestones[index].settlement = case.milestones[index].settlement.clone()
                }
                // The leaver took a part of what was left, and shares and bonds were different before.
                EventKind::FunderLeft if has(before, &[EventKind::Challenged, EventKind::Settled]) => {
                    self.lacks("funding")
                }
                _ => {}
            }
        }
        for (index, milestone) in case.milestones.iter().enumerate() {
            if let Some(hearing) = milestone.hearing.as_ref().filter(|hearing| hearing.ruling.is_none()) {
                let bond = self.bond(hearing);
                self.lines[index].bond_paid += bond;
                self.lines[index].bond_received += if hearing.closed_at.is_some() { bond } else { 0 };
            }
        }
        self.tips(case);
    }

    /// The stake of the claim that `past` has just been given. `after` is all that happened since.
    fn stake(&mut self, case: &Case, past: &Case, after: &[Event]) {
        let during = after.split(|event| event.kind == EventKind::Claimed).next().unwrap_or_default();
        let held = case.claim.as_ref().filter(|_| during.len() == after.len());
        let is_excused = |event: &Event| {
            let award = event.milestone.and_then(|number| case.milestones[number as usize - 1].award);
            let is_stuck = award.is_some_and(|award| award.basis == Basis::Stuck);
            event.kind == EventKind::Reset || (event.kind == EventKind::Settled && is_stuck)
        };
        let is_forfeited = has(during, &[EventKind::ClaimLapsed]) && !during.iter().any(is_excused);
        let is_worker = past.worker() == Some(self.account);
        let gains = is_forfeited && [case.creator, case.treasury].contains(&self.account);
        if case.terms.stake_percent == 0 || !(is_worker || gains) {
            return;
        }
        // A stake is a part of the reward at the time, which the case forgets when the reward changes.
        if held.is_none() && has(after, &[EventKind::Funded, EventKind::FunderLeft]) {
            return self.lacks("stake");
        }
        let stake = held.map_or(past.required_stake(), |claim| claim.stake);
        let line = &mut self.lines[0];
        if is_worker {
            line.stake_paid += stake;
            line.stake_received += if held.is_none() && !is_forfeited { stake } else { 0 };
        }
        if is_forfeited {
            self.receive(0, &case.forfeit_payments(stake));
        }
    }

    fn bond(&self, hearing: &Hearing) -> Wei {
        hearing.challenges.iter().filter(|one| one.by == self.account).map(|one| one.bond).sum()
    }

    /// Has the escrow rule on a hearing once more, to see where its bonds and fee went.
    fn ruling(&mut self, case: &Case, past: &mut Case, index: usize, before: &[Event], after: &[Event]) {
        let milestone = &case.milestones[index];
        let own = |events: &[Event]| -> Vec<Event> {
            events.iter().filter(|event| event.milestone == Some(index as u32 + 1)).copied().collect()
        };
        let hearing = match has(&own(after), &[EventKind::Reopened]) {
            true => erased_hearing(past, index, &own(before)),
            false => milestone.hearing.clone(),
        };
        let Some((hearing, payout)) =
            hearing.and_then(|hearing| hearing.ruling.map(|payout| (hearing, payout)))
        else {
            return self.lacks("hearing");
        };
        let mut heard = past.clone();
        if let Some(claim) = &mut heard.claim {
            claim.team =
                milestone.settlement.as_ref().map_or(case.payees(), |settled| settled.payees.clone());
        }
        heard.milestones[index].hearing = Some(Hearing { closed_at: None, ruling: None, ..hearing.clone() });
        let mut payments = heard.preview(index, payout, hearing.opened_at).payments;
        payments.retain(|one| {
            matches!(one.purpose, Purpose::BondReturned | Purpose::BondAwarded | Purpose::JurorFee)
        });
        // What the bonds did not cover came out of the milestone.
        past.milestones[index].fees += payments.iter().map(|one| one.amount).sum::<Wei>() - hearing.bonds();
        self.lines[index].bond_paid += self.bond(&hearing);
        self.receive(index, &payments);
    }

    /// A case keeps only the sum of its tips, and who gave any.
    fn tips(&mut self, case: &Case) {
        let (mut givers, mut teams, mut latest) = (Vec::new(), Vec::new(), None::<&Settlement>);
        for event in &case.timeline {
            let settlement =
                event.milestone.and_then(|number| case.milestones[number as usize - 1].settlement.as_ref());
            match event.kind {
                EventKind::Settled => latest = settlement.filter(|one| !one.payees.is_empty()).or(latest),
                EventKind::Tipped => {
                    givers.extend(event.by);
                    teams.extend(latest.map(|one| &one.payees));
                }
                _ => {}
            }
        }
        if givers.iter().all(|giver| *giver == self.account) {
            self.lines[0].tips_paid = case.tips;
        } else if givers.contains(&self.account) {
            self.lacks("tips");
        }
        match teams.first() {
            Some(&team) if teams.iter().all(|other| *other == team) => {
                self.receive(0, &tip_payments(team, case.tips))
            }
            _ if teams.iter().copied().flatten().any(|member| member.address == self.account) => {
                self.lacks("tips")
            }
            _ => {}
        }
    }
}

/// Reopening a milestone erases its hearing, whose ruling can only have been 0. `events` are the milestone's, up to
/// that ruling. `None` if an outsider took part, since nothing says which way they wanted the payout to move.
fn erased_hearing(past: &Case, index: usize, events: &[Event]) -> Option<Hearing> {
    let is_part = |event: &Event| {
        matches!(
            event.kind,
            EventKind::Challenged | EventKind::Voted | EventKind::Proposed | EventKind::Accepted
        )
    };
    let (earlier, during) = events.split_at(events.iter().rposition(|event| !is_part(event))? + 1);
    let is_escalation = earlier.last()?.kind == EventKind::Submitted;
    let (mut challenges, mut votes) = (Vec::new(), Vec::new());
    for event in during {
        let by = event.by?;
        match event.kind {
            EventKind::Voted => votes.push(Vote { juror: by, payout: 0, reason: String::new() }),
            EventKind::Challenged if past.is_party(by) => challenges.push(Challenge {
                by,
                kind: if is_escalation { ChallengeKind::Escalation } else { ChallengeKind::Appeal },
                direction: if past.is_funder(by) { Direction::Down } else { Direction::Up },
                grounds: String::new(),
                bond: if is_escalation { 0 } else { past.milestones[index].bond() },
            }),
            EventKind::Challenged => return None,
            _ => {}
        }
    }
    // Whatever the payout was, a ruling of 0 fails the worker's appeal and upholds a funder's.
    let challenged_payout = (!is_escalation).then_some(100);
    Some(Hearing {
        opened_at: during.first()?.at,
        challenged_payout,
        challenges,
        votes,
        closed_at: None,
        ruling: Some(0),
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use escrow::{Command, Outcome};
    use simulator::{RandomCallers, World};

    use super::*;

    /// After random calls: what each case really credited to each account, less what the account sent to it.
    fn play(seed: u64) -> (World, BTreeMap<(u64, Address), i128>) {
        let (mut callers, mut world) = (RandomCallers::new(seed), World::new(&RandomCallers::ROSTER));
        let mut gains = BTreeMap::new();
        for _ in 0..1000 {
            let mut step = callers.next(&world);
            world.now = step.now;
            let credit = |world: &World, account| world.account(account).credit as i128;
            let before: Vec<_> =
                RandomCallers::everyone().into_iter().map(|one| (one, credit(&world, one))).collect();
            let outcome = world.call(step.caller, step.value, &step.command, &mut step.validators);
            let ((Ok(Outcome::Opened(case)), _) | (Ok(_), Command::Act { case, .. })) =
                (outcome, step.command)
            else {
                continue;
            };
            *gains.entry((case, step.caller)).or_default() -= step.value as i128;
            for (account, before) in before {
                *gains.entry((case, account)).or_default() += credit(&world, account) - before;
            }
        }
        (world, gains)
    }

    #[test]
    fn a_statement_adds_up_to_what_the_escrow_did_or_says_what_is_missing() {
        let (mut checked, mut columns_used) = (0, [false; 10]);
        for seed in 0..simulator::setting("PROOFWORKS_STEPS").unwrap_or(6000).div_ceil(1000) {
            let (world, gains) = play(seed);
            for ((id, account), gain) in gains {
                let Some(case) = world.store.cases.get(&id) else { continue };
                let statement = Statement::of(case, account);
                if !statement.missing.is_empty() {
                    continue;
                }
                checked += usize::from(gain != 0);
                // Several tips, or the refunds of a cancellation, were each rounded in other sums than here.
                let tips = case.timeline.iter().filter(|event| event.kind == EventKind::Tipped).count();
                let is_shared = case.funders.len() > 1 && has(&case.timeline, &[EventKind::Canceled]);
                let slack = tips.saturating_sub(1) * limits::TEAM_MEMBERS
                    + usize::from(is_shared) * case.funders.len() * (case.milestones.len() - 1);
                let net: i128 = statement.lines.iter().map(Line::net).sum();
                assert!(
                    net.abs_diff(gain) <= slack as u128,
                    "seed {seed}, {account}: {net}, not {gain}, in {case:#?}"
                );
                for line in &statement.lines {
                    columns_used
                        .iter_mut()
                        .zip(line.amounts())
                        .for_each(|(used, amount)| *used |= amount > 0);
                }
            }
        }
        assert_eq!(columns_used, [true; 10]);
        assert!(checked > 200, "only {checked} statements with money in them were whole");
    }
}
