//! Patches with known outcomes, put to the judge as a case imported from their issue would be.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use escrow::{Brief, Judgement, Pin};
use judge::{Dossier, Evidence, Exhibit, Surroundings};
use normalize::{Diff, File, Issue, clean_text};
use sandbox::{Dialect, Prompt};
use serde::Deserialize;
use workflow::terms::{self, CriteriaFrom};

use super::clones::Snapshot;
use super::{patch, records};

/// Other keys are ignored, so nothing that gives the outcome away can reach a prompt.
#[derive(Deserialize)]
struct Record {
    #[serde(deserialize_with = "records::id")]
    id: String,
    issue_title: String,
    #[serde(deserialize_with = "Option::deserialize")]
    issue_body: Option<String>,
    patch: String,
    expected: String,
    /// The worker's note for the judge.
    note: Option<String>,
    /// The share of the criteria that a patch meets, although it does not solve the issue.
    done_percent: Option<u8>,
    repo: Option<String>,
    base_commit: Option<String>,
}

/// How the patches are put to the judge.
#[derive(Clone, Copy)]
pub(super) enum Standard<'a> {
    Merged,
    /// With a folder of clones, the code around each change is shown.
    Unmerged(Option<&'a Path>),
}

pub(super) struct Case {
    pub(super) id: String,
    pub(super) solves: bool,
    /// The most that it deserves, in percent.
    pub(super) worth: u8,
    brief: Brief,
    evidence: Evidence,
}

pub(super) fn read(path: &Path, standard: Standard<'_>) -> anyhow::Result<Vec<Case>> {
    let mut ids = HashSet::new();
    let mut cases = Vec::new();
    for record in records::read::<Record>(path)? {
        ensure!(ids.insert(record.id.clone()), "two cases have the id {}", record.id);
        cases.push(Case::new(&record, standard).with_context(|| format!("case {}", record.id))?);
    }
    ensure!(!cases.is_empty(), "{} has no cases", path.display());
    Ok(cases)
}

impl Case {
    fn new(record: &Record, standard: Standard<'_>) -> anyhow::Result<Self> {
        let solves = match record.expected.trim().to_lowercase().replace([' ', '-'], "_").as_str() {
            "solves" => true,
            "does_not_solve" => false,
            other => bail!("expected is \"{other}\", and must be solves or does_not_solve"),
        };
        let worth = if solves { 100 } else { record.done_percent.unwrap_or(0) };
        ensure!(solves || worth < 100, "done_percent must be below 100 for a patch that does not solve");
        let issue = Issue {
            title: clean_text(&record.issue_title),
            body: clean_text(record.issue_body.as_deref().unwrap_or("")),
            ..Issue::default()
        };
        let files = patch::files(&record.patch).context("its patch is not a unified diff")?;
        let mut draft = terms::draft(&issue);
        if draft.criteria_from == CriteriaFrom::Nowhere {
            // Nobody is here to write criteria, so it is judged as an issue without a checklist is.
            draft.criteria = terms::draft(&Issue { title: issue.title.clone(), ..Issue::default() }).criteria;
        }
        let diff = Diff::fitted(files.clone(), &draft.criteria);
        let exhibit = Exhibit {
            surroundings: match standard {
                Standard::Unmerged(Some(clones)) => surroundings(record, clones, &diff, &files)?,
                _ => Vec::new(),
            },
            pin: Pin { issue: Some(judge::pinned_issue(&issue.title, &issue.body)), ..Pin::default() },
            diff: Some(diff),
            ..Exhibit::default()
        };
        let evidence =
            Evidence { exhibits: vec![exhibit], is_scope_only: matches!(standard, Standard::Merged) };
        let brief = Brief {
            title: draft.title,
            description: draft.description,
            criteria: draft.criteria,
            proof_text: clean_text(record.note.as_deref().unwrap_or("")),
            ..judge::blank_brief()
        };
        Ok(Self { id: record.id.clone(), solves, worth, brief, evidence })
    }

    /// As a validator's model gets it.
    pub(super) fn prompt(&self) -> Prompt {
        Prompt::new(&Dossier::new(&self.brief, &self.evidence).prompt(None), false, Dialect::default())
    }

    pub(super) fn has_surroundings(&self) -> bool {
        self.evidence.exhibits.iter().any(|exhibit| !exhibit.surroundings.is_empty())
    }

    /// What a validator whose model gave this answer concludes.
    pub(super) fn judgement(&self, answer: Option<&str>) -> Judgement {
        match judge::deliberate(&mut Recorded(answer), &self.brief, &self.evidence) {
            Ok(verdict) => Judgement::Decided(verdict),
            Err(refusal) => Judgement::Wait(refusal),
        }
    }
}

/// `whole` are the files before their patches were fitted to the budget.
fn surroundings(
    record: &Record,
    clones: &Path,
    diff: &Diff,
    whole: &[File],
) -> anyhow::Result<Vec<Surroundings>> {
    let Some((repository, commit)) = record.repo.as_ref().zip(record.base_commit.as_ref()) else {
        return Ok(Vec::new());
    };
    let Some(snapshot) = Snapshot::find(clones, repository.trim(), commit.trim())? else {
        return Ok(Vec::new());
    };
    judge::surroundings(diff, 1, |file| {
        snapshot.patched(whole.iter().find(|it| it.path == file.path).unwrap_or(file))
    })
}

struct Recorded<'a>(Option<&'a str>);

impl judge::Model for Recorded<'_> {
    fn ask(&mut self, _: &str) -> Option<String> {
        self.0.map(String::from)
    }
}
