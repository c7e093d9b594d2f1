use alloy_primitives::Address;
use escrow::{Action, Command, EntryStatus, Refusal, limits};
use normalize::{Reply, Web};
use serde_json::json;
use simulator::{DAY, GEN, START};

use super::*;
use crate::examples::{CREATOR, Example, PASSERBY, RIVAL, WORKER, on_entry};

const NEWCOMER: Address = simulator::person(30);

/// What waits for the author of the pull request and the entry with this number.
fn waiting(example: &Example, author: u64, wallet: Option<Address>) -> Waiting {
    let claimant = Claimant { login: format!("USER{author}"), case: Some(1), wallet, ..Claimant::default() };
    let link = escrow::read::link(&example.world.store, None, author);
    let mut waiting = Waiting::new(&claimant, link, &[example.case()], example.now());
    let credit = |address| (address, escrow::read::account(&example.world.store, address).credit);
    waiting.credits = waiting.addresses().into_iter().map(credit).filter(|it| it.1 > 0).collect();
    waiting
}

fn settled(entry: u32, payout: u8) -> Example {
    let due = Example::race().merge(entry).judge(entry, payout).wait(DAY);
    due.send(PASSERBY, on_entry(entry, Action::Finalize))
}

fn linked(mut example: Example, author: u64, address: Address) -> Example {
    let gist = example.validators.forge.add_gist(author, address, example.world.now);
    example.call(PASSERBY, 0, Command::Link(gist))
}

#[test]
fn a_newcomer_connects_links_waits_for_the_fee_and_withdraws() {
    let held = settled(3, 100);
    let before = waiting(&held, 3, None);
    assert_eq!(before.sums(), [(10 * GEN, "held for this account")]);
    assert_eq!(before.pays[0].stage, PayStage::Held { until: held.now() + limits::HOLD_TIME });
    assert_eq!([before.step(), waiting(&held, 3, Some(NEWCOMER)).step()], [Step::Connect, Step::Link]);

    let credited = linked(held, 3, NEWCOMER);
    let after = waiting(&credited, 3, Some(NEWCOMER));
    assert_eq!(
        (after.sums(), after.step()),
        (vec![(10 * GEN, "ready to withdraw")], Step::Withdraw(10 * GEN))
    );
    assert_eq!(Waiting { fee: Fee::Lacking, ..after }.step(), Step::AwaitFee(10 * GEN));

    let done = waiting(&credited.call(NEWCOMER, 0, Command::Withdraw), 3, Some(NEWCOMER));
    assert_eq!((done.sums(), done.step()), (vec![], Step::Nothing));
    assert_eq!(done.without_sums("ada"), "10 GEN has been withdrawn. Nothing more is waiting for ada.");
}

#[test]
fn approved_pay_is_the_sum_that_settling_brings_and_can_be_linked_early() {
    let approved = Example::race().merge(3).judge(3, 60);
    let before = waiting(&approved, 3, Some(NEWCOMER));
    assert_eq!((before.sums(), before.step()), (vec![(6 * GEN, "approved, not yet settled")], Step::Link));
    assert_eq!(before.pays[0].stage, PayStage::Approved { due: approved.now() + DAY });
    assert_eq!(waiting(&settled(3, 60), 3, None).sums()[0].0, 6 * GEN);
    assert_eq!(waiting(&linked(approved, 3, NEWCOMER), 3, Some(NEWCOMER)).step(), Step::AwaitPay);
}

#[test]
fn only_the_entry_that_is_to_be_paid_is_promised_anything() {
    let example = Example::race().merge(2).judge(2, 100).wait(1).merge(3).judge(3, 100);
    let stage = |example: &Example, author| waiting(example, author, None).pays[0].stage;
    assert_eq!(stage(&example, 3), PayStage::Behind);
    assert_eq!(stage(&example, 1), PayStage::Undecided(EntryStatus::Submitted));
    assert_eq!([1, 2, 3].map(|author| waiting(&example, author, None).sums().len()), [0, 1, 0]);
    assert_eq!(stage(&settled(2, 100), 3), PayStage::Unpaid(EntryStatus::Outrun));
    assert_eq!(waiting(&settled(2, 100), 3, Some(NEWCOMER)).step(), Step::Nothing);

    let award = Action::Award { url: String::new(), percent: 100 };
    let awarded = Example::race().send(CREATOR, on_entry(3, award));
    assert_eq!(waiting(&awarded, 3, None).sums(), [(10 * GEN, "approved, not yet settled")]);
}

#[test]
fn an_address_in_the_pull_request_only_withdraws_and_another_wallet_is_told_so() {
    let paid = settled(2, 100);
    let step = |example: &Example, wallet| waiting(example, 2, wallet).step();
    assert_eq!(step(&paid, None), Step::Connect);
    assert_eq!(step(&paid, Some(WORKER)), Step::Withdraw(10 * GEN));
    assert_eq!(step(&paid, Some(RIVAL)), Step::Switch(WORKER));
    // A later link does not move what has been credited.
    assert_eq!(step(&linked(paid, 2, NEWCOMER), Some(NEWCOMER)), Step::Switch(WORKER));
}

