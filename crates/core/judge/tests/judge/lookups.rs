use alloy_primitives::Address;
use escrow::{Author, Declaration, Refusal, SourceKind, Target};
use judge::{find_target, read_gist, read_source};
use normalize::link_text;
use serde_json::{Value, json};

use crate::github::{GitHub, WORKER};

const CONTRACT: Address = Address::repeat_byte(0xcd);
const GIST: &str = "/gists/aa5a";

fn target(repository_id: u64, branch: &str) -> Option<Target> {
    Some(Target { repository_id, branch: branch.into() })
}

#[test]
fn a_target_is_the_repositorys_id_and_the_named_or_default_branch() {
    let mut github = GitHub::default();
    github.redirect("/repos/acme/old", "/repositories/7");
    github.serve("/repositories/7", json!({"id": 7, "default_branch": "trunk"}));
    assert_eq!(find_target(&mut github, "acme/old", ""), Ok(target(7, "trunk")));
    assert_eq!(find_target(&mut github, "acme/old", "v2"), Ok(target(7, "v2")));
    assert_eq!(find_target(&mut github, "acme/typo", ""), Err(Refusal::RepositoryNotFound));
    github.fail("/repositories/7", 403);
    assert_eq!(find_target(&mut github, "acme/old", ""), Ok(None));
}

#[test]
fn a_source_of_each_kind_is_read_within_what_the_terms_take() {
    let mut github = GitHub::default();
    github.serve("https://example.org/spec", "é".repeat(20_000));
    let mut read = |kind, url| read_source(&mut github, kind, url, str::to_uppercase);
    let issue = read(SourceKind::Issue, "acme/widget#1");
    assert_eq!(issue, Some(judge::pinned_issue("Crash", "STEPS TO CRASH")));
    assert_eq!(read(SourceKind::Pull, "github.com/acme/widget/pull/2").unwrap().title, "Handle empty input");
    let page = read(SourceKind::Url, "https://example.org/spec").unwrap().body;
    assert!(page.starts_with("éé") && page.len() <= escrow::limits::SOURCE_TEXT_BYTES);
    assert_eq!(read(SourceKind::Issue, "acme/widget#9"), None);
}

fn with_gist() -> GitHub {
    let mut github = GitHub::default();
    let gist = json!({
        "public": true,
        "user": null,
        "fork_of": null,
        "owner": {"id": 5, "login": "Ada", "type": "User"},
        "created_at": "2026-12-31T21:00:00Z",
        "updated_at": "2027-01-01T00:00:00Z",
        "files": {"gone": null, "a.txt": {"truncated": false, "content": link_text("ada", WORKER, 61_999, CONTRACT)}},
    });
    github.serve(GIST, gist);
    github
}

#[test]
fn a_gist_links_its_owner_for_one_chain_and_contract() {
    let author = Author { id: 5, login: "Ada".into() };
    let declaration = Declaration { author, address: WORKER, created_at: 1_798_750_800 };
    assert_eq!(read_gist(&mut with_gist(), "aa5a", 61_999, CONTRACT), Ok(declaration));
    assert_eq!(read_gist(&mut with_gist(), "aa5a", 1, CONTRACT), Err(Refusal::GistMismatch));
    assert_eq!(read_gist(&mut with_gist(), "aa5a", 61_999, WORKER), Err(Refusal::GistMismatch));
}

#[test]
fn a_gist_that_is_not_its_owners_public_word_is_refused() {
    fn in_log(gist: &mut Value) {
        let content = &mut gist["files"]["a.txt"]["content"];
        *content = json!(format!("{}{}", "compiling\n".repeat(200), content.as_str().unwrap()));
    }
    let changes: [(fn(&mut Value), _); 8] = [
        (|gist| gist["public"] = json!(false), Refusal::GistNotPublic),
        (|gist| gist["owner"] = json!(null), Refusal::GistNotPublic),
        (|gist| gist["fork_of"] = json!({"id": "bb6b"}), Refusal::GistNotPublic),
        (|gist| gist["owner"] = json!({"id": 6, "login": "bob"}), Refusal::GistMismatch),
        (|gist| gist["files"]["a.txt"]["truncated"] = json!(true), Refusal::GistMismatch),
        (in_log, Refusal::GistMismatch),
        (
            |gist| gist["files"]["b.txt"] = json!({"content": link_text("ada", CONTRACT, 61_999, CONTRACT)}),
            Refusal::GistMismatch,
        ),
        (|gist| gist["created_at"] = json!(null), Refusal::GistFetchFailed),
    ];
    for (number, (change, refusal)) in changes.into_iter().enumerate() {
        let mut github = with_gist();
        github.edit(GIST, change);
        assert_eq!(read_gist(&mut github, "aa5a", 61_999, CONTRACT), Err(refusal), "change {number}");
    }
    for (status, refusal) in [(404, Refusal::GistNotFound), (429, Refusal::GistFetchFailed)] {
        let mut github = with_gist();
        github.fail(GIST, status);
        assert_eq!(read_gist(&mut github, "aa5a", 61_999, CONTRACT), Err(refusal));
    }
}
