use normalize::{Issue, IssueDraft, draft_from_issue};
use serde_json::json;

fn draft(title: &str, body: &str) -> IssueDraft {
    draft_from_issue(&Issue::parse(&json!({"title": title, "body": body}).to_string()).unwrap())
}

#[test]
fn criteria_come_from_open_boxes_and_from_lists_under_a_criteria_heading() {
    let body = "<!-- Template:\r\n- [ ] hidden -->\r\n- [ ] I have searched the issues\r\n## Steps\r\n1. Run it\r\n\
                ```\r\n- [ ] in code\r\n```\r\n- [x] Already done\r\n* [ ] Handle `<!-- x -->`\r\n  in titles\r\n\r\n\
                **Acceptance criteria**\r\n1) No crash\r\n## Notes\r\n- Not this";
    let draft = draft(" Crash ", body);
    assert_eq!(draft.criteria, "- Handle `<!-- x -->` in titles\n- No crash");
    assert!(draft.from_checklist && draft.title == "Crash");
    assert!(
        draft.description.starts_with("- [ ] I have searched") && draft.description.ends_with("- Not this")
    );
}

#[test]
fn an_issue_without_a_checklist_is_to_be_resolved() {
    let draft = draft("Crash", "");
    assert_eq!(
        (draft.criteria.as_str(), draft.from_checklist),
        ("The pull request resolves the issue: Crash", false)
    );
}

#[test]
fn a_draft_fits_the_contracts_limits() {
    let draft = draft(&"é".repeat(161), &"- [ ] é\n".repeat(3000));
    let lengths = [&draft.title, &draft.description, &draft.criteria].map(|text| text.chars().count());
    assert_eq!(lengths, [160, 7000, 7000]);
    assert!(draft.title.ends_with("é…"));
}
