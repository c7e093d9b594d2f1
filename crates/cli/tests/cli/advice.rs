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
