//! What is audited.

use escrow::{Action, Case, Command, Context, Outcome, Refusal, Registry};

use super::credits::Credits;

/// A call that has run, with the state from before it.
pub(crate) struct Call<'a> {
    pub(crate) context: Context,
    pub(crate) command: &'a Command,
    pub(crate) result: Result<Outcome, Refusal>,
    pub(crate) case: Option<Case>,
    pub(crate) registry: Registry,
    pub(crate) credits: Credits,
}

/// An action that changed a case.
pub(super) struct Change<'a> {
    pub(super) before: &'a Case,
    pub(super) after: &'a Case,
    pub(super) context: Context,
    pub(super) action: &'a Action,
    /// The milestone acted on, unless the action was on the whole case.
    pub(super) index: Option<usize>,
}
