use alloy_primitives::Address;
use escrow::EvidenceKind;
use simulator::{GEN, START};
use workflow::format::utc;
use workflow::terms::{Given, Why, split_pasted};

use crate::{criteria, drafted, left_out};

/// Each milestone as `title | share | criteria`.
fn milestones(body: &str) -> Vec<String> {
    let milestones = drafted(body).split.into_iter().flat_map(|split| split.milestones);
    milestones
        .map(|own| format!("{} | {} | {}", own.title, own.share.unwrap().number(), own.criteria))
        .collect()
}

fn table(prices: &[&str]) -> String {
    let rows = prices.iter().enumerate().map(|(at, price)| format!("| {} | Part {at} | {price} |\n", at + 1));
    format!("## Milestones\n| No. | Work | Pay |\n|-|-|-|\n{}", rows.collect::<String>())
}

fn shares(prices: &[&str]) -> Option<Vec<u128>> {
    let split = drafted(&table(prices)).split?;
    Some(split.milestones.iter().map(|own| own.share.unwrap().number()).collect())
}

#[test]
fn a_priced_table_becomes_milestones() {
    let body = "## Deliverables\n- A whole app\n## Plan\n| Milestone | Deliverable | Duration | Cost |\n|-|-|-|-|\n\
                | Parser | Reads old files | 2 weeks | $3,000 |\n| Manual | One page | 1 week | $1,000 |\n\
                | **Total** | | | $4,000 |";
    assert_eq!(
        milestones(body),
        ["Parser | 75 | - Parser: Reads old files", "Manual | 25 | - Manual: One page"]
    );
    assert_eq!(drafted(body).split.unwrap().left_out[0].to_string(), "In no milestone: A whole app");
    assert_eq!(criteria(body), ["A whole app", "Parser: Reads old files", "Manual: One page"]);
    assert!(milestones(&body.replace("$4,000", "$5,000")).is_empty());
}

#[test]
fn sections_become_milestones_wherever_their_prices_are() {
    let expected =
        ["Milestone 1: Parser | 60 | - Reads old files", "Milestone 2: Manual | 40 | - Guide: One page"];
    for (first, second, end) in [
        ("- **Duration:** 1 month\n- **Costs:** 6,000 USD\n", "Effort: 40 hours, 4000 USD\n", ""),
        (
            "",
            "",
            "## Funding\n- Milestone 1 (Parser): 600 DOT\n  Duration: 1 month\n- Milestone 2 (Manual): 400 DOT upon its final acceptance",
        ),
        (
            "",
            "",
            "## Budget\n| Milestone | DOT amount | When |\n|-|-|-|\n| M1 - Parser | 60% | Soon |\n| M2 | 40% | Later |",
        ),
    ] {
        let body = format!(
            "### Milestone 1: Parser\n{first}\n**Deliverables**\n- Reads old files\n### Milestone 2: Manual\n{second}\n\
             | Number | Deliverable | Specification |\n|-|-|-|\n| 0a. | Guide | One page |\n\n{end}"
        );
        assert_eq!(milestones(&body), expected, "{body}");
    }
}

#[test]
fn a_roadmaps_priced_items_become_milestones() {
    let body = "## Milestones\n- Total cost: $400\n- About 6 weeks\n1. Parser\n   - Cost: $300\n   - Reads old files\n2. Manual ($100)";
    assert_eq!(
        milestones(body),
        ["Parser | 75 | - Parser: Reads old files", "Manual ($100) | 25 | - Manual ($100)"]
    );
    assert_eq!(criteria(body).len(), 2);
}

#[test]
fn a_payment_schedule_does_not_replace_the_criteria() {
    let body = "## Criteria\n- It loads\n## Payment\n| Milestone | When | Amount |\n|-|-|-|\n\
                | Milestone 1 | Opened | $5 |\n| Milestone 2 | Merged | $5 |";
    assert!(milestones(body).is_empty());
    assert_eq!(criteria(body), ["It loads"]);
    assert!(milestones("## Milestones\n- M1: Parser ($5)\n- M2: Manual ($5)\n- M3: Site (TBD)").is_empty());
}

#[test]
fn prices_are_read_as_people_write_them() {
    for prices in [
        ["$1,500", "500 USD"],
        ["1.500,00 €", "500 EUR"],
        ["€1.500", "€500"],
        ["1 500 DOT", "500 DOT"],
        ["$1.5k", "$500"],
        ["0.75 GEN", "0.250 GEN"],
        ["75 %", "25%"],
        ["**3**", "1"],
    ] {
        assert_eq!(shares(&prices), Some(vec![75, 25]), "{prices:?}");
    }
    assert_eq!(shares(&["$3000", "$2000", "$2000"]), Some(vec![43, 29, 28]));
}

