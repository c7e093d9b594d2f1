//! Giving up on a model that does not answer.

use std::cell::{Cell, RefCell};

use futures_util::future::{AbortHandle, abortable};

/// Ends every judging that is under way, and none that begins later.
#[derive(Default)]
pub(crate) struct Stop {
    count: Cell<u64>,
    waits: RefCell<Vec<AbortHandle>>,
}

/// What one judging knows of a [`Stop`].
pub(crate) struct Watch<'a> {
    stop: &'a Stop,
    count: u64,
}

impl Stop {
    pub(crate) fn pull(&self) {
        self.count.update(|count| count + 1);
        self.waits.take().iter().for_each(AbortHandle::abort);
    }

    pub(crate) fn watch(&self) -> Watch<'_> {
        Watch { stop: self, count: self.count.get() }
    }
}

impl Watch<'_> {
    /// `None` once the judging has been stopped.
    pub(crate) async fn wait_for<T>(&self, answer: impl Future<Output = T>) -> Option<T> {
        if self.count != self.stop.count.get() {
            return None;
        }
        let (answer, wait) = abortable(answer);
        self.stop.waits.borrow_mut().push(wait.clone());
        let answer = answer.await.ok();
        wait.abort();
        self.stop.waits.borrow_mut().retain(|wait| !wait.is_aborted());
        answer
    }
}
