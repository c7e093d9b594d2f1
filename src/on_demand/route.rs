//! Which screen an address leads to.

use leptos::prelude::*;

use super::Screen;
use crate::browser::location::use_location;
use crate::browser::url_decoded;
use crate::frame::NotFound;
use crate::session::Place;
use crate::ui::parts::live;

#[derive(Clone, Copy)]
struct Subject(Memo<String>);

/// What follows the screen's name in the path: a case's number, an address, a login or a repository. It may be empty.
pub(crate) fn use_subject() -> Memo<String> {
    expect_context::<Subject>().0
}

/// A path's screen and its subject.
fn route(path: &str) -> Option<(Screen, &str)> {
    let path = path.trim_start_matches('/');
    let (name, subject) = path.split_once('/').unwrap_or((path, ""));
    let parts = if subject.is_empty() { 0 } else { subject.split('/').count() };
    let screen = match (name, parts) {
        ("", 0) => Screen::Docket,
        ("new", 0) => Screen::NewCase,
        ("jury", 0) => Screen::Jury,
        ("wire", 0) => Screen::Wire,
        ("settings", 0) => Screen::Settings,
        ("case", 1) => Screen::Case,
        ("collect", 1) => Screen::Collect,
        ("account", 0 | 1) => Screen::Account,
        ("repo", _) => Screen::Repository,
        _ => return None,
    };
    Some((screen, subject))
}

/// Whether the screen at this path looks through every case. A new case is held against them all.
pub(crate) fn lists_cases(path: &str, parameter: &dyn Fn(&str) -> Option<String>) -> bool {
    let lacks = |name| parameter(name).is_none_or(|value| value.is_empty());
    route(path).is_some_and(|(screen, _)| match screen {
        Screen::Docket | Screen::Jury | Screen::Repository => true,
        Screen::NewCase => lacks("amend"),
        Screen::Collect => lacks("case"),
        _ => false,
    })
}

/// The screen that the address bar names. It stays while only its subject or the query changes.
pub(crate) fn screen_in_view() -> AnyView {
    let location = use_location();
    let in_view = Memo::new(move |_| {
        let (screen, _) = route(&location.path.read())?;
        // A number or a name in such a link means nothing on the contract that is in use instead.
        let is_lost = screen != Screen::Docket && Place::is_misnamed_in(&location.query.read());
        (!is_lost).then_some(screen)
    });
    live(move || {
        let Some(screen) = in_view.get() else { return NotFound().into_any() };
        // A screen that is on its way out must not take the next one's subject for its own.
        provide_context(Subject(Memo::new(move |last| match route(&location.path.read()) {
            Some((next, subject)) if next == screen => url_decoded(subject),
            _ => last.cloned().unwrap_or_default(),
        })));
        untrack(|| screen.draw())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_screen_that_looks_through_the_docket_waits_for_all_of_it() {
        let lists = |(path, given, value): (&str, &str, &str)| {
            lists_cases(path, &|name| (name == given).then(|| value.into()))
        };
        for path in ["/", "/jury", "/new", "/repo/octo/app", "/collect/octo"] {
            assert!(lists((path, "rpc", "x")), "{path}");
        }
        for path in ["/case/7", "/account", "/wire", "/settings", "/repos"] {
            assert!(!lists((path, "rpc", "x")), "{path}");
        }
        let narrowed =
            [("/new", "amend", "7"), ("/collect/octo", "case", "7"), ("/collect/octo", "case", "")];
        assert_eq!(narrowed.map(lists), [false, false, true]);
    }

    #[test]
    fn a_path_leads_to_a_screen_only_with_as_many_parts_as_that_takes() {
        let known = [
            ("/", Screen::Docket, ""),
            ("/new", Screen::NewCase, ""),
            ("/case/3", Screen::Case, "3"),
            ("/account", Screen::Account, ""),
            ("/account/0x12", Screen::Account, "0x12"),
            ("/collect/octocat", Screen::Collect, "octocat"),
            ("/repo/gitlab.com/group/part/app", Screen::Repository, "gitlab.com/group/part/app"),
        ];
        for (path, screen, subject) in known {
            assert!(route(path) == Some((screen, subject)), "{path}");
        }
        for path in ["/case", "/case/3/4", "/cases/3", "/new/1", "/collect", "/account/a/b", "/index.html"] {
            assert!(route(path).is_none(), "{path}");
        }
    }
}
