//! The diff between two commits, fitted to a budget. Every file is listed; patches share what is left.

use alloc::string::String;
use alloc::vec::Vec;

use crate::json::Json;
use crate::text::{
    contains_ignore_case, cut, fit, is_one_of_ignore_case, join, level, pieces, position_ignore_case,
    strip_suffix_ignore_case, weight,
};
use crate::web::FetchError;

/// The most files that GitHub lists for a comparison.
pub const MAX_FILES: usize = 300;

/// The bytes of a prompt that the file list and the patches share.
pub const DIFF_BUDGET: usize = 64_000;

/// Set aside for the words that a prompt puts around each file, and around each of its names.
const FILE_OVERHEAD: usize = 64;
const NAME_OVERHEAD: usize = 9;

/// When the names together are longer than this, each keeps only its end.
const NAMES_BUDGET: usize = 27_000;

/// A shorter piece of a patch tells a reader nothing, so fewer files are shown instead.
const SMALLEST_PIECE: usize = 1_500;

/// Git's name for a file with nothing in it, for which GitHub gives no patch.
const EMPTY_FILE: &str = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391";

/// How much of a file's patch the judge is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seen {
    Whole,
    /// Only its start fitted.
    Cut,
    /// None of it fitted.
    OverBudget,
    /// The forge gave no patch: the file is binary, only renamed, or late in a large diff.
    Withheld,
}

impl Seen {
    pub fn phrase(self) -> &'static str {
        match self {
            Self::Whole => "whole patch",
            Self::Cut => "patch cut short",
            Self::OverBudget => "patch left out",
            Self::Withheld => "patch withheld",
        }
    }
}

/// One changed file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct File {
    /// Starts with `…` if it was shortened.
    pub path: String,
    /// The path before a rename; otherwise empty.
    pub previous_path: String,
    /// `added`, `removed`, `modified`, `renamed`, `copied` or `changed`.
    pub status: &'static str,
    /// May read zero when the patch is withheld.
    pub additions: u64,
    pub deletions: u64,
    /// The hunks that the judge is shown, in unified format.
    pub patch: String,
    pub seen: Seen,
}

impl File {
    /// Whether this is code that a person wrote, going by its name.
    pub fn is_source(&self) -> bool {
        rank(&self.path, "") == 1
            && !is_one_of_ignore_case(pieces(&self.path, ".").last().unwrap_or(""), "md rst txt")
    }
}

/// What a pull request changes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Diff {
    /// In the forge's order.
    pub files: Vec<File>,
    /// Whether some were dropped to leave room for other diffs.
    pub is_cut: bool,
}

impl Diff {
    /// Reads the body of GitHub's reply for a comparison. Files that `criteria` name come first in the budget.
    pub fn parse(reply: &str, criteria: &str) -> Result<Self, FetchError> {
        let list = Some(Json::lazy(reply).get("files")).filter(|list| list.is_array());
        let mut files = Vec::new();
        let mut lengths: [Vec<usize>; LAST_RANK as usize + 1] = Default::default();
        for entry in list.ok_or(FetchError::Garbled)?.items().take(MAX_FILES) {
            let (mut file, patch) = read_file(entry).ok_or(FetchError::Garbled)?;
            // A share only shrinks as more files come, so what lies past it now would never be shown. Leaving that
            // escaped keeps the largest reply within a validator's fuel.
            let peers = &mut lengths[usize::from(rank(&file.path, criteria))];
            let place = peers.len();
            peers.push(usize::MAX);
            if let Some(start) = patch.start_of_text(level(peers, DIFF_BUDGET).max(SMALLEST_PIECE)) {
                (file.patch, file.seen) = (start, Seen::Whole);
            }
            peers[place] = file.patch.len();
            files.push(file);
        }
        Ok(Self::fitted(files, criteria))
    }

    /// Fits whole files to [`DIFF_BUDGET`].
    pub fn fitted(mut files: Vec<File>, criteria: &str) -> Self {
        fit_files(&mut files, criteria, DIFF_BUDGET);
        Self { files, is_cut: false }
    }

    /// Gives several diffs equal shares of one budget. Small ones need less, which leaves more for large ones.
    pub fn fit_together(diffs: Vec<&mut Self>, criteria: &str) {
        let cost = |file: &File| {
            weight(&file.patch)
                + file.path.len()
                + file.previous_path.len()
                + FILE_OVERHEAD
                + 2 * NAME_OVERHEAD
        };
        let costs: Vec<usize> = diffs.iter().map(|diff| diff.files.iter().map(cost).sum()).collect();
        let share = level(&costs, DIFF_BUDGET);
        for (diff, _) in diffs.into_iter().zip(costs).filter(|(_, cost)| *cost > share) {
            let listed = diff.files.len();
            fit_files(&mut diff.files, criteria, share);
            diff.is_cut |= diff.files.len() < listed;
        }
    }

    /// Whether the list was cut, or is as long as a forge allows, so that more files may have changed.
    pub fn may_have_more_files(&self) -> bool {
        self.is_cut || self.files.len() >= MAX_FILES
    }

