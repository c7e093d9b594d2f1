//! Runs a command: loads what it concerns, applies the rules, and writes only if they allow it.

use alloc::vec;
use alloc::vec::Vec;

use alloy_primitives::Address;

use crate::effects::{Effects, Tally};
use crate::rules::Transition;
use crate::validate::are_distinct;
use crate::{
    Action, Case, CaseId, Command, Context, EventKind, Funder, Milestone, Outcome, Purpose, Refusal,
    Registry, Store, Terms, Time, Validators, Wei, ensure, ledger, limits,
};

/// Sets a deployment up, once.
pub fn initialize(
    store: &mut dyn Store,
    owner: Address,
    roster: Vec<Address>,
    treasury: Address,
) -> Result<(), Refusal> {
    let registry = store.registry();
    ensure(registry.owner.is_zero(), Refusal::AlreadyInitialized)?;
    let roster = valid_roster(roster)?;
    store.put_registry(&Registry { owner: real(owner)?, treasury: real(treasury)?, roster, ..registry });
    Ok(())
}

/// An `Err` has changed nothing. A call that brought value is never an `Err`, short of `DepositTooLarge`.
pub fn execute(
    store: &mut dyn Store,
    validators: &mut dyn Validators,
    context: Context,
    command: Command,
) -> Result<Outcome, Refusal> {
    run(store, validators, context, command).or_else(|refusal| refuse(store, context, refusal))
}

/// Turns a call down. Some networks keep the value of a failed call, so one that brought value succeeds as a credit.
pub fn refuse(store: &mut dyn Store, context: Context, refusal: Refusal) -> Result<Outcome, Refusal> {
    ensure(context.value > 0, refusal)?;
    credit(store, context.caller, context.value)?;
    Ok(Outcome::Refused(refusal))
}

/// Books value that arrived for no case.
pub fn credit(store: &mut dyn Store, account: Address, value: Wei) -> Result<(), Refusal> {
    ensure(value <= limits::DEPOSIT, Refusal::DepositTooLarge)?;
    let (mut registry, mut effects) = (store.registry(), Effects::default());
    effects.pay(account, value, Purpose::Change);
    ledger::book(store, &mut registry, &effects);
    store.put_registry(&registry);
    Ok(())
}

