//! The store of a node that has its data directory, or its memory, to itself.

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use futures_util::FutureExt;
use futures_util::future::ready;
use tokio::sync::Mutex;

use super::journal::Journal;
use crate::model::Model;
use crate::store::{Lock, Store};
use crate::world::LocalBoxFuture;

pub(super) struct LocalStore {
    journal: RefCell<Option<Journal>>,
    /// Never written to disk: the operator gives it at each start.
    model: RefCell<Option<Model>>,
    locks: [Arc<Mutex<()>>; 2],
}

impl LocalStore {
    pub(super) fn new(journal: Option<Journal>, model: Option<Model>) -> Self {
        Self { journal: RefCell::new(journal), model: RefCell::new(model), locks: Default::default() }
    }
}

impl Store for LocalStore {
    fn lock(&self, lock: Lock) -> LocalBoxFuture<'_, Result<Box<dyn Any>, String>> {
        self.locks[lock as usize]
            .clone()
            .lock_owned()
            .map(|guard| Ok(Box::new(guard) as Box<dyn Any>))
            .boxed_local()
    }

    fn read(&self, from_start: bool) -> LocalBoxFuture<'_, Result<Vec<Vec<u8>>, String>> {
        let records = match &mut *self.journal.borrow_mut() {
            Some(journal) if from_start => journal.read_all().map_err(|error| error.to_string()),
            _ => Ok(Vec::new()),
        };
        ready(records).boxed_local()
    }

    fn append(&self, record: Vec<u8>, replaces_all: bool) -> LocalBoxFuture<'_, Result<(), String>> {
        let written = match &mut *self.journal.borrow_mut() {
            Some(journal) if replaces_all => journal.replace(&record),
            Some(journal) => journal.append(&record),
            None => Ok(()),
        };
        ready(written.map_err(|error| error.to_string())).boxed_local()
    }

    fn model(&self) -> LocalBoxFuture<'_, Result<Option<Model>, String>> {
        ready(Ok(self.model.borrow().clone())).boxed_local()
    }

    fn set_model(&self, model: Option<Model>) -> LocalBoxFuture<'_, Result<(), String>> {
        self.model.replace(model);
        ready(Ok(())).boxed_local()
    }
}
