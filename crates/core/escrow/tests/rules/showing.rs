//! Offers, previews and summaries. The audit also holds offers and previews against every call in these tests.

use crate::scenario::*;

fn open_to(scenario: &Scenario, account: Address) -> Vec<ActionKind> {
    let offers = scenario.case().offers(account, scenario.world.now);
    offers.iter().filter(|offer| offer.refusal.is_none()).map(|offer| offer.kind).collect()
}

fn offer(scenario: &Scenario, account: Address, kind: ActionKind) -> Offer {
    scenario.case().offers(account, scenario.world.now).into_iter().find(|offer| offer.kind == kind).unwrap()
}

fn totals<const N: usize>(payments: &[Payment], accounts: [Address; N]) -> [Wei; N] {
    accounts.map(|account| payments.iter().filter(|one| one.to == account).map(|one| one.amount).sum())
}

#[test]
fn each_account_is_offered_its_own_actions() {
    use ActionKind::*;
    let scenario = Scenario::opened(staked());
    assert_eq!(open_to(&scenario, CREATOR), [Fund, SetTeam, Cancel]);
    assert_eq!(open_to(&scenario, WORKER), [Claim, Fund]);
    assert_eq!(open_to(&scenario, JURORS[0]), []);
    assert_eq!(offer(&scenario, WORKER, Claim).value, STAKE);
    assert_eq!(offer(&scenario, WORKER, Submit).refusal, Some(Refusal::InsufficientStake));

    let scenario = Scenario::judged(bounty(), 100);
    assert_eq!(open_to(&scenario, CREATOR), [Finalize, Appeal, Agree]);
    assert_eq!(open_to(&scenario, WORKER), [Agree]);
    assert_eq!((open_to(&scenario, STRANGER), offer(&scenario, STRANGER, Flag).value), (vec![Flag], BOND));
}

