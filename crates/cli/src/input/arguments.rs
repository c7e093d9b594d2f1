//! Reads the command line and its variables as people and CI systems really give them.

use std::ffi::OsString;

use clap::{ArgMatches, Command};

use crate::render::text;

const KEY_DIGITS: usize = 64;

/// Parses this process's arguments, or exits with help or with what is wrong.
pub(crate) fn parse(command: Command) -> ArgMatches {
    let matches = without_empty_variables(command).try_get_matches_from(std::env::args_os().map(as_text));
    matches.unwrap_or_else(|error| {
        // The message repeats what it did not understand, and a log may keep it.
        let message = error.render().to_string();
        let safe = without_keys(&text::block(&message));
        if safe == message || !error.use_stderr() {
            error.exit()
        }
        note!("{}", safe.trim_end());
        std::process::exit(error.exit_code())
    })
}

/// CI sets a variable to nothing when its input is not given.
fn without_empty_variables(command: Command) -> Command {
    let is_empty = |name| std::env::var_os(name).is_some_and(|value| value.is_empty());
    command
        .mut_args(
            |arg| if arg.get_env().map(OsString::from).is_some_and(is_empty) { arg.env(None) } else { arg },
        )
        .mut_subcommands(without_empty_variables)
}

/// No flag's name has a space, so `- It loads` is text. A space before it says so, and every reader trims that.
/// Letting text options take any value instead would make `--title $UNSET --dry-run` spend money.
fn as_text(argument: OsString) -> OsString {
    let name = argument.to_str().and_then(|text| text.split('=').next()).unwrap_or_default();
    if name.starts_with('-') && name.contains(char::is_whitespace) {
        [" ".into(), argument].into_iter().collect()
    } else {
        argument
    }
}

fn without_keys(message: &str) -> String {
    let keys = message.split(|c: char| !c.is_ascii_hexdigit()).filter(|digits| digits.len() >= KEY_DIGITS);
    keys.fold(message.into(), |message, key| message.replace(key, "…"))
}
