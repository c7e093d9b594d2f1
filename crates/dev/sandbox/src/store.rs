//! Where a node keeps its journal and its choice of judge.

use std::any::Any;

use crate::model::Model;
use crate::world::LocalBoxFuture;

/// The two locks through which nodes share one [`Store`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lock {
    /// Held briefly, from reading the journal to appending to it.
    Journal,
    /// Held while a transaction runs, which may take minutes.
    Execution,
}

/// A journal of records, which several nodes may share. Errors are sentences for the user.
pub trait Store {
    /// Waits for a lock, which is held until the guard is dropped.
    fn lock(&self, lock: Lock) -> LocalBoxFuture<'_, Result<Box<dyn Any>, String>>;

    /// The records that this node has neither read nor written, or all of them `from_start`.
    fn read(&self, from_start: bool) -> LocalBoxFuture<'_, Result<Vec<Vec<u8>>, String>>;

    /// Adds a record, wholly or not at all. One that `replaces_all` removes those before it.
    fn append(&self, record: Vec<u8>, replaces_all: bool) -> LocalBoxFuture<'_, Result<(), String>>;

    /// The chosen model. It is kept outside the journal, so that a key is gone once it is replaced.
    fn model(&self) -> LocalBoxFuture<'_, Result<Option<Model>, String>>;

    fn set_model(&self, model: Option<Model>) -> LocalBoxFuture<'_, Result<(), String>>;
}
