//! Splits a unified diff into files, as GitHub would list them.

use normalize::{File, Seen};

pub(super) fn files(diff: &str) -> Vec<File> {
    let lines: Vec<&str> = diff.trim_start().lines().collect();
    let mut files: Vec<File> = Vec::new();
    // In a hunk, a line that starts with `--- ` is a removed line unless a new file's header follows it.
    let mut in_hunk = false;
    for (at, line) in lines.iter().enumerate() {
        let git_paths = line.strip_prefix("diff --git ").and_then(|paths| paths.rsplit_once(" b/"));
        let plain_paths = match lines[at..] {
            [old, new, hunk, ..] if hunk.starts_with("@@") => {
                old.strip_prefix("--- ").zip(new.strip_prefix("+++ "))
            }
            _ => None,
        };
        if let Some((_, path)) = git_paths {
            files.push(file(path));
            in_hunk = false;
        } else if let Some((old, new)) = plain_paths {
            let (old, new) = (path(old, "a/"), path(new, "b/"));
            if in_hunk || files.is_empty() {
                files.push(file(new.or(old).unwrap_or("")));
            }
            if let Some(file) = files.last_mut().filter(|_| old.is_none() || new.is_none()) {
                file.status = if old.is_none() { "added" } else { "removed" };
            }
            in_hunk = false;
        } else if let Some(file) = files.last_mut() {
            in_hunk |= line.starts_with("@@");
            if in_hunk {
                add_line(file, line);
            } else if let Some(previous) = line.strip_prefix("rename from ") {
                (file.status, file.previous_path) = ("renamed", previous.into());
            }
        }
    }
    files
}

fn file(path: &str) -> File {
    File {
        path: path.into(),
        previous_path: String::new(),
        status: "modified",
        additions: 0,
        deletions: 0,
        patch: String::new(),
        seen: Seen::Withheld,
    }
}

/// `None` for the side on which the file does not exist.
fn path<'a>(header: &'a str, side: &str) -> Option<&'a str> {
    let path = header.split('\t').next().filter(|path| *path != "/dev/null")?;
    Some(path.strip_prefix(side).unwrap_or(path))
}

fn add_line(file: &mut File, line: &str) {
    file.additions += u64::from(line.starts_with('+'));
    file.deletions += u64::from(line.starts_with('-'));
    file.patch.extend([if file.patch.is_empty() { "" } else { "\n" }, line]);
    file.seen = Seen::Whole;
}
