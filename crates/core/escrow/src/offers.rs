//! The actions open to an account, worked out by the contract's own guards.

use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::rules::{Focus, State};
use crate::{
    Act, Action, ActionKind, CaseFile, Direction, EntryFile, EntryNumber, Finalizing, Proof, Refusal, Scope,
    Time, Wei,
};

/// An action that fits the state of a case, and whether one account may take it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Offer {
    pub kind: ActionKind,
    /// What `Act` takes: `None` for the whole case and for a plain bounty, else counted from 1.
    pub milestone: Option<u32>,
    pub entry: Option<EntryNumber>,
    /// The least to send with it: a stake, a bond, or the smallest contribution or tip.
    pub value: Wei,
    /// Why this account may not take it now.
    pub refusal: Option<Refusal>,
    /// When it opens, if only time stands in the way.
    pub opens_at: Option<Time>,
    /// What finalizing would do, now or once it opens.
    pub finalizing: Option<Finalizing>,
}

impl Offer {
    /// The contract speaks of a milestone when the call names one.
    fn worded_for(self, milestone: Option<u32>) -> Self {
        if milestone.is_some() {
            Self { refusal: self.refusal.map(Refusal::of_milestone), ..self }
        } else {
            self
        }
    }
}

impl CaseFile {
    /// Every action that the case's state allows: for the whole case, then for each milestone and its entries.
    /// The contract can still refuse an offered action for its arguments, or for what validators find.
    pub fn offers(&self, account: Address, now: Time) -> Vec<Offer> {
        if let Some(rules) = self.other_rules {
            return rules.offers_at(self, account, now);
        }
        let (mut state, mut offers) = (self.state(now), Vec::new());
        let mut add = |state: &mut State, focus: &Focus, is_listed: &dyn Fn(ActionKind) -> bool| {
            for kind in ActionKind::ALL.iter().copied().filter(|kind| is_listed(*kind)) {
                // A party's flag is an appeal, so each account is shown the one that is theirs.
                let is_theirs = state.as_meant(kind, focus, account) == kind
                    && (kind != ActionKind::Appeal || state.is_party_to(focus, account));
                if is_theirs && state.fits(kind, focus, account).is_ok() {
                    let offer = self.offer(state, kind, focus, account);
                    offers.push(offer.worded_for(offer.milestone));
                }
            }
        };
        add(&mut state, &Focus::default(), &|kind| kind.scope() == Scope::Case);
        for (index, milestone) in self.milestones.iter().enumerate() {
            let focus = state.focus_on(index, None);
            add(&mut state, &focus, &|kind| match kind {
                ActionKind::Agree => milestone.race.live == 0,
                _ => matches!(kind, ActionKind::Submit | ActionKind::ExtendMilestone | ActionKind::Award),
            });
            for file in self.entries_on(index) {
                let focus = state.focus_on(index, state.entry(file.number));
                // A hire is settled by agreement with or without the entries that have ended.
                let is_moot = self.terms.is_hire() && !file.is_live();
                add(&mut state, &focus, &|kind| kind.scope() == Scope::Entry && !is_moot);
            }
        }
        offers
    }

    /// The offer that a call means, with the milestone and entry that the contract would take it for.
    /// It is an `Err` if the action does not fit the case. The action's arguments are not looked at, but for an award's link.
    pub fn offer_for(&self, act: &Act, account: Address, now: Time) -> Result<Offer, Refusal> {
        if let Some(rules) = self.other_rules {
            return rules.offer_for(self, act, account, now);
        }
        let (mut state, kind) = (self.state(now), act.action.kind());
        let mut offer = || {
            let focus = match &act.action {
                Action::Award { url, .. } if !url.is_empty() && act.entry.is_none() => {
                    let index = self.index_of(act.milestone)?;
                    let proof = self.terms.read_proof(index, &Proof::of_link(url))?;
                    state.focus_on_award(index, self.entry_of_link(index, &proof.url).map(|it| it.number))
                }
                _ => state.focus(kind, act.milestone, act.entry, account)?,
            };
            let kind = state.as_meant(kind, &focus, account);
            state.fits(kind, &focus, account)?;
            Ok(self.offer(&mut state, kind, &focus, account).worded_for(act.milestone))
        };
        offer().map_err(
            |refusal: Refusal| if act.milestone.is_some() { refusal.of_milestone() } else { refusal },
        )
    }

    /// Why the contract's guards would turn this call down at that time, whatever its arguments and value.
    pub fn refusal_of(&self, act: &Act, account: Address, now: Time) -> Option<Refusal> {
        self.offer_for(act, account, now).map_or_else(Some, |offer| offer.refusal)
    }

    /// Whether the entry's payee can now submit it again, to have a verdict in place of its hearing.
    pub fn may_start_again(&self, entry: &EntryFile, now: Time) -> bool {
        let is_fit = entry.is_live() && self.lets_start_again(entry, now);
        let submit = Act::new(self.id, Some(entry.milestone), Action::Submit(Proof::default()));
        is_fit && entry.payee().is_some_and(|payee| self.refusal_of(&submit, payee, now).is_none())
    }

    fn offer(&self, state: &mut State, kind: ActionKind, focus: &Focus, account: Address) -> Offer {
        // With no link to go by, a submission is taken to be of a pull request that the account has entered.
        let is_theirs = |it: &&EntryFile| state.has_raced_for(it, account);
        let own =
            (kind == ActionKind::Submit).then(|| self.entries_on(focus.index).find(is_theirs)).flatten();
        let meant = own.map(|own| state.focus_on(focus.index, state.entry(own.number)));
        let (now, refusal) = (state.now, state.may(kind, meant.as_ref().unwrap_or(focus), account).err());
        let mut opens_at = None;
        if refusal.is_some() {
            for time in state.turning_points(kind, focus, account).into_iter().filter(|time| *time > now) {
                state.now = time;
                if opens_at.is_none_or(|earliest| time < earliest) && state.may(kind, focus, account).is_ok()
                {
                    opens_at = Some(time);
                }
            }
        }
        state.now = opens_at.unwrap_or(now);
        let entry = focus.entry.as_ref();
        let finalizing =
            entry.filter(|_| kind == ActionKind::Finalize).and_then(|it| state.finalizing(it, account).ok());
        state.now = now;
        let value = match kind {
            ActionKind::Claim => state.case.required_stake(),
            ActionKind::Fund => state.case.minimum_contribution(account),
            ActionKind::Tip => 1,
            ActionKind::Appeal | ActionKind::Flag => entry.map_or(0, |entry| {
                // A flag that turns out to be for the worker gets the difference back.
                let is_for_worker =
                    entry.percent() == 0 || (focus.payee == Some(account) && !state.case.is_funder(account));
                state.bond(entry, if is_for_worker { Direction::Up } else { Direction::Down }, account)
            }),
            ActionKind::Escalate => entry.map_or(0, |entry| state.escalation_bond(entry)),
            _ => 0,
        };
        let milestone =
            (kind.scope() != Scope::Case && !self.terms.is_plain()).then_some(focus.index as u32 + 1);

        Offer {
            kind,
            milestone,
            entry: entry.map(|entry| entry.number),
            value,
            refusal,
            opens_at,
            finalizing,
        }
    }
}

impl State<'_> {
    fn is_party_to(&self, focus: &Focus, account: Address) -> bool {
        self.case.is_funder(account) || focus.payee == Some(account)
    }

    fn as_meant(&self, kind: ActionKind, focus: &Focus, account: Address) -> ActionKind {
        if kind == ActionKind::Flag && self.is_party_to(focus, account) { ActionKind::Appeal } else { kind }
    }
}
