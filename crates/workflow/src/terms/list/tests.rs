use escrow::Wei;
use simulator::GEN;

use super::*;
use crate::input::{self, Deadline};

const ONE: &str = "https://github.com/octo/app/issues/1";
const TWO: &str = "https://github.com/octo/app/issues/2";

/// `@1` and `@2` stand for the links.
fn read_with(text: &str, defaults: &Given) -> Result<List, String> {
    from_list(&text.replace("@1", ONE).replace("@2", TWO), defaults)
}

fn read(text: &str) -> List {
    read_with(text, &Given::default()).unwrap()
}

fn rewards(list: &List) -> Vec<(Work, Option<Wei>)> {
    assert_eq!(list.problems, BTreeMap::new());
    list.rows.iter().map(|row| (row.work.clone(), row.given.reward)).collect()
}

#[test]
fn every_way_of_saving_a_list_gives_the_same_cases() {
    let expected =
        [(Work::Source(ONE.into()), Some(GEN * 3 / 2)), (Work::Source(TWO.into()), Some(20 * GEN))];
    for text in [
        "issue,reward\n@1,1.5\n@2,20",
        "\u{feff}Issue URL,Reward (GEN)\r\n@1,\"1,5\"\r\n@2,20.00\r\n",
        "sep=;\rLINK ; Amount\r@1;1,5\r;\r@2; 20 GEN\r",
        "Bounties, first quarter\t\t\n\t\t\n#\tBounty\tIssue\tOwner\n1\t1,50\t@1\tAnn\n2\t20\t@2\t\nTOTAL:\t21,50\t\t\n",
        "Issues\n,,\n,issue,reward,\n,Backend,,\n,@1,1.5,\n,Subtotal,1.5,\n,issue,reward,\n,@2,20,\n,,21.5,\n,Saved on Monday,,",
        "issue,reward,Reward (USD),notes\n@1,1.5,3,\"Two\nlines, and \"\"quotes\"\"\"\n# @1,9\n@2,20,40,",
        "repo,issue,reward\nocto/app,#1,1.5\nOcto/App,2,20\nSum (2 issues),,21.5",
        "| Issue | Reward |\n|---|---|\n| @1 | 1.5 |\n| @2 | 20 |",
        "@1,1.5\n@2,20\nTotal,21.5",
        "Issues\n\n\"@1\";\"1,5\"\n@2;20",
        "Our list\n- [ ] [It breaks, badly](@1) 1,5 GEN\n# @1 9\n2. octo/app#2\t20",
    ] {
        let list = read(text);
        assert_eq!(rewards(&list), expected, "{text}");
        assert!(list.notes.iter().all(|note| !note.contains("gives a total")), "{text}");
    }
}

#[test]
fn a_row_beats_the_defaults_which_fill_in_the_rest() {
    let defaults =
        Given { reward: Some(GEN), stake: Some(5), repo: Some("octo/app".into()), ..Given::default() };
    let list =
        read_with("issue,reward,Must be merged,checks\n1,2,FALSE,\"lint\ntest\"\n2,,,", &defaults).unwrap();
    let terms = |row: &Row| {
        (row.line, row.given.reward, row.given.stake, row.given.must_be_merged, row.given.checks.len())
    };
    assert_eq!(
        list.rows.iter().map(terms).collect::<Vec<_>>(),
        [(2, Some(2 * GEN), Some(5), Some(false), 2), (4, Some(GEN), Some(5), None, 0)]
    );
    assert_eq!(rewards(&read_with("#1\n2", &defaults).unwrap()).len(), 2);
}

#[test]
fn what_is_left_out_is_named() {
    let list = read("issue,reward,dedline\n@1,1,14d\nLater\nTotal,3");
    assert_eq!(list.rows.len(), 1);
    for (note, expected) in list.notes.iter().zip(["`dedline`", "Line 3 is no case", "total of 3 GEN"]) {
        assert!(note.contains(expected), "{note}");
    }
    assert_eq!(list.notes.len(), 3);
}

