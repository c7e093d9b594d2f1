//! A model's answers: asked for now, or read from a file.

use std::collections::HashMap;
use std::fs::OpenOptions;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use sandbox::{Model, Prompt};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::cases::Case;
use super::records;
use crate::render::text;

/// A server that fails this often in a row is down, or refuses the request, and asking on would measure nothing.
const MAX_FAILURES_IN_A_ROW: usize = 3;

/// By case id, one for each validator. `None` where the server gave no answer.
pub(super) type Answers = HashMap<String, Vec<Option<String>>>;

#[derive(Deserialize)]
struct Record {
    #[serde(deserialize_with = "records::id")]
    id: String,
    /// The model's text, or the JSON that it wrote.
    answer: Box<RawValue>,
    model: Option<String>,
}

/// With a `model`, the file must hold only that model's answers.
pub(super) fn read(path: &Path, cases: &[Case], model: Option<&str>) -> anyhow::Result<Answers> {
    let mut answers: Answers = cases.iter().map(|case| (case.id.clone(), Vec::new())).collect();
    for record in records::read::<Record>(path)? {
        let is_same_model = model.is_none() || model == record.model.as_deref();
        ensure!(is_same_model, "{} has another model's answers; name a new file", path.display());
        let given =
            answers.get_mut(&record.id).with_context(|| format!("no case has the id {}", record.id))?;
        let json = record.answer.get();
        given.push(serde_json::from_str(json).unwrap_or_else(|_| Some(json.into())));
    }
    Ok(answers)
}

/// Asks one model as each of several validators.
pub(super) struct Poll<'a> {
    pub(super) model: Model,
    pub(super) name: &'a str,
    pub(super) validators: usize,
    pub(super) max_tokens: Option<u32>,
    pub(super) journal: Option<&'a Path>,
}

impl Poll<'_> {
    /// Asks for the answers that are missing.
    pub(super) async fn complete(&self, cases: &[Case], answers: &mut Answers) -> anyhow::Result<()> {
        let open = |path| OpenOptions::new().create(true).append(true).open(path);
        let mut journal = self.journal.map(open).transpose().context("the answers cannot be saved")?;
        let mut failures = 0;
        for (number, case) in (1..).zip(cases) {
            note!("{number}/{} {}", cases.len(), text::line(&case.id));
            let prompt = case.prompt();
            let prompt = Prompt { max_tokens: self.max_tokens.unwrap_or(prompt.max_tokens), ..prompt };
            let given = answers.entry(case.id.clone()).or_default();
            let mut failure = None;
            while given.len() < self.validators {
                let answer = sandbox::native::ask(&self.model, &prompt).await;
                if let (Ok(answer), Some(journal)) = (&answer, &mut journal) {
                    let record = serde_json::json!({ "id": case.id, "model": self.name, "answer": answer });
                    journal.write_all(format!("{record}\n").as_bytes())?;
                }
                failure = answer.as_ref().err().cloned();
                given.push(answer.ok());
            }
            failures = if failure.is_some() { failures + 1 } else { 0 };
            match failure {
                Some(reason) if failures == MAX_FAILURES_IN_A_ROW.min(cases.len()) => {
                    bail!("the model gave no answer: {reason}")
                }
                Some(reason) => note!("no answer: {}", text::line(&reason)),
                None => {}
            }
        }
        Ok(())
    }
}
