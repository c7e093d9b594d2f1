//! Splits a unified diff into files, as GitHub would list them.

use anyhow::{Result, ensure};
use diffy::patch_set::{FileOperation, FilePatch, ParseOptions, PatchSet};
use diffy::{Hunk, Line};
use normalize::{File, Seen};

const GIT_HEADER: &str = "diff --git ";

pub(super) fn files(diff: &str) -> Result<Vec<File>> {
    let diff: String = diff.trim_start().lines().flat_map(|line| [line, "\n"]).collect();
    let mut files = Vec::new();
    // Joined patches may have git's headers on some files only, and the parser reads one kind at a time.
    let lines: Vec<&str> = diff.split_inclusive('\n').collect();
    for section in lines.chunk_by(|_, next| !next.starts_with(GIT_HEADER)).map(<[&str]>::concat) {
        let has_header = section.starts_with(GIT_HEADER);
        let with_header = PatchSet::parse(&section, ParseOptions::gitdiff()).take(has_header.into());
        let has_hunks = section.contains("\n@@ ");
        let plain = PatchSet::parse(&section, ParseOptions::unidiff())
            .skip(has_header.into())
            .take_while(|_| has_hunks);
        for patch in with_header.chain(plain) {
            files.push(file(&patch?));
        }
    }
    ensure!(!files.is_empty(), "it changes no file");
    // The parser stops where a hunk's header says that the hunk ends.
    let in_hunks = diff.lines().skip_while(|line| !line.starts_with("@@"));
    let added = in_hunks.filter(|line| line.starts_with('+') && !line.starts_with("+++ ")).count();
    ensure!(
        files.iter().map(|file| file.additions).sum::<u64>() >= added as u64,
        "a hunk is longer than its header says"
    );
    Ok(files)
}

fn file(patch: &FilePatch<'_, str>) -> File {
    let without = |side, path: &str| path.strip_prefix(side).unwrap_or(path).to_owned();
    let (status, previous_path, path) = match patch.operation() {
        FileOperation::Create(path) => ("added", String::new(), without("b/", path)),
        FileOperation::Delete(path) => ("removed", String::new(), without("a/", path)),
        FileOperation::Modify { modified, .. } => ("modified", String::new(), without("b/", modified)),
        FileOperation::Rename { from, to } => ("renamed", from.to_string(), to.to_string()),
        FileOperation::Copy { from, to } => ("copied", from.to_string(), to.to_string()),
    };
    let lines: Vec<String> =
        patch.patch().as_text().iter().flat_map(|text| text.hunks()).flat_map(hunk_lines).collect();
    let count = |mark| lines.iter().filter(|line| line.starts_with(mark)).count() as u64;
    let seen = if lines.is_empty() { Seen::Withheld } else { Seen::Whole };
    File {
        path,
        previous_path,
        status,
        additions: count('+'),
        deletions: count('-'),
        patch: lines.join("\n"),
        seen,
    }
}

fn hunk_lines(hunk: &Hunk<'_, str>) -> Vec<String> {
    let context = hunk.function_context().map(|text| format!(" {}", text.trim_end_matches('\n')));
    let mut lines =
        vec![format!("@@ -{} +{} @@{}", hunk.old_range(), hunk.new_range(), context.unwrap_or_default())];
    for line in hunk.lines() {
        let (mark, text) = match line {
            Line::Context(text) => (' ', text),
            Line::Delete(text) => ('-', text),
            Line::Insert(text) => ('+', text),
        };
        lines.push(format!("{mark}{}", text.trim_end_matches('\n')));
        lines.extend((!text.ends_with('\n')).then(|| "\\ No newline at end of file".into()));
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn renames_binaries_and_modes_are_listed_as_github_lists_them() {
        let hunk = "@@ -1,2 +1,2 @@ fn main\n same\n-old\n+new\n\\ No newline at end of file";
        let diff = format!(
            "diff --git a/old.rs b/new.rs\nsimilarity index 100%\nrename from old.rs\nrename to new.rs\n\
             diff --git a/a.png b/a.png\nnew file mode 100644\nindex 0000000..1111111\nBinary files /dev/null and b/a.png differ\n\
             diff --git a/run b/run\nold mode 100644\nnew mode 100755\n\
             diff --git \"a/caf\\303\\251\" \"b/caf\\303\\251\"\n--- \"a/caf\\303\\251\"\n+++ \"b/caf\\303\\251\"\n{hunk}"
        );
        let files = files(&diff.replace('\n', "\r\n")).unwrap();
        let listed: Vec<_> =
            files.iter().map(|file| (file.status, &*file.previous_path, &*file.path, &*file.patch)).collect();
        let expected = [
            ("renamed", "old.rs", "new.rs", ""),
            ("added", "", "a.png", ""),
            ("modified", "", "run", ""),
            ("modified", "", "café", hunk),
        ];
        assert_eq!(listed, expected);
    }

    #[test]
    fn a_hunk_that_disagrees_with_its_header_is_refused_and_not_cut() {
        for hunk in ["@@ -1 +1 @@\n-a\n+b\n+c", "@@ -1,3 +1,3 @@\n-a\n+b"] {
            assert!(files(&format!("--- a/x\n+++ b/x\n{hunk}")).is_err(), "{hunk}");
        }
    }
}