    /// Whether it may bring in something that is not shown. A deleted file brings in nothing. A rename may: GitHub
    /// lists one that also made the file binary just as it lists a pure one.
    pub fn hides_code(&self) -> bool {
        self.may_have_more_files()
            || self.files.iter().any(|file| file.seen != Seen::Whole && file.status != "removed")
    }

    /// How many of the listed files have a patch that is not shown whole.
    pub fn unseen(&self) -> usize {
        self.files.iter().filter(|file| file.seen != Seen::Whole).count()
    }
}

/// A file without its patch, and the patch as it was written. The entry is searched once, since it can be megabytes long.
fn read_file(entry: Json<'_>) -> Option<(File, Json<'_>)> {
    let mut found = [Json::lazy(""); 7];
    for (key, value) in entry.fields() {
        if let Some(at) =
            position_ignore_case(key, "filename previous_filename status additions deletions sha patch")
        {
            found[at] = value;
        }
    }
    let [path, previous_path, status, additions, deletions, sha, patch] = found;
    let status = status.text().unwrap_or_default();
    let count = |value: Json<'_>| value.number().unwrap_or(0).min(9_999_999);
    let file = File {
        path: path.text()?,
        previous_path: previous_path.text().unwrap_or_default(),
        status: pieces("added removed modified renamed copied", " ")
            .find(|known| *known == status)
            .unwrap_or("changed"),
        additions: count(additions),
        deletions: count(deletions),
        seen: if sha.text().is_some_and(|sha| sha == EMPTY_FILE) { Seen::Whole } else { Seen::Withheld },
        patch: String::new(),
    };
    Some((file, patch))
}

/// A smaller budget than [`DIFF_BUDGET`] has room for fewer files and names, in proportion.
fn fit_files(files: &mut Vec<File>, criteria: &str, budget: usize) {
    files.truncate(MAX_FILES * budget / DIFF_BUDGET);
    let ranks: Vec<u8> = files.iter().map(|file| rank(&file.path, criteria)).collect();
    let mut left = budget.saturating_sub(fit_names(files, NAMES_BUDGET * budget / DIFF_BUDGET));
    for rank in 0..=LAST_RANK {
        let peers = files.iter_mut().zip(&ranks).filter(|(_, own)| **own == rank);
        share(peers.map(|(file, _)| file).collect(), &mut left);
    }
}

/// Shortens the names if they need it, and returns what the list of files costs.
fn fit_names(files: &mut [File], budget: usize) -> usize {
    let mut names: Vec<&mut String> = Vec::new();
    for file in files.iter_mut() {
        names.push(&mut file.path);
        if !file.previous_path.is_empty() {
            names.push(&mut file.previous_path);
        }
    }
    let limit = level(&names.iter().map(|name| name.len()).collect::<Vec<_>>(), budget);
    let mut cost = 0;
    for name in names {
        *name = name.chars().map(|c| if c == '\n' { '?' } else { c }).collect();
        if name.len() > limit {
            let start = name.ceil_char_boundary(name.len() - limit + "…".len());
            *name = join(&["…", name.get(start..).unwrap_or("")]);
        }
        cost += name.len() + NAME_OVERHEAD;
    }
    cost + files.len() * FILE_OVERHEAD
}

/// Gives files of one rank equal shares of what is left. Short patches need less, which leaves more for long ones.
fn share(files: Vec<&mut File>, left: &mut usize) {
    let weights: Vec<usize> = files.iter().map(|file| weight(&file.patch)).collect();
    let share = level(&weights, *left).max(SMALLEST_PIECE);
    for (file, whole) in files.into_iter().zip(weights) {
        let allowed = share.min(*left);
        if whole > allowed {
            let start = if allowed < SMALLEST_PIECE { "" } else { fit(&file.patch, allowed) };
            let whole_lines =
                cut(start, start.bytes().rposition(|byte| byte == b'\n').unwrap_or(start.len()));
            file.seen = if whole_lines.is_empty() { Seen::OverBudget } else { Seen::Cut };
            file.patch = whole_lines.into();
        }
        *left -= weight(&file.patch);
    }
}

const LAST_RANK: u8 = 3;

/// 0 for a file that the criteria name, 1 for code and prose, 2 for data, 3 for what a tool wrote.
pub fn rank(path: &str, criteria: &str) -> u8 {
    const TOOL_FOLDERS: &str = "vendor node_modules dist generated __generated__ third_party __snapshots__";
    const TOOL_ENDINGS: &str = ".lock .lockb -lock.json -lock.yaml shrinkwrap.json go.sum .min.js .min.css .map \
                                .snap .pb.go _pb2.py .g.dart .designer.cs";
    let name = pieces(path, "/").last().unwrap_or("");
    let ends_with_any =
        |endings| pieces(endings, " ").any(|ending| strip_suffix_ignore_case(name, ending).is_some());
    if contains_ignore_case(criteria, name) {
        0
    } else if ends_with_any(TOOL_ENDINGS)
        || contains_ignore_case(name, ".generated.")
        || pieces(path, "/").any(|folder| is_one_of_ignore_case(folder, TOOL_FOLDERS))
    {
        LAST_RANK
    } else if ends_with_any(".json .jsonl .csv .tsv .svg .xml .po .ipynb") {
        2
    } else {
        1
    }
}
