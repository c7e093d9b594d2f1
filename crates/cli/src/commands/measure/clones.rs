//! Reads the code around a patch from local clones, where a validator would read it from GitHub.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, ensure};
use normalize::File;

/// One repository at the commit that a patch applies to.
pub(super) struct Snapshot<'a> {
    clone: PathBuf,
    commit: &'a str,
}

impl<'a> Snapshot<'a> {
    /// Looks under `folder` for `owner/name`, `owner__name` or `name`. `None` if no such clone has the commit.
    pub(super) fn find(folder: &Path, repository: &str, commit: &'a str) -> anyhow::Result<Option<Self>> {
        normalize::parse_repository(repository).context("its repo is not owner/name")?;
        let is_hash = commit.len() >= 7 && commit.bytes().all(|byte| byte.is_ascii_hexdigit());
        ensure!(is_hash, "its base_commit is not a commit's hash");
        let name = repository.rsplit('/').next().unwrap_or(repository);
        for place in [repository, &repository.replace('/', "__"), name] {
            let snapshot = Self { clone: folder.join(place), commit };
            if snapshot.clone.is_dir() && snapshot.object("commit", commit)?.is_some() {
                return Ok(Some(snapshot));
            }
        }
        Ok(None)
    }

    /// The text of a file once its patch is applied; `None` if it is absent, or the patch does not fit.
    pub(super) fn patched(&self, file: &File) -> anyhow::Result<Option<String>> {
        let path = if file.previous_path.is_empty() { &file.path } else { &file.previous_path };
        let before = self.object("blob", &format!("{}:{path}", self.commit))?;
        let hunks = format!("{}\n", file.patch);
        let patch = diffy::Patch::from_str(&hunks).ok();
        Ok(before.zip(patch).and_then(|(before, patch)| diffy::apply(&before, &patch).ok()))
    }

    fn object(&self, kind: &str, name: &str) -> anyhow::Result<Option<String>> {
        let mut git = Command::new("git");
        let output = git.arg("-C").arg(&self.clone).args(["cat-file", kind, name]).output();
        let output = output.context("git cannot be run, and --repos needs it")?;
        Ok(output.status.success().then(|| String::from_utf8_lossy(&output.stdout).into()))
    }
}
