//! Reads a criterion as rules. Every word must be accounted for: one that is not understood may change the
//! meaning, so it makes the whole criterion uncheckable.

use normalize::text::is_one_of_ignore_case;

use crate::rule::{Rule, Scope, Verb};
use crate::token::{Token, sentences};
use crate::words::{MODALS, NEGATIONS, Words, scope};

/// No literal criterion is longer, and the limit keeps the search for clauses short.
const MAX_TOKENS: usize = 60;

/// Longer ways of saying something, as the choices for each word in turn, and the words that they come to.
const IDIOMS: [(&[&str], &str); 9] = [
    (&["at", "least", "one"], "a"),
    (&["make makes include includes contain contains", "changes edits", "to in"], "touch"),
    (&["make makes include includes contain contains", "a", "change", "to in"], "touch"),
    (&["changed modified", "files", "must should", "include"], "diff must touch"),
    (&["changed modified", "files", "include"], "diff touches"),
    (&["files", "changed", "must should", "include"], "diff must touch"),
    (&["not", "touch change modify", "any", "file files", "outside"], "only touch"),
    (&["not", "touch change modify", "anything files", "outside"], "only touch"),
    (&["write writes submit submits", "the", "word phrase"], "say the word"),
];

/// The rules that together make a criterion; `None` if any part of it takes judgement.
pub(crate) fn rules(criterion: &str) -> Option<Vec<Rule>> {
    let lines: Vec<&str> = criterion.lines().skip_while(|line| is_heading(line)).collect();
    let mut rules: Vec<Rule> = Vec::new();
    for sentence in sentences(&lines.join("\n"))? {
        if sentence.len() > MAX_TOKENS {
            return None;
        }
        let scope = rules.last().map_or(Scope::Work, |rule| rule.scope.clone());
        rules.extend(clauses(&without_idioms(&sentence), &scope)?);
    }
    (!rules.is_empty()).then_some(rules)
}

fn without_idioms(mut tokens: &[Token]) -> Vec<Token> {
    let mut plain = Vec::new();
    while let Some(first) = tokens.first() {
        let starts_with = |words: &[&str]| {
            words.len() <= tokens.len() && tokens.iter().zip(words).all(|(token, choices)| token.is(choices))
        };
        if let Some((words, meaning)) = IDIOMS.iter().find(|(words, _)| starts_with(words)) {
            plain.extend(meaning.split(' ').map(|word| Token::Word(word.into())));
            tokens = &tokens[words.len()..];
        } else {
            plain.push(first.clone());
            tokens = &tokens[1..];
        }
    }
    plain
}

fn is_heading(line: &str) -> bool {
    let mut words = line.trim_matches(['#', ':', '*', ' ']).split_whitespace();
    words.all(|word| {
        is_one_of_ignore_case(word, "acceptance criteria requirements definition of done when checklist")
    })
}

/// One clause, or several joined by "and" or "but". A clause without a subject keeps the one before.
fn clauses(tokens: &[Token], scope: &Scope) -> Option<Vec<Rule>> {
    if let Some(rule) = clause(tokens, scope) {
        return Some(vec![rule]);
    }
    let (first, rest) = (1..tokens.len()).filter(|at| tokens[*at].is("and but ,")).find_map(|at| {
        let mut rest = Words(&tokens[at..]);
        rest.skip("and but ,");
        let first = clause(&tokens[..at], scope)?;
        // In "must not touch a and add b", the "not" may or may not carry over.
        let is_clear = !first.negated || rest.clone().verb().is_none();
        let starts_clause = (1..=rest.0.len()).any(|end| clause(&rest.0[..end], &first.scope).is_some());
        (is_clear && starts_clause).then_some((first, rest.0))
    })?;
    let rest = clauses(rest, &first.scope)?;
    Some([first].into_iter().chain(rest).collect())
}

fn clause(tokens: &[Token], scope: &Scope) -> Option<Rule> {
    let blank = Rule {
        scope: scope.clone(),
        verb: Verb::Say,
        objects: Vec::new(),
        any: false,
        negated: false,
        only: false,
    };
    let rule = status(Words(tokens), blank.clone())
        .or_else(|| active(Words(tokens), blank.clone()))
        .or_else(|| passive(Words(tokens), blank.clone()))
        .or_else(|| no_changes(Words(tokens), blank))?;
    let only_fits = !rule.only || !rule.negated && matches!(rule.verb, Verb::Touch | Verb::Say);
    only_fits.then_some(rule)
}

/// "The pull request is merged", "All checks must pass".
fn status(mut words: Words<'_>, rule: Rule) -> Option<Rule> {
    words.skip("the all its pr pull request it");
    let is_about_checks = words.skip("ci status checks");
    words.skip(MODALS);
    let verb = if is_about_checks { Verb::PassChecks } else { Verb::BeMerged };
    let is_stated = words.skip(if is_about_checks { "pass passes passed passing green" } else { "merged" });
    (is_stated && words.0.is_empty()).then_some(Rule { verb, ..rule })
}

/// "The diff must not add `x` to src/lib.rs", "Touches docs/".
fn active(words: Words<'_>, rule: Rule) -> Option<Rule> {
    // "Changes" is a subject in "changes touch a" and the verb in "the PR changes a", so try each length.
    (0..words.0.len().min(6)).find_map(|length| {
        let mut rule = rule.clone();
        if length > 0 {
            rule.scope = scope(&words.0[..length], &rule.scope)?;
        }
        let mut words = Words(&words.0[length..]);
        rule.verb = words.modals_and_verb(&mut rule)?;
        rule.only |= words.skip("only exactly just");
        rule.negated ^= words.skip("no neither");
        words.objects(&mut rule)?;
        words.place(&mut rule)?;
        Some(rule)
    })
}

/// "README.md is updated", "`x` must appear in the description".
fn passive(mut words: Words<'_>, mut rule: Rule) -> Option<Rule> {
    rule.only = words.skip("only");
    rule.negated = words.skip("no");
    rule.verb = Verb::Contain;
    words.objects(&mut rule)?;
    words.skip("file folder directory");
    if words.modals_then(&mut rule, "unchanged untouched unmodified") {
        (rule.verb, rule.negated) = (Verb::Touch, !rule.negated);
    } else {
        let form = words.0.iter().find(|token| !token.is(MODALS) && !token.is(NEGATIONS))?;
        (form.text().ends_with("ed") || form.is("appear appears present")).then_some(())?;
        rule.verb = words.modals_and_verb(&mut rule)?;
    }
    words.place(&mut rule)?;
    Some(rule)
}

/// "No changes to Cargo.lock".
fn no_changes(mut words: Words<'_>, mut rule: Rule) -> Option<Rule> {
    (words.skip("no") && words.skip("changes edits") && words.skip("to in")).then_some(())?;
    (rule.verb, rule.negated) = (Verb::Touch, true);
    words.objects(&mut rule)?;
    words.0.is_empty().then_some(rule)
}
