//! The checker's vocabulary, and the parts of a clause: subject, verb, objects and place.

use crate::rule::{Object, Rule, Scope, Verb};
use crate::token::Token;

const ARTICLES: &str = "the a an this your its their";
pub(crate) const MODALS: &str =
    "must should shall will does do has have needs need to is are be been was were gets get also";
pub(crate) const NEGATIONS: &str =
    "not never cannot can't mustn't shouldn't doesn't don't isn't aren't won't";

const VERBS: [(Verb, &str); 9] = [
    (Verb::Say, "say says read reads state states"),
    (Verb::Mention, "mention mentions mentioned reference references"),
    (Verb::Contain, "contain contains include includes included has have appear appears present"),
    (Verb::Equal, "equal equals"),
    (Verb::StartWith, "start starts begin begins"),
    (Verb::EndWith, "end ends"),
    (
        Verb::Touch,
        "touch touches touched change changes changed modify modifies modified edit edits edited \
         update updates updated alter alters altered",
    ),
    (
        Verb::Add,
        "add adds added create creates created introduce introduces introduced insert inserts inserted",
    ),
    (Verb::Remove, "remove removes removed delete deletes deleted drop drops dropped"),
];

/// The most specific word in a subject decides its scope, so "the PR description" is not the diff.
const SCOPES: [(Scope, &str); 8] = [
    (Scope::Title, "title"),
    (Scope::Description, "description body"),
    (Scope::Diff, "diff patch code commit commits change changes"),
    (Scope::Pull, "pr pr's pull request request's"),
    (Scope::Page, "page webpage web document doc site website article post"),
    (Scope::Issue, "issue issue's"),
    (Scope::ProofText, "note"),
    (
        Scope::Work,
        "proof text submission submitted work worker worker's evidence answer reply response deliverable it",
    ),
];

/// The scope that these tokens name, all of them.
pub(crate) fn scope(tokens: &[Token], previous: &Scope) -> Option<Scope> {
    let mut words = Words(tokens);
    words.skip(ARTICLES);
    words.skip("file");
    match words.0 {
        [it] if it.is("it") => return Some(previous.clone()),
        [path] if path.is_path() => return Some(Scope::File(path.text().into())),
        [path, noun] if path.is_path() && noun.is("file") => return Some(Scope::File(path.text().into())),
        [proof, text] if proof.is("proof") && text.is("text") => return Some(Scope::ProofText),
        _ => {}
    }
    let is_known = |token: &Token| SCOPES.iter().any(|(_, names)| token.is(names));
    // A commit's message is not in the evidence, and neither is any other noun that is not listed.
    words.0.iter().all(is_known).then_some(())?;
    SCOPES
        .iter()
        .find(|(_, names)| words.0.iter().any(|token| token.is(names)))
        .map(|(scope, _)| scope.clone())
}

/// The tokens that are still to be read.
#[derive(Clone)]
pub(crate) struct Words<'a>(pub(crate) &'a [Token]);

