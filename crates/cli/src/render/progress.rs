//! What is shown on stderr while a command waits.

use std::cell::RefCell;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use crate::render::text;

thread_local! {
    static CURRENT: RefCell<Option<ProgressBar>> = const { RefCell::new(None) };
}

/// A spinner on a terminal, and a line for each change elsewhere.
pub(crate) struct Progress {
    bar: ProgressBar,
    label: String,
}

impl Progress {
    pub(crate) fn start(label: &str) -> Self {
        let style = ProgressStyle::with_template("{spinner} {wide_msg} {elapsed:.dim}");
        let bar =
            ProgressBar::new_spinner().with_style(style.unwrap_or_else(|_| ProgressStyle::default_spinner()));
        bar.set_message(text::line(label));
        bar.enable_steady_tick(Duration::from_millis(120));
        CURRENT.set(Some(bar.clone()));
        Self { bar, label: text::line(label) }
    }

    pub(crate) fn set(&self, state: &str) {
        let message = format!("{}: {state}", self.label);
        if self.bar.is_hidden() && self.bar.message() != message {
            note!("{message}");
        }
        self.bar.set_message(message);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
        CURRENT.set(None);
    }
}

/// A line on stderr that a running spinner does not overwrite.
pub(crate) fn note(line: &str) {
    match CURRENT.with_borrow(Clone::clone) {
        Some(bar) => bar.suspend(|| note!("{line}")),
        None => note!("{line}"),
    }
}
