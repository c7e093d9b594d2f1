//! What the audit is shown of one call.

use std::collections::BTreeMap;
use std::rc::Rc;

use alloy_primitives::{Address, B256};
use escrow::{
    Brief, CaseFile, Declaration, Entry, EntryFile, EntryNumber, Event, EventKind, Inspection, Judgement,
    Line, Outcome, Purpose, Purse, Refusal, Validators, Verdict, Wei,
};

use crate::{Step, World};

pub(crate) struct Call<'a> {
    pub(crate) step: &'a Step,
    pub(crate) result: Result<Outcome, Refusal>,
    pub(crate) heard: Heard,
    pub(crate) changes: &'a [Change],
    /// After the call.
    pub(crate) world: &'a World,
}

impl Call<'_> {
    pub(crate) fn refusal(&self) -> Option<Refusal> {
        refusal_in(self.result)
    }
}

pub(crate) fn refusal_in(result: Result<Outcome, Refusal>) -> Option<Refusal> {
    match result {
        Ok(Outcome::Refused(refusal)) | Err(refusal) => Some(refusal),
        Ok(_) => None,
    }
}

/// What validators answered during a call.
#[derive(Default)]
pub(crate) struct Heard {
    /// The number of the pull request that they read.
    pub(crate) pull: Option<u64>,
    /// The numbers of a delivery's other pull requests, if they read it for the first time.
    pub(crate) others: Option<Vec<u64>>,
    /// Whether they found nothing at the link.
    pub(crate) is_gone: bool,
    /// With the head that it is on, for a pull request.
    pub(crate) verdict: Option<(Verdict, Option<String>)>,
    /// The id of the gist that they read.
    pub(crate) gist: Option<String>,
    /// The beacon's round that they asked for, and what they got.
    pub(crate) beacon: Option<(u64, Option<B256>)>,
}

pub(crate) struct Overheard<'a> {
    validators: &'a mut dyn Validators,
    pub(crate) heard: Heard,
}

impl<'a> Overheard<'a> {
    pub(crate) fn new(validators: &'a mut dyn Validators) -> Self {
        Self { validators, heard: Heard::default() }
    }
}

impl Validators for Overheard<'_> {
    fn inspect(&mut self, brief: &Brief) -> Inspection {
        let inspection = self.validators.inspect(brief);
        self.heard.is_gone |= matches!(inspection, Inspection::Refused(_));
        if let Inspection::Pinned(pin) = &inspection {
            self.heard.pull = pin.pull.as_ref().map(|pull| pull.number);
            let others = pin.parts.iter().filter_map(|part| Some(part.pull.as_ref()?.number));
            self.heard.others = brief.pin.is_none().then(|| others.collect());
        }
        inspection
    }

    fn judge(&mut self, brief: &Brief) -> Judgement {
        let judgement = self.validators.judge(brief);
        self.heard.is_gone |= judgement == Judgement::Wait(Refusal::PullHidden);
        if let Judgement::Decided(verdict) = &judgement {
            let head = brief.pin.as_ref().and_then(|pin| pin.pull.as_ref()).map(|pull| pull.head.clone());
            self.heard.verdict = Some((verdict.clone(), head));
        }
        judgement
    }

    fn read_gist(&mut self, id: &str, earlier: Option<Address>) -> Result<Declaration, Refusal> {
        self.heard.gist = Some(id.into());
        self.validators.read_gist(id, earlier)
    }

    fn read_beacon(&mut self, round: u64) -> Option<B256> {
        self.heard.beacon.insert((round, self.validators.read_beacon(round))).1
    }
}

/// One case, on either side of a call. Before it is opened it is empty.
#[derive(Clone)]
pub(crate) struct Change {
    pub(crate) before: Rc<CaseFile>,
    pub(crate) after: Rc<CaseFile>,
}

/// A milestone's outcome for one entry or, in a hire, for none. The amount may be 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Payment {
    pub(crate) index: usize,
    pub(crate) entry: Option<EntryNumber>,
    pub(crate) amount: Wei,
    /// What funders had back out of the payout, as paid before.
    pub(crate) spared: Wei,
    /// What the milestone held just before.
    pub(crate) out_of: Wei,
}

