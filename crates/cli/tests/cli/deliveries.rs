//! Work that is handed in as several links.

use serde_json::{Value, json};

use crate::world::*;

const GRANT: &str = "| Milestone | Deliverable | Evidence | Cost |\n|-|-|-|-|\n\
    | Design | The page must mention \"threat model\" | Document | $1,000 |\n\
    | Parser | The diff adds `lex()`, `parse()` and `check()` | Pull requests | $4,000 |\n\
    | Mirror | The diff adds `sync()` | Pull request | $3,000 |\n\
    | Release | The diff adds `ship()` and `sign()` | Pull request | $2,000 |";

fn said(world: &World, person: Person, line: &str) -> String {
    let output = world.run(person, &format!("{line} --yes"));
    assert!(!output.status.success(), "{output:?}");
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

/// Takes a milestone of the first case from its entry to its pay, and gives the entry.
fn complete(world: &World, milestone: u32, links: &str) -> Value {
    assert_eq!(world.json(WORKER, &format!("check 1 -m {milestone} '{links}'"))["standing"], "pass");
    world.json(WORKER, &format!("submit 1 -m {milestone} '{links}'"));
    world.json(WORKER, &format!("evaluate 1 -m {milestone}"));
    assert_eq!(world.json(JURORS[0], &format!("check 1 -m {milestone}"))["as_judged"], true);
    world.json(CREATOR, &format!("finalize 1 -m {milestone}"));
    world.json(OTHER, "show 1")["entries"].as_array_mut().unwrap().pop().unwrap()
}

fn kinds(entry: &Value) -> Value {
    entry["parts"].as_array().unwrap().iter().map(|part| part["kind"].clone()).collect()
}

#[test]
fn a_graded_grant_of_five_milestones_runs_to_its_end() {
    let world = World::new();
    world.github.issue_saying(1, GRANT);
    let open = format!("open --issue acme/widget#1 --reward 10 --graded --assignee {}", WORKER.address());
    world.json(CREATOR, &format!("{open} --due 4=3d"));
    let before = world.balance(WORKER);

    let gitlab = world.gitlab.project().link();
    world
        .gitlab
        .project()
        .commit(&[("docs/design.md", Some("The threat model.")), ("docs/api.md", Some("Calls."))]);
    let refusal = said(&world, WORKER, &format!("submit 1 -m 1 {gitlab}/-/blob/trunk/docs/Design.pdf"));
    assert!(refusal.contains("Design.pdf is a PDF") && refusal.contains("[EVIDENCE_NOT_TEXT]"), "{refusal}");
    let document = complete(&world, 1, &format!("{gitlab}/-/blob/trunk/docs/design.md"));
    assert_eq!(document["stored"]["body"], "The threat model.");

    let pulls = [(2, "lex()"), (3, "parse()"), (4, "check()")]
        .map(|(at, adds)| world.github.pull(at, "ada", None, adds));
    let refusal = said(&world, WORKER, &format!("submit 1 -m 2 '{} acme/widget#9'", pulls[0]));
    assert!(refusal.contains("/pull/9: There is no public pull request"), "{refusal}");
    let three = complete(
        &world,
        2,
        &format!("- [Checker]({})\r\n- {},\r\n- <{}/files>", pulls[2], pulls[0], pulls[1]),
    );
    assert_eq!((kinds(&three), &three["url"]), (json!(vec!["pull request"; 3]), &json!(pulls[0])));

    let mirror = world.codeberg.project().pull(1, "ada", "", &[("src/sync.rs", Some("sync()\n"))]);
    complete(&world, 3, &mirror);

    let start = world.gitlab.project().commit(&[]);
    world.gitlab.project().tag("v1", start);
    world.gitlab.project().commit(&[("ship.rs", Some("ship()\n"))]);
    world.gitlab.project().commit(&[("sign.rs", Some("sign()\n"))]);
    let release = format!("{gitlab}/-/compare/v1...trunk {gitlab}/-/tree/trunk/docs");
    world.advance("4d");
    assert_eq!(world.refusal(WORKER, &format!("submit 1 -m 4 '{release}'")), "MILESTONE_LATE");
    world.json(CREATOR, "fund 1 2");
    world.json(CREATOR, "extend 1 7d -m 4");
    let add = "--add-milestone Talk '2 GEN' 'The proof text must say done' --milestone-evidence 5=text";
    world.json(CREATOR, &format!("amend 1 {add}"));
    world.json(WORKER, "amend 1 --agree");
    assert_eq!(kinds(&complete(&world, 4, &release)), json!(["commits", "files"]));
    let shown = world.text(OTHER, "show 1 -e 4");
    assert!(
        shown.contains("/-/compare/v1...trunk (commits, ") && shown.contains("==> docs/api.md <=="),
        "{shown}"
    );
    complete(&world, 5, "done");

    let case = world.json(OTHER, "show 1");
    assert_eq!((&case["status"], case["milestones"].as_array().unwrap().len()), (&json!("PAID"), 5));
    world.run(WORKER, "withdraw --yes");
    assert_eq!(world.balance(WORKER) - before, 12 * GEN);
}

#[test]
fn a_later_pull_request_is_paid_together_with_its_authors_merged_one() {
    let world = World::new();
    let terms =
        "--title Fix --criteria 'The diff adds `first()` and `second()`' --repo acme/widget --reward 10";
    world.json(CREATOR, &format!("open {terms}"));
    for (number, adds) in [(1, "first()"), (2, "second()")] {
        world.github.pull(number, "ada", Some(WORKER.address()), adds);
        world.github.merge(number, world.advance("1h"));
    }
    world.json(OTHER, "submit 1 2");
    assert_eq!(world.refusal(OTHER, "submit 1 '#1, #2'"), "ONLY_PAYEE_JOINS");
    assert!(said(&world, CREATOR, "award 1 '1 2'").contains("several links"));
    let checked = world.json(WORKER, "check 1 'acme/widget#2 and #1'");
    assert_eq!((&checked["entry"], checked["links"].as_array().unwrap().len()), (&Value::Null, 2));
    world.json(WORKER, "submit 1 '#1, #2'");
    world.json(OTHER, "evaluate 1 '#1 #2'");
    world.json(OTHER, "evaluate 1 2");
    world.advance("1d");
    world.json(CREATOR, "finalize 1");
    let entries = world.json(OTHER, "show 1")["entries"].take();
    let paid = entries.as_array().unwrap().iter().find(|entry| entry["status"] == "PAID").unwrap();
    assert_eq!(paid["number"], 2, "{entries}");
}

#[test]
fn evidence_reads_several_links_with_no_case() {
    let world = World::new();
    let pulls =
        [(1, "one()"), (2, "two()")].map(|(number, adds)| world.github.pull(number, "ada", None, adds));
    let report = world.json(OTHER, &format!("evidence '{}, {}'", pulls[1], pulls[0]));
    let patch = |at: usize| report["parts"][at]["diff"]["files"][0]["patch"].as_str().unwrap();
    assert!(patch(0).ends_with("+one()") && patch(1).ends_with("+two()"), "{report}");
}
