use std::collections::BTreeMap;

use alloy_primitives::Address;
use escrow::{Action, Command, EventKind, Purpose, Terms, Wei, read};
use simulator::{DAY, GEN, JURORS, START, TREASURY, person, pull_url};

use super::*;
use crate::examples::{CREATOR, Example, PASSERBY, RIVAL, WORKER, merge_terms, on_entry};

const TIPPERS: [Address; 2] = [person(8), person(9)];

/// The rival forfeits a stake, the creator loses an appeal against the worker, and two strangers tip in one second.
fn eventful() -> Example {
    let vote = || on_entry(1, Action::Vote { payout: 100, reason: "Good".into() });
    let source_url = "https://github.com/acme/widget/issues/9".into();
    Example::open(Terms { stake_percent: 10, source: escrow::SourceKind::Issue, source_url, ..merge_terms() })
        .act(RIVAL, None, Action::Claim)
        .wait(8 * DAY)
        .pay(WORKER, 3 * GEN, Action::Claim)
        .enter(1, Some(WORKER))
        .merge(1)
        .judge(1, 100)
        .send(CREATOR, on_entry(1, Action::Appeal { grounds: "Bad".into() }))
        .send(WORKER, on_entry(1, Action::Answer { text: String::new() }))
        .send(JURORS[0], vote())
        .send(JURORS[1], vote())
        .send(PASSERBY, on_entry(1, Action::Finalize))
        .pay(TIPPERS[0], GEN, Action::Tip)
        .pay(TIPPERS[1], 2 * GEN, Action::Tip)
        .pay(TIPPERS[1], 1, Action::Tip)
        .wait(DAY)
        .call(WORKER, 0, Command::Withdraw)
}

fn statement(example: &Example, account: Address, filter: &Filter) -> Statement {
    Statement::new(account, read::ledger(&example.world.store, account, 0, u32::MAX).rows, filter)
}

/// No cell of these examples holds a comma.
fn table(statement: &Statement) -> Vec<BTreeMap<String, String>> {
    let csv = statement.csv();
    let cells =
        |line: &str| line.split(',').map(|cell| cell.trim_matches(['"', '\u{feff}']).into()).collect();
    let rows: Vec<Vec<String>> = csv.lines().map(cells).collect();
    assert!(rows.iter().all(|row| row.len() == rows[0].len()));
    rows[1..].iter().map(|row| rows[0].iter().cloned().zip(row.iter().cloned()).collect()).collect()
}

fn sum(statement: &Statement, column: &str) -> i128 {
    let wei = |cell: &str| {
        let amount = normalize::parse_gen(cell.trim_start_matches('-')).unwrap_or(0) as i128;
        if cell.starts_with('-') { -amount } else { amount }
    };
    table(statement).iter().map(|row| wei(&row[column])).sum()
}

#[test]
fn the_signed_columns_add_up_to_each_accounts_change_of_balance() {
    let (example, one) = (eventful(), GEN as i128);
    let withdrawn = 10 * one + 3 * one + 8 * one / 10 + 3 * one + 1;
    for (account, wallet) in [
        (CREATOR, -11 * one),
        (RIVAL, -one),
        (WORKER, withdrawn - 3 * one),
        (TIPPERS[0], -one),
        (TIPPERS[1], -2 * one - 1),
        (JURORS[0], 0),
        (TREASURY, 0),
    ] {
        let own = statement(&example, account, &Filter::default());
        let net = wallet + example.world.account(account).credit as i128;
        assert_eq!([sum(&own, "wallet_gen"), own.wallet()], [wallet; 2], "{account}");
        assert_eq!([sum(&own, "net_gen"), own.net()], [net; 2], "{account}");
    }
}

