//! `proofworks open --from`

use std::sync::{Arc, Mutex};

use axum::http::{HeaderMap, StatusCode, Uri};
use axum::{Json, Router};
use serde_json::json;

use crate::interruptions::kill_at_each_request;
use crate::server::serve_router;
use crate::world::*;

/// Saves the list, and gives the command for it.
fn open(world: &World, list: impl AsRef<[u8]>) -> String {
    let path = world.home.path().join("list.csv");
    std::fs::write(&path, list).unwrap();
    format!("open --from {}", path.display())
}

/// The exit code and stderr of a run that must have sent nothing.
fn stopped(world: &World, line: &str) -> (i32, String) {
    let output = world.run(CREATOR, line);
    assert_eq!(world.sent_by(CREATOR), 0);
    (output.status.code().unwrap(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_spreadsheets_list_shows_its_total_and_is_funded_once() {
    let world = World::new();
    (1..=3).for_each(|number| world.github.issue_saying(number, "- [ ] It loads"));
    let text = "\u{feff}Café bounties\t\r\n\r\nISSUE\tReward (GEN)\r\nacme/widget#1\t1,5\r\nacme/widget#2\t\r\nTotal\t1,5\r\n";
    let line = open(&world, Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes))) + " --reward 2";
    let (code, said) = stopped(&world, &line);
    assert!(code == 6 && said.contains("Total     3.5 GEN"), "{said}");
    assert_eq!(world.json(CREATOR, &format!("{line} --dry-run"))["total"], (GEN * 7 / 2).to_string());

    world.github.requests();
    assert_eq!(world.json(CREATOR, &line)["new"], 2);
    assert_eq!(world.github.requests(), 3);
    let case = world.json(OTHER, "show 1");
    assert_eq!([&case["criteria"], &case["branch"], &case["reward_gen"]], ["- It loads", "trunk", "1.5"]);

    // Neither another order, another reward nor a case's end makes a row new.
    world.json(CREATOR, "cancel 2");
    let again = world.json(CREATOR, &open(&world, "acme/widget#3 1\nacme/widget#2 9\nacme/widget#1 9"));
    let ids = [0, 1, 2].map(|row| json!([again["cases"][row]["id"], again["cases"][row]["created"]]));
    assert_eq!(ids, [json!([3, true]), json!([2, false]), json!([1, false])]);
    assert_eq!(world.balance(CREATOR), 100 * GEN - GEN * 5 / 2);
}

#[test]
fn one_bad_row_or_too_little_money_funds_none() {
    let world = World::new();
    (1..=3).for_each(|number| world.github.issue(number));
    let rows = "issue,reward,deadline,repo\nacme/widget#1,1\nacme/widget#9,1\nacme/widget#2,1,2020-01-01\nacme/widget#3,1,,acme/gone";
    let (code, said) = stopped(&world, &(open(&world, rows) + " --yes"));
    for expected in
        ["Line 3: Nothing public", "Line 4: Set a deadline", "Line 5: There is no public repository"]
    {
        assert!(code == 1 && said.contains(expected), "{said}");
    }
    let (code, said) = stopped(&world, &(open(&world, "acme/widget#1 60\nacme/widget#2 60") + " --yes"));
    assert!(code == 8 && said.contains("needs 120 GEN"), "{said}");
    for (bytes, cause) in
        [(&b"PK\x03\x04"[..], "workbook"), (b"title\nCaf\xe9", "UTF-8"), (&[b' '; 3 << 20], "2 MB")]
    {
        assert!(stopped(&world, &open(&world, bytes)).1.contains(cause), "{cause}");
    }
}

#[test]
fn killed_at_any_request_and_repeated_it_funds_each_row_once() {
    let world = World::new();
    let line = |run| {
        open(&world, format!("title\nFirst {run}\nSecond {run}"))
            + " --criteria Done --evidence text --reward 1 --deadline 14d"
    };
    let kills = kill_at_each_request(&world, CREATOR, line, |kills, printed| {
        assert_eq!([0, 1].map(|row| printed["cases"][row]["id"].clone()), [2 * kills - 1, 2 * kills]);
    });
    assert!(kills > 10);
    assert_eq!(world.balance(CREATOR), (98 - 2 * kills as u128) * GEN);
}

#[test]
fn a_token_lifts_githubs_limit_and_publishes_no_private_issue() {
    let world = World::new();
    let seen = Arc::new(Mutex::new(Vec::new()));
    let tokens = seen.clone();
    let github = serve_router(Router::new().fallback(async move |uri: Uri, headers: HeaderMap| {
        let token = headers.get("authorization").map(|it| it.to_str().unwrap().to_owned());
        tokens.lock().unwrap().push(token.clone());
        match (uri.path(), token) {
            ("/repos/acme/widget", None) => {
                (StatusCode::OK, Json(json!({ "id": 7, "default_branch": "main" })))
            }
            ("/repos/acme/secret", None) => (StatusCode::NOT_FOUND, Json(json!({}))),
            (_, Some(_)) => (StatusCode::OK, Json(json!({ "title": "It breaks", "state": "open" }))),
            _ => (StatusCode::FORBIDDEN, Json(json!({}))),
        }
    }));
    let line =
        |list| format!("{} --repo acme/widget --reward 1 --yes --github {}", open(&world, list), github.url);
    let (code, said) = stopped(&world, &line("1"));
    assert!(code == 5 && said.contains("PROOFWORKS_GITHUB_TOKEN"), "{said}");
    let run = |list| {
        world.command(CREATOR, &line(list)).env("PROOFWORKS_GITHUB_TOKEN", "t0ken\n").output().unwrap()
    };
    assert!(String::from_utf8_lossy(&run("acme/secret#1").stderr).contains("no public repository"));
    seen.lock().unwrap().clear();
    assert!(stdout(run("1\n2")).contains("Funded 2 cases with 2 GEN."));
    let token = Some("Bearer t0ken".to_owned());
    assert_eq!(*seen.lock().unwrap(), [token.clone(), None, token]);
}