#[test]
fn a_title_that_only_looks_like_a_total_is_a_case() {
    let list = read("title,reward,criteria\nTotal rewrite,1,\nSum,1,It adds\nLast,2,It ends");
    assert_eq!(rewards(&list).len(), 3);
}

#[test]
fn what_could_be_misread_is_refused_with_its_line() {
    for (text, line, expected) in [
        ("issue,reward\n\n\n@1,1,5", 4, "more cells"),
        ("issue,reward,notes\n@1,1,5,", 2, "more cells"),
        ("issue,reward,,\n@1,1,5,", 2, "more cells"),
        ("issue;reward\n@1;1.500", 2, "thousands"),
        ("issue\treward\n@1\t1.500\n@2\t0,5", 2, "thousands"),
        ("issue,reward\n@1,\"1,500\"", 2, "ambiguous"),
        ("issue,reward\n@1,$5", 2, "reward `$5`"),
        ("issue,reward\n@1,1\nOcto/App#1,2", 3, "Line 2 has the same link"),
        ("title,reward\nA b,1\na  B,2", 3, "same title"),
        ("issue,reward\n@1,1\n,7", 3, "neither"),
        ("issue,reward\n@1,1\nFix the parser,7", 3, "not a link"),
        ("issue,reward\n@1 @2,1", 2, "several links"),
        ("issue,reward\n12,1", 2, "whole link"),
        ("@1,1\nissue,reward\n@2,1", 1, "above the header"),
        ("title,reward\nA,1\nB,2\nAll of January,3", 4, "sum of those above"),
        ("issue,deadline\n@1,01/02/2027", 2, "day or the month"),
        ("@1,1,5", 1, "two cells"),
        ("@1;1.500", 1, "thousands"),
        ("@1 @2", 1, "one issue's link"),
        ("5,@1", 1, "header row"),
        ("https://github.com/octo/app/pull/1", 1, "pull request"),
    ] {
        let problems = Vec::from_iter(read(text).problems);
        assert!(
            matches!(&problems[..], [(at, why)] if *at == line && why.contains(expected)),
            "{text}: {problems:?}"
        );
    }
}

#[test]
fn a_file_that_cannot_be_a_list_says_why() {
    let links = |count| (1..=count).map(|number| format!("octo/app#{number}\n")).collect::<String>();
    assert_eq!(read(&links(MOST_ROWS)).rows.len(), MOST_ROWS);
    for (text, expected) in [
        (" \n", "lists no case"),
        ("issue,reward", "lists no case"),
        ("issue,Reward (USD)\n@1,5", "in GEN"),
        ("issue,Amount $\n@1,5", "in GEN"),
        ("issue,url,reward\n1,@1,5", "`issue` and `url`"),
        ("issue,reward,notes\n@1,1,\"Ask Ann\n@2,2,", "line 2 is never closed"),
        (&links(MOST_ROWS + 1), "at most 1000"),
    ] {
        let why = read_with(text, &Given::default()).unwrap_err();
        assert!(why.contains(expected), "{why}");
    }
}

#[test]
fn one_date_settles_the_order_of_its_column() {
    let expected = ["2027-02-01", "2027-03-31"].map(|date| input::deadline(date).ok());
    for [first, second] in [
        ["2/1/2027", "3/31/2027"],
        ["01/02/2027", "31/03/2027"],
        ["1.2.2027", "2027/03/31"],
        ["2027-02-01 00:00:00", "2027-03-31"],
    ] {
        let list = read(&format!("issue,deadline\n@1,{first}\n@2,{second}"));
        assert_eq!(list.rows.iter().map(|row| row.given.deadline).collect::<Vec<_>>(), expected, "{first}");
    }
    assert_eq!(read("issue,due\n@1,1d").rows[0].given.deadline, Some(Deadline::In(86_400)));
}
