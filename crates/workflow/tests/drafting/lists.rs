use workflow::terms::{CriteriaFrom, Why};

use crate::{RESOLVES, drafted, gives, left_out};

#[test]
fn a_heading_for_criteria_is_known_in_any_form_and_in_other_languages() {
    for heading in [
        "## ✅ Acceptance Criteria :tada:",
        "Definition of done\n---",
        "**Success criteria:**",
        "__Requirements__:",
        "Deliverables",
        "Done when:",
        "### 3. What are the deliverables?",
        "## What is to be done",
        "## What is this task?",
        "<details><summary><b>Tasks</b></summary>\n",
        "<h2>Requirements</h2>\n",
        "## 验收标准",
        "**受け入れ条件**",
        "## Критерии приёмки",
        "## Critères d'acceptation",
        "Criterios de aceptación:",
    ] {
        gives(&format!("Some words.\n\n{heading}\n- It loads\n\n## Links\n- A manual"), &["It loads"]);
    }
    gives("Make it start. Requirements:\n- It loads", &["It loads"]);
    gives("Requirements:\n• It loads\n• It saves", &["It loads", "It saves"]);
}

#[test]
fn a_section_runs_through_its_subheadings_and_lead_ins() {
    gives(
        "## Criteria\n### Disk\n- It saves\n\nIf it is full:\n- It warns\n### Payment\n- Cards work\n## Why\n- Speed",
        &["Disk: It saves", "Disk: If it is full: It warns", "Payment: Cards work"],
    );
    gives(
        "**Requirements**\n**Disk**\n- It saves\n\n**Screen**\n- It draws\n\n**Notes**\n- Ask Bo",
        &["Disk: It saves", "Screen: It draws"],
    );
    gives("## Deliverables\n*Description*\n\n**Note:** ask first.\n\n- A script", &["A script"]);
    gives(
        "## Deliverables\n- About 6 weeks\n### Logs are kept for\n- 30 days",
        &["Logs are kept for: 30 days"],
    );
    gives("## Requirements on Windows\n- It installs", &["Requirements on Windows: It installs"]);
}

#[test]
fn an_item_keeps_the_condition_or_prohibition_above_it() {
    gives("## Criteria\n- Must not:\n  - Log keys\n  - Phone home", &["Must not: Log keys; Phone home"]);
    for above in ["Must not:", "**Must not**", "### Must not", "## Must not"] {
        gives(
            &format!("## Criteria\n- It loads\n\n{above}\n- Log keys"),
            &["It loads", "Must not: Log keys"],
        );
    }
    gives("## Criteria\n- It loads\n- Must not:\n - Log keys", &["It loads", "Must not: Log keys"]);
    gives("It fails at once on my laptop\n- [ ] It loads", &["It loads"]);
    gives("The new build must not\n- [ ] Log keys", &["The new build must not: Log keys"]);
    gives("Avoid all of these.\n- [ ] Log keys", &["Avoid all of these: Log keys"]);
    gives("- If it is kept\n  - [ ] Zip it\n  - It is large\n- Other", &["If it is kept: Zip it"]);
    gives("- [ ] Decide\n  - if kept:\n    - [ ] Zip it\n  - Say so", &["Decide: if kept (Zip it); Say so"]);
    gives("- [x] Export\n  - [x] As CSV\n  - [ ] As PDF", &["Export: As PDF"]);
}

#[test]
fn alternatives_stay_one_criterion() {
    gives(
        "## Deliverables\nOne of the following:\n- A video.\n- A post",
        &["One of the following: A video; A post"],
    );
}

#[test]
fn a_criterion_that_leads_into_code_is_not_joined_to_the_next() {
    gives("## Criteria\n- It prints:\n  ```\n  ok\n  ```\n- It ends", &["It prints: …", "It ends"]);
}

#[test]
fn a_story_is_a_criterion_and_a_pledge_is_not() {
    let body = "- [ ] I have searched for this\n- [ ] I am able to sign in\n## Criteria\n- [ ] I have a Save button\n\
                - [ ] I agree to the Code of Conduct";
    gives(body, &["I am able to sign in", "I have a Save button"]);
    let pledges = ["I have searched for this", "I agree to the Code of Conduct"];
    assert_eq!(left_out(body), pledges.map(|text| (Why::Pledge, text.into())));
}

