//! What the user is asked before something goes ahead.

use futures_channel::oneshot;
use leptos::prelude::*;

/// Something to confirm. Ask it with `Session::confirm`.
#[derive(Clone, Default)]
pub(crate) struct Question {
    pub(crate) title: String,
    /// What will happen.
    pub(crate) text: String,
    /// Labelled figures, such as the amount and the fee.
    pub(crate) facts: Vec<(&'static str, String)>,
    /// The words on the button that goes ahead. The other says "Back".
    pub(crate) yes: String,
    /// It destroys or gives up something.
    pub(crate) danger: bool,
}

impl Question {
    /// Asks before something is destroyed.
    pub(crate) fn destructive(title: &str, text: &str, yes: &str) -> Self {
        Self { title: title.into(), text: text.into(), facts: Vec::new(), yes: yes.into(), danger: true }
    }
}

/// The questions that await an answer, shown one at a time.
#[derive(Clone, Copy, Default)]
pub(crate) struct Questions(RwSignal<Vec<(Question, oneshot::Sender<bool>)>>);

impl Questions {
    pub(crate) async fn ask(self, question: Question) -> bool {
        let (sender, answer) = oneshot::channel();
        self.0.write().push((question, sender));
        answer.await.unwrap_or(false)
    }

    pub(crate) fn answer(self, yes: bool) {
        let mut waiting = self.0.write();
        if !waiting.is_empty() {
            let _ = waiting.remove(0).1.send(yes);
        }
    }

    pub(crate) fn first(self) -> Option<Question> {
        self.0.read().first().map(|(question, _)| question.clone())
    }
}
