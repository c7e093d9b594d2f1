//! Books a call's effects: the ledger, balances, reputation, score history and the leaderboard.

use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::rules::effects::{Effects, Tally};
use crate::storage::keys::{self, Slot};
use crate::succession::newest_scores;
use crate::{Account, Leader, Line, Place, Purpose, Purse, Registry, Store, Wei, limits};

/// The accounts that one call touches, each read once and written once.
struct Books<'a> {
    store: &'a mut dyn Store,
    accounts: Vec<Opened>,
    /// By an address's last byte, one more than the position of the last account with it.
    guesses: [u16; 256],
}

struct Opened {
    address: Address,
    words: (u128, u32),
    account: Account,
    is_in_batch: bool,
    has_risen: bool,
}

/// Returns the number under which the batch was stored.
pub(crate) fn book(store: &mut dyn Store, registry: &mut Registry, effects: &Effects) -> u64 {
    let number = registry.batch_count;
    registry.batch_count += 1;
    store.put(&keys::batch(number), &effects.batch);
    let (mut books, mut pool) =
        (Books { store, accounts: Vec::with_capacity(effects.batch.lines.len() + 1), guesses: [0; 256] }, 0);
    for line in &effects.batch.lines {
        books.post(registry, &mut pool, line);
    }
    assert!(pool == 0);
    for (address, tally) in &effects.tallies {
        books.count(*address, tally);
    }
    books.close(number);
    number
}

impl Books<'_> {
    fn open(&mut self, address: &Address) -> &mut Opened {
        // Words compare in a small part of the fuel that bytes take, and a guess spares most of the search.
        let bytes = &address.0.0;
        let words = (
            u128::from_le_bytes(*bytes.first_chunk().unwrap()),
            u32::from_le_bytes(*bytes.last_chunk().unwrap()),
        );
        let guess = &mut self.guesses[usize::from(bytes[19])];
        let found = match guess.checked_sub(1).map(usize::from) {
            Some(at) if self.accounts[at].words != words => {
                self.accounts.iter().position(|it| it.words == words)
            }
            at => at,
        };
        let at = found.unwrap_or_else(|| {
            let account = self.store.get_or_default(&keys::account(*address));
            self.accounts.push(Opened {
                address: *address,
                words,
                account,
                is_in_batch: false,
                has_risen: false,
            });
            self.accounts.len() - 1
        });
        *guess = at as u16 + 1;
        &mut self.accounts[at]
    }

    fn post(&mut self, registry: &mut Registry, pool: &mut Wei, line: &Line) {
        let amount = i128::try_from(line.amount).expect("deposits are limited");
        self.add(registry, pool, &line.from, -amount);
        match (line.kind, self.add(registry, pool, &line.to, amount)) {
            (Purpose::Funding, _) => registry.total_escrowed += line.amount,
            (Purpose::Pay, _) => registry.total_paid += line.amount,
            (Purpose::Refund, Some(account)) => account.total_refunded += line.amount,
            (Purpose::Tip, Some(account)) => account.total_tips += line.amount,
            _ => {}
        }
    }

    /// No purse can go below zero, since arithmetic that would stops the call. Returns the owner's account.
    fn add(
        &mut self,
        registry: &mut Registry,
        pool: &mut Wei,
        place: &Place,
        change: i128,
    ) -> Option<&mut Account> {
        let total = match place.purse {
            Purse::Wallet => None,
            Purse::Credit => Some(&mut registry.credits),
            Purse::Reward => Some(&mut registry.active_escrow),
            Purse::Deposit => Some(&mut registry.deposits),
            Purse::Held => Some(&mut registry.held),
            Purse::Pool => Some(pool),
        };
        if let Some(total) = total {
            *total = total.strict_add_signed(change);
        }
        let Opened { account, is_in_batch, .. } = self.open(place.owner.as_ref()?);
        *is_in_batch = true;
        if place.purse == Purse::Credit {
            account.credit = account.credit.strict_add_signed(change);
        }
        Some(account)
    }

    /// 1 the first time that it is asked of a key, and then 0.
    fn first_time(&mut self, slot: &Slot<bool>) -> u32 {
        let is_first = self.store.get(slot).is_none();
        if is_first {
            self.store.put(slot, &true);
        }
        is_first.into()
    }

    fn count(&mut self, address: Address, tally: &Tally) {
        let (first, second) = match *tally {
            Tally::Earned(_, case) => (self.first_time(&keys::paid_in_case(address, case)), 0),
            Tally::EarnedByVerdict { payer, repository_id, .. } => (
                self.first_time(&keys::paid_by(address, payer)),
                repository_id.map_or(0, |id| self.first_time(&keys::paid_in_repository(address, id))),
            ),
            _ => (0, 0),
        };
        let Opened { account, has_risen, .. } = self.open(&address);
        match *tally {
            Tally::Created => account.tasks_created += 1,
            Tally::Canceled => account.tasks_canceled += 1,
            Tally::Judged(0) => account.tasks_rejected += 1,
            Tally::Judged(100) => account.tasks_approved += 1,
            Tally::Judged(_) => account.tasks_partial += 1,
            Tally::RevisionRequested => account.revisions_requested += 1,
            Tally::ClaimTaken => account.open_claims += 1,
            Tally::ClaimEnded => account.open_claims -= 1,
            Tally::ClaimLapsed => account.claims_lapsed += 1,
            Tally::Spent(amount) => account.total_paid += amount,
            Tally::Earned(amount, _) => {
                account.total_earned += amount;
                account.tasks_completed += first;
            }
            Tally::EarnedByVerdict { amount, .. } => {
                account.judged_earned += amount;
                account.payers += first;
                account.repositories += second;
                *has_risen = true;
            }
            Tally::Scored(score) => {
                let position = account.score_count;
                account.score_count += 1;
                self.store.put(&keys::score(address, position), &score);
            }
        }
    }

    fn close(self, batch: u64) {
        let Self { store, mut accounts, .. } = self;
        let mut leaders = None;
        for Opened { address, account, is_in_batch, has_risen, .. } in &mut accounts {
            if *is_in_batch {
                store.put(&keys::account_batch(*address, account.batch_count), &batch);
                account.batch_count += 1;
            }
            store.put(&keys::account(*address), account);
            if *has_risen {
                rank(
                    leaders.get_or_insert_with(|| store.get_or_default(&keys::leaders())),
                    *address,
                    account,
                );
            }
        }
        if let Some(leaders) = leaders {
            store.put(&keys::leaders(), &leaders);
        }
    }
}

fn rank(leaders: &mut Vec<Leader>, address: Address, account: &Account) {
    let Account { judged_earned: total_earned, payers, repositories, .. } = *account;
    let tasks_completed = account.tasks_approved + account.tasks_partial;
    leaders.retain(|leader| leader.address[19] != address[19] || leader.address != address);
    let place = leaders.iter().take_while(|leader| leader.total_earned >= total_earned).count();
    leaders.insert(place, Leader { address, total_earned, tasks_completed, payers, repositories });
    leaders.truncate(limits::LEADERS);
}

/// The track-record points for a milestone of this amount. Only one score for each payer counts, and only from
/// milestones worth a tenth of this one, so a record cannot be bought with dust or from one friend.
pub(crate) fn track_record_bonus(store: &dyn Store, worker: Address, amount: Wei) -> u8 {
    let carried = store.get_or_default(&keys::carried_scores(worker));
    let mut payers = Vec::new();
    let mut sum = 0;
    for score in newest_scores(store, worker, carried).take(limits::BONUS_LOOKBACK as usize) {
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
