//! Holds rules against a submission. Throughout, `None` means that the evidence does not settle it.

use judge::fence::heading;
use normalize::text::shorten;
use normalize::{CheckState, PullState};

use crate::phrase::{Occurrence, fold, in_code, in_prose, whole_matches};
use crate::rule::{Object, Rule, Scope, Verb};
use crate::submission::{File, Submission};

/// What was found for one criterion.
pub(crate) struct Finding {
    pub(crate) is_met: bool,
    /// It only forbids something, so doing nothing at all meets it.
    pub(crate) is_prohibition: bool,
    pub(crate) file: String,
    pub(crate) note: String,
}

/// Whether something is so, and what shows it.
struct Observation {
    holds: bool,
    file: String,
    note: String,
}

impl Observation {
    fn new(holds: bool, note: String) -> Self {
        Self { holds, file: String::new(), note }
    }

    fn in_file(file: &File, note: String) -> Self {
        Self { holds: true, file: file.path.clone(), note }
    }
}

impl Finding {
    pub(crate) fn of(rules: &[Rule], submission: &Submission) -> Option<Self> {
        let seen = all(rules.iter().map(|rule| check(rule, submission)).collect())?;
        let is_prohibition = rules.iter().all(|rule| rule.negated || rule.only && rule.verb == Verb::Touch);
        Some(Self { is_met: seen.holds, is_prohibition, file: seen.file, note: seen.note })
    }
}

/// The first part that fails or, if every part holds, all of them as one.
fn all(mut parts: Vec<Option<Observation>>) -> Option<Observation> {
    if let Some(at) = parts.iter().position(|part| part.as_ref().is_some_and(|seen| !seen.holds)) {
        return parts.swap_remove(at);
    }
    parts.into_iter().collect::<Option<Vec<_>>>()?.into_iter().reduce(|first, next| Observation {
        note: format!("{} {}", first.note, next.note),
        file: if first.file.is_empty() { next.file } else { first.file },
        holds: true,
    })
}

fn not(seen: Option<Observation>) -> Option<Observation> {
    seen.map(|seen| Observation { holds: !seen.holds, ..seen })
}

fn check(rule: &Rule, submission: &Submission) -> Option<Observation> {
    match rule.verb {
        Verb::BeMerged => {
            let state = submission.summary(heading::STATE)?;
            return Some(Observation::new(
                state == PullState::Merged.phrase(),
                format!("The pull request is {state}."),
            ));
        }
        Verb::PassChecks => {
            let result =
                submission.summary(heading::CHECKS).filter(|result| *result != CheckState::None.phrase())?;
            return Some(Observation::new(
                result == CheckState::Passed.phrase(),
                format!("Of the checks, {result}."),
            ));
        }
        Verb::Touch if rule.only => return touches_only(&rule.objects, submission),
        _ => {}
    }
    let each = rule.objects.iter().map(|object| look_for(object, rule, submission));
    if rule.negated {
        all(each.map(not).collect())
    } else if rule.any {
        not(all(each.map(not).collect()))
    } else {
        all(each.collect())
    }
}

fn look_for(object: &Object, rule: &Rule, submission: &Submission) -> Option<Observation> {
    let is_about_code = match rule.scope {
        Scope::Diff | Scope::File(_) => true,
        Scope::Pull | Scope::Work => {
            matches!(rule.verb, Verb::Contain | Verb::Touch | Verb::Add | Verb::Remove)
        }
        _ => false,
    };
    let seen = match object {
        _ if !(is_about_code && submission.is_pull()) => in_text(object.text(), rule, submission),
        Object::Path(_) if matches!(rule.scope, Scope::File(_)) && rule.verb == Verb::Touch => None,
        Object::Path(path) if !matches!(rule.scope, Scope::File(_)) => {
            in_file_list(path, rule.verb, submission)
        }
        _ => in_patches(object.text(), rule, submission),
    };
    // "The pull request contains x" may be about its description, if that is where x is.
    let may_mean_prose = is_about_code
        && rule.verb == Verb::Contain
        && submission.is_pull()
        && prose(&rule.scope, submission)
            .is_some_and(|(_, text)| in_prose(&text, object.text()) != Occurrence::Absent);
    seen.filter(|seen| seen.holds || !(may_mean_prose || matches!(object, Object::LooseText(_))))
}

