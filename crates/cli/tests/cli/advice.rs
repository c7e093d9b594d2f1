//! Refusals name their cause.

use crate::world::*;

#[test]
fn a_link_that_cannot_be_read_keeps_its_code_and_says_why() {
    let world = World::new();
    world.open_on_repository("--must-be-merged=no");
    let two = "'https://github.com/acme/widget/pull/1 https://github.com/acme/widget/pull/2'";
    for (person, command) in [(WORKER, "submit"), (WORKER, "check"), (CREATOR, "award")] {
        for (link, cause) in [(two, "several links"), ("github.com/acme/widget/issues/1", "That is an issue")]
        {
            let output = world.run(person, &format!("{command} 1 {link} --yes"));
            let said = String::from_utf8_lossy(&output.stderr);
            assert!(said.contains(cause) && said.contains("[INVALID_GITHUB_PR_URL]"), "{command}: {said}");
        }
    }
}

#[test]
fn a_missing_milestone_names_its_flag() {
    let world = World::new();
    world.open("--milestone One 50% 'It is done' --milestone Two 50% 'It is done too'");
    let said = String::from_utf8(world.run(WORKER, "submit 1 done").stderr).unwrap();
    assert!(said.contains("Add -m and its number. [MILESTONE_INDEX_REQUIRED]"), "{said}");
}

#[test]
fn a_keepers_dry_run_says_when_nothing_is_due() {
    let world = World::new();
    world.open("");
    let is_idle =
        || String::from_utf8_lossy(&world.run(OTHER, "keeper --dry-run").stderr).contains("Nothing is due");
    assert!(is_idle());
    world.json(WORKER, "submit 1 done");
    assert!(!is_idle());
}
