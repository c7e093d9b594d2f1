//! Searching descriptions, which takes a read of each case.

use client::{Contract, Docket};
use escrow::Terms;
use sandbox::NodeKind;
use workflow::search::{Descriptions, Search};

use crate::chain::Chain;
use crate::home::{User, terms};
use crate::line::{Fault, Line, Target};

#[test]
fn each_description_is_read_once_and_those_that_could_not_be_are_counted() {
    let chain = Chain::new(NodeKind::Sandbox);
    let (funder, line) = (User::new(&chain, 1), Line::to(&chain));
    for number in 1..=21 {
        let title = if number == 21 { "A parser".into() } else { format!("Task {number}") };
        let description = if number == 1 { "Mend the parser." } else { "Something else." }.into();
        funder.open(Terms { title, description, ..terms() });
    }
    let (contract, mut docket) = (Contract::new(line.client(), chain.contract.get()), Docket::default());
    line.run(contract.sync(&mut docket)).unwrap().unwrap();
    let descriptions = Descriptions::default();
    let find_since = |words: &str, began| {
        line.requests.take();
        let search = Search { words: words.into(), ..Search::default() };
        let found = line.run(descriptions.search(&search, &contract, docket.rows(), began)).unwrap();
        (found.cases.iter().map(|case| case.id).collect::<Vec<_>>(), found.unread, line.requests.take().len())
    };
    let find = |words| find_since(words, contract.client().now());
    assert_eq!(find("#3"), (vec![3], 0, 0));
    assert_eq!(find_since("parser", contract.client().now() - 30), (vec![21], 20, 0));

    line.fail(Fault::Outage, Target::Method(""));
    assert!(matches!(find("parser"), (found, 20, _) if found == [21]));
    line.fail(Fault::Outage, Target::Method("nothing"));
    assert_eq!(find("parser"), (vec![21, 1], 0, 2));
    assert_eq!(find("parser"), (vec![21, 1], 0, 0));
}
