//! What commands keep between runs.

use std::path::Path;
use std::time::SystemTime;

use crate::world::*;

fn last_writes(path: &Path) -> Vec<SystemTime> {
    let inside = path.read_dir().into_iter().flatten().flat_map(|it| last_writes(&it.unwrap().path()));
    inside.chain([path.metadata().unwrap().modified().unwrap()]).collect()
}

#[test]
fn reading_writes_nothing_until_something_has_changed() {
    let world = World::new();
    let read = || {
        for line in ["list", "list --needs-me", "keeper --once --yes"] {
            world.text(OTHER, line);
        }
        last_writes(world.home.path())
    };
    world.open("");
    let first = read();
    assert_eq!(read(), first);

    world.json(WORKER, "claim 1");
    let before = last_writes(world.home.path());
    assert_ne!(read(), before);
}
