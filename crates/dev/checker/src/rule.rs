//! What a literal criterion asks for.

/// One clause of a criterion.
#[derive(Clone, Debug)]
pub(crate) struct Rule {
    pub(crate) scope: Scope,
    pub(crate) verb: Verb,
    pub(crate) objects: Vec<Object>,
    /// One of the objects is enough.
    pub(crate) any: bool,
    /// None of the objects may hold.
    pub(crate) negated: bool,
    /// Nothing but the objects may be touched, or said.
    pub(crate) only: bool,
}

/// Where to look.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    /// Whatever the case takes as evidence.
    Work,
    ProofText,
    Page,
    Issue,
    Pull,
    Title,
    Description,
    Diff,
    File(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verb {
    Say,
    Mention,
    Contain,
    Equal,
    StartWith,
    EndWith,
    Touch,
    Add,
    Remove,
    BeMerged,
    PassChecks,
}

#[derive(Clone, Debug)]
pub(crate) enum Object {
    Path(String),
    Text(String),
    /// Unquoted words, which may not be meant literally. Finding them settles it; not finding them does not.
    LooseText(String),
}

impl Object {
    pub(crate) fn text(&self) -> &str {
        let (Self::Path(text) | Self::Text(text) | Self::LooseText(text)) = self;
        text
    }
}