#[test]
fn stakes_bonds_forfeits_fees_and_tips_all_show() {
    let example = eventful();
    let totals = |account| -> Vec<(&str, Wei)> {
        let own = statement(&example, account, &Filter::default());
        own.totals().iter().for_each(|total| assert_eq!(sum(&own, total.column), total.amount as i128));
        own.totals().iter().map(|total| (total.column, total.amount)).collect()
    };
    assert_eq!(totals(RIVAL), [("stake_paid_gen", GEN), ("stake_lost_gen", GEN)]);
    assert_eq!(totals(JURORS[1]), [("juror_fee_gen", GEN / 10)]);
    assert_eq!(totals(TIPPERS[0]), [("tips_paid_gen", GEN)]);
    assert_eq!(
        totals(CREATOR),
        [
            ("funded_gen", 10 * GEN),
            ("stake_received_gen", GEN / 2),
            ("bond_paid_gen", GEN),
            ("spent_gen", 10 * GEN),
            ("bond_lost_gen", GEN)
        ]
    );
    assert_eq!(
        totals(WORKER)[..6],
        [
            ("paid_to_account_gen", 10 * GEN),
            ("stake_paid_gen", GEN),
            ("stake_received_gen", GEN),
            ("bond_received_gen", 8 * GEN / 10),
            ("tips_received_gen", 3 * GEN + 1),
            ("change_gen", 2 * GEN)
        ]
    );
}

#[test]
fn a_stake_that_went_to_two_accounts_is_one_loss() {
    let losses = [(RIVAL, Purpose::StakeForfeited, GEN), (CREATOR, Purpose::BondLost, GEN)];
    assert_eq!(who_lost_what(&eventful().case().ledger), losses);
}

#[test]
fn a_funders_payment_names_its_payee_issue_pull_request_and_date() {
    let rows = table(&statement(&eventful(), CREATOR, &Filter::default()));
    let paid = rows.iter().find(|row| row["kind"] == "SPENT").unwrap();
    assert_eq!(
        ["date_utc", "payee", "author", "issue", "pull_request", "repository"].map(|column| &paid[column]),
        [
            "2027-01-23T08:00:00Z",
            &WORKER.to_string(),
            "user1",
            "https://github.com/acme/widget/issues/9",
            &pull_url(1),
            "acme/widget"
        ]
    );
}

#[test]
fn filters_keep_a_period_with_both_its_ends_and_one_repository() {
    let example = eventful();
    let count = |filter: Filter| statement(&example, CREATOR, &filter).rows.len();
    assert_eq!(count(Filter { from: Some(START), to: Some(START), repo: None }), 1);
    assert_eq!(count(Filter { from: Some(START + 1), ..Filter::default() }), 4);
    assert_eq!(count(Filter { repo: Some("Acme/Widget".into()), ..Filter::default() }), 5);
    assert_eq!(count(Filter { repo: Some("acme/wid".into()), ..Filter::default() }), 0);
}

#[test]
fn a_bounty_with_no_issue_and_no_entry_is_found_by_its_repository() {
    let canceled = Example::open(merge_terms()).act(CREATOR, None, Action::Cancel);
    let filter = Filter { repo: Some("acme/widget".into()), ..Filter::default() };
    assert_eq!(statement(&canceled, CREATOR, &filter).rows.len(), 2);
}

#[test]
fn each_event_has_its_own_sums_even_within_one_second() {
    let moved = |happening: Happening| {
        let received: Wei = happening.receipts.iter().map(|receipt| receipt.total).sum();
        (happening.paid_in + received > 0).then_some((happening.event.kind, happening.paid_in, received))
    };
    assert_eq!(
        timeline(&eventful().case()).into_iter().filter_map(moved).collect::<Vec<_>>(),
        [
            (EventKind::Opened, 10 * GEN, 0),
            (EventKind::Claimed, GEN, 0),
            (EventKind::ClaimLapsed, 0, GEN),
            (EventKind::Claimed, GEN, 0),
            (EventKind::Challenged, GEN, 0),
            (EventKind::Ruled, 0, GEN),
            (EventKind::Settled, 0, 11 * GEN),
            (EventKind::Tipped, 0, GEN),
            (EventKind::Tipped, 0, 2 * GEN),
            (EventKind::Tipped, 0, 1),
        ]
    );
}

#[test]
fn held_pay_counts_once_wherever_it_is() {
    let receipts = |example: &Example| who_gets_what(&example.case().ledger);
    let only = |to, kind| [Receipt { to, total: 10 * GEN, parts: vec![(kind, 10 * GEN)] }];
    let mut held =
        Example::race().merge(3).judge(3, 100).wait(DAY).send(PASSERBY, on_entry(3, Action::Finalize));
    assert_eq!(receipts(&held), only(Recipient::Author, Purpose::Held));
    let gist = held.validators.forge.add_gist(3, PASSERBY, START);
    let collected = held.call(PASSERBY, 0, Command::Link(gist));
    assert_eq!(receipts(&collected), only(Recipient::Account(PASSERBY), Purpose::Pay));
}
