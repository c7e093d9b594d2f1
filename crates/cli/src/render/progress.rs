//! What is shown on stderr while a command waits: a spinner on a terminal, and a line for each change elsewhere.

use std::cell::{Cell, RefCell};
use std::pin::pin;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::render::text;

/// A wait shorter than this needs no explanation.
const BRIEF: Duration = Duration::from_secs(4);

thread_local! {
    static SPINNER: RefCell<Option<ProgressBar>> = const { RefCell::new(None) };
    /// The reasons that have been given for the present wait.
    static SAID: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    static IS_UNATTENDED: Cell<bool> = const { Cell::new(false) };
}

/// Leaves out the stages, and keeps the reasons for long waits, which belong in a log.
pub(crate) fn run_unattended() {
    IS_UNATTENDED.set(true);
}

/// Shows how something stands, and says once why it takes long.
pub(crate) fn show(label: &str, state: &str, why: Option<&str>) {
    if !IS_UNATTENDED.get() {
        let bar = SPINNER.with_borrow_mut(|spinner| spinner.get_or_insert_with(spinner_on_stderr).clone());
        let message = text::line(&format!("{label}: {state}"));
        if bar.is_hidden() && bar.message() != message {
            note!("{message}");
        }
        bar.set_message(message);
    }
    let reason = why.map(|why| text::line(&format!("{label}: {why}")));
    if let Some(reason) = reason.filter(|reason| !SAID.with_borrow(|said| said.contains(reason))) {
        note(&reason);
        SAID.with_borrow_mut(|said| said.push(reason));
    }
}

fn spinner_on_stderr() -> ProgressBar {
    let style = ProgressStyle::with_template("{spinner} {wide_msg} {elapsed:.dim}");
    let bar =
        ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
    bar.enable_steady_tick(Duration::from_millis(120));
    bar
}

/// Ends the wait, before anything else is printed or asked.
pub(crate) fn clear() {
    SAID.take();
    if let Some(bar) = SPINNER.take() {
        bar.finish_and_clear();
    }
}

/// A line on stderr that a running spinner does not overwrite.
pub(crate) fn note(line: &str) {
    match SPINNER.with_borrow(Clone::clone) {
        Some(bar) => bar.suspend(|| note!("{line}")),
        None => note!("{line}"),
    }
}

/// Runs `work`, and says what is awaited if it takes more than a few seconds.
pub(crate) async fn waiting_for<T>(what: &str, work: impl Future<Output = T>) -> T {
    let mut work = pin!(work);
    if let Ok(result) = tokio::time::timeout(BRIEF, &mut work).await {
        return result;
    }
    note(&text::line(&format!("Waiting for {what}.")));
    work.await
}
