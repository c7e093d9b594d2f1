//! Answers every call in time. Hosts give up after 60 seconds and validators can take minutes, so a slow call goes on
//! in the background, and the same call again waits for it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Duration;

use rmcp::model::CallToolResult;
use tokio::sync::watch;
use tokio::task::spawn_local;
use tokio::time::{sleep, timeout};

/// How long a result is kept for its caller. After that the same call is a new one.
const KEPT_FOR: Duration = Duration::from_secs(300);

type Outcome = watch::Receiver<Option<CallToolResult>>;

#[derive(Default)]
pub(super) struct Calls(Rc<RefCell<HashMap<String, Outcome>>>);

impl Calls {
    /// `None` if the call with this key is still under way after `wait`.
    pub(super) async fn within(
        &self,
        wait: Duration,
        key: String,
        call: impl Future<Output = CallToolResult> + 'static,
    ) -> Option<CallToolResult> {
        let known = self.0.borrow().get(&key).cloned();
        let mut outcome = known.unwrap_or_else(|| self.start(key.clone(), call));
        let result =
            timeout(wait, outcome.wait_for(Option::is_some)).await.ok()?.ok().and_then(|it| it.clone());
        forget(&self.0, &key, &outcome);
        result
    }

    fn start(&self, key: String, call: impl Future<Output = CallToolResult> + 'static) -> Outcome {
        let (sender, outcome) = watch::channel(None);
        self.0.borrow_mut().insert(key.clone(), outcome.clone());
        let (calls, own) = (self.0.clone(), outcome.clone());
        spawn_local(async move {
            sender.send_replace(Some(call.await));
            sleep(KEPT_FOR).await;
            forget(&calls, &key, &own);
        });
        outcome
    }
}

fn forget(calls: &RefCell<HashMap<String, Outcome>>, key: &str, outcome: &Outcome) {
    calls.borrow_mut().retain(|known, other| known != key || !other.same_channel(outcome));
}