fn in_text(phrase: &str, rule: &Rule, submission: &Submission) -> Option<Observation> {
    let (name, text) = prose(&rule.scope, submission)?;
    let (folded, wanted) = (fold(&text), fold(phrase));
    let mut matches = whole_matches(&folded, &wanted);
    let (holds, yes, no) = match (rule.verb, in_prose(&text, phrase)) {
        (Verb::Touch | Verb::Add | Verb::Remove, _) => return None,
        (Verb::Equal, _) => (text.trim() == phrase, "is", "is not"),
        (Verb::Say, _) if rule.only => (folded == wanted, "says only", "does not say only"),
        (Verb::StartWith, _) => (matches.next() == Some(0), "starts with", "does not start with"),
        (_, Occurrence::Absent) if normalize::text::is_cut(&text) => return None,
        (Verb::EndWith, _) => {
            let ends = matches.any(|at| folded[at + wanted.len()..].chars().all(|c| matches!(c, '.' | '!')));
            (ends, "ends with", "does not end with")
        }
        (Verb::Say, Occurrence::Hedged) if !rule.negated => (false, "", "denies or doubts"),
        (Verb::Say, Occurrence::Hedged | Occurrence::Mixed) => return None,
        (Verb::Contain, Occurrence::Hedged) if !rule.negated => return None,
        (Verb::Say, found) => (found == Occurrence::Plain, "says", "does not say"),
        (_, found) => (found != Occurrence::Absent, "contains", "does not contain"),
    };
    Some(Observation::new(holds, format!("The {name} {} {}.", if holds { yes } else { no }, quote(phrase))))
}

/// The name and the text of what a scope means for this kind of evidence.
fn prose(scope: &Scope, submission: &Submission) -> Option<(&'static str, String)> {
    let text = |heading| submission.text(heading).unwrap_or_default();
    let has = |heading| submission.text(heading).is_some();
    let (title, body, whole) = if submission.is_pull() {
        (heading::PULL_TITLE, heading::PULL_DESCRIPTION, "pull request")
    } else {
        (heading::ISSUE_TITLE, heading::ISSUE_TEXT, "issue")
    };
    let is_post = match scope {
        // The words of a merged pull request are not shown, so nothing can be said of them.
        Scope::Pull => submission.is_pull() && has(title),
        Scope::Issue => has(heading::ISSUE_TITLE),
        _ => has(title),
    };
    Some(match scope {
        Scope::Work | Scope::ProofText if has(heading::PROOF_TEXT) => {
            ("proof text", text(heading::PROOF_TEXT))
        }
        Scope::ProofText => ("proof text", text(heading::WORKER_NOTE)),
        Scope::Work | Scope::Page if has(heading::PAGE) => ("page", text(heading::PAGE)),
        Scope::Title if is_post => ("title", text(title)),
        Scope::Description if is_post => ("description", text(body)),
        Scope::Work | Scope::Pull | Scope::Issue if is_post => {
            (whole, format!("{}.\n{}", text(title), text(body)))
        }
        _ => return None,
    })
}

fn in_file_list(path: &str, verb: Verb, submission: &Submission) -> Option<Observation> {
    let (status, yes, no) = match verb {
        Verb::Touch => (None, "touches", "does not touch"),
        Verb::Contain => (None, "includes", "does not include"),
        Verb::Add => (Some("added"), "adds", "does not add"),
        Verb::Remove => (Some("removed"), "removes", "does not remove"),
        _ => return None,
    };
    let named: Vec<&File> = submission.files.iter().filter(|file| is_named(file, path)).collect();
    let fits = |file: &&&File| match status {
        Some(status) => file.status == status,
        None => verb == Verb::Touch || file.status != "removed",
    };
    if let Some(file) = named.iter().find(fits) {
        return Some(Observation::in_file(file, format!("The diff {yes} {}.", file.path)));
    }
    // Something that looks like a path may be meant as text, as in "adds `/api/health`".
    let is_text = verb != Verb::Touch && submission.files.iter().any(|file| file.patch.contains(path));
    let is_rename = status.is_some() && named.iter().any(|file| file.previous_path.is_some());
    (submission.lists_every_file() && !is_text && !is_rename)
        .then(|| Observation::new(false, format!("The diff {no} {path}.")))
}

