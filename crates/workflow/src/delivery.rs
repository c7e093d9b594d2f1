//! What was pinned at each link of a delivery, for every front end to show.

use escrow::EntryFile;
use judge::Exhibit;
use serde::Serialize;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Part {
    pub url: String,
    /// `pull request`, `commits`, `files` or `page`.
    pub kind: &'static str,
    pub title: Option<String>,
    /// Where a diff starts.
    pub base: Option<String>,
    pub commit: Option<String>,
    /// A pull request's description, or the text that was stored and is judged.
    pub text: Option<String>,
}

/// None for work that is one pull request, page or issue, or a text.
pub fn parts(entry: &EntryFile) -> Vec<Part> {
    let pin = entry.work.pin.clone().filter(|pin| !pin.parts.is_empty());
    pin.map(|pin| judge::exhibits(&entry.url, pin)).unwrap_or_default().into_iter().map(part).collect()
}

fn part(Exhibit { link, pin, commits, .. }: Exhibit) -> Part {
    let (base, commit) = commits.map(|commits| (commits.base, commits.head)).unzip();
    let base = base.filter(|base| !base.is_empty());
    let kind = match (&pin.pull, &base, &commit) {
        (Some(_), ..) => "pull request",
        (None, Some(_), _) => "commits",
        (None, None, Some(_)) => "files",
        (None, None, None) => "page",
    };
    let (title, description) = pin.pull.map(|pull| (pull.title, pull.description)).unzip();
    Part { url: link, kind, title, base, commit, text: pin.page.or(description).filter(|it| !it.is_empty()) }
}

impl Part {
    /// `pull request, 1a2b3c4...5d6e7f8`.
    pub fn pinned(&self) -> String {
        match (&self.base, &self.commit) {
            (Some(base), Some(commit)) => format!("{}, {base:.7}...{commit:.7}", self.kind),
            (None, Some(commit)) => format!("{}, at {commit:.7}", self.kind),
            _ => self.kind.into(),
        }
    }
}
