//! A pull request that fits several of one creator's milestones earns the largest pay, in whatever order they settle.
//! Pay for a delivery counts as pay for each pull request in it.

use alloy_primitives::Address;

use super::State;
use crate::money::percent_down;
use crate::{Case, Decision, Entry, Funder, Hold, PaidPull, PartlyPaid, PullId, Purpose, Share, Wei};

impl PaidPull {
    pub fn amount(&self) -> Wei {
        self.parts.iter().map(|part| part.amount).sum()
    }

    /// Whether the entry would pay the same person, given the address that is linked to its author.
    pub(crate) fn went_to(&self, entry: &Entry, linked: Option<Address>) -> bool {
        let author = entry.author.as_ref().map(|author| author.id);
        // Held pay never reaches a worker line, and a maintainer can have it held by editing the line out.
        let is_paid_by_line = entry.address.is_some() && linked.is_none();
        let is_same_account = self.author.is_some() && self.author == author && !is_paid_by_line;
        is_same_account || (self.address.is_some() && self.address == linked.or(entry.address))
    }
}

impl Case {
    /// What counts as pay for an entry, of the pay for one of its pull requests. That is all of it, unless its milestone
    /// has paid a part for other work with that pull request in it: the rest is for work that completes it, or that meets
    /// criteria which the part was not for. Any other payout could be for the same work again.
    pub fn counted(&self, mut paid: PaidPull, parts: &[PartlyPaid], entry: &Entry) -> Option<PaidPull> {
        let completes = entry.payout.is_none_or(|it| it.percent == 100);
        let meets_none = entry.judging.is_some_and(|it| it.decision == Decision::Partial && it.met == 0);
        // An amendment of the criteria forgets which were met.
        let meets_others = self.milestones[entry.index()].met != 0 && !meets_none;
        // Alone, it is not let in after a part for merged work, which would be a second try with less.
        let is_other_work = |part: &PartlyPaid| {
            self.terms.is_joined(&entry.url)
                || (entry.merge.is_some() && (entry.is_pinned || part.was_unmerged))
        };
        if let Some(part) = parts.iter().find(|part| part.pull == paid.pull)
            && is_other_work(part)
            && (completes || (part.has_met_some && meets_others))
        {
            for share in &mut paid.parts {
                share.amount = share.amount.saturating_sub(Share::total(&part.earned, share.address));
            }
        }
        (paid.amount() > 0).then_some(paid)
    }
}

