use normalize::text::weight;
use normalize::{DIFF_BUDGET, Diff, FetchError, File, Issue, Pull, Seen};
use proptest::prelude::*;
use serde_json::json;

fn patch(lines: usize) -> String {
    format!("@@ -0,0 +1,{lines} @@{}", "\n+let café = \"naïve 😀\";".repeat(lines))
}

fn diff(files: &[(String, usize)], criteria: &str) -> Diff {
    let files: Vec<_> =
        files.iter().map(|(path, lines)| json!({"filename": path, "patch": patch(*lines)})).collect();
    Diff::parse(&json!({ "files": files }).to_string(), criteria).unwrap()
}

fn seen(diff: &Diff) -> Vec<Seen> {
    diff.files.iter().map(|file| file.seen).collect()
}

#[test]
fn all_three_hundred_files_are_listed_and_a_full_list_says_there_may_be_more() {
    let files: Vec<_> = (1..=301).map(|number| (format!("src/{number}.rs"), 2)).collect();
    let full = diff(&files, "");
    assert_eq!((full.files.len(), full.unseen(), full.may_have_more_files()), (300, 0, true));
    assert_eq!(full.files[20].path, "src/21.rs");
    assert!(!diff(&files[..299], "").may_have_more_files());
}

#[test]
fn lock_files_and_generated_code_come_last() {
    let names = ["Cargo.lock", "dist/app.js", "web/package-lock.json", "fixtures/big.json", "src/lib.rs"];
    let files = names.map(|name| (name.to_owned(), 1500));
    assert_eq!(
        seen(&diff(&files, "")),
        [Seen::OverBudget, Seen::OverBudget, Seen::OverBudget, Seen::Cut, Seen::Whole]
    );
}

#[test]
fn a_file_that_the_criteria_name_comes_first() {
    let files = ["src/lib.rs", "Cargo.lock"].map(|name| (name.to_owned(), 1500));
    assert_eq!(seen(&diff(&files, "Cargo.lock is updated")), [Seen::Cut, Seen::Whole]);
}

#[test]
fn one_huge_patch_does_not_crowd_out_small_ones_and_is_cut_between_lines() {
    let diff = diff(&[("a.rs".into(), 20_000), ("b.rs".into(), 30)], "");
    assert_eq!(seen(&diff), [Seen::Cut, Seen::Whole]);
    assert!(diff.files[0].patch.ends_with("😀\";") && diff.files[0].patch.len() > DIFF_BUDGET * 3 / 4);
}

#[test]
fn a_reply_without_a_file_list_is_not_an_empty_diff() {
    for reply in
        ["{}", r#"{"files": null}"#, r#"{"files": [{}]}"#, r#"{"files": [{"filename": "a""#, "<html>"]
    {
        assert_eq!(Diff::parse(reply, ""), Err(FetchError::Garbled), "{reply}");
    }
}

#[test]
fn deeply_nested_replies_are_refused() {
    let reply =
        format!(r#"{{"title": "a", "x": {}{}, "files": []}}"#, "[".repeat(100_000), "]".repeat(100_000));
    assert_eq!(Diff::parse(&reply, ""), Err(FetchError::Garbled));
    assert_eq!(Issue::parse(normalize::Forge::GitHub, &reply), Err(FetchError::Garbled));
    assert_eq!(Pull::parse(&reply), Err(FetchError::Garbled));
}

proptest! {
    #![proptest_config(crate::seeded(12))]

    #[test]
    fn any_diff_fits_the_budget_and_says_what_it_left_out(
        files in prop::collection::vec(("[a-zé/]{1,200}(\\.lock|\\.json)?", prop_oneof![9 => 0..30_usize, 1 => 0..900_usize]), 0..300)
    ) {
        let diff = diff(&files, "");
        let whole = diff.files.iter().zip(&files).map(|(file, (path, lines))| {
            File { path: path.clone(), patch: patch(*lines), seen: Seen::Whole, ..file.clone() }
        });
        prop_assert_eq!(&Diff::fitted(whole.collect(), ""), &diff);
        prop_assert_eq!(diff.files.len(), files.len());
        prop_assert!(diff.files.iter().map(|file| file.path.len() + weight(&file.patch)).sum::<usize>() <= DIFF_BUDGET);
        for (file, (path, lines)) in diff.files.iter().zip(&files) {
            prop_assert!(path.ends_with(file.path.trim_start_matches('…')));
            prop_assert!(patch(*lines).starts_with(&file.patch));
            prop_assert_eq!(file.seen == Seen::Whole, file.patch == patch(*lines));
        }
    }
}
