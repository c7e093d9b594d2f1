//! A hire from a grant's table, whose milestones have their own kinds of evidence and due dates.

use serde_json::{Value, json};

use crate::world::{CREATOR, GEN, WORKER, World};

const TABLE: &str = "| Milestone | Deliverable | Evidence | Due | Cost |\n|-|-|-|-|-|\n\
    | Plan | The proof text must say done | Text | Week 1 | $200 |\n\
    | Parser | Reads old files | Pull request | 2097-01-31 | $600 |\n\
    | Manual | One page | Slides | | $200 |";

fn each(case: &Value, key: &str) -> Value {
    case["milestones"].as_array().unwrap().iter().map(|own| own[key].clone()).collect()
}

#[test]
fn a_grant_is_imported_extended_when_late_and_gains_a_milestone_by_agreement() {
    let world = World::new();
    let path = world.home.path().join("issue.json");
    std::fs::write(&path, json!({ "title": "Grant", "body": TABLE }).to_string()).unwrap();
    let open = format!("open --issue acme/grants#1 --issue-json '{}' --reward 10", path.display());
    assert_eq!(world.refusal(CREATOR, &format!("{open} --due 1=2d")), "DUE_DATE_REQUIRES_HIRE");
    let notes = String::from_utf8(world.run(CREATOR, &format!("{open} --dry-run")).stderr).unwrap();
    assert!(notes.contains("Only a hire's milestones") && notes.contains("Evidence: Slides"), "{notes}");

    let hire =
        format!("{open} --assignee {} --graded --milestone-evidence 3=url --due 1=2d", WORKER.address());
    let case = world.json(CREATOR, &hire);
    assert_eq!(each(&case, "evidence"), json!(["TEXT_SUBMISSION", "GITHUB_PR", "URL_DOCUMENT"]));
    assert_eq!(
        (&case["repository"], &case["milestones"][1]["due_date"]),
        (&json!(""), &json!(4_010_515_199_u64))
    );

    world.json(WORKER, "claim 1");
    world.json(CREATOR, "sandbox advance 3d");
    assert_eq!(world.refusal(WORKER, "submit 1 -m 1 done"), "MILESTONE_LATE");
    let shown = world.text(CREATOR, "show 1");
    for part in ["Text, due", "LATE", "Extend due date: proofworks extend 1 -m 1 WHEN"] {
        assert!(shown.contains(part), "{shown}");
    }
    assert!(world.text(CREATOR, "extend 1 7d --milestone 1 --yes").contains("Milestone 1 is due"));
    world.json(WORKER, "submit 1 -m 1 done");

    world.json(CREATOR, "fund 1 5");
    world.json(
        CREATOR,
        "amend 1 --add-milestone Talk '5 GEN' 'It is given' --milestone-evidence 4=url --due 4=20d",
    );
    assert!(world.text(WORKER, "show 1").contains("Milestone 4 evidence: none → A web page"));
    world.json(WORKER, "amend 1 --agree");
    let case = world.json(WORKER, "show 1");
    assert_eq!(each(&case, "amount"), json!([2, 6, 2, 5].map(|whole| (whole * GEN).to_string())));
    assert_eq!(each(&case, "late"), json!([false, false, false, false]));
}
