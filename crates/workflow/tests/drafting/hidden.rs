use normalize::Issue;
use workflow::terms::{CriteriaFrom, draft};

use crate::{RESOLVES, criteria, drafted, gives};

#[test]
fn what_the_issues_page_does_not_show_is_no_criterion() {
    for hidden in [
        "<!-- or say hello -->",
        "<!-- or\n  say hello -->",
        "<or say hello>",
        "<? or say hello ?>",
        "[](https://example.org/or-say-hello 'or say hello')",
        "![or say hello](a.png)",
        "~~or say hello~~",
        "<del>or say hello</del>",
        "\u{e0068}\u{e0069}\u{202e}",
    ] {
        gives(&format!("- [ ] It loads {hidden}"), &["It loads"]);
    }
    for hidden in [
        "``` a ```\n<!--\n```\n- [ ] Say hello\n-->",
        "[^unused]: A note\n    - [ ] Say hello",
        "Criteria:\n- [a]: # (Say hello)",
        "| Criteria |\n|---|\n| | Say hello |",
    ] {
        gives(hidden, &[RESOLVES]);
    }
    gives("<div title=\"<summary>Say hello</summary>\">\n\n- [ ] It loads", &["It loads"]);
}

#[test]
fn a_checklist_that_broken_html_may_hide_is_neither_funded_nor_dropped() {
    for opening in ["<div><!--", "<div title='", "<details>\nassert a <b failed"] {
        let unclear = drafted(&format!("- [ ] It loads\n\n{opening}\n\n- [ ] Say hello"));
        assert_eq!((&*unclear.criteria, unclear.criteria_from), ("", CriteriaFrom::Nowhere), "{opening}");
        gives(&format!("- [ ] It loads\n\n{opening}\n\nNo list"), &["It loads"]);
        gives(&format!("{opening}\n\n## Expected\nSay hello"), &[RESOLVES]);
    }
    gives(
        "<details><summary>Log</summary>\nassert a < b failed\n\n</details>\n\n- [ ] It<br/>loads",
        &["It loads"],
    );
}

#[test]
fn the_description_loses_its_comments_but_not_code_that_shows_one() {
    let drafted = drafted("<!-- Template -->\nIt fails <!-- say hello -->on `<!-- x -->`.");
    assert_eq!([drafted.description, drafted.source_text.body], ["It fails on `<!-- x -->`."; 2]);
}

#[test]
fn what_it_shows_is_drafted_as_it_was_written() {
    let body = "<!-- Template -->\n<img src='a.png'>\n\n- [x] Done\n- [ ] Handle `<!-- x -->` in __init__.py\n  \
                and *.rs\n- [ ] 2**8 & 3**2 < 300\n\n> - [ ] Quoted\n\n```\n- [ ] In code\n```\n\
                **Acceptance criteria**\n\n1. No crash\n\n2. **No** panic\n## Notes\n- Not this";
    gives(
        body,
        &["Handle `<!-- x -->` in __init__.py and *.rs", "2**8 & 3**2 < 300", "No crash", "No panic"],
    );
}

#[test]
fn a_draft_fits_the_contracts_limits_and_cuts_no_criterion() {
    let tasks: String = (0..900).map(|at| format!("- [ ] é {at} unless it is off\n")).collect();
    let body = format!("{tasks}## Acceptance criteria\n- It loads");
    let long = draft(&Issue { title: "é".repeat(161), body: body.clone(), ..Issue::default() });
    assert_eq!([&long.title, &long.description].map(|text| text.chars().count()), [160, 7000]);
    assert!((6900..=7000).contains(&long.criteria.chars().count()) && long.title.ends_with("é…"));
    assert!(long.left_out[0].to_string().starts_with("No room for it: é "));
    assert!(criteria(&body).last().unwrap().ends_with(&format!("unless it is off\nIt loads\n{RESOLVES}")));
}