impl Payment {
    pub(crate) fn is(&self, percent: u8) -> bool {
        self.amount + self.spared == self.out_of * Wei::from(percent) / 100
    }
}

/// Whether the entry is still in its milestone's race.
pub(crate) fn is_racing(file: &CaseFile, entry: &Entry) -> bool {
    entry.ending.is_none() && file.milestones[entry.index()].settlement.is_none()
}

impl Change {
    pub(crate) fn lines(&self) -> &[Line] {
        &self.after.ledger[self.before.ledger.len()..]
    }

    pub(crate) fn events(&self) -> &[Event] {
        &self.after.timeline[self.before.timeline.len()..]
    }

    pub(crate) fn event(&self, kind: EventKind) -> Option<&Event> {
        self.events().iter().find(|event| event.kind == kind)
    }

    /// The entries that the caller did something to, as they are after the call.
    pub(crate) fn acted_on(&self) -> impl Iterator<Item = &EntryFile> {
        self.after.entries.iter().filter(|entry| {
            let is_named = self.events().iter().any(|it| it.entry == Some(entry.number) && it.by.is_some());
            is_named || self.before.entry(entry.number).is_none_or(|it| it.work != entry.work)
        })
    }

    /// The entries that were in a race before the call.
    pub(crate) fn racing(&self) -> impl Iterator<Item = &EntryFile> {
        self.before.entries.iter().filter(|entry| is_racing(&self.before, entry))
    }

    pub(crate) fn has_left_race(&self, entry: &Entry) -> bool {
        !is_racing(&self.after, &self.after.entries[entry.number as usize - 1])
    }

    /// A milestone has two when its front-runner is paid a part, and its award with that.
    pub(crate) fn payments(&self) -> Vec<Payment> {
        let mut payments = Vec::new();
        for (index, (before, after)) in self.before.milestones.iter().zip(&self.after.milestones).enumerate()
        {
            let is_it = |it: &&Event| it.kind == EventKind::Settled && it.milestone == Some(index as u32 + 1);
            let mut entries: Vec<_> = self.events().iter().filter(is_it).map(|event| event.entry).collect();
            let (mut left, mut gone) = (after.paid - before.paid, before.paid + before.refunded + after.fees);
            entries.extend((entries.is_empty() && left > 0).then_some(None));
            for (at, &entry) in entries.iter().enumerate() {
                let own =
                    entry.filter(|_| at + 1 < entries.len()).and_then(|number| self.after.entry(number));
                let amount = own.map_or(left, |entry| entry.paid);
                let spared = self.parts(entry, Purpose::Refund).values().sum();
                payments.push(Payment { index, entry, amount, spared, out_of: before.amount - gone });
                (left, gone) = (left - amount, gone + amount + spared);
            }
        }
        payments
    }

    /// The entry's own, or else the first on its milestone.
    pub(crate) fn payment_for(&self, entry: &Entry) -> Option<Payment> {
        let payments = self.payments().into_iter().filter(|payment| payment.index == entry.index());
        payments.min_by_key(|payment| payment.entry != Some(entry.number))
    }

    /// What each funder spent on an entry's pay, or was spared of it: their lines just before those of the pay.
    pub(crate) fn parts(&self, entry: Option<EntryNumber>, kind: Purpose) -> BTreeMap<Address, Wei> {
        let lines = self.lines().iter().rev().filter(|line| line.entry == entry);
        let is_pay = |line: &&Line| matches!(line.kind, Purpose::Pay | Purpose::Held);
        let before_pay =
            lines.skip_while(|line| !is_pay(line)).skip_while(|line| line.from.purse != Purse::Reward);
        let of_funders = before_pay.take_while(|line| line.from.purse == Purse::Reward);
        let of_kind = of_funders.filter(|line| line.kind == kind);
        of_kind.filter_map(|line| Some((line.from.owner?, line.amount))).collect()
    }
}
