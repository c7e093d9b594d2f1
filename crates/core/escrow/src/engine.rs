//! Runs a command: loads what it concerns, applies the rules, and writes only if they allow it.

use alloc::string::String;
use alloc::vec;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::rules::effects::{Effects, HoldChange, Subject, Tally};
use crate::rules::{Records, State, Stored, Transition};
use crate::storage::{Writes, keys};
use crate::validate::are_distinct;
use crate::{
    Case, CaseId, Command, Context, Declaration, EventKind, Funder, HeldPay, Line, Link, Milestone, Outcome,
    Predecessor, Purpose, Purse, Refusal, Registry, Store, Terms, Time, Validators, Wei, books, ensure,
    limits, succession,
};

/// What a deployment starts with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Setup {
    pub roster: Vec<Address>,
    pub treasury: Address,
    pub predecessor: Option<Address>,
}

impl Setup {
    /// With no predecessor.
    pub fn new(roster: &[Address], treasury: Address) -> Self {
        Self { roster: roster.to_vec(), treasury, predecessor: None }
    }
}

/// Sets a deployment up, once.
pub fn initialize(store: &mut dyn Store, owner: Address, setup: Setup) -> Result<(), Refusal> {
    let Setup { roster, treasury, predecessor } = setup;
    let registry = store.get_or_default(&keys::registry());
    ensure(registry.owner.is_zero(), Refusal::AlreadyInitialized)?;
    let (roster, owner, treasury) = (valid_roster(roster)?, real(owner)?, real(treasury)?);
    store.put(&keys::roster(0), &roster);
    store.put(&keys::registry(), &Registry { owner, treasury, roster, predecessor, ..registry });
    Ok(())
}

/// An `Err` has changed nothing. A call that brought value is never an `Err`, short of `DepositTooLarge`.
pub fn execute(
    store: &mut dyn Store,
    validators: &mut dyn Validators,
    predecessor: &dyn Predecessor,
    context: Context,
    command: Command,
) -> Result<Outcome, Refusal> {
    let registry = store.get_or_default(&keys::registry());
    let outcome = Engine { store, validators, context, registry }.run(command, predecessor);
    outcome.or_else(|refusal| refuse(store, context, refusal))
}

/// Turns a call down. Some networks keep the value of a failed call, so one that brought value succeeds as a credit.
pub fn refuse(store: &mut dyn Store, context: Context, refusal: Refusal) -> Result<Outcome, Refusal> {
    ensure(context.value > 0, refusal)?;
    credit(store, context)?;
    Ok(Outcome::Refused(refusal))
}

/// Books a call's value, which arrived for no case, to its caller.
pub fn credit(store: &mut dyn Store, Context { caller, now, value }: Context) -> Result<(), Refusal> {
    ensure(value <= limits::DEPOSIT, Refusal::DepositTooLarge)?;
    if value > 0 {
        let mut registry = store.get_or_default(&keys::registry());
        let line = Line::new(now, Purpose::Change, value, Purse::Wallet.of(caller), Purse::Credit.of(caller));
        book_line(store, &mut registry, line);
        store.put(&keys::registry(), &registry);
    }
    Ok(())
}

fn book_line(store: &mut dyn Store, registry: &mut Registry, line: Line) {
    let mut effects = Effects::default();
    effects.batch.lines.push(line);
    books::book(store, registry, &effects);
}

fn real(address: Address) -> Result<Address, Refusal> {
    ensure(!address.is_zero(), Refusal::InvalidAddress)?;
    Ok(address)
}

/// The roster, if a deployment would take it.
pub fn valid_roster(roster: Vec<Address>) -> Result<Vec<Address>, Refusal> {
    let valid = (limits::JURORS..=limits::ROSTER).contains(&roster.len()) && are_distinct(&roster);
    ensure(valid, Refusal::InvalidRoster)?;
    Ok(roster)
}

impl Case {
    /// The case that these terms would open, before it has an id and jurors.
    pub(crate) fn draft(terms: Terms, creator: Address, now: Time, reward: Wei) -> Result<Self, Refusal> {
        let terms = terms.checked(creator, now, reward).map_err(|problems| problems[0].1)?;
        let unstarted = |amount| Milestone { amount, ..Milestone::default() };
        Ok(Self {
            creator,
            created_at: now,
            updated_at: now,
            agreed_deadline: terms.deadline,
            target: terms.target(),
            jurors: terms.named_jurors.clone(),
            funders: vec![Funder { address: creator, amount: reward, held: reward, leaves_at: None }],
            milestones: terms.amounts(reward).into_iter().map(unstarted).collect(),
            terms,
            ..Self::default()
        })
    }
}

