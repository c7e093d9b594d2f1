//! Pay that waits for an author to link their GitHub account.

use alloc::vec::Vec;

use super::State;
use super::effects::{HoldChange, Subject};
use crate::{Entry, EventKind, Hold, Place, Purpose, Purse, Share, Wei, limits};

impl State<'_> {
    /// Moves a sum from the pool to wait for the entry's author. `parts` says which funder would get how much back.
    pub(super) fn hold_for_author(&mut self, entry: &mut Entry, parts: Vec<Share>) {
        let amount: Wei = parts.iter().map(|part| part.amount).sum();
        let Some(author) = entry.author.as_ref().map(|author| author.id).filter(|_| amount > 0) else {
            return;
        };
        self.transfer(Subject::of(entry), Purpose::Held, amount, Place::POOL, Place::HELD);
        let hold = entry.hold.get_or_insert_default();
        let before = hold.amount();
        hold.until = self.now + limits::HOLD_TIME;
        hold.returns_to.extend(parts);
        self.effects.holds.push(HoldChange { author, entry: entry.number, before, after: before + amount });
    }

    /// Ends a hold: in the author's favour if they have an address by now, and otherwise in the funders'.
    pub(crate) fn end_hold(&mut self, mut entry: Entry) {
        let (Some(hold), Some(author)) = (entry.hold.take(), &entry.author) else { return };
        let (subject, Hold { pay, .. }, amount) = (Subject::of(&entry), &hold, hold.amount());
        self.effects.holds.push(HoldChange {
            author: author.id,
            entry: entry.number,
            before: amount,
            after: 0,
        });
        if let Some(payee) = self.payee(&entry) {
            if *pay > 0 {
                self.pay_worker(subject, Some(&mut entry), payee, *pay, Place::HELD);
            }
            self.pay_members(
                subject,
                Purpose::BondAwarded,
                amount - pay,
                Place::HELD,
                &self.team_of(payee, Some(&entry)),
            );
            self.log(EventKind::Collected, subject);
        } else {
            for &Share { address, amount } in &hold.returns_to {
                self.transfer(subject, Purpose::Refund, amount, Place::HELD, Purse::Credit.of(address));
            }
            if *pay > 0 {
                self.forget_held_pay(&entry, &hold);
            }
            self.log(EventKind::HoldReturned, subject);
        }
        self.save(&entry);
    }
}
