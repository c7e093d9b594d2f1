//! Offers and previews.

use crate::scenario::*;

fn open_to(scenario: &Scenario, account: Address) -> Vec<ActionKind> {
    let offers = scenario.case().offers(account, scenario.world().now);
    offers.iter().filter(|offer| offer.refusal.is_none()).map(|offer| offer.kind).collect()
}

fn offer(scenario: &Scenario, account: Address, kind: ActionKind) -> Offer {
    scenario
        .case()
        .offers(account, scenario.world().now)
        .into_iter()
        .find(|offer| offer.kind == kind)
        .unwrap()
}

fn totals<const N: usize>(lines: &[Line], accounts: [Address; N]) -> [Wei; N] {
    accounts
        .map(|account| lines.iter().filter(|it| it.to == Purse::Credit.of(account)).map(|it| it.amount).sum())
}

#[test]
fn each_account_is_offered_its_own_actions() {
    use ActionKind::*;
    let scenario = Scenario::opened(staked());
    assert_eq!(open_to(&scenario, CREATOR), [Fund, SetTeam, Amend, Cancel]);
    assert_eq!(open_to(&scenario, WORKER), [Claim, Fund]);
    assert_eq!(open_to(&scenario, JURORS[0]), []);
    assert_eq!(offer(&scenario, WORKER, Claim).value, STAKE);
    assert_eq!(offer(&scenario, WORKER, Submit).refusal, Some(Refusal::InsufficientStake));

    let scenario = Scenario::judged(bounty(), 100);
    assert_eq!(open_to(&scenario, CREATOR), [SetTeam, Cancel, Finalize, Appeal, Agree]);
    assert_eq!(open_to(&scenario, WORKER), [WithdrawSubmission, Agree]);
    assert_eq!(
        (open_to(&scenario, STRANGER), offer(&scenario, STRANGER, Flag).value),
        (vec![Claim, Submit, Flag], BOND)
    );
}

#[test]
fn an_offer_that_only_time_holds_back_says_the_second_at_which_it_opens() {
    for (mut scenario, account, action, wait) in [
        (Scenario::claimed(bounty()), STRANGER, Action::Release, 7 * DAY + 1),
        (Scenario::submitted(hire()), WORKER, escalate(), 3 * DAY),
        (Scenario::submitted(hire()), CREATOR, Action::Reset, 7 * DAY),
        (Scenario::submitted(hire()), CREATOR, Action::RefundStuck, 14 * DAY),
        (Scenario::judged(bounty(), 100), WORKER, Action::Finalize, 7 * DAY),
    ] {
        assert_eq!(offer(&scenario, account, action.kind()).opens_at, Some(START + wait));
        scenario.wait(wait - 1);
        assert_eq!(
            scenario.act(account, action.clone()).err(),
            offer(&scenario, account, action.kind()).refusal
        );
        scenario.wait(1);
        assert_eq!(scenario.act(account, action), Ok(()));
    }
    assert_eq!(offer(&Scenario::submitted(hire()), STRANGER, ActionKind::Reset).opens_at, None);
}

#[test]
fn a_preview_before_the_verdict_is_what_each_verdict_then_pays() {
    let mut scenario = Scenario::claimed(staked());
    scenario.pay(BACKER, 333, Action::Fund).unwrap();
    scenario.act(WORKER, team(&[(WORKER, 67), (MATE, 33)])).unwrap();
    let accounts = [WORKER, MATE, CREATOR, BACKER];
    for payout in limits::PAYOUTS {
        let (preview, mut scenario) = (scenario.case().preview(0, None, payout, START), scenario.clone());
        scenario.complete(WORKER, payout);
        assert_eq!(totals(&preview.lines, accounts), scenario.credits(accounts));
    }
}

#[test]
fn a_preview_during_a_hearing_is_what_each_ruling_then_pays() {
    let mut scenario = Scenario::judged(staked(), 60);
    scenario.pay(WORKER, BOND, appeal()).unwrap();
    scenario.pay(STRANGER, BOND, flag(None)).unwrap();
    let accounts = [WORKER, CREATOR, STRANGER, JURORS[0], JURORS[1], JURORS[2]];
    for payout in limits::PAYOUTS {
        let (preview, mut scenario) = (scenario.case().preview(0, Some(1), payout, START), scenario.clone());
        scenario.rule(payout);
        scenario.settle();
        assert_eq!(totals(&preview.lines, accounts), scenario.credits(accounts));
    }
}

#[test]
fn the_preview_of_finalizing_includes_the_bond_of_a_lapsed_hearing() {
    let mut scenario = Scenario::judged(bounty(), 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.wait(18 * DAY);
    let preview =
        scenario.case().preview_call(&Act::new(1, None, Action::Finalize), WORKER, 0, scenario.world().now);
    assert_eq!(totals(&preview.lines, [WORKER, CREATOR]), [REWARD, BOND]);
    scenario.act(WORKER, Action::Finalize).unwrap();
    assert!(scenario.case().ledger.ends_with(&preview.lines));
}

#[test]
fn a_preview_promises_a_lapsed_worker_neither_pay_nor_stake() {
    let preview = Scenario::claimed(staked()).case().preview(0, None, 100, START + 8 * DAY);
    assert_eq!(totals(&preview.lines, [WORKER, Address::ZERO]), [0, REWARD]);
}

#[test]
fn a_preview_of_a_rejection_is_the_same_before_the_work_is_submitted() {
    let kept = Scenario::claimed(Terms { reopen_on_rejection: true, ..staked() });
    let mut canceled = kept.clone();
    canceled.act(CREATOR, Action::Cancel).unwrap();
    for (mut scenario, expected) in [(kept, [0, 50]), (canceled, [0, REWARD + 50])] {
        assert_eq!(totals(&scenario.case().preview(0, None, 0, START).lines, [WORKER, CREATOR]), expected);
        scenario.complete(WORKER, 0);
        assert_eq!(scenario.credits([WORKER, CREATOR]), expected);
    }
}

#[test]
fn a_preview_of_an_agreement_says_what_stays_open_for_rivals() {
    for (workers, refund, stays_open) in [(&[WORKER][..], 700, 0), (&[WORKER, RIVAL], 0, 700)] {
        let preview = Scenario::race(workers).case().preview_agreement(0, Some(1), 30, START);
        assert_eq!(
            (totals(&preview.lines, [WORKER, CREATOR]), preview.stays_open),
            ([300, refund], stays_open)
        );
    }
}

#[test]
fn terms_can_be_previewed_before_a_case_is_opened() {
    let draft = |terms| CaseFile::draft(terms, CREATOR, START, REWARD).unwrap();
    assert_eq!(
        totals(&draft(bounty()).preview(0, None, 40, START).lines, [Address::ZERO, CREATOR]),
        [400, 600]
    );
    assert_eq!(draft(merge_bounty()).preview(0, None, 40, START).stays_open, 600);
    assert_eq!(
        draft(merge_bounty()).preview(0, None, 0, START),
        Preview { lines: Vec::new(), stays_open: REWARD }
    );
}

#[test]
fn a_settled_milestone_shows_who_got_what() {
    let mut scenario = Scenario::claimed(bounty());
    scenario.pay(BACKER, 333, Action::Fund).unwrap();
    scenario.act(WORKER, team(&[(WORKER, 67), (MATE, 33)])).unwrap();
    scenario.complete(WORKER, 60);
    let accounts = [WORKER, MATE, CREATOR, BACKER];
    assert_eq!(totals(&scenario.case().ledger, accounts), scenario.credits(accounts));
    assert_eq!(scenario.case().preview(0, None, 100, scenario.world().now).lines, []);
}
