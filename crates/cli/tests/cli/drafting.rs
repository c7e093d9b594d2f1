//! Opening a case from an issue in a file.

use std::process::Output;

use serde_json::{Value, json};

use crate::world::{CREATOR, World};

fn open(world: &World, file: &[u8], flags: &str) -> (Value, String) {
    let path = world.home.path().join("issue.json");
    std::fs::write(&path, file).unwrap();
    let line = format!(
        "open --issue acme/widget#1 --issue-json '{}' --reward 4 --dry-run --json {flags}",
        path.display()
    );
    let Output { stdout, stderr, .. } = world.run(CREATOR, &line);
    (serde_json::from_slice(&stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[test]
fn a_priced_table_is_funded_as_milestones_and_the_rest_is_shown() {
    let world = World::new();
    let body =
        "| Milestone | Pay |\n|-|-|\n| Parser | $300 |\n| Manual | $100 |\n## Seen on\n- [ ] Phone\u{1b}[2J";
    let file = json!({ "title": "Grant", "body": body }).to_string();
    let (case, notes) = open(&world, file.as_bytes(), "");
    assert_eq!(case["milestones"][1]["criteria"], "- Manual");
    assert!(
        notes.contains("prices 2 milestones") && notes.contains("A form's answers (\"Seen on\"): Phone[2J"),
        "{notes}"
    );
    let (case, notes) = open(&world, file.as_bytes(), "--criteria Mine");
    assert!(case["criteria"] == "Mine" && !notes.contains("Left out"), "{notes}");
}

#[test]
fn the_file_may_be_saved_as_windows_saves_it_and_need_not_have_a_state() {
    let world = World::new();
    let plain = "{\r\n\"title\": \"Café\", \"body\": null}\r\n";
    for text in [plain.to_owned(), format!("\u{feff}{plain}")] {
        let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<u8>>();
        for file in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
            let (case, notes) = open(&world, &file, "");
            assert!(case["title"] == "Café" && !notes.contains("closed"), "{case} {notes}");
        }
    }
    assert!(open(&world, br#"{"title": "A", "state": "CLOSED"}"#, "").1.contains("That issue is closed."));
}

#[test]
fn a_file_that_cannot_be_read_is_refused_with_the_cause() {
    let world = World::new();
    for (file, cause) in [
        (&b"{\n\"title\": \"A\",\n}"[..], "trailing comma at line 3 column 1"),
        (b" \n", "empty"),
        (br#"[{"title": "A"}]"#, "a list"),
        (br#"{"name": "A"}"#, "\"title\""),
        (br#"{"title": "A", "body": ["B"]}"#, "\"body\""),
        (b"{\"title\": \"Caf\xe9\"}", "Save it as UTF-8"),
        (&vec![b' '; 2 << 20], "at most 1 MB"),
    ] {
        let (refusal, _) = open(&world, file, "");
        let message = refusal["error"]["message"].as_str().unwrap();
        assert!(message.contains("issue.json") && message.contains(cause), "{message}");
    }
}