#[test]
fn no_share_is_guessed() {
    for prices in [
        &["$500", "TBD"][..],
        &["$500", "5 ETH"],
        &["$500", "up to $500"],
        &["$500", "$500-800"],
        &["$500", "-$500"],
        &["$500", "$0"],
        &["$5000", "$1"],
        &["1.500 DOT", "5 DOT"],
        &["50%", "30%"],
        &["$1"; 21],
        &["$1", "$99999999999999999999999999999999999999999"],
    ] {
        assert_eq!(shares(prices), None, "{prices:?}");
        assert_eq!(criteria(&table(prices))[..2], ["Part 0", "Part 1"]);
        assert_eq!(left_out(&table(prices))[0].0, Why::Unpriced);
    }
    assert!(
        milestones("| Milestone | Work | Cost |\n|-|-|-|\n| A | Parser | $5 |\n| A | Manual | $5 |")
            .is_empty()
    );
    assert!(milestones("## Budget\n| Item | Cost |\n|-|-|\n| Staff | $900 |\n| Servers | $100 |").is_empty());
}

#[test]
fn the_funder_sets_the_sum_and_their_own_criteria_replace_the_milestones() {
    let drafted = drafted(&table(&["300 GEN", "100 GEN"]));
    let read = |given: Given| given.or_draft(drafted.clone()).read(Address::repeat_byte(1), START);
    assert!(read(Given::default()).unwrap_err().to_string().contains("how much"));
    let given = Given { reward: Some(4 * GEN), ..Given::default() };
    let amounts: Vec<_> = read(given.clone()).unwrap().milestones.iter().map(|own| own.amount).collect();
    assert_eq!(amounts, [3 * GEN, GEN]);
    assert!(read(Given { criteria: Some("Mine".into()), ..given }).unwrap().case.terms.is_plain());
}

#[test]
fn a_pasted_table_is_a_criterion_for_each_row_and_loses_no_word() {
    let pasted = "It loads\n\n| Part | Needs |\r\n|--|--|\r\n| Parser | `Vec<u8>` |\n| Manual | A page | more |\nIt ends";
    let given = Given { title: Some("Grant".into()), reward: Some(GEN), ..Given::default() };
    let own = Given { criteria: Some(pasted.into()), ..given };
    let mut case = own.read(Address::repeat_byte(1), START).unwrap().case;
    let expected = ["It loads", "Part: Parser; Needs: `Vec<u8>`", "| Manual | A page | more |", "It ends"];
    assert_eq!(judge::split_criteria(&case.terms.criteria), expected);
    assert_eq!(own.amend(&case, START).unwrap().criteria, case.terms.criteria);

    // Amending something else leaves a stored table as it is.
    case.terms.criteria = "| A | B |\n|-|-|\n| 1 | 2 |".into();
    assert_eq!(Given::default().amend(&case, START).unwrap().criteria, case.terms.criteria);
}

const GRANT: &str = "| Milestone | Deliverable | Evidence | Due date | Cost |\n|-|-|-|-|-|\n\
    | Design | The format | A document | 2037-03-01 | $100 |\n\
    | Parser | Reads it | 3 pull requests | 15 April 2037 | $200 |\n\
    | Talk | Is given | A video | Q3 | $100 |";

/// Each milestone's due date under these columns, whose cells have `|` between them.
fn due_dates(columns: &str, cells: [&str; 2]) -> (Vec<Option<String>>, bool) {
    let [first, second] = cells;
    let rule = "-|".repeat(columns.split('|').count());
    let body =
        format!("| Milestone | Cost | {columns} |\n|-|-|{rule}\n| A | $1 | {first} |\n| B | $1 | {second} |");
    let split = drafted(&body).split.unwrap();
    assert_eq!(split.milestones[0].criteria, "- A");
    let days = split.milestones.iter().map(|own| own.due.map(|due| utc(due.resolve(0))));
    (days.collect(), split.left_out.iter().any(|line| line.why == Why::Unclear))
}

#[test]
fn a_due_date_is_read_as_people_write_it_and_never_guessed() {
    let expected = ["2037-03-04 23:59 UTC", "2037-03-21 23:59 UTC"].map(|day| Some(day.to_owned()));
    for (column, cells) in [
        ("Due", ["2037-03-04", "2037/3/21"]),
        ("Deadline (UTC)", ["04/03/2037", "21/03/2037"]),
        ("Target date", ["3/4/2037", "3/21/2037"]),
        ("ETA", ["4.3.2037", "**21 March 2037**"]),
        ("Estimated delivery", ["Mar. 4th, 2037", "21-Mar-2037"]),
    ] {
        assert_eq!(due_dates(column, cells), (expected.to_vec(), false), "{cells:?}");
    }
    for (columns, cells) in [
        ("Due", ["04/03/2037", "05/03/2037"]),
        ("Due", ["2 weeks", "March 2037"]),
        ("Due", ["4 March", "2037-02-30"]),
        ("Due", ["4 March 37", "2037-03-04 or later"]),
        ("Due | Deadline", ["2037-03-04 | 2037-03-05", "2037-03-06 | 2037-03-07"]),
    ] {
        assert_eq!(due_dates(columns, cells), (vec![None, None], true), "{cells:?}");
    }
    assert_eq!(due_dates("Start", ["2037-03-04", "-"]), (vec![None, None], false));
}