impl State<'_> {
    fn latest_pay(&self, pull: PullId) -> Option<PaidPull> {
        let in_this_call = self.effects.paid_pulls.iter().rfind(|paid| paid.pull == pull);
        in_this_call.cloned().or_else(|| self.records.paid_pull(&self.case, pull))
    }

    fn earlier_pay(&self, entry: &Entry, pull: PullId) -> Option<PaidPull> {
        self.case.counted(
            self.latest_pay(pull)?,
            self.records.partly_paid(entry.milestone, pull).as_slice(),
            entry,
        )
    }

    /// Only pay to the same person counts against an entry, or a maintainer could use the work up by paying themselves.
    pub(super) fn earlier_pay_to_payee(&self, entry: &Entry) -> Option<PaidPull> {
        let mut most: Option<PaidPull> = None;
        for pull in entry.pulls() {
            let paid = self.earlier_pay(entry, pull).filter(|paid| paid.went_to(entry, self.linked(entry)));
            if paid.as_ref().map(PaidPull::amount) > most.as_ref().map(PaidPull::amount) {
                most = paid;
            }
        }
        most
    }

    /// Whether its payee has already had as much for the pull request as its payout would give.
    pub(super) fn is_paid_elsewhere(&self, entry: &Entry) -> bool {
        let due = || percent_down(self.case.milestones[entry.index()].held(), entry.percent());
        self.earlier_pay_to_payee(entry).is_some_and(|paid| self.covers(&paid, entry, due()))
    }

    /// Whether earlier pay to the entry's payee is as much as `due`. What came from their own funds stands in only for
    /// their own part of it, or a creator could use the work up with its author's money.
    fn covers(&self, paid: &PaidPull, entry: &Entry, due: Wei) -> bool {
        // The address that was paid is theirs too, although they may have linked another since.
        let own = [self.payee(entry), paid.address];
        let counted = |share: &Share| {
            if !own.contains(&Some(share.address)) {
                return share.amount;
            }
            let place = self.case.funders.iter().position(|funder| funder.address == share.address);
            place.map_or(0, |at| self.funders_parts(Purpose::Spent, due)[at].min(share.amount))
        };
        paid.parts.iter().map(counted).sum::<Wei>() >= due
    }

    /// Whether earlier pay for one of its pull requests keeps a new entry out. `line` is the one that the case has
    /// pinned for it before.
    pub(super) fn is_used_up(
        &self,
        entry: &Entry,
        pull: PullId,
        pays_author: bool,
        line: Option<Address>,
    ) -> bool {
        let Some(paid) = self.earlier_pay(entry, pull) else { return false };
        let linked = self.linked(entry);
        let held = self.case.milestones[entry.index()].held();
        if paid.went_to(entry, linked) {
            // A part that was agreed or ruled on is all that its milestone owes for the work.
            return self.covers(&paid, entry, held)
                || (paid.case, paid.milestone) == (self.case.id, entry.milestone);
        }
        // Pay to a friend of the maintainer's must not keep the work from an author who has linked their account, or
        // whose address is pinned.
        let went_astray = linked.is_some() || (line.is_some() && line != paid.address);
        // Where the sender is paid, any address could be the earlier payee's, unless the creator chose it.
        !self.case.terms.is_hire() && (!pays_author || (paid.amount() >= held && !went_astray))
    }

    /// Adds what each funder has now paid for the entry to what they had paid its payee for each of its pull requests.
    pub(super) fn note_paid_pull(&mut self, entry: &Entry, parts: &[Wei]) {
        let (linked, author) = (self.linked(entry), entry.author.as_ref().map(|author| author.id));
        for pull in entry.pulls().into_iter().filter(|_| entry.paid > 0) {
            let own = self.latest_pay(pull).filter(|paid| paid.went_to(entry, linked));
            let own = own.map(|paid| paid.parts).unwrap_or_default();
            // Only this case's funders are kept, so that the record cannot be made to grow.
            let parts = (self.case.funders.iter().zip(parts))
                .map(|(&Funder { address, .. }, part)| Share {
                    address,
                    amount: Share::total(&own, address) + part,
                })
                .collect();
            self.effects.paid_pulls.push(PaidPull {
                pull,
                // An unlinked author's pay may have gone to a line that someone else wrote.
                author: author.filter(|_| linked.is_some() || entry.address.is_none()),
                address: linked.or(entry.address),
                case: self.case.id,
                milestone: entry.milestone,
                parts,
            });
        }
    }

    /// Notes that the entry's milestone has weighed its pull requests, paid a part and stays open.
    pub(super) fn note_partly_paid(&mut self, entry: &Entry) {
        // Jurors who raise a verdict do not say which further criteria they pay for.
        let challenged = entry.hearing.as_ref().and_then(|hearing| hearing.challenged_payout);
        let has_met_some = entry.criteria_met() != 0 && challenged.is_none_or(|it| it == entry.percent());
        for pull in entry.pulls() {
            // Only the latest of joined pull requests can be unmerged.
            let (milestone, was_unmerged) =
                (entry.milestone, entry.pull == Some(pull) && entry.was_heard_unmerged());
            let earned = self.latest_pay(pull).map(|paid| paid.parts).unwrap_or_default();
            self.effects.partly_paid.push(PartlyPaid { milestone, pull, earned, has_met_some, was_unmerged });
        }
    }

    /// Held pay that nobody received does not count against the pull request.
    pub(super) fn forget_held_pay(&mut self, entry: &Entry, hold: &Hold) {
        let paid = entry.pull.and_then(|pull| self.latest_pay(pull));
        let Some(mut paid) = paid.filter(|paid| paid.address.is_none()) else { return };
        // The pay was added last, after any bonds.
        let mut left = hold.pay;
        for returned in hold.returns_to.iter().rev() {
            let pay = returned.amount.min(left);
            left -= pay;
            for part in paid.parts.iter_mut().filter(|part| part.address == returned.address) {
                part.amount = part.amount.saturating_sub(pay);
            }
        }
        if let Some(mut part) = self.records.partly_paid(entry.milestone, paid.pull) {
            for share in &mut part.earned {
                share.amount = share.amount.min(Share::total(&paid.parts, share.address));
            }
            self.effects.partly_paid.push(part);
        }
        self.effects.paid_pulls.push(paid);
    }
}