fn touches_only(objects: &[Object], submission: &Submission) -> Option<Observation> {
    (submission.is_pull() && submission.lists_every_file()).then_some(())?;
    let is_allowed = |path: &str| objects.iter().any(|object| path_matches(path, object.text()));
    Some(match submission.files.iter().find(|file| !file.paths().all(is_allowed)) {
        Some(file) => Observation {
            holds: false,
            ..Observation::in_file(file, format!("The diff also touches {}.", file.path))
        },
        None => Observation::new(true, "The diff touches no other file.".into()),
    })
}

fn in_patches(phrase: &str, rule: &Rule, submission: &Submission) -> Option<Observation> {
    let (sign, yes, no) = match rule.verb {
        Verb::Add | Verb::Contain | Verb::Mention | Verb::Say if !rule.only => ('+', "adds", "does not add"),
        Verb::Remove => ('-', "removes", "does not remove"),
        _ => return None,
    };
    let within = if let Scope::File(path) = &rule.scope { Some(path) } else { None };
    let files: Vec<&File> =
        submission.files.iter().filter(|file| within.is_none_or(|path| is_named(file, path))).collect();
    let has = |file: &File, sign| file.lines(sign).any(|line| in_code(line, phrase));
    let is_all_shown = submission.lists_every_file() && files.iter().all(|file| file.is_whole);
    let found = files.iter().find(|file| has(file, sign));
    if let Some(file) = found.filter(|_| sign == '+' || !files.iter().any(|file| has(file, '+'))) {
        // What is removed in one place may be put back in a part that is not shown.
        return (sign == '+' || is_all_shown).then(|| {
            Observation::in_file(file, format!("The diff {yes} {} in {}.", quote(phrase), file.path))
        });
    }
    // A diff shows only part of a file, so it cannot show that the file lacks something.
    let is_about_whole_file = within.is_some() && !matches!(rule.verb, Verb::Add | Verb::Remove);
    let shows_whole_file = !files.is_empty() && files.iter().all(|file| file.status == "added");
    (is_all_shown && (!is_about_whole_file || shows_whole_file))
        .then(|| Observation::new(false, format!("The diff {no} {}.", quote(phrase))))
}

fn is_named(file: &File, name: &str) -> bool {
    file.paths().any(|path| path_matches(path, name))
}

/// A name with a folder is a path from the repository's root. One without matches a file of that name anywhere,
/// and `README` matches `README.md`. A `*` stands for any characters.
fn path_matches(path: &str, name: &str) -> bool {
    let name = name.trim_start_matches("./").trim_start_matches('/');
    if name.contains('*') {
        return glob(path, &name.replace("**/", "*"));
    }
    let in_folder = path.strip_prefix(name.trim_end_matches('/')).is_some_and(|rest| rest.starts_with('/'));
    let file = path.rsplit('/').next().unwrap_or(path);
    let stem = file.split('.').next().unwrap_or(file);
    path == name || in_folder || file.eq_ignore_ascii_case(name) || stem.eq_ignore_ascii_case(name)
}

fn glob(path: &str, pattern: &str) -> bool {
    let parts: Vec<&str> = pattern.split('*').collect();
    let [first, middle @ .., last] = &parts[..] else { return false };
    let rest = path.strip_prefix(first).and_then(|rest| rest.strip_suffix(last));
    rest.and_then(|rest| {
        middle.iter().try_fold(rest, |rest, part| Some(&rest[rest.find(part)? + part.len()..]))
    })
    .is_some()
}

fn quote(phrase: &str) -> String {
    format!("“{}”", shorten(phrase, 80))
}
