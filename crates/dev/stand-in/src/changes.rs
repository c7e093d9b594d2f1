//! What differs between two commits, and what a folder holds.

use std::collections::{BTreeMap, BTreeSet};

use normalize::text::hex;
use serde_json::{Value, json};

use crate::project::{Files, Project};
use crate::request::{Answer, found};

pub(crate) struct Change<'a> {
    pub(crate) path: &'a str,
    /// The same unless it was renamed.
    pub(crate) old_path: &'a str,
    pub(crate) old: Option<&'a str>,
    pub(crate) new: Option<&'a str>,
}

impl Change<'_> {
    pub(crate) fn is_binary(&self) -> bool {
        self.old.into_iter().chain(self.new).any(|text| text.contains('\0'))
    }

    /// One hunk that replaces every line. It is empty if Git would print none.
    pub(crate) fn hunk(&self) -> String {
        let (old, new) = (self.old.unwrap_or(""), self.new.unwrap_or(""));
        if old == new || self.is_binary() {
            return String::new();
        }
        let range =
            |text: &str| format!("{},{}", u8::from(!text.is_empty()), text.split_terminator('\n').count());
        let marked = |mark, text: &str| {
            String::from_iter(text.split_terminator('\n').map(|it| format!("{mark}{it}\n")))
        };
        format!("@@ -{} +{} @@\n{}{}", range(old), range(new), marked('-', old), marked('+', new))
    }
}

pub(crate) fn changes<'a>(project: &'a Project, base: &str, head: &str) -> Option<Vec<Change<'a>>> {
    let (old, new) = (&project.find(base)?.files, &project.find(head)?.files);
    let mut gone: Vec<_> = old.iter().filter(|(path, _)| !new.contains_key(*path)).collect();
    let mut changes = Vec::new();
    for (path, text) in new.iter().filter(|(path, text)| old.get(*path) != Some(text)) {
        let moved = gone.iter().position(|(_, lost)| *lost == text && !old.contains_key(path));
        let old_path = moved.map_or(path, |at| gone.remove(at).0);
        changes.push(Change { path, old_path, old: old.get(old_path).map(String::as_str), new: Some(text) });
    }
    changes.extend(gone.into_iter().map(|(path, text)| Change {
        path,
        old_path: path,
        old: Some(text),
        new: None,
    }));
    changes.sort_by_key(|change| change.path);
    Some(changes)
}

/// Every folder and then every file under `folder`, by its path from there, with Git's word for what it is.
pub(crate) fn tree(files: &Files, folder: &str) -> Vec<(String, &'static str)> {
    let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let below = || files.keys().filter_map(|path| path.strip_prefix(&start));
    let folders: BTreeSet<_> =
        below().flat_map(|path| path.match_indices('/').map(|(at, _)| &path[..at])).collect();
    folders
        .into_iter()
        .map(|path| (path.into(), "tree"))
        .chain(below().map(|path| (path.into(), "blob")))
        .collect()
}

/// What GitHub and Codeberg both answer under `contents/`. A folder's hash here holds its commit and its path.
pub(crate) fn contents(project: &Project, commit: &str, folder: &str) -> Answer {
    let commit = project.find(commit)?;
    if commit.files.contains_key(folder) {
        return found(json!({ "path": folder, "type": "file" }));
    }
    let own =
        BTreeMap::from_iter(tree(&commit.files, folder).into_iter().filter(|(name, _)| !name.contains('/')));
    let entries = own.iter().take(1000).map(|(name, kind)| {
        let path = format!("{folder}/{name}").trim_start_matches('/').to_owned();
        let sha = format!("{}{}", commit.id, hex(path.as_bytes()));
        json!({ "name": name, "path": path, "sha": sha, "type": if *kind == "tree" { "dir" } else { "file" } })
    });
    found(Some(Vec::from_iter(entries)).filter(|entries| !entries.is_empty())?)
}

/// What they answer under `git/trees/`, with at most `most` entries.
pub(crate) fn whole_tree(project: &Project, sha: &str, most: usize) -> Answer {
    let (commit, folder) = sha.split_at_checked(40)?;
    let bytes = (0..folder.len()).step_by(2).map(|at| u8::from_str_radix(folder.get(at..at + 2)?, 16).ok());
    let entries = tree(&project.find(commit)?.files, &String::from_utf8(bytes.collect::<Option<_>>()?).ok()?);
    let listed: Vec<Value> =
        entries.iter().take(most).map(|(path, kind)| json!({ "path": path, "type": kind })).collect();
    found(json!({ "tree": listed, "truncated": entries.len() > most }))
}