#[test]
fn pay_that_went_back_is_not_shown_as_waiting() {
    let lapsed = settled(3, 100).wait(limits::HOLD_TIME);
    let said = |example: &Example| waiting(example, 3, None).pays[0].describe(example.now(), |_| "".into());
    assert!(said(&lapsed).contains("its time is up"));
    let returned = lapsed.send(PASSERBY, on_entry(3, Action::Finalize));
    assert!(said(&returned).contains("went back to the funders"));
    assert_eq!(waiting(&returned, 3, Some(NEWCOMER)).step(), Step::Nothing);
}

#[test]
fn whoever_takes_a_login_is_not_shown_the_pay_of_its_last_owner() {
    let claimant = Claimant { login: "user3".into(), id: Some(99), case: Some(1), ..Claimant::default() };
    assert_eq!(Waiting::new(&claimant, Default::default(), &[settled(3, 100).case()], START).pays, []);
}

#[test]
fn holds_that_a_linking_left_are_released_by_the_same_gist_or_by_withdrawing() {
    let mut left = waiting(&settled(3, 100), 3, Some(NEWCOMER));
    let link = escrow::Link { address: Some(NEWCOMER), gist: "abc".into(), ..left.link.link.clone() };
    left.pays[0].payee = Some(NEWCOMER);
    let mut carried = left.clone();
    left.link.link = link.clone();
    carried.link.earlier = Some(link);
    assert_eq!([left.step(), carried.step()], [Step::LinkAgain("abc".into()), Step::Withdraw(10 * GEN)]);
}

#[test]
fn the_search_takes_the_largest_approved_cases_and_counts_the_rest() {
    let approved = Example::race().merge(3).judge(3, 100).case().summary();
    let mut rows: Vec<_> =
        (1..=25).map(|id| escrow::Summary { id, held: id.into(), ..approved.clone() }).collect();
    rows.push(escrow::Summary { id: 26, ..Example::race().case().summary() });
    assert_eq!(cases_to_search(&rows), ((6..=25).rev().collect(), 5));
}

struct Gists(u16, serde_json::Value);

impl Web for Gists {
    fn get(&mut self, url: &str) -> Option<Reply> {
        assert_eq!(url, "https://api.github.com/gists/abc123");
        Some(Reply { status: self.0, body: self.1.to_string().into(), ..Reply::default() })
    }
}

#[test]
fn a_gist_passes_only_if_it_links_this_account_to_this_wallet() {
    let expected =
        Expected { login: "Ada".into(), address: NEWCOMER, chain_id: 7, contract: CREATOR, later_than: 0 };
    let gist = |owner: &str, is_public: bool, says: Expected| {
        let (owner, file) = (json!({ "login": owner, "id": 1 }), json!({ "content": says.text() }));
        json!({ "owner": owner, "public": is_public, "created_at": "2027-01-01T00:00:00Z", "files": { "a": file } })
    };
    let own = || expected.clone();
    let check =
        |status, body| check_gist(&mut Gists(status, body), " <gist.github.com/@x/ABC123#file-a>\n", &own());
    let (url, refused) = ("https://gist.github.com/Ada/abc123", |why| Err(GistError::Refused(why)));

    assert_eq!(check(200, gist("ada", true, own())), Ok(CheckedGist { url: url.into(), was_read: true }));
    assert_eq!(check(403, json!({})), Ok(CheckedGist { url: url.into(), was_read: false }));
    assert_eq!(check(404, json!({})), refused(Refusal::GistNotFound));
    assert_eq!(check(200, gist("ada", false, own())), refused(Refusal::GistNotPublic));
    assert_eq!(
        check(200, gist("ada", true, Expected { chain_id: 8, ..own() })),
        refused(Refusal::GistMismatch)
    );
    let to_rival = gist("ada", true, Expected { address: RIVAL, ..own() });
    assert_eq!(check(200, to_rival), Err(GistError::OtherAddress(RIVAL)));
    for says in [own(), Expected { login: "eve".into(), ..own() }] {
        let error = GistError::OtherOwner { owner: "eve".into(), login: "Ada".into() };
        assert_eq!(check(200, gist("eve", true, says)), Err(error));
    }
    let (mut web, later) = (Gists(200, gist("ada", true, own())), Expected { later_than: u64::MAX, ..own() });
    assert_eq!(check_gist(&mut web, url, &later), refused(Refusal::GistNotNewer));
    assert_eq!(check_gist(&mut web, "https://github.com/ada", &later), refused(Refusal::InvalidGistUrl));
}