fn run(
    store: &mut dyn Store,
    validators: &mut dyn Validators,
    context: Context,
    command: Command,
) -> Result<Outcome, Refusal> {
    ensure(context.value <= limits::DEPOSIT, Refusal::DepositTooLarge)?;
    ensure(context.value == 0 || command.is_payable(), Refusal::NotPayable)?;
    let mut registry = store.registry();
    let is_owner = registry.owner == context.caller && !registry.owner.is_zero();
    let mut outcome = Outcome::Done;
    match command {
        Command::Open { terms, reward } => outcome = open(store, &mut registry, context, terms, reward)?,
        Command::Act { case, milestone, action } => {
            outcome = act(store, validators, &mut registry, context, case, milestone, action)
                .map_err(|refusal| if milestone.is_some() { refusal.of_milestone() } else { refusal })?;
        }
        Command::Withdraw => outcome = withdraw(store, &mut registry, context.caller)?,
        Command::SetRoster(roster) => {
            ensure(is_owner, Refusal::OnlyOwner)?;
            registry.roster = valid_roster(roster)?;
        }
        Command::SetTreasury(treasury) => {
            ensure(is_owner, Refusal::OnlyOwner)?;
            registry.treasury = real(treasury)?;
        }
        Command::TransferOwnership(owner) => {
            ensure(is_owner, Refusal::OnlyOwner)?;
            registry.owner = real(owner)?;
        }
    }
    store.put_registry(&registry);
    Ok(outcome)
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

fn withdraw(store: &mut dyn Store, registry: &mut Registry, caller: Address) -> Result<Outcome, Refusal> {
    let mut account = store.account(caller);
    let amount = core::mem::take(&mut account.credit);
    ensure(amount > 0, Refusal::NothingToWithdraw)?;
    registry.credits -= amount;
    store.put_account(caller, &account);
    Ok(Outcome::Withdrawn(amount))
}

impl Case {
    /// The case that these terms would open, before it has an id and jurors. Also the basis of a payout preview.
    pub fn draft(terms: Terms, creator: Address, now: Time, reward: Wei) -> Result<Self, Refusal> {
        let terms = terms.checked(creator, now, reward).map_err(|problems| problems[0].1)?;
        let unstarted = |amount| Milestone { amount, ..Milestone::default() };
        let mut case = Self {
            id: 0,
            creator,
            created_at: now,
            jurors: terms.named_jurors.clone(),
            treasury: Address::ZERO,
            funders: vec![Funder { address: creator, amount: reward }],
            claim: None,
            proposed_team: Vec::new(),
            milestones: terms.amounts(reward).into_iter().map(unstarted).collect(),
            terms,
            tips: 0,
            timeline: Vec::new(),
        };
        case.log(EventKind::Opened, now, Some(creator), None);
        Ok(case)
    }
}

fn open(
    store: &mut dyn Store,
    registry: &mut Registry,
    context: Context,
    terms: Terms,
    reward: Wei,
) -> Result<Outcome, Refusal> {
    ensure(!registry.owner.is_zero(), Refusal::NotInitialized)?;
    let mut case = Case::draft(terms, context.caller, context.now, reward)?;
    ensure(context.value >= reward, Refusal::InsufficientDeposit)?;
    if case.jurors.is_empty() {
        case.jurors = seat_jurors(registry, &case)?;
    }
    registry.case_count += 1;
    registry.total_escrowed += reward;
    registry.active_escrow += reward;
    (case.id, case.treasury) = (registry.case_count, registry.treasury);

    let mut effects = Effects::default();
    effects.pay(context.caller, context.value - reward, Purpose::Change);
    effects.tally(context.caller, Tally::Created);
    ledger::book(store, registry, &effects);
    store.put_case(&case);
    Ok(Outcome::Opened(case.id))
}

/// The next three on the roster who are not party to the case.
fn seat_jurors(registry: &mut Registry, case: &Case) -> Result<Vec<Address>, Refusal> {
    let mut jurors = Vec::new();
    for _ in 0..registry.roster.len() {
        let seat = registry.next_seat as usize % registry.roster.len();
        registry.next_seat = seat as u32 + 1;
        let candidate = registry.roster[seat];
        if candidate != case.creator && Some(candidate) != case.terms.assignee {
            jurors.push(candidate);
        }
        if jurors.len() == limits::JURORS {
            return Ok(jurors);
        }
    }
    Err(Refusal::NotEnoughJurors)
}

fn act(
    store: &mut dyn Store,
    validators: &mut dyn Validators,
    registry: &mut Registry,
    context: Context,
    id: CaseId,
    milestone: Option<u32>,
    action: Action,
) -> Result<Outcome, Refusal> {
    let case = store.case(id).ok_or(Refusal::TaskNotFound)?;
    let index = if action.kind().is_for_case() { 0 } else { case.index_of(milestone)? };
    let (held, deposits, owing) = (case.held(), case.deposits(), case.owing_worker());
    let pulls: Vec<_> = (0..case.milestones.len()).map(|index| case.pull_in_use(index)).collect();
    let contribution = if action == Action::Fund { context.value } else { 0 };

    let mut transition = Transition::new(case, index, context, store, validators);
    let outcome = transition.play(action)?;
    let (case, effects) = transition.finish();

    // However the rules above change, one case can never reach another's money.
    let paid: Wei = effects.payments.iter().map(|payment| payment.amount).sum();
    assert!(held + deposits + context.value == case.held() + case.deposits() + paid);

    registry.total_escrowed += contribution;
    registry.active_escrow = registry.active_escrow + case.held() - held;
    registry.deposits = registry.deposits + case.deposits() - deposits;
    ledger::book(store, registry, &effects);
    if owing != case.owing_worker() {
        count_open_claim(store, owing, -1);
        count_open_claim(store, case.owing_worker(), 1);
    }
    for (index, before) in pulls.into_iter().enumerate() {
        let after = case.pull_in_use(index);
        if before != after {
            before.inspect(|pull| store.put_pull_used(pull, false));
            after.inspect(|pull| store.put_pull_used(pull, true));
        }
    }
    store.put_case(&case);
    Ok(outcome)
}

fn count_open_claim(store: &mut dyn Store, worker: Option<Address>, change: i32) {
    if let Some(worker) = worker {
        let mut account = store.account(worker);
        account.open_claims = account.open_claims.saturating_add_signed(change);
        store.put_account(worker, &account);
    }
}
