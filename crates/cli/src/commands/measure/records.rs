//! Reads a file of JSON records: one to a line, spread over several, or in an array.

use std::path::Path;

use anyhow::Context;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::Value;

use crate::input::file::read_text;

const MOST_MEGABYTES: u64 = 256;

pub(super) fn read<T: DeserializeOwned>(path: &Path) -> anyhow::Result<Vec<T>> {
    parse(path).with_context(|| format!("{} cannot be read as JSON Lines", path.display()))
}

fn parse<T: DeserializeOwned>(path: &Path) -> anyhow::Result<Vec<T>> {
    let text = read_text(path, MOST_MEGABYTES)?;
    // Answers copied from a chat come in a Markdown code block. Its lines stay, so errors name the right ones.
    let lines: Vec<&str> = text.lines().map(|line| if line.starts_with("```") { "" } else { line }).collect();
    let text = lines.join("\n");
    if text.trim_start().starts_with('[') {
        return Ok(serde_json::from_str(&text)?);
    }
    Ok(serde_json::Deserializer::from_str(&text).into_iter().collect::<Result<_, _>>()?)
}

/// An id, which tools write as a string or as a number.
pub(super) fn id<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::String(id) => Ok(id.trim().into()),
        Value::Number(id) => Ok(id.to_string()),
        _ => Err(serde::de::Error::custom("an id must be a string or a number")),
    }
}