#[test]
fn two_tables_that_disagree_give_a_milestone_no_due_date() {
    let table = |due| {
        format!(
            "| Milestone | Due | Cost |\n|-|-|-|\n| M1: A | {due} | $1 |\n| M2: B | 2037-05-01 | $1 |\n\n"
        )
    };
    let split = drafted(&(table("2037-03-01") + &table("2037-04-01"))).split.unwrap();
    assert_eq!(Vec::from_iter(split.milestones.iter().map(|own| own.due.is_some())), [false, true]);
    assert_eq!(split.left_out[0].why, Why::Unclear);
}

#[test]
fn a_grant_is_free_of_its_issues_repository_and_only_a_hire_takes_its_kinds_and_dates() {
    let issue = Some("https://github.com/acme/grants/issues/1".into());
    let bounty = Given { issue, reward: Some(GEN), ..Given::default() };
    let hire = Given { assignee: Some(Address::repeat_byte(2)), ..bounty.clone() };
    let terms = |given: &Given, body| {
        given.clone().or_draft(drafted(body)).read(Address::repeat_byte(1), START).unwrap().case.terms
    };
    let grant = terms(&hire, GRANT);
    let own = grant.milestones.iter().map(|own| (own.evidence, own.due.is_some()));
    assert!(own.eq([(Some(EvidenceKind::Url), true), (None, true), (None, false)]));
    assert_eq!((&*grant.repository, &*grant.milestones[0].criteria), ("", "- Design: The format"));
    let split = drafted(GRANT).split.unwrap();
    assert_eq!(split.left_out[0].text, "Due date: Q3; Evidence: A video");

    let open = terms(&bounty, GRANT);
    assert!(
        open.is_merge_bounty() && open.milestones.iter().all(|it| it.evidence.is_none() && it.due.is_none())
    );
    assert_eq!(split.for_open_bounty().left_out[1].text, "a web page, due 2037-03-01 23:59 UTC");
    for (given, body, repository) in [
        (hire.clone(), "- [ ] It loads", "acme/grants"),
        (Given { any_repo: Some(false), ..hire.clone() }, GRANT, "acme/grants"),
        (Given { repo: Some("acme/code".into()), ..hire.clone() }, GRANT, "acme/code"),
    ] {
        assert_eq!(terms(&given, body).repository, repository);
    }
}

#[test]
fn a_column_of_evidence_stays_a_criterion_outside_a_priced_plan() {
    let body = "| Requirement | Evidence |\n|-|-|\n| It is fast | A benchmark |";
    assert_eq!(criteria(body), ["It is fast: Evidence: A benchmark"]);
}

#[test]
fn a_table_is_the_same_milestones_however_it_is_pasted() {
    let expected = drafted(GRANT).split;
    let rows = GRANT.lines().filter(|line| !line.starts_with("|-"));
    let tabbed =
        Vec::from_iter(rows.map(|row| row.trim_matches(['|', ' ']).replace(" | ", "\t"))).join("\r\n");
    for pasted in [GRANT, &format!("\u{feff}{GRANT}\n\n"), &GRANT.replace('\n', "\r"), &tabbed] {
        assert_eq!(split_pasted(pasted), expected, "{pasted}");
    }
    assert_eq!(split_pasted("It loads\nIt\tprints"), None);
}

#[test]
fn any_cell_gives_a_term_or_is_shown_as_left_out() {
    use rand::prelude::*;
    const PARTS: [&str; 12] =
        ["2037", "3", "21", "-", "/", ".", " ", "March", "st", "PR", "é", "99999999999999999999"];
    for seed in 0..400 {
        let random = &mut StdRng::seed_from_u64(seed);
        let cell: String = (0..random.gen_range(0..6)).map(|_| *PARTS.choose(random).unwrap()).collect();
        let cell = format!("{}{cell}", ["2037", "3", "PR"][seed as usize % 3]);
        for column in ["Due", "Evidence"] {
            let body = format!("Milestone\t{column}\tCost\nA\t{cell}\t$1\nB\t\t$1");
            let split = split_pasted(&body).unwrap();
            let is_read = split.milestones[0].due.is_some() || split.milestones[0].evidence.is_some();
            assert_eq!(is_read, split.left_out.is_empty(), "{cell}");
        }
    }
}
