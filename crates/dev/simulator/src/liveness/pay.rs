//! Work that the project merges and validators approve gets in, and is paid, whatever others do.

use alloy_primitives::Address;
use escrow::{Action, CaseFile, CaseId, Command, Line, Proof, Purpose};

use super::rehearsal::{Rehearsal, insist};
use crate::audit::refusal_in;
use crate::audit::seen::{VERDICT_TIME, is_merge_bounty};
use crate::audit::sitting::HEARING;
use crate::{Answer, Crowd, DAY, Pull, Simulation, Step};

const AUTHOR: Address = Address::repeat_byte(0xa1);
const AUTHOR_ACCOUNT: u64 = 1_000_000;
const KEEPER: Address = Address::repeat_byte(0xa2);

/// A milestone of a merge bounty that takes work, on which no entry has a payout or is with the jurors.
fn open_milestone(simulation: &Simulation, file: &CaseFile) -> Option<usize> {
    let now = simulation.world.now;
    let seen = simulation.audit.witness.case(file.id);
    let is_open = |index: &usize| {
        let milestone = &file.milestones[*index];
        let mut live = file.entries_on(*index).filter(|entry| entry.ending.is_none());
        let is_out = |number| {
            seen.entries[&number].standing(now) <= Some(0) && seen.entries[&number].hearing.is_none()
        };
        milestone.settlement.is_none()
            && milestone.award.is_none()
            && milestone.held() > 0
            && live.all(|it| is_out(it.number))
    };
    let takes_work = is_merge_bounty(&file.terms) && seen.closing_date(&file.terms, now).is_none();
    (0..file.milestones.len()).find(is_open).filter(|_| takes_work)
}

/// Has a newcomer's pull request merged and approved. False if the case has no milestone that is open to that.
pub fn check_pay(simulation: &Simulation, crowd: &mut Crowd, case: CaseId) -> bool {
    let mut rehearsal = Rehearsal::new(simulation, crowd, case);
    let simulation = &mut rehearsal.simulation;
    insist(simulation, &simulation.step_on(KEEPER, case, None, Action::Release));
    let (file, now) = (simulation.case(case), simulation.world.now);
    let Some(index) = open_milestone(simulation, &file) else { return false };

    let forge = &mut simulation.forge;
    (forge.is_down, forge.repository().is_hidden) = (false, false);
    let url = forge.add_pull(Pull::by(AUTHOR_ACCOUNT).naming(AUTHOR).merged(now));
    let submit = Command::act(
        case,
        Some(index as u32 + 1),
        Action::Submit(Proof { url: url.clone(), text: String::new() }),
    );
    // Someone may have entered the link in an outage, before there was anything at it.
    let entered = file.entry_of_link(index, &url).filter(|entry| entry.ending.is_none());
    let entry = Some(entered.map_or(file.entry_count + 1, |entry| entry.number));
    for step in [simulation.step(AUTHOR, submit), simulation.step_on(KEEPER, case, entry, Action::Evaluate)] {
        let refusal = refusal_in(simulation.take(&step));
        assert_eq!(refusal, None, "paid in time: merged work is kept out of case {case}");
    }

    // Others may do anything, but validators reject their work, and jurors do not overrule anybody.
    let allows = |step: &mut Step| {
        step.validators.answer = Answer::Pays(0);
        step.caller != AUTHOR && step.act().is_some_and(|act| !matches!(act.action, Action::Vote { .. }))
    };
    let is_paid = |simulation: &mut Simulation| {
        insist(simulation, &simulation.step_on(KEEPER, case, entry, Action::Finalize));
        let is_theirs = |line: &Line| line.kind == Purpose::Pay && line.to.owner == Some(AUTHOR);
        let file = simulation.case(case);
        // A co-funder can take a share that was going anyway, which may leave the milestone nothing.
        file.ledger.iter().any(is_theirs) || file.milestones[index].amount == 0
    };
    // Its window, the time for merges that are recorded in that, a hearing that opens at the last moment, and a
    // merged rival's that opens at the last moment of that one.
    let deadline = now + file.terms.dispute_window.unwrap_or(DAY) + VERDICT_TIME + 2 * HEARING;
    // In a closing case every merged rival may be heard, up to the cancellation's own end.
    let in_closing = |rehearsal: &mut Rehearsal| {
        let (simulation, terms) = (&rehearsal.simulation, &rehearsal.simulation.case(case).terms);
        let date = simulation.audit.witness.case(case).closing_date(terms, simulation.world.now);
        let end = date.map(|date| date + VERDICT_TIME + terms.window(true, 0) + HEARING);
        end.is_some_and(|end| rehearsal.succeeds_by(end, &allows, &is_paid))
    };
    assert!(
        rehearsal.succeeds_by(deadline, &allows, &is_paid) || in_closing(&mut rehearsal),
        "paid in time: the merged and approved entry on case {case} is not"
    );
    true
}
