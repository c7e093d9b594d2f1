//! Offers, previews and summaries. The audit also holds offers and previews against every call in these tests.

use crate::desk::*;

fn open_to(desk: &Desk, account: Address) -> Vec<ActionKind> {
    let offers = desk.case().offers(account, desk.world.now);
    offers.iter().filter(|offer| offer.refusal.is_none()).map(|offer| offer.kind).collect()
}

fn offer(desk: &Desk, account: Address, kind: ActionKind) -> Offer {
    desk.case().offers(account, desk.world.now).into_iter().find(|offer| offer.kind == kind).unwrap()
}

fn totals<const N: usize>(payments: &[Payment], accounts: [Address; N]) -> [Wei; N] {
    accounts.map(|account| payments.iter().filter(|one| one.to == account).map(|one| one.amount).sum())
}

#[test]
fn each_account_is_offered_its_own_actions() {
    use ActionKind::*;
    let desk = Desk::opened(staked());
    assert_eq!(open_to(&desk, CREATOR), [Fund, SetTeam, Cancel]);
    assert_eq!(open_to(&desk, WORKER), [Claim, Fund]);
    assert_eq!(open_to(&desk, JURORS[0]), []);
    assert_eq!(offer(&desk, WORKER, Claim).value, STAKE);
    assert_eq!(offer(&desk, WORKER, Submit).refusal, Some(Refusal::InsufficientStake));

    let desk = Desk::judged(bounty(), 100);
    assert_eq!(open_to(&desk, CREATOR), [Finalize, Appeal, Agree]);
    assert_eq!(open_to(&desk, WORKER), [Agree]);
    assert_eq!((open_to(&desk, STRANGER), offer(&desk, STRANGER, Flag).value), (vec![Flag], BOND));
}

#[test]
fn an_offer_that_only_time_holds_back_says_the_second_at_which_it_opens() {
    for (mut desk, account, action, wait) in [
        (Desk::claimed(bounty()), STRANGER, Action::Release, 7 * DAY + 1),
        (Desk::submitted(bounty()), WORKER, escalate(), 3 * DAY),
        (Desk::submitted(bounty()), CREATOR, Action::Reset, 7 * DAY),
        (Desk::submitted(bounty()), CREATOR, Action::RefundStuck, 14 * DAY),
        (Desk::judged(bounty(), 100), WORKER, Action::Finalize, DAY),
    ] {
        assert_eq!(offer(&desk, account, action.kind()).opens_at, Some(START + wait));
        desk.wait(wait - 1);
        assert_eq!(desk.act(account, action.clone()).err(), offer(&desk, account, action.kind()).refusal);
        desk.wait(1);
        assert_eq!(desk.act(account, action), Ok(()));
    }
    assert_eq!(offer(&Desk::submitted(bounty()), STRANGER, ActionKind::Reset).opens_at, None);
}

#[test]
fn a_preview_before_the_verdict_is_what_each_verdict_then_pays() {
    let mut desk = Desk::claimed(staked());
    desk.pay(BACKER, 333, Action::Fund).unwrap();
    desk.act(WORKER, team(&[(WORKER, 67), (MATE, 33)])).unwrap();
    let accounts = [WORKER, MATE, CREATOR, BACKER];
    for payout in limits::PAYOUTS {
        let (preview, mut desk) = (desk.case().preview(0, payout, START), desk.clone());
        desk.complete(WORKER, payout);
        assert_eq!(totals(&preview.payments, accounts), desk.credits(accounts));
    }
}

#[test]
fn a_preview_during_a_hearing_is_what_each_ruling_then_pays() {
    let mut desk = Desk::judged(staked(), 60);
    desk.pay(WORKER, BOND, appeal()).unwrap();
    desk.pay(STRANGER, BOND, flag(None)).unwrap();
    let accounts = [WORKER, CREATOR, STRANGER, JURORS[0], JURORS[1], JURORS[2]];
    for payout in limits::PAYOUTS {
        let (preview, mut desk) = (desk.case().preview(0, payout, START), desk.clone());
        desk.rule(payout);
        desk.settle();
        assert_eq!(totals(&preview.payments, accounts), desk.credits(accounts));
    }
}

#[test]
fn a_preview_includes_the_bond_of_a_lapsed_hearing() {
    let mut desk = Desk::judged(bounty(), 100);
    desk.pay(CREATOR, BOND, appeal()).unwrap();
    assert_eq!(
        totals(&desk.case().preview(0, 100, START + 7 * DAY).payments, [WORKER, CREATOR]),
        [REWARD, BOND]
    );
}

#[test]
fn a_preview_promises_a_lapsed_worker_neither_pay_nor_stake() {
    let preview = Desk::claimed(staked()).case().preview(0, 100, START + 8 * DAY);
    assert_eq!(totals(&preview.payments, [WORKER, Address::ZERO]), [0, REWARD]);
}