impl Words<'_> {
    /// Skips any run of these words, and says whether there was one.
    pub(crate) fn skip(&mut self, words: &str) -> bool {
        let count = self.0.iter().take_while(|token| token.is(words)).count();
        self.0 = &self.0[count..];
        count > 0
    }

    pub(crate) fn verb(&mut self) -> Option<Verb> {
        let (first, rest) = self.0.split_first()?;
        let verb = VERBS.iter().find(|(_, forms)| first.is(forms))?.0;
        self.0 = rest;
        (!matches!(verb, Verb::StartWith | Verb::EndWith) || self.skip("with")).then_some(verb)
    }

    /// Reads modals and then one of `words`, or nothing at all.
    pub(crate) fn modals_then(&mut self, rule: &mut Rule, words: &str) -> bool {
        let mut ahead = self.clone();
        while ahead.skip(MODALS) || ahead.skip("stay stays remain remains left") {}
        let found = !rule.only && ahead.skip(words);
        if found {
            *self = ahead;
        }
        found
    }

    pub(crate) fn modals_and_verb(&mut self, rule: &mut Rule) -> Option<Verb> {
        let mut last_modal = None;
        while let Some((first, rest)) = self.0.split_first() {
            if first.is(NEGATIONS) {
                // "Need not" and "does not have to" ask for nothing.
                let is_optional = last_modal.is_some_and(|modal: &Token| modal.is("need needs"))
                    || matches!(rest, [have, to, ..] if have.is("have need") && to.is("to"));
                (!is_optional && !rule.negated).then_some(())?;
                rule.negated = true;
            } else if first.is("only") {
                rule.only = true;
            } else if first.is(MODALS)
                || first.is("may") && rest.first().is_some_and(|next| next.is("not only"))
            {
                last_modal = Some(first);
            } else {
                break;
            }
            self.0 = rest;
        }
        // With no other verb, "has" and "is" are the verb.
        self.verb().or_else(|| match last_modal? {
            modal if modal.is("has have") => Some(Verb::Contain),
            modal if modal.is("be is") => Some(Verb::Equal),
            _ => None,
        })
    }

    pub(crate) fn objects(&mut self, rule: &mut Rule) -> Option<()> {
        self.skip("both");
        rule.any = self.skip("either");
        let mut needs_all = false;
        let mut noun = None;
        loop {
            rule.objects.push(self.object(rule.verb, &mut noun)?);
            let has_comma = self.skip(",");
            let (and, or) = (self.skip("and"), self.skip("or nor"));
            if !(has_comma || and || or) {
                return (!(needs_all && rule.any)).then_some(());
            }
            needs_all |= and;
            rule.any |= or;
        }
    }

    /// `noun` is what the objects were called ("the files a and b"), which holds for the rest of the list.
    fn object(&mut self, verb: Verb, noun: &mut Option<Noun>) -> Option<Object> {
        self.skip("the a an any new exact literal");
        if self.0.len() > 1 && self.skip("word words phrase string text term keyword line lines") {
            self.skip("containing with");
            *noun = Some(Noun::Text);
        } else if self.skip("file files folder directory") {
            self.skip("named called in under inside");
            *noun = Some(Noun::File);
        }
        let (first, rest) = self.0.split_first()?;
        let is_about_files = matches!(verb, Verb::Touch | Verb::Add | Verb::Remove | Verb::Contain);
        let is_quoted = matches!(first, Token::Quoted(_));
        let is_called_folder = rest.first().is_some_and(|next| next.is("folder directory"));
        let is_path = first.is_path() || is_called_folder || *noun == Some(Noun::File) && is_quoted;
        self.0 = rest;
        let text = first.text().to_owned();
        if is_about_files && is_path && *noun != Some(Noun::Text) {
            self.skip("file folder directory");
            return Some(Object::Path(text));
        }
        if verb == Verb::Touch || *noun == Some(Noun::File) || first.is(FUNCTION_WORDS) {
            return None;
        }
        let is_spoken = matches!(verb, Verb::Say | Verb::StartWith | Verb::EndWith) || noun.is_some();
        let is_plain_word = |token: &&Token| matches!(token, Token::Word(_)) && !token.is(FUNCTION_WORDS);
        let more: Vec<&str> = rest.iter().take_while(is_plain_word).map(Token::text).collect();
        if is_spoken && !is_quoted && (1..=3).contains(&more.len()) && noun.is_none() {
            self.0 = &rest[more.len()..];
            return Some(Object::LooseText(format!("{text} {}", more.join(" "))));
        }
        // "Includes tests" asks for tests, not for the word.
        let is_literal = is_quoted
            || is_spoken
            || verb == Verb::Mention
            || verb != Verb::Equal && first.is_code()
            || matches!(verb, Verb::Contain) && first.is("done ok hello todo fixme");
        is_literal.then_some(Object::Text(text))
    }

    /// Reads the end of a clause: nothing, or where to look.
    pub(crate) fn place(&mut self, rule: &mut Rule) -> Option<()> {
        self.skip("somewhere anywhere");
        if !self.0.is_empty() {
            self.skip("in to from on inside within under by").then_some(())?;
            let place = scope(self.0, &rule.scope)?;
            // In "README.md says x in the title", the title is a part of the file.
            (!matches!(rule.scope, Scope::File(_)) || matches!(place, Scope::File(_))).then_some(())?;
            rule.scope = place;
        }
        Some(())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Noun {
    Text,
    File,
}

/// Words that start or continue a description of what to say, as in "say why it failed".
const FUNCTION_WORDS: &str = ", and or nor but if unless when whether that which who what why how where so it its \
    the a an is are was were be been has have must should not in to from on by at of for with about as after \
    before than something anything nothing everything somewhere anywhere each every more once twice";
