//! The patches that the judge is shown, file by file.

use leptos::prelude::*;
use normalize::{Diff, File, Seen};
use workflow::format::counted;

use crate::ui::parts::paragraph;
use crate::ui::stranger::unmasked;

/// A longer diff starts with its files folded.
const UNFOLDED_LINES: usize = 300;

pub(super) fn diff(diff: &Diff) -> AnyView {
    let is_short = diff.files.iter().map(|file| file.patch.lines().count()).sum::<usize>() <= UNFOLDED_LINES;
    let mut summary = format!("{} changed.", counted(diff.files.len(), "file"));
    if diff.unseen() > 0 {
        summary += &format!(" The judge does not see the whole of {}.", diff.unseen());
    }
    if diff.may_have_more_files() {
        summary += " No more than these can be listed, so others may have changed.";
    }
    let files: Vec<_> = diff.files.iter().map(|one| file(one, is_short)).collect();
    view! { <div class="stack tight">{paragraph("dim", summary)}{files}</div> }.into_any()
}

fn file(file: &File, is_open: bool) -> AnyView {
    let renamed =
        if file.previous_path.is_empty() { String::new() } else { format!(" from {}", file.previous_path) };
    let line = |(number, text): (Option<u64>, &str)| {
        let class = match text.bytes().next() {
            Some(b'+') => "added",
            Some(b'-') => "removed",
            Some(b'@') => "info",
            _ => "",
        };
        view! { <span class=class data-line=number.map(|number| number.to_string())>{unmasked(text)}</span> }
    };
    view! {
        <details class="diff" open=is_open>
            <summary>
                <span class="bright">{unmasked(&file.path)}</span>
                {unmasked(&format!(" {}{renamed} ", file.status))}
                <span class="good">{format!("+{} ", file.additions)}</span>
                <span class="bad">{format!("-{} ", file.deletions)}</span>
                <span class="warn">{(file.seen != Seen::Whole).then(|| file.seen.phrase())}</span>
            </summary>
            <pre>{numbered(&file.patch).into_iter().map(line).collect_view()}</pre>
        </details>
    }
    .into_any()
}

/// Each line of a patch, with its number in the new file if it is there.
fn numbered(patch: &str) -> Vec<(Option<u64>, &str)> {
    let mut next = 0_u64;
    let number = |line: &str| match line.bytes().next() {
        Some(b'@') => {
            let start = line.split('+').nth(1).and_then(|range| range.split([',', ' ']).next());
            next = start.and_then(|start| start.parse().ok()).unwrap_or(0);
            None
        }
        Some(b'-' | b'\\') => None,
        _ => {
            let number = next;
            next = next.saturating_add(1);
            Some(number)
        }
    };
    patch.lines().map(number).zip(patch.lines()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_numbered_as_in_the_new_file() {
        let patch = "@@ -3,2 +7,2 @@ fn a\n same\n-old\n+new\n\\ No newline\n@@ -9 +20 @@\n+x";
        let numbers: Vec<_> = numbered(patch).into_iter().map(|(number, _)| number).collect();
        assert_eq!(numbers, [None, Some(7), None, Some(8), None, None, Some(20)]);
    }
}
