//! Bounties on GitLab and Codeberg.

use normalize::authorship_line;
use serde_json::{Value, json};
use stand_in::{Check, Merge, Outcome};

use crate::forge::StandIn;
use crate::world::*;

const ISSUE: &str = "It is not done.\n\n## Acceptance criteria\n\n- The diff adds `fixed()`\n";
const FIX: [(&str, Option<&str>); 1] = [("src/lib.rs", Some("fixed()\n"))];

fn line(person: Person) -> String {
    authorship_line(person.key().address())
}

fn merge(world: &World, forge: &StandIn, number: u64, how: Merge) {
    let now = world.advance("1h");
    forge.project().merge(number, how, now);
}

fn a_merge_bounty_pays_the_line_of_the_merged_work(world: &World, forge: &StandIn, number: &str) {
    let (name, issue) = (forge.project().name(), |number| forge.project().issue(number, "Finish it", ISSUE));
    world.json(CREATOR, &format!("open --issue {} --reward 10 --check test", issue(5000)));
    let terms = world.json(OTHER, "show 1");
    assert_eq!([&terms["title"], &terms["repository"], &terms["branch"]], ["Finish it", &name, "trunk"]);

    let link = forge.project().pull(22, "alice", "No line yet.", &[("src/lib.rs", Some("nearly()\n"))]);
    assert_eq!(world.refusal(WORKER, &format!("submit 1 {link}")), "WORKER_LINE_REQUIRED");
    forge.project().pulls.get_mut(&22).unwrap().body = line(WORKER);
    world.json(OTHER, &format!("submit 1 {number}"));
    assert_eq!(world.refusal(OTHER, "evaluate 1 22"), "PR_NOT_MERGED");

    forge.project().push(22, &FIX);
    forge.project().copy(21, "copier", &line(OTHER), 22);
    world.json(OTHER, "submit 1 21");
    let commit = forge.project().head(22);
    forge.project().checks.push(Check { commit, name: "test".into(), outcome: Outcome::Passed });
    merge(world, forge, 22, Merge::Commit);
    merge(world, forge, 21, Merge::Through(22));
    forge.project().push(22, &[("src/lib.rs", Some("undone()\n"))]);
    assert_eq!(world.refusal(OTHER, "evaluate 1 21"), "PR_MERGED_AS_COPY");
    world.json(OTHER, "evaluate 1 22");
    assert_eq!(world.json(CREATOR, "check 1 22")["as_judged"], true);

    world.advance("25h");
    assert_eq!(world.json(OTHER, "finalize 1 22")["status"], "PAID");
    assert_eq!(world.json(OTHER, "show 1")["entries"][0]["url"], link);
    world.json(WORKER, "withdraw");
    assert_eq!(world.balance(WORKER), 110 * GEN);

    world.open_on_repository("");
    let home = forge.project().link();
    for filter in [home.as_str(), home.rsplit_once('/').unwrap().0] {
        let listed = world.json(OTHER, &format!("list --repo {filter}"));
        assert_eq!(Vec::from_iter(listed.as_array().unwrap().iter().map(|row| &row["id"])), [1], "{filter}");
    }
    assert_eq!(world.json(OTHER, &format!("repo {home}"))["contributors"][0]["login"], "alice");
}

#[test]
fn a_merge_bounty_on_gitlab() {
    let world = World::new();
    a_merge_bounty_pays_the_line_of_the_merged_work(&world, &world.gitlab, "!22");
}

#[test]
fn a_merge_bounty_on_codeberg() {
    let world = World::new();
    a_merge_bounty_pays_the_line_of_the_merged_work(&world, &world.codeberg, "#22");
}

