//! The code around each change, which a model needs in order to follow a patch.

use alloc::string::String;
use alloc::vec::Vec;

use normalize::text::{contains_ignore_case, head, parse_decimal, pieces, push_all, weight};
use normalize::{Diff, File, LARGEST_FILE};

/// The bytes of source that all the passages share.
pub const SURROUNDINGS_BUDGET: usize = 20_000;

/// The most files that are read.
pub const SURROUNDED_FILES: usize = 5;

/// Each line costs fuel, however short it is.
const MOST_LINES: usize = 20_000;

/// The most lines that are shown on either side of a change.
const WIDEST_REACH: usize = 256;

/// Parts of one changed file, as it is after the change.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Surroundings {
    pub path: String,
    /// Each with the number of its first line.
    pub passages: Vec<(u64, String)>,
}

/// Reads the edited source files, tests last, and keeps as many lines around each change as the budget allows.
/// `read` gives a file's text after the change, or `None` if there is none to be had. The limits are divided
/// among `sharers` diffs.
pub fn surroundings<E>(
    diff: &Diff,
    sharers: usize,
    mut read: impl FnMut(&File) -> Result<Option<String>, E>,
) -> Result<Vec<Surroundings>, E> {
    let mut edited = Vec::new();
    for wants_tests in [false, true] {
        for file in &diff.files {
            // The patch of a new or deleted file is all of it.
            let is_edited = !matches!(file.status, "added" | "removed") && !file.patch.is_empty();
            let is_test = contains_ignore_case(&file.path, "test");
            if is_edited
                && file.is_source()
                && is_test == wants_tests
                && edited.len() * sharers < SURROUNDED_FILES
            {
                edited.push((file, if is_test { 1 } else { 4 }));
            }
        }
    }
    let (mut found, mut left) = (Vec::new(), SURROUNDINGS_BUDGET / sharers);
    let mut shares_left: usize = edited.iter().map(|(_, shares)| shares).sum();
    for (file, shares) in edited {
        let fits = |text: &String| text.len() <= LARGEST_FILE && pieces(text, "\n").nth(MOST_LINES).is_none();
        let text = read(file)?.filter(fits).unwrap_or_default();
        let (passages, cost) = widest(&text, &file.patch, left * shares / shares_left);
        (left, shares_left) = (left - cost, shares_left - shares);
        if !passages.is_empty() {
            found.push(Surroundings { path: file.path.clone(), passages });
        }
    }
    Ok(found)
}

/// The passages that reach furthest from the changes within `budget`, and what they take of it.
fn widest(text: &str, patch: &str, budget: usize) -> (Vec<(u64, String)>, usize) {
    const HEADING: usize = 20;
    let mut costs = [0; WIDEST_REACH + 1];
    // Each change, and the top of the file, may start a passage.
    costs[0] = HEADING * (1 + hunks(patch).count());
    for_each_line(text, patch, &mut |_, line, distance| {
        if let Some(cost) = costs.get_mut(distance) {
            *cost += weight(line) + weight("\n");
        }
    });
    let (mut reach, mut spent) = (0, 0);
    while let Some(cost) = costs.get(reach).filter(|cost| spent + **cost <= budget) {
        (reach, spent) = (reach + 1, spent + cost);
    }
    let mut passages: Vec<(u64, String)> = Vec::new();
    let mut is_open = false;
    for_each_line(text, patch, &mut |number, line, distance| {
        match passages.last_mut() {
            _ if distance >= reach => {}
            Some((_, passage)) if is_open => push_all(passage, &["\n", line]),
            _ => passages.push((number as u64, line.into())),
        }
        is_open = distance < reach;
    });
    (passages, spent)
}

/// Gives each line's number, its text, and how many lines it is from a hunk. The top of a file counts as near too,
/// since its imports are there.
fn for_each_line(text: &str, patch: &str, visit: &mut dyn FnMut(usize, &str, usize)) {
    let mut hunks = hunks(patch);
    let (mut ahead, mut last_changed) = (hunks.next(), None);
    for (at, line) in pieces(text, "\n").enumerate() {
        let number = at + 1;
        while let Some((first, count)) = ahead.filter(|(first, _)| *first <= at) {
            (ahead, last_changed) = (hunks.next(), Some(first.saturating_add(count)));
        }
        let behind = last_changed.map_or(usize::MAX, |last| number.saturating_sub(last));
        visit(number, line, behind.min(ahead.map_or(usize::MAX, |(first, _)| first - at)).min(number * 4));
    }
}

/// Where each hunk starts in the new file, counting from 0, and how many lines it has there.
fn hunks(patch: &str) -> impl Iterator<Item = (usize, usize)> {
    pieces(patch, "\n").filter_map(|line| {
        let (first, count) = head(head(head(line.strip_prefix("@@ ")?, "+").1, " ").0, ",");
        Some(((parse_decimal(first)? as usize).saturating_sub(1), parse_decimal(count).unwrap_or(1) as usize))
    })
}
