//! The lines that record each movement of money, and their pages.

use crate::scenario::*;

fn rows(scenario: &Scenario, account: Address) -> Vec<read::LedgerRow> {
    read::ledger(&scenario.world().store, account, 0, u32::MAX).rows
}

#[test]
fn a_line_says_when_for_what_how_much_and_between_whom() {
    let mut scenario = Scenario::race(&[RIVAL, WORKER]);
    scenario.land(2, 100);
    scenario.settle();
    let line = |at, entry: Option<u32>, kind, from, to| Line {
        case: Some(1),
        milestone: entry.map(|_| 1),
        entry,
        ..Line::new(at, kind, REWARD, from, to)
    };
    let (reward, paid_at) = (Purse::Reward.of(CREATOR), START + 7 * DAY);
    let lines = [
        line(START, None, Purpose::Funding, Purse::Wallet.of(CREATOR), reward),
        line(paid_at, Some(2), Purpose::Spent, reward, Place::POOL),
        line(paid_at, Some(2), Purpose::Pay, Place::POOL, Purse::Credit.of(WORKER)),
    ];
    assert_eq!(scenario.case().ledger, lines);

    let row = |line| read::LedgerRow {
        line,
        title: "Fix the crash".into(),
        source_url: merge_bounty().source_url,
        repository: "acme/widget".into(),
        work_url: pull(2).url,
        author: simulator::author(account_of(WORKER)).login,
        payees: vec![WORKER],
    };
    assert_eq!(rows(&scenario, CREATOR)[1..], [row(lines[1])]);
    assert_eq!((rows(&scenario, WORKER), rows(&scenario, RIVAL)), (vec![row(lines[2])], vec![]));
}

#[test]
fn each_accounts_lines_add_up_to_its_change_of_balance() {
    let mut scenario = Scenario::opened(staked());
    scenario.pay(BACKER, 333, Action::Fund).unwrap();
    scenario.claim(RIVAL);
    scenario.wait(8 * DAY);
    scenario.pay(WORKER, 140, Action::Claim).unwrap();
    scenario.act(WORKER, team(&[(WORKER, 67), (MATE, 33)])).unwrap();
    scenario.submit(WORKER).unwrap();
    scenario.judge(Answer::Pays(40)).unwrap();
    scenario.pay(WORKER, 133, appeal()).unwrap();
    scenario.pay(STRANGER, 133, flag(None)).unwrap();
    scenario.rule(60);
    scenario.finalize(1).unwrap();
    scenario.pay(STRANGER, 7, Action::Tip).unwrap();
    assert_eq!(scenario.pay(BACKER, 5, Action::Fund), Err(Refusal::FundingClosed));

    let sent = [(CREATOR, 1000), (BACKER, 338), (RIVAL, 134), (WORKER, 273), (STRANGER, 140)];
    for (account, sent) in sent.into_iter().chain([MATE, TREASURY, JURORS[0], JURORS[1]].map(|it| (it, 0))) {
        let [credit] = scenario.credits([account]);
        if credit > 0 {
            assert_eq!(scenario.send(account, 0, Command::Withdraw), Ok(Outcome::Withdrawn(credit)));
        }
        let change = |purse: Purse| {
            rows(&scenario, account).iter().map(|row| row.line.change_at(purse.of(account))).sum()
        };
        let changes: [i128; 4] = [Purse::Wallet, Purse::Credit, Purse::Reward, Purse::Deposit].map(change);
        assert_eq!(changes, [credit as i128 - sent, 0, 0, 0]);
    }
    assert_eq!(scenario.world().balance, 0);
}

#[test]
fn a_refund_stays_with_the_funder_who_got_it_after_they_leave() {
    let mut scenario = Scenario::opened(Terms { milestones: shares(&[20, 80]), ..bounty() });
    scenario.pay(BACKER, 1000, Action::Fund).unwrap();
    scenario.complete(WORKER, 60);
    scenario.act(BACKER, Action::Leave).unwrap();
    let refunds = scenario.case().ledger.into_iter().filter(|line| line.kind == Purpose::Refund);
    assert_eq!(
        refunds.map(|line| (line.to.owner.unwrap(), line.milestone, line.amount)).collect::<Vec<_>>(),
        [(CREATOR, Some(1), 80), (BACKER, Some(1), 80), (BACKER, None, 800)]
    );
}

#[test]
fn pages_of_an_accounts_ledger_and_of_a_case_miss_and_repeat_nothing() {
    let mut scenario = Scenario::opened(bounty());
    (1..450).for_each(|amount| scenario.pay(CREATOR, amount, Action::Fund).unwrap());
    let expected: Vec<Wei> = [REWARD].into_iter().chain(1..450).collect();
    for (limit, pages) in [(7, 65), (150, 3), (u32::MAX, 3)] {
        let read = |start| read::ledger(&scenario.world().store, CREATOR, start, limit);
        let all: Vec<_> = std::iter::successors(Some(read(0)), |page| page.next.map(read)).collect();
        let amounts: Vec<_> = all.iter().flat_map(|page| &page.rows).map(|row| row.line.amount).collect();
        assert_eq!((all.len(), &amounts), (pages, &expected));
    }
    assert_eq!(read::ledger(&scenario.world().store, CREATOR, u32::MAX, 9).rows, []);

    let lines = |page| read::case_page(&scenario.world().store, 1, page).unwrap().ledger.len();
    assert_eq!([0, 1, 2, 3, u32::MAX].map(lines), [200, 200, 50, 0, 0]);
    assert_eq!(scenario.case().ledger.iter().map(|line| line.amount).collect::<Vec<_>>(), expected);
}

#[test]
fn a_cases_entries_and_claims_are_read_whole_across_pages() {
    let mut scenario = Scenario::opened(bounty());
    for number in 0..210 {
        scenario.act(fresh(number), Action::Claim).unwrap();
        scenario.act(fresh(number), Action::Submit(text(&number.to_string()))).unwrap();
    }
    let (case, workers) = (scenario.case(), (0..210).map(fresh).collect::<Vec<_>>());
    assert_eq!(case.entries.iter().map(|entry| entry.sender).collect::<Vec<_>>(), workers);
    assert_eq!(case.claims.iter().map(|claim| claim.worker).collect::<Vec<_>>(), workers);
    assert_eq!(case.timeline.len(), 421);
}