#[test]
fn work_is_joined_after_its_line_is_edited_out_the_later_part_is_judged_alone_and_the_case_is_canceled() {
    let world = World::new();
    let (forge, criteria) = (&world.gitlab, "The diff adds `fixed()` and `tested()`");
    let repository = forge.project().name();
    world.json(CREATOR, &format!("open --title Fix --criteria '{criteria}' --repo {repository} --reward 10"));
    for (number, change) in [(1, FIX), (2, [("tests/lib.rs", Some("tested()\n"))])] {
        forge.project().pull(number, "alice", &line(WORKER), &change);
        merge(&world, forge, number, Merge::Squash);
        world.json(CREATOR, &format!("submit 1 {number}"));
    }
    forge.project().pulls.get_mut(&1).unwrap().body.clear();
    world.json(CREATOR, "evaluate 1 2");
    world.json(CREATOR, "cancel 1");
    assert_eq!(world.refusal(OTHER, "submit 1 '!1 !2'"), "CASE_CLOSING");
    assert_eq!(world.json(WORKER, "check 1 '!1 !2'")["standing"], "pass");
    world.json(WORKER, "submit 1 '!1 !2'");
    world.json(OTHER, "evaluate 1 '!1 !2'");
    assert_eq!(world.json(CREATOR, "check 1 '!1 !2'")["standing"], "pass");
    world.advance("5d");
    assert_eq!(world.json(OTHER, "finalize 1 '!1 !2'")["status"], "PAID");
}

#[test]
fn the_same_name_id_and_number_on_another_forge_is_other_work() {
    let world = World::new();
    world.gitlab.project().path = "acme/widget".into();
    let links = [&world.gitlab, &world.codeberg].map(|it| it.project().pull(5, "alice", &line(WORKER), &FIX));
    for (case, repository) in [(1, "gitlab.com/acme/widget"), (2, "codeberg.org/acme/widget")] {
        world.json(CREATOR, &format!("open --title Fix --criteria Fixed --repo {repository} --reward 10"));
        assert_eq!(
            world.refusal(WORKER, &format!("submit {case} {}", links[2 - case])),
            "GITHUB_REPO_MISMATCH"
        );
        world.json(CREATOR, &format!("award {case} {}", links[case - 1]));
    }
    world.json(WORKER, "withdraw");
    assert_eq!(world.balance(WORKER), 120 * GEN);
}

#[test]
fn a_list_is_funded_and_kept_on_both_without_githubs_token() {
    let world = World::new();
    let with_token = |person, line: &str| {
        stdout(world.command(person, line).env("PROOFWORKS_GITHUB_TOKEN", "secret").output().unwrap())
    };
    let forges = [&world.gitlab, &world.codeberg];
    let issues = forges.map(|forge| forge.project().issue(1, "Finish it", ISSUE).replace("https://", ""));
    let list = world.home.path().join("issues.txt");
    std::fs::write(&list, issues.join("\r\n")).unwrap();
    with_token(CREATOR, &format!("open --from {} --reward 5 --yes", list.display()));
    for (case, forge) in (1..).zip(forges) {
        for number in 2..=4 {
            forge.project().pull(number, "alice", &line(WORKER), &FIX);
            world.json(OTHER, &format!("submit {case} {number}"));
        }
        forge.requests();
    }
    assert_eq!(with_token(OTHER, "keeper --once --yes --json"), "");
    assert_eq!(forges.map(|forge| forge.requests().len()), [1, 1]);

    forges.iter().for_each(|forge| merge(&world, forge, 3, Merge::Squash));
    let printed = with_token(OTHER, "keeper --once --yes --json --max-actions 4");
    for case in 1..=2 {
        assert_eq!(
            world.json(OTHER, &format!("show {case}"))["entries"][1]["status"],
            "APPROVED",
            "{printed}"
        );
    }
}

#[test]
fn an_issue_that_gitlabs_api_saved_is_read_from_its_file() {
    let world = World::new();
    let link = world.gitlab.project().issue(1, "", "");
    let file = world.home.path().join("issue.json");
    std::fs::write(
        &file,
        json!({ "iid": 1, "title": "Saved", "description": ISSUE, "state": "opened" }).to_string(),
    )
    .unwrap();
    world.json(CREATOR, &format!("open --issue {link} --issue-json {} --reward 1", file.display()));
    let shown: Value = world.json(OTHER, "show 1");
    assert!(shown["criteria"].to_string().contains("The diff adds `fixed()`"), "{shown}");
}
