//! How a failure is reported.

use std::process::ExitCode;

use serde_json::json;

use crate::{output, text};

pub(crate) fn report(error: &anyhow::Error) -> ExitCode {
    let message = format!("{error:#}");
    note!("error: {}", text::line(&message));
    if output::is_json() {
        output::json(&json!({ "error": { "message": message } })).ok();
    }
    ExitCode::FAILURE
}
