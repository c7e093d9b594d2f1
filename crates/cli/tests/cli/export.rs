//! `proofworks export`, and the totals of `proofworks account`.

use std::collections::HashMap;

use crate::world::*;

type Row = HashMap<String, String>;

fn rows(csv: &str) -> Vec<Row> {
    csv::Reader::from_reader(csv.as_bytes()).deserialize().map(Result::unwrap).collect()
}

fn sum(rows: &[Row], column: &str) -> i128 {
    let wei = |cell: &String| {
        let size = normalize::parse_gen(cell.trim_start_matches('-')).unwrap() as i128;
        if cell.starts_with('-') { -size } else { size }
    };
    rows.iter().map(|row| wei(&row[column])).sum()
}

#[test]
fn every_accounts_export_adds_up_to_its_change_of_balance() {
    let world = World::new();
    let everyone = [CREATOR, WORKER, OTHER, JURORS[0], JURORS[1], JURORS[2]];
    let before = everyone.map(|person| world.balance(person) as i128);

    // A co-funded bounty with a lost bond, a jurors' fee and two tips, in sums that do not divide.
    world.open_on_repository("--stake 7");
    world.json(OTHER, "fund 1 3.333333333333333337");
    let link = world.github.pull(5, "alice", Some(WORKER.address()), "fixed()");
    ["claim 1", "submit 1 5"].into_iter().for_each(|line| drop(world.json(WORKER, line)));
    world.github.merge(5, world.advance("1h"));
    world.json(WORKER, "evaluate 1");
    world.json(OTHER, "appeal 1 --grounds 'Too easy'");
    JURORS[..2].iter().for_each(|juror| drop(world.json(*juror, "vote 1 100 --reason Enough")));
    world.advance("2d");
    world.json(WORKER, "finalize 1");
    [CREATOR, OTHER].into_iter().for_each(|person| drop(world.json(person, "tip 1 0.1")));
    // A forfeited stake and a refund, on a later day.
    let second_day = workflow::format::utc(world.advance("2d"))[..10].to_owned();
    world.json(CREATOR, "open --title '=1+1, \"quoted\"' --criteria Done --evidence text --reward 1.000000000000000001 --stake 33");
    world.json(WORKER, "claim 2");
    world.advance("8d");
    world.json(OTHER, "release 2");
    world.json(CREATOR, "cancel 2");

    for (person, before) in everyone.into_iter().zip(before) {
        let exported =
            rows(&stdout(world.anonymous(&format!("export {}", person.address())).output().unwrap()));
        let credit: i128 = world.json(person, "account")["credit"].as_str().unwrap().parse().unwrap();
        let change = world.balance(person) as i128 - before;
        assert_eq!((sum(&exported, "wallet_gen"), sum(&exported, "net_gen")), (change, change + credit));
    }

    let own = rows(&world.text(WORKER, "export"));
    let pay = own.iter().find(|row| row["kind"] == "PAY").unwrap();
    assert_eq!([&pay["payee"], &pay["pull_request"], &pay["author"]], [&WORKER.address(), &link, "alice"]);
    assert_eq!(own.last().unwrap()["title"], "'=1+1, \"quoted\"");
    assert_eq!(sum(&own, "tips_received_gen"), GEN as i128 / 5);
    let cases = |flags: &str| {
        let mut cases: Vec<_> = rows(&world.text(WORKER, &format!("export {flags}")))
            .iter()
            .map(|row| row["case"].clone())
            .collect();
        cases.retain(|case| !case.is_empty());
        cases.dedup();
        cases
    };
    assert_eq!(cases("--repo https://github.com/Acme/Widget"), ["1"]);
    assert_eq!(cases(&format!("--from {second_day} --to {second_day}")), ["2"]);
    assert_eq!(
        world.run(WORKER, &format!("export --from {second_day} --to 2020-01-01")).status.code(),
        Some(1)
    );

    let totals = |person, name: &str| world.json(person, "account")["totals"][name].take();
    assert_eq!(totals(WORKER, "stake_lost"), "330000000000000001");
    assert_eq!(totals(OTHER, "bond_lost"), "1333333333333333333");
    assert!(world.text(JURORS[0], "account").contains("Juror's fees  +0.133333333333333333 GEN"));
}
