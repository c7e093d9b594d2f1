//! What a call writes.

use crate::scenario::*;

type Step = fn(&mut Scenario);

/// Calls that take the first entry from review to a tip.
const JOURNEY: [Step; 9] = [
    |it| it.claim(RIVAL),
    |it| it.pay(BACKER, REWARD, Action::Fund).unwrap(),
    |it| {
        it.pull(1).head += 1;
        it.record(1).unwrap();
    },
    |it| it.land(1, 60),
    |it| it.pay_on(1, WORKER, 2 * BOND, appeal()).unwrap(),
    |it| it.act_on(1, JURORS[0], vote(100)).unwrap(),
    |it| it.act_on(1, JURORS[1], vote(100)).unwrap(),
    |it| it.settle(),
    |it| it.pay(STRANGER, 5, Action::Tip).unwrap(),
];

/// How many records and bytes the last call wrote.
fn written(scenario: &Scenario) -> (usize, usize) {
    let store = &scenario.world().store;
    (store.written.len(), store.written.iter().map(|key| store.records[key].len()).sum())
}

#[test]
fn a_call_writes_each_record_that_it_changes_once_and_no_other() {
    let mut scenario = Scenario::race(&[WORKER, MATE]);
    for step in JOURNEY {
        let before = scenario.world().store.records.clone();
        step(&mut scenario);
        let mut store = scenario.world().store.clone();
        store.records.retain(|key, record| before.get(key) != Some(record));
        store.written.sort();
        let kinds = |keys: Vec<Key>| keys.iter().map(|key| key[2]).collect::<Vec<_>>();
        assert_eq!(kinds(store.written), kinds(store.records.into_keys().collect()));
    }
}

#[test]
fn long_texts_are_stored_once() {
    let long = Terms { description: "é".repeat(7000), criteria: "é".repeat(7000), ..merge_bounty() };
    let [mut short, mut long] = [merge_bounty(), long].map(|terms| {
        let mut scenario = Scenario::opened(terms.clone());
        scenario.forge().page = Some(terms.description);
        scenario
            .act(CREATOR, amend(Terms { title: "Fix it".into(), ..scenario.case().terms.clone() }))
            .unwrap();
        assert!(written(&scenario).1 < 1000);
        scenario.join(WORKER);
        scenario
    });
    for step in JOURNEY {
        step(&mut short);
        step(&mut long);
        let is_verdict = |key: &Key| key[2] == RecordKind::Verdict as u8;
        if !long.world().store.written.iter().any(is_verdict) {
            assert_eq!(written(&long), written(&short));
        }
    }
}

#[test]
fn what_a_call_writes_does_not_grow_with_the_number_of_entries() {
    let [mut few, mut many] = [10, 1000].map(|count| {
        let mut scenario = Scenario::race(&[WORKER]);
        scenario.is_audited = false;
        for number in 2..=count {
            scenario.put(number, pull_by(fresh(number)));
            scenario.enter(fresh(number), number).unwrap();
        }
        scenario
    });
    for step in JOURNEY {
        step(&mut few);
        step(&mut many);
        let ((records, bytes), (more_records, more_bytes)) = (written(&few), written(&many));
        assert!(
            more_records == records && more_bytes <= bytes + 16,
            "{records}, {bytes} became {more_records}, {more_bytes}"
        );
    }
}
