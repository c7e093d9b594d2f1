//! Books effects to accounts: credit, reputation, score history and the leaderboard.

use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::effects::{Effects, Tally};
use crate::{Account, Leader, Purpose, Registry, Store, Wei, limits};

pub(crate) fn book(store: &mut dyn Store, registry: &mut Registry, effects: &Effects) {
    let mut touched: Vec<Address> = Vec::new();
    let payees = effects.payments.iter().map(|payment| payment.to);
    for address in payees.chain(effects.tallies.iter().map(|(address, _)| *address)) {
        if !touched.contains(&address) {
            touched.push(address);
            book_account(store, registry, effects, address);
        }
    }
}

fn book_account(store: &mut dyn Store, registry: &mut Registry, effects: &Effects, address: Address) {
    let mut account = store.account(address);
    let standing = (account.total_earned, account.tasks_completed);
    for payment in effects.payments.iter().filter(|payment| payment.to == address) {
        account.credit += payment.amount;
        registry.credits += payment.amount;
        match payment.purpose {
            Purpose::Pay => registry.total_paid += payment.amount,
            Purpose::Refund => account.total_refunded += payment.amount,
            Purpose::Tip => account.total_tips += payment.amount,
            _ => {}
        }
    }
    for (_, tally) in effects.tallies.iter().filter(|(owner, _)| *owner == address) {
        match tally {
            Tally::Created => account.tasks_created += 1,
            Tally::Canceled => account.tasks_canceled += 1,
            Tally::Completed => account.tasks_completed += 1,
            Tally::Judged(0) => account.tasks_rejected += 1,
            Tally::Judged(100) => account.tasks_approved += 1,
            Tally::Judged(_) => account.tasks_partial += 1,
            Tally::RevisionRequested => account.revisions_requested += 1,
            Tally::ClaimLapsed => account.claims_lapsed += 1,
            Tally::Spent(amount) => account.total_paid += amount,
            Tally::Earned(amount) => account.total_earned += amount,
            Tally::Scored(score) => {
                store.put_score(address, account.score_count, score);
                account.score_count += 1;
            }
        }
    }
    store.put_account(address, &account);
    if standing != (account.total_earned, account.tasks_completed) {
        rank(store, address, &account);
    }
}

fn rank(store: &mut dyn Store, address: Address, account: &Account) {
    let mut leaders = store.leaders();
    leaders.retain(|leader| leader.address != address);
    let place = leaders.iter().take_while(|leader| leader.total_earned >= account.total_earned).count();
    let Account { total_earned, tasks_completed, .. } = *account;
    leaders.insert(place, Leader { address, total_earned, tasks_completed });
    leaders.truncate(limits::LEADERS);
    store.put_leaders(leaders);
}

/// The track-record points for a milestone of this amount. Only one score for each payer counts, and only from
/// milestones worth a tenth of this one, so a record cannot be bought with dust or from one friend.
pub(crate) fn track_record_bonus(store: &dyn Store, worker: Address, amount: Wei) -> u8 {
    let positions = (0..store.account(worker).score_count).rev().take(limits::BONUS_LOOKBACK as usize);
    let mut payers = Vec::new();
    let mut sum = 0;
    for score in positions.filter_map(|position| store.score(worker, position)) {
        if score.amount.saturating_mul(10) >= amount && !payers.contains(&score.payer) {
            payers.push(score.payer);
            sum += u32::from(score.score);
        }
        if payers.len() == limits::BONUS_SCORES {
            let earned = sum >= limits::BONUS_AVERAGE * limits::BONUS_SCORES as u32;
            return if earned { limits::BONUS_POINTS } else { 0 };
        }
    }
    0
}
