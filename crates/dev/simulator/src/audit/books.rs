//! Money is conserved, and every movement is in the ledger: its lines alone give every balance.

use std::collections::{BTreeMap, BTreeSet};

use alloy_primitives::Address;
use escrow::{CaseFile, CaseId, Line, Outcome, Place, Purpose, Purse, RecordKind, Wei, read};

use super::call::{Call, Change};

/// What one account has, by its own pages of the ledger.
#[derive(Clone, Copy, Default)]
struct Page {
    batches: u32,
    credit: i128,
}

#[derive(Clone, Default)]
pub(crate) struct Books {
    accounts: BTreeMap<Address, Page>,
    /// What each case holds in rewards, deposits and held pay.
    cases: BTreeMap<CaseId, [i128; 3]>,
}

fn net<'a>(lines: impl IntoIterator<Item = &'a Line>, is_it: impl Fn(Place) -> bool) -> i128 {
    let change =
        |line: &Line| line.amount as i128 * (i128::from(is_it(line.to)) - i128::from(is_it(line.from)));
    lines.into_iter().map(change).sum()
}

/// What a case's own lines leave in each of its purses.
pub(crate) fn holdings(file: &CaseFile, purse: Purse) -> BTreeMap<Address, Wei> {
    let mut sums: BTreeMap<Address, i128> = BTreeMap::new();
    for line in &file.ledger {
        for (place, sign) in [(line.to, 1), (line.from, -1)] {
            if let Some(owner) = place.owner.filter(|_| place.purse == purse) {
                *sums.entry(owner).or_default() += sign * line.amount as i128;
            }
        }
    }
    let held = |(owner, sum): (Address, i128)| (owner, sum.try_into().expect("ledger: a purse is overdrawn"));
    sums.into_iter().filter(|(_, sum)| *sum != 0).map(held).collect()
}

fn by_owner(sums: impl Iterator<Item = (Address, Wei)>) -> BTreeMap<Address, Wei> {
    let mut totals = BTreeMap::new();
    sums.filter(|(_, sum)| *sum > 0).for_each(|(owner, sum)| *totals.entry(owner).or_default() += sum);
    totals
}

impl Books {
    pub(crate) fn accounts(&self) -> Vec<Address> {
        self.accounts.iter().filter(|(_, page)| page.batches > 0).map(|(address, _)| *address).collect()
    }

    pub(super) fn check(&mut self, call: &Call) {
        call.changes.iter().for_each(|change| self.check_case(call, change));
        let lines = || call.changes.iter().flat_map(Change::lines);
        let mut accounts = BTreeSet::from([call.step.caller]);
        accounts.extend(lines().flat_map(|line| [line.from.owner, line.to.owner]).flatten());
        let written = call.world.store.written.iter().filter(|key| key[2] == RecordKind::Account as u8);
        accounts.extend(written.map(|key| Address::from_slice(&key[3..23])));
        for address in accounts {
            self.check_account(call, address, lines().filter(|line| line.names(address)).collect());
        }

        let registry = call.world.registry();
        let [rewards, deposits, held] = [0, 1, 2].map(|at| self.cases.values().map(|sums| sums[at]).sum());
        let totals: [i128; 4] = [rewards, deposits, held, self.accounts.values().map(|it| it.credit).sum()];
        let stored = [registry.active_escrow, registry.deposits, registry.held, registry.credits];
        assert_eq!(totals, stored.map(|sum| sum as i128), "ledger: it gives other totals than the registry");
        assert_eq!(totals.iter().sum::<i128>(), call.world.balance as i128, "ledger: it is not the balance");
    }

    fn check_account(&mut self, call: &Call, address: Address, in_cases: Vec<&Line>) {
        let page = self.accounts.entry(address).or_default();
        let read = read::ledger(&call.world.store, address, page.batches, read::LEDGER_PAGE);
        let lines = || read.rows.iter().map(|row| &row.line);
        page.batches = read.total;
        page.credit += net(lines(), |place| place == Purse::Credit.of(address));
        let credit = call.world.account(address).credit as i128;
        assert_eq!(page.credit, credit, "ledger: it gives {address} another credit than their account");

        let moved = match call.result {
            _ if address != call.step.caller => 0,
            Ok(Outcome::Withdrawn(amount)) => amount as i128,
            Ok(_) => -(call.step.value as i128),
            Err(_) => 0,
        };
        let booked = net(lines(), |place| place == Purse::Wallet.of(address));
        assert_eq!(booked, moved, "ledger: it does not show what {address}'s wallet sent or got");
        let listed: Vec<&Line> = lines().filter(|line| line.case.is_some()).collect();
        assert!(
            listed.len() == in_cases.len() && listed.iter().all(|line| in_cases.contains(line)),
            "ledger: {address}'s lines are not those of the cases"
        );
    }

    fn check_case(&mut self, call: &Call, change: &Change) {
        let (before, file) = (&change.before, &change.after);
        assert!(file.ledger.starts_with(&before.ledger), "ledger: an earlier line has changed");
        let is_sound =
            |line: &Line| line.amount > 0 && (line.at, line.case) == (call.step.now, Some(file.id));
        assert!(change.lines().iter().all(is_sound), "ledger: a line has no amount, or another time or case");
        assert_eq!(
            net(change.lines(), |place| place.purse == Purse::Pool),
            0,
            "ledger: the pool is not empty"
        );

        let rewards = by_owner(file.funders.iter().map(|funder| (funder.address, funder.held)));
        assert_eq!(holdings(file, Purse::Reward), rewards, "ledger: it gives the funders other parts");
        let unspent: Wei = file.milestones.iter().map(|it| it.amount - it.fees - it.paid - it.refunded).sum();
        assert_eq!(rewards.values().sum::<Wei>(), unspent, "ledger: the milestones hold another sum");

        let stakes = file.claims.iter().map(|claim| (claim.worker, claim.stake));
        let hearings =
            file.entries.iter().filter_map(|it| it.hearing.as_ref()).filter(|it| it.closed_at.is_none());
        let bonds = hearings.flat_map(|hearing| &hearing.challenges).map(|it| (it.by, it.bond));
        let deposits = by_owner(stakes.chain(bonds));
        assert_eq!(holdings(file, Purse::Deposit), deposits, "ledger: it gives other stakes and bonds");

        let is_held = |place: Place| place.purse == Purse::Held;
        let held_lines: Vec<&Line> =
            file.ledger.iter().filter(|it| is_held(it.from) || is_held(it.to)).collect();
        for entry in &file.entries {
            let booked = net(held_lines.iter().copied().filter(|it| it.entry == Some(entry.number)), is_held);
            let held: Wei = entry.hold.iter().flat_map(|hold| &hold.returns_to).map(|it| it.amount).sum();
            assert_eq!(booked, held as i128, "ledger: it holds another sum for entry {}", entry.number);
        }

        let spent: Wei =
            change.lines().iter().filter(|it| it.kind == Purpose::Spent).map(|it| it.amount).sum();
        let gone = |file: &CaseFile| file.milestones.iter().map(|it| it.paid + it.fees).sum::<Wei>();
        assert_eq!(spent, gone(file) - gone(before), "ledger: the funders spent another sum than was paid");
        let is_kept = |line: &Line| {
            line.kind != Purpose::Refund || line.from.owner.is_none_or(|it| line.to.owner == Some(it))
        };
        assert!(change.lines().iter().all(is_kept), "ledger: a funder's part is refunded to someone else");
        let in_purse = |purse| net(&file.ledger, |place| place.purse == purse);
        self.cases.insert(file.id, [Purse::Reward, Purse::Deposit, Purse::Held].map(in_purse));
    }
}