#[test]
fn an_offer_that_only_time_holds_back_says_the_second_at_which_it_opens() {
    for (mut scenario, account, action, wait) in [
        (Scenario::claimed(bounty()), STRANGER, Action::Release, 7 * DAY + 1),
        (Scenario::submitted(bounty()), WORKER, escalate(), 3 * DAY),
        (Scenario::submitted(bounty()), CREATOR, Action::Reset, 7 * DAY),
        (Scenario::submitted(bounty()), CREATOR, Action::RefundStuck, 14 * DAY),
        (Scenario::judged(bounty(), 100), WORKER, Action::Finalize, DAY),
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
    assert_eq!(offer(&Scenario::submitted(bounty()), STRANGER, ActionKind::Reset).opens_at, None);
}

#[test]
fn a_preview_before_the_verdict_is_what_each_verdict_then_pays() {
    let mut scenario = Scenario::claimed(staked());
    scenario.pay(BACKER, 333, Action::Fund).unwrap();
    scenario.act(WORKER, team(&[(WORKER, 67), (MATE, 33)])).unwrap();
    let accounts = [WORKER, MATE, CREATOR, BACKER];
    for payout in limits::PAYOUTS {
        let (preview, mut scenario) = (scenario.case().preview(0, payout, START), scenario.clone());
        scenario.complete(WORKER, payout);
        assert_eq!(totals(&preview.payments, accounts), scenario.credits(accounts));
    }
}

#[test]
fn a_preview_during_a_hearing_is_what_each_ruling_then_pays() {
    let mut scenario = Scenario::judged(staked(), 60);
    scenario.pay(WORKER, BOND, appeal()).unwrap();
    scenario.pay(STRANGER, BOND, flag(None)).unwrap();
    let accounts = [WORKER, CREATOR, STRANGER, JURORS[0], JURORS[1], JURORS[2]];
    for payout in limits::PAYOUTS {
        let (preview, mut scenario) = (scenario.case().preview(0, payout, START), scenario.clone());
        scenario.rule(payout);
        scenario.settle();
        assert_eq!(totals(&preview.payments, accounts), scenario.credits(accounts));
    }
}

#[test]
fn a_preview_includes_the_bond_of_a_lapsed_hearing() {
    let mut scenario = Scenario::judged(bounty(), 100);
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    assert_eq!(
        totals(&scenario.case().preview(0, 100, START + 7 * DAY).payments, [WORKER, CREATOR]),
        [REWARD, BOND]
    );
}

#[test]
fn a_preview_promises_a_lapsed_worker_neither_pay_nor_stake() {
    let preview = Scenario::claimed(staked()).case().preview(0, 100, START + 8 * DAY);
    assert_eq!(totals(&preview.payments, [WORKER, Address::ZERO]), [0, REWARD]);
}

#[test]
fn a_preview_of_a_rejection_is_the_same_before_the_work_is_submitted() {
    let kept = Scenario::claimed(Terms { reopen_on_rejection: true, ..staked() });
    let mut canceled = kept.clone();
    canceled.act(CREATOR, Action::Cancel).unwrap();
    for (mut scenario, expected) in [(kept, [STAKE, 0]), (canceled, [STAKE, REWARD])] {
        assert_eq!(totals(&scenario.case().preview(0, 0, START).payments, [WORKER, CREATOR]), expected);
        scenario.complete(WORKER, 0);
        assert_eq!(scenario.credits([WORKER, CREATOR]), expected);
    }
}

#[test]
fn a_preview_promises_a_worker_nothing_from_a_milestone_that_rejected_them() {
    let mut scenario =
        Scenario::claimed(Terms { reopen_on_rejection: true, milestones: shares(&[40, 60]), ..staked() });
    scenario.complete(WORKER, 0);
    let preview = scenario.case().preview(0, 100, scenario.world.now);
    assert_eq!(totals(&preview.payments, [WORKER, Address::ZERO]), [0, 400]);
}

#[test]
fn terms_can_be_previewed_before_a_case_is_opened() {
    let draft = Case::draft(Terms { reopen_on_rejection: true, ..bounty() }, CREATOR, START, REWARD).unwrap();
    assert_eq!(totals(&draft.preview(0, 40, START).payments, [Address::ZERO, CREATOR]), [400, 600]);
    assert_eq!(draft.preview(0, 0, START), Preview { payments: Vec::new(), reopens: true });
}

#[test]
fn a_settled_milestone_shows_who_got_what() {
    let mut scenario = Scenario::claimed(bounty());
    scenario.pay(BACKER, 333, Action::Fund).unwrap();
    scenario.act(WORKER, team(&[(WORKER, 67), (MATE, 33)])).unwrap();
    assert_eq!(scenario.case().settled_payments(0), []);
    scenario.complete(WORKER, 60);
    let accounts = [WORKER, MATE, CREATOR, BACKER];
    assert_eq!(totals(&scenario.case().settled_payments(0), accounts), scenario.credits(accounts));
    assert_eq!(scenario.case().preview(0, 100, scenario.world.now).payments, []);
}

/// Two funders alike, and three milestones of 400, 400 and 1,200, the first of which refunded 160.
fn refunded_and_unclaimed() -> Scenario {
    let mut scenario = Scenario::opened(Terms { milestones: shares(&[20, 20, 60]), ..bounty() });
    scenario.pay(BACKER, 1000, Action::Fund).unwrap();
    scenario.complete(WORKER, 60);
    scenario.wait(8 * DAY);
    scenario
}

#[test]
fn a_refund_shared_with_a_leaver_is_put_down_to_nobody_else() {
    let shown = |scenario: &Scenario, index| {
        let paid = totals(&scenario.case().settled_payments(index), [WORKER, CREATOR, BACKER]);
        (paid, scenario.case().untraced_refund(index))
    };
    let mut scenario = refunded_and_unclaimed();
    assert_eq!(shown(&scenario, 0), ([240, 80, 80], 0));
    scenario.act(BACKER, Action::Leave).unwrap();
    assert_eq!(shown(&scenario, 0), ([240, 0, 0], 160));

    scenario.on(2).complete(WORKER, 60);
    scenario.wait(8 * DAY);
    scenario.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!([shown(&scenario, 1), shown(&scenario, 2)], [([120, 80, 0], 0), ([0, 600, 0], 0)]);
}

#[test]
fn a_full_timeline_still_tells_whether_a_refund_can_be_traced() {
    for (leaves, untraced) in [(false, 0), (true, 160)] {
        let mut scenario = refunded_and_unclaimed();
        if leaves {
            scenario.act(BACKER, Action::Leave).unwrap();
        }
        (0..limits::TIMELINE_EVENTS).for_each(|_| scenario.pay(CREATOR, 1, Action::Tip).unwrap());
        assert_eq!(scenario.case().untraced_refund(0), untraced);
    }
}

#[test]
fn a_summary_says_whose_move_it_is_and_when_time_runs_out() {
    let mut scenario = Scenario::claimed(on_issue());
    let turn = |scenario: &Scenario| (scenario.case().summary().waiting_on, scenario.case().summary().due);
    assert_eq!(turn(&scenario), (vec![WORKER], Some(START + 7 * DAY)));
    assert!(scenario.case().summary().needs(CREATOR, START + 8 * DAY));
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Pays(100)).unwrap();
    assert_eq!(turn(&scenario), (vec![CREATOR], Some(START + DAY)));
    assert!(!scenario.case().summary().involves(JURORS[0]));
    scenario.pay(CREATOR, BOND, appeal()).unwrap();
    scenario.act(JURORS[1], vote(100)).unwrap();
    assert_eq!(turn(&scenario), (vec![JURORS[0], JURORS[2]], Some(START + 7 * DAY)));
    scenario.act(JURORS[2], vote(100)).unwrap();
    scenario.settle();

    let summary = scenario.case().summary();
    assert_eq!(turn(&scenario), (vec![], None));
    assert_eq!(
        (summary.worker, summary.score, summary.closed_at),
        (Some(WORKER), Some(100), Some(START + DAY))
    );
    assert_eq!((summary.repository.as_str(), summary.reward, summary.held), ("acme/widget", REWARD, 0));
    assert!(summary.involves(JURORS[0]) && !summary.involves(STRANGER));
}

#[test]
fn endless_calls_do_not_grow_a_case_without_end() {
    let mut scenario = Scenario::opened(Terms { reopen_on_rejection: true, ..bounty() });
    (10..70).for_each(|number| scenario.complete(person(number), 0));
    assert_eq!((scenario.case().timeline.len(), scenario.milestone().rejections.len()), (120, 50));
    assert_eq!(scenario.case().timeline[0].kind, EventKind::Opened);
}
