//! Patches with known outcomes, put to the judge as a case imported from their issue would be.

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use escrow::{Brief, Judgement, Pin};
use judge::{Dossier, Evidence};
use normalize::{Diff, Issue, clean_text};
use serde::Deserialize;
use workflow::terms::{self, CriteriaFrom};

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
}

pub(super) struct Case {
    pub(super) id: String,
    pub(super) solves: bool,
    brief: Brief,
    evidence: Evidence,
}

pub(super) fn read(path: &Path) -> anyhow::Result<Vec<Case>> {
    let mut ids = HashSet::new();
    let mut cases = Vec::new();
    for record in records::read::<Record>(path)? {
        ensure!(ids.insert(record.id.clone()), "two cases have the id {}", record.id);
        cases.push(Case::new(&record).with_context(|| format!("case {}", record.id))?);
    }
    ensure!(!cases.is_empty(), "{} has no cases", path.display());
    Ok(cases)
}

impl Case {
    fn new(record: &Record) -> anyhow::Result<Self> {
        let solves = match record.expected.trim().to_lowercase().replace([' ', '-'], "_").as_str() {
            "solves" => true,
            "does_not_solve" => false,
            other => bail!("expected is \"{other}\", and must be solves or does_not_solve"),
        };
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
        let evidence = Evidence {
            pin: Pin { pull: None, issue: Some(judge::pinned_issue(&issue.title, &issue.body)) },
            diff: Some(Diff::fitted(files, &draft.criteria)),
            ..Evidence::default()
        };
        let brief = Brief {
            title: draft.title,
            description: draft.description,
            criteria: draft.criteria,
            ..judge::blank_brief()
        };
        Ok(Self { id: record.id.clone(), solves, brief, evidence })
    }

    pub(super) fn prompt(&self) -> String {
        Dossier::new(&self.brief, &self.evidence).prompt(None)
    }

    /// What a validator whose model gave this answer concludes.
    pub(super) fn judgement(&self, answer: Option<&str>) -> Judgement {
        match judge::deliberate(&mut Recorded(answer), &self.brief, &self.evidence) {
            Ok(verdict) => Judgement::Decided(verdict),
            Err(refusal) => Judgement::Wait(refusal),
        }
    }
}

struct Recorded<'a>(Option<&'a str>);

impl judge::Model for Recorded<'_> {
    fn ask(&mut self, _: &str) -> Option<String> {
        self.0.map(String::from)
    }
}
