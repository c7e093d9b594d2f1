//! The journal in IndexedDB: one record under each of a rising series of keys.

use std::any::Any;
use std::cell::Cell;

use futures_util::{FutureExt, TryFutureExt};
use idb::builder::ObjectStoreBuilder;
use idb::{Error, KeyRange, ObjectStore, Query, TransactionMode};
use js_sys::Uint8Array;
use sandbox::{LocalBoxFuture, Lock, Model, Store};
use wasm_bindgen::JsValue;

use super::locks;

const NAME: &str = "proofworks-sandbox";
const JOURNAL: &str = "journal";
const SETTINGS: &str = "settings";
const MODEL: &str = "model.v1";

pub(super) struct Database {
    connection: idb::Database,
    /// The key of the last record that this tab has read or written.
    seen: Cell<f64>,
}

impl Database {
    pub(super) async fn open() -> Result<Self, Error> {
        let builder = idb::Database::builder(NAME)
            .version(1)
            .add_object_store(ObjectStoreBuilder::new(JOURNAL).auto_increment(true))
            .add_object_store(ObjectStoreBuilder::new(SETTINGS));
        Ok(Self { connection: builder.build().await?, seen: Cell::new(0.0) })
    }

    fn reader(&self, name: &str) -> Result<ObjectStore, Error> {
        self.connection.transaction(&[name], TransactionMode::ReadOnly)?.object_store(name)
    }

    /// Makes the requests of `change` as one transaction, and returns once it is committed.
    async fn write<T>(
        &self,
        name: &str,
        change: impl FnOnce(&ObjectStore) -> Result<T, Error>,
    ) -> Result<T, String> {
        let written = async {
            let transaction = self.connection.transaction(&[name], TransactionMode::ReadWrite)?;
            let result = change(&transaction.object_store(name)?)?;
            Ok::<_, Error>(transaction.await?.is_committed().then_some(result))
        };
        written
            .await
            .map_err(|error| error.to_string())?
            .ok_or_else(|| "the browser's storage may be full".into())
    }

    async fn read_after(&self, key: f64) -> Result<Vec<Vec<u8>>, Error> {
        let (journal, newer) =
            (self.reader(JOURNAL)?, Query::from(KeyRange::lower_bound(&key.into(), Some(true))?));
        let (keys, records) =
            (journal.get_all_keys(Some(newer.clone()), None)?, journal.get_all(Some(newer), None)?);
        let (keys, records) =
            futures_util::future::try_join(keys.into_future(), records.into_future()).await?;
        self.seen.set(keys.last().and_then(JsValue::as_f64).unwrap_or(key));
        Ok(records.iter().map(|record| Uint8Array::new(record).to_vec()).collect())
    }
}

impl Store for Database {
    fn lock(&self, lock: Lock) -> LocalBoxFuture<'_, Result<Box<dyn Any>, String>> {
        async move { Ok(Box::new(locks::acquire(&format!("{NAME} {lock:?}")).await?) as Box<dyn Any>) }
            .boxed_local()
    }

    fn read(&self, from_start: bool) -> LocalBoxFuture<'_, Result<Vec<Vec<u8>>, String>> {
        let seen = if from_start { 0.0 } else { self.seen.get() };
        self.read_after(seen).map_err(|error| error.to_string()).boxed_local()
    }

    fn append(&self, record: Vec<u8>, replaces_all: bool) -> LocalBoxFuture<'_, Result<(), String>> {
        // Clearing does not restart the keys, so other tabs find the new first record after their last.
        let add = move |journal: &ObjectStore| {
            if replaces_all {
                journal.clear()?;
            }
            journal.add(&Uint8Array::from(&*record), None)
        };
        async move {
            let key =
                idb::Request::result(&self.write(JOURNAL, add).await?).map_err(|error| error.to_string())?;
            self.seen.set(key.as_f64().unwrap_or_default());
            Ok(())
        }
        .boxed_local()
    }

    fn model(&self) -> LocalBoxFuture<'_, Result<Option<Model>, String>> {
        let stored = async { self.reader(SETTINGS)?.get(JsValue::from(MODEL))?.await };
        let parse = |stored: Option<JsValue>| serde_json::from_str(&stored?.as_string()?).ok();
        stored.map_ok(parse).map_err(|error: Error| error.to_string()).boxed_local()
    }

    fn set_model(&self, model: Option<Model>) -> LocalBoxFuture<'_, Result<(), String>> {
        let text = JsValue::from(serde_json::json!(model).to_string());
        self.write(SETTINGS, move |settings| settings.put(&text, Some(&MODEL.into())).map(drop)).boxed_local()
    }
}