#[test]
fn a_forms_answers_are_left_out_and_shown() {
    for form in [
        "## Platforms:\nWhere did you see it?\n- [ ] Phone: App\n- [ ] Desk: Web",
        "Select the places where it happens:\n- [ ] Phone: App\n- [ ] Desk: Web",
        "### Wo tritt es auf\n- [x] Tablet\n- [ ] Phone: App\n- [ ] Desk: Web",
    ] {
        gives(form, &[RESOLVES]);
        assert_eq!(left_out(form), [(Why::Answer, "Phone: App; Desk: Web".into())]);
    }
    gives("## Port it to\n- [ ] Phones\n- [ ] Desks", &["Port it to: Phones", "Port it to: Desks"]);
    gives("## Tasks\n- [x] Parser\n- [ ] Manual", &["Manual"]);
}

#[test]
fn pay_is_left_out_and_a_price_in_the_product_is_not() {
    let body =
        "## Criteria\n- The fee shows as $5\n- Fee: $5\n- Reward: $50\n## Payout\n- [ ] Sent to the author";
    gives(body, &["The fee shows as $5", "Fee: $5"]);
    assert_eq!(left_out(body), ["Reward: $50", "Sent to the author"].map(|text| (Why::Pay, text.into())));
}

#[test]
fn what_is_optional_or_asked_of_the_person_is_not_required_of_the_work() {
    for other in [
        "### Nice to have\n- [ ] It sings",
        "These are out of scope:\n- It sings",
        "- Optional:\n  - It sings",
        "## Future work\n### Deliverables\n- It sings",
        "## Eligibility criteria\n- It sings",
        "<details><summary>Bonus</summary>\n\n- [ ] It sings\n\n</details>",
    ] {
        let body = format!("## Criteria\n- It loads\n\n{other}");
        gives(&body, &["It loads"]);
        assert!(left_out(&body)[0].1.ends_with("It sings"), "{other}");
    }
}

#[test]
fn a_tables_rows_are_criteria() {
    gives(
        "| # | Requirement | Status |\n|-|-|-|\n| 1 | It loads | ✅ |\n| 2 | It saves | |\n\n| OS | Seen |\n|-|-|\n| A | Yes |",
        &["It saves"],
    );
    gives("## Criteria\n| Plan | Price |\n|-|-|\n| Pro | $5 |", &["Plan: Pro; Price: $5"]);
    gives("| Requirement |\n|-|\n| A lexer<br>A parser.<br/>Tests |", &["A lexer; A parser. Tests"]);
}

#[test]
fn prose_counts_where_there_is_no_list_or_it_obliges() {
    gives(
        "## Deliverables\nA script\nthat signs in.\n\n---\nThanks!",
        &[RESOLVES, "A script that signs in."],
    );
    gives("Done when: it loads\n\nThanks!", &[RESOLVES, "it loads"]);
    gives("Expected: it opens\nActual: it hangs", &[RESOLVES, "Expected: it opens"]);
    let body = "## Criteria\n- It loads\n\nIt must not log keys.\n\nAsk Bo for help.";
    gives(body, &["It loads", "It must not log keys."]);
    assert_eq!(left_out(body), [(Why::Prose, "Ask Bo for help.".into())]);
}

#[test]
fn an_issue_that_lists_nothing_is_to_be_resolved_as_it_expects() {
    let report = "### Steps\n1. Open it\n### Expected behavior\nIt opens.\n### Logs\n_No response_";
    gives(report, &[RESOLVES, "Expected behavior: It opens."]);
    gives(
        "### Expected\nOnly one\n```\nrow\n```\nin the file.",
        &[RESOLVES, "Expected: Only one … in the file."],
    );
    assert_eq!(drafted(report).criteria_from, CriteriaFrom::Title);
    for unsure in ["", "We might:\n- Cache it\n- Drop it", "### Acceptance criteria\n_No response_"] {
        assert_eq!(drafted(unsure).criteria, RESOLVES);
    }
    assert_eq!(
        drafted("## Ideas\n- Cache it").left_out[0].to_string(),
        "Not under a heading for criteria (\"Ideas\"): Cache it"
    );
}
