//! Results go to stdout and everything else to stderr.

use std::fmt::{self, Write as _};
use std::io::{ErrorKind, Write as _};
use std::sync::atomic::{AtomicBool, Ordering};

use serde::Serialize;

use crate::render::text;

static JSON: AtomicBool = AtomicBool::new(false);
static OUTLASTS_PIPE: AtomicBool = AtomicBool::new(false);

/// Prints a line of the result. Pass anyone else's text through [`crate::render::text`] first.
macro_rules! out {
    ($($argument:tt)*) => { $crate::render::output::line(format_args!($($argument)*)) };
}

/// Prints a line of progress or advice on stderr.
macro_rules! note {
    ($($argument:tt)*) => { $crate::render::output::aside(format_args!($($argument)*)) };
}

pub(crate) fn set_json(json: bool) {
    JSON.store(json, Ordering::Relaxed);
}

/// Whether `--json` was given.
pub(crate) fn is_json() -> bool {
    JSON.load(Ordering::Relaxed)
}

/// For a command that has more to do after printing. Its exit code says that it is done, whether or not anyone reads on.
pub(crate) fn outlast_closed_pipe() {
    OUTLASTS_PIPE.store(true, Ordering::Relaxed);
}

pub(crate) fn line(line: fmt::Arguments<'_>) {
    match writeln!(std::io::stdout().lock(), "{line}") {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe && OUTLASTS_PIPE.load(Ordering::Relaxed) => {}
        // The reader has what it wants, as with `| head`.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            aside(format_args!("error: the output could not be written: {error}"));
            std::process::exit(1)
        }
    }
}

pub(crate) fn aside(line: fmt::Arguments<'_>) {
    writeln!(std::io::stderr().lock(), "{line}").ok();
}

/// Prints one line of JSON. JSON leaves some control characters bare, so those are escaped too.
pub(crate) fn json(value: &impl Serialize) -> anyhow::Result<()> {
    let mut escaped = String::new();
    for c in serde_json::to_string(value)?.chars() {
        if text::is_unsafe(c) {
            write!(escaped, "\\u{:04x}", u32::from(c))?;
        } else {
            escaped.push(c);
        }
    }
    out!("{escaped}");
    Ok(())
}
