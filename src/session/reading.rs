//! Reads of the contract that keep themselves up to date.

use client::Contract;
use leptos::prelude::*;
use workflow::sync::Connection;

use super::Session;
use crate::browser::spawn;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Load<T> {
    Loading,
    /// A sentence that says why.
    Failed(String),
    Ready(T),
}

/// Draw one with `ui::when_loaded`. It notifies only when its value really changes.
pub(crate) type Reading<T> = ReadSignal<Load<T>>;

impl Session {
    /// Reads now, and again after every write and whenever the contract changes. If a later read fails for want
    /// of the node, the last value stays and the frame says that it is stale.
    ///
    /// Make it inside the view that depends on its arguments, so that another id starts from `Loading`:
    /// `move || { let id = id.get(); when_loaded(session.read(move |contract| async move { contract.case(id).await }), ..) }`
    pub(crate) fn read<T, Read>(self, read: impl Fn(Contract) -> Read + 'static) -> Reading<T>
    where
        T: PartialEq + Send + Sync + 'static,
        Read: Future<Output = client::Result<T>> + 'static,
    {
        let (reading, write) = signal(Load::Loading);
        let show = move |load: Load<T>| {
            if reading.try_with_untracked(|shown| *shown != load) == Some(true) {
                write.set(load);
            }
        };
        let is_ready =
            move || reading.try_with_untracked(|shown| matches!(shown, Load::Ready(_))) == Some(true);
        let latest = StoredValue::new(0_u32);
        Effect::new(move || {
            self.changed.track();
            let Some(contract) = self.deployment() else {
                return show(match self.connection.get() {
                    Connection::Opening | Connection::Live => Load::Loading,
                    Connection::Stale(_) | Connection::NoContract => Load::Failed(self.why_no_deployment()),
                });
            };
            *latest.write_value() += 1;
            let (turn, result) = (latest.get_value(), read(contract));
            *self.open_reads.write_value() += 1;
            spawn(async move {
                let result = result.await;
                *self.open_reads.write_value() -= 1;
                match result {
                    _ if latest.try_get_value() != Some(turn) => {}
                    Ok(value) => show(Load::Ready(value)),
                    Err(error) if error.is_transient() && is_ready() => self.syncer().fall_behind(&error),
                    Err(error) => show(Load::Failed(error.to_string())),
                }
            });
        });
        // A read that waits to be repeated has nothing to show but why.
        Effect::new(move || match self.connection.get() {
            Connection::Stale(reason) if reading.with_untracked(|shown| *shown == Load::Loading) => {
                show(Load::Failed(reason))
            }
            _ => {}
        });
        reading
    }

    /// A node that cannot be reached may have a contract of its own to name.
    pub(crate) fn why_no_deployment(self) -> String {
        match self.connection.get() {
            Connection::Stale(reason) => reason,
            _ => "No contract is set for this network. Enter one in Settings.".into(),
        }
    }

    /// The contract, once its address is known.
    pub(crate) fn deployment(self) -> Option<Contract> {
        let address = self.contract.get()?;
        let mut known = self.deployment.write_value();
        known.take_if(|known| known.address() != address);
        Some(known.get_or_insert_with(|| Contract::new(self.client(), address)).clone())
    }
}