struct Engine<'a> {
    store: &'a mut dyn Store,
    validators: &'a mut dyn Validators,
    context: Context,
    registry: Registry,
}

impl Engine<'_> {
    fn run(mut self, command: Command, predecessor: &dyn Predecessor) -> Result<Outcome, Refusal> {
        let Context { caller, value, .. } = self.context;
        ensure(value <= limits::DEPOSIT, Refusal::DepositTooLarge)?;
        ensure(value == 0 || command.is_payable(), Refusal::NotPayable)?;
        let is_owner = self.registry.owner == caller && !caller.is_zero();
        let mut outcome = Outcome::Done;
        match command {
            Command::Open { terms, reward, roster_revision } => {
                outcome = self.open(*terms, reward, roster_revision)?
            }
            Command::Act(act) => {
                let case = self.store.get(&keys::case(act.case)).ok_or(Refusal::TaskNotFound)?;
                let (names_milestone, mut act) = (act.milestone.is_some(), Some(act));
                let mut play = |transition: &mut Transition| {
                    act.take().map_or(Ok(Outcome::Done), |it| transition.play(it))
                };
                outcome = self
                    .change(case, &mut play)
                    .map_err(|refusal| if names_milestone { refusal.of_milestone() } else { refusal })?;
            }
            Command::Link(url) => {
                self.link(normalize::parse_gist(&url).or(Err(Refusal::InvalidGistUrl))?, None)?
            }
            Command::CarryScores(worker) => {
                succession::carry_scores(self.store, &self.registry, predecessor, worker)?
            }
            Command::CarryLink(author) => {
                ensure(self.registry.predecessor.is_some(), Refusal::NoPredecessor)?;
                let link = succession::earlier_link(self.store, predecessor, author)
                    .ok_or(Refusal::NothingToCarry)?;
                // The predecessor only says which gist to read, or its deployer could say who is paid here.
                self.link(
                    normalize::parse_gist(&link.gist).or(Err(Refusal::InvalidGistUrl))?,
                    link.contract,
                )?;
            }
            Command::Withdraw => outcome = self.withdraw()?,
            Command::SetRoster(roster) => {
                ensure(is_owner, Refusal::OnlyOwner)?;
                self.registry.roster = valid_roster(roster)?;
                self.registry.roster_revision += 1;
                self.store.put(&keys::roster(self.registry.roster_revision), &self.registry.roster);
            }
            Command::SetTreasury(treasury) => {
                ensure(is_owner, Refusal::OnlyOwner)?;
                self.registry.treasury = real(treasury)?;
            }
            Command::TransferOwnership(owner) => {
                ensure(is_owner, Refusal::OnlyOwner)?;
                self.registry.owner = real(owner)?;
            }
            Command::Retire(successor) => {
                ensure(is_owner, Refusal::OnlyOwner)?;
                self.registry.successor = Some(real(successor)?);
            }
        }
        self.store.put(&keys::registry(), &self.registry);
        Ok(outcome)
    }

    fn withdraw(&mut self) -> Result<Outcome, Refusal> {
        let Context { caller, now, .. } = self.context;
        let amount = self.store.get_or_default(&keys::account(caller)).credit;
        ensure(amount > 0, Refusal::NothingToWithdraw)?;
        let line =
            Line::new(now, Purpose::Withdrawal, amount, Purse::Credit.of(caller), Purse::Wallet.of(caller));
        book_line(self.store, &mut self.registry, line);
        Ok(Outcome::Withdrawn(amount))
    }

    fn open(&mut self, terms: Terms, reward: Wei, roster_revision: Option<u32>) -> Result<Outcome, Refusal> {
        let (Context { caller, now, .. }, registry) = (self.context, &mut self.registry);
        ensure(!registry.owner.is_zero(), Refusal::NotInitialized)?;
        ensure(registry.successor.is_none(), Refusal::Retired)?;
        let mut case = Case::draft(terms, caller, now, reward)?;
        let is_as_seen = roster_revision.is_none_or(|seen| seen == registry.roster_revision);
        ensure(is_as_seen || !case.jurors.is_empty(), Refusal::RosterChanged)?;
        (case.jurors, case.roster_revision) = (case.jurors_from(&registry.roster)?, registry.roster_revision);
        registry.case_count += 1;
        (case.id, case.treasury) = (registry.case_count, registry.treasury);
        self.change(case, &mut |transition| {
            let to = Purse::Reward.of(caller);
            transition.take_value(
                Subject::CASE,
                Purpose::Funding,
                reward,
                to,
                Refusal::InsufficientDeposit,
            )?;
            let state = &mut transition.state;
            transition.writes.put_texts(transition.store, state.case.id, &mut state.case.terms);
            state.tally(caller, Tally::Created);
            state.log(EventKind::Opened, Subject::CASE);
            Ok(Outcome::Opened(state.case.id))
        })
    }

    /// Relaying the same gist again goes on with the holds that one call had no room for.
    fn link(&mut self, gist: String, contract: Option<Address>) -> Result<(), Refusal> {
        let Declaration { author, address, created_at } = self.validators.read_gist(&gist, contract)?;
        let (slot, address) = (keys::link(author.id), Some(real(address)?));
        let link = self.store.get_or_default(&slot);
        let goes_on = (&link.gist, link.address) == (&gist, address) && link.collected < link.hold_count;
        ensure(created_at > link.created_at || goes_on, Refusal::GistNotNewer)?;
        let holds = link.collected..link.hold_count.min(link.collected + limits::HOLDS_A_CALL);
        let is_move = link.address.is_some() && link.address != address;
        let moved_at = if is_move { self.context.now } else { link.moved_at };
        let (login, collected) = (author.login, holds.end);
        self.store
            .put(&slot, &Link { login, address, gist, contract, created_at, moved_at, collected, ..link });
        for position in holds {
            let Some(held) = self.store.get(&keys::held_pay(author.id, position)) else { continue };
            let is_waiting =
                self.store.get(&keys::entry(held.case, held.entry)).is_some_and(|it| it.hold.is_some());
            let Some(case) = self.store.get(&keys::case(held.case)).filter(|_| is_waiting) else { continue };
            self.change(case, &mut |Transition { state, .. }| {
                state.entry(held.entry).into_iter().for_each(|entry| state.end_hold(entry));
                Ok(Outcome::Done)
            })?;
        }
        Ok(())
    }

    /// Applies `rules` to a case and, if they allow it, stores the records that they changed.
    fn change(
        &mut self,
        case: Case,
        rules: &mut dyn FnMut(&mut Transition) -> Result<Outcome, Refusal>,
    ) -> Result<Outcome, Refusal> {
        let (Context { caller, now, value }, id) = (self.context, case.id);
        let was_held = if case.batch_count == 0 { 0 } else { case.held() };
        let records = Stored { store: self.store, case: id };
        let mut transition = Transition {
            state: State::new(case, &records, now, Some(caller)),
            caller,
            value,
            store: records.store,
            validators: self.validators,
            writes: Writes::default(),
        };
        let outcome = rules(&mut transition)?;
        let Transition { mut state, value: change, mut writes, .. } = transition;
        state.transfer(
            Subject::CASE,
            Purpose::Change,
            change,
            Purse::Wallet.of(caller),
            Purse::Credit.of(caller),
        );
        let State { mut case, entries, claims, nodes, effects, .. } = state;

        entries.iter().for_each(|entry| writes.put(&keys::entry(id, entry.number), entry));
        nodes.iter().for_each(|(node, lead)| writes.put(&keys::node(id, *node), lead));
        effects.paid_pulls.iter().for_each(|paid| writes.put(&keys::paid_pull(&case, paid.pull), paid));
        for part in &effects.partly_paid {
            writes.put(&keys::partly_paid(id, part.milestone, part.pull), part);
        }
        for claim in &claims {
            if records.claim(claim.worker).is_none() {
                writes.put(&keys::claimant(id, case.claim_count), &claim.worker);
                case.claim_count += 1;
            }
            writes.put(&keys::claim(id, claim.worker), claim);
        }
        writes.commit(self.store);
        effects.holds.iter().for_each(|change| self.note_hold(id, change));

        // However the rules change, one case can never reach another's money.
        let (escrow, owed, held) = (self.registry.active_escrow, self.registry.owed(), case.held());
        let batch = books::book(self.store, &mut self.registry, &effects);
        assert!(
            self.registry.owed() == owed + value && self.registry.active_escrow + was_held == escrow + held
        );
        assert!(case.funders.iter().map(|funder| funder.held).sum::<Wei>() == held);

        self.store.put(&keys::case_batch(id, case.batch_count), &batch);
        (case.batch_count, case.updated_at) = (case.batch_count + 1, now);
        self.store.put(&keys::case(id), &case);
        self.store.case_changed(&case);
        Ok(outcome)
    }

    fn note_hold(&mut self, case: CaseId, change: &HoldChange) {
        let HoldChange { author, entry, before, after } = *change;
        let mut link = self.store.get_or_default(&keys::link(author));
        if before == 0 {
            self.store.put(&keys::held_pay(author, link.hold_count), &HeldPay { case, entry });
            link.hold_count += 1;
        }
        link.held = link.held + after - before;
        self.store.put(&keys::link(author), &link);
    }
}