#[test]
fn a_preview_of_a_rejection_is_the_same_before_the_work_is_submitted() {
    let kept = Desk::claimed(Terms { reopen_on_rejection: true, ..staked() });
    let mut canceled = kept.clone();
    canceled.act(CREATOR, Action::Cancel).unwrap();
    for (mut desk, expected) in [(kept, [STAKE, 0]), (canceled, [STAKE, REWARD])] {
        assert_eq!(totals(&desk.case().preview(0, 0, START).payments, [WORKER, CREATOR]), expected);
        desk.complete(WORKER, 0);
        assert_eq!(desk.credits([WORKER, CREATOR]), expected);
    }
}

#[test]
fn a_preview_promises_a_worker_nothing_from_a_milestone_that_rejected_them() {
    let mut desk =
        Desk::claimed(Terms { reopen_on_rejection: true, milestones: shares(&[40, 60]), ..staked() });
    desk.complete(WORKER, 0);
    let preview = desk.case().preview(0, 100, desk.world.now);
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
    let mut desk = Desk::claimed(bounty());
    desk.pay(BACKER, 333, Action::Fund).unwrap();
    desk.act(WORKER, team(&[(WORKER, 67), (MATE, 33)])).unwrap();
    assert_eq!(desk.case().settled_payments(0), []);
    desk.complete(WORKER, 60);
    let accounts = [WORKER, MATE, CREATOR, BACKER];
    assert_eq!(totals(&desk.case().settled_payments(0), accounts), desk.credits(accounts));
    assert_eq!(desk.case().preview(0, 100, desk.world.now).payments, []);
}

/// Two funders alike, and three milestones of 400, 400 and 1,200, the first of which refunded 160.
fn refunded_and_unclaimed() -> Desk {
    let mut desk = Desk::opened(Terms { milestones: shares(&[20, 20, 60]), ..bounty() });
    desk.pay(BACKER, 1000, Action::Fund).unwrap();
    desk.complete(WORKER, 60);
    desk.wait(8 * DAY);
    desk
}

#[test]
fn a_refund_shared_with_a_leaver_is_put_down_to_nobody_else() {
    let shown = |desk: &Desk, index| {
        let paid = totals(&desk.case().settled_payments(index), [WORKER, CREATOR, BACKER]);
        (paid, desk.case().untraced_refund(index))
    };
    let mut desk = refunded_and_unclaimed();
    assert_eq!(shown(&desk, 0), ([240, 80, 80], 0));
    desk.act(BACKER, Action::Leave).unwrap();
    assert_eq!(shown(&desk, 0), ([240, 0, 0], 160));

    desk.on(2).complete(WORKER, 60);
    desk.wait(8 * DAY);
    desk.act(CREATOR, Action::Cancel).unwrap();
    assert_eq!([shown(&desk, 1), shown(&desk, 2)], [([120, 80, 0], 0), ([0, 600, 0], 0)]);
}

#[test]
fn a_full_timeline_still_tells_whether_a_refund_can_be_traced() {
    for (leaves, untraced) in [(false, 0), (true, 160)] {
        let mut desk = refunded_and_unclaimed();
        if leaves {
            desk.act(BACKER, Action::Leave).unwrap();
        }
        (0..limits::TIMELINE_EVENTS).for_each(|_| desk.pay(CREATOR, 1, Action::Tip).unwrap());
        assert_eq!(desk.case().untraced_refund(0), untraced);
    }
}

#[test]
fn a_summary_says_whose_move_it_is_and_when_time_runs_out() {
    let mut desk = Desk::claimed(on_issue());
    let turn = |desk: &Desk| (desk.case().summary().waiting_on, desk.case().summary().due);
    assert_eq!(turn(&desk), (vec![WORKER], Some(START + 7 * DAY)));
    assert!(desk.case().summary().needs(CREATOR, START + 8 * DAY));
    desk.submit(WORKER).unwrap();
    desk.judge(Answer::Pays(100)).unwrap();
    assert_eq!(turn(&desk), (vec![CREATOR], Some(START + DAY)));
    assert!(!desk.case().summary().involves(JURORS[0]));
    desk.pay(CREATOR, BOND, appeal()).unwrap();
    desk.act(JURORS[1], vote(100)).unwrap();
    assert_eq!(turn(&desk), (vec![JURORS[0], JURORS[2]], Some(START + 7 * DAY)));
    desk.act(JURORS[2], vote(100)).unwrap();
    desk.settle();

    let summary = desk.case().summary();
    assert_eq!(turn(&desk), (vec![], None));
    assert_eq!(
        (summary.worker, summary.score, summary.closed_at),
        (Some(WORKER), Some(100), Some(START + DAY))
    );
    assert_eq!((summary.repository.as_str(), summary.reward, summary.held), ("acme/widget", REWARD, 0));
    assert!(summary.involves(JURORS[0]) && !summary.involves(STRANGER));
}

#[test]
fn endless_calls_do_not_grow_a_case_without_end() {
    let mut desk = Desk::opened(Terms { reopen_on_rejection: true, ..bounty() });
    (10..70).for_each(|number| desk.complete(person(number), 0));
    assert_eq!((desk.case().timeline.len(), desk.milestone().rejections.len()), (120, 50));
    assert_eq!(desk.case().timeline[0].kind, EventKind::Opened);
}
