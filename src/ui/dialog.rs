use futures_channel::oneshot;
use leptos::html;
use leptos::prelude::*;

use super::Look;
use super::parts::{button, facts, paragraph, row};

/// A modal box, open for as long as it is rendered. The browser traps the focus and gives it back.
#[component]
pub(crate) fn Dialog(
    #[prop(into)] title: String,
    /// Called on Escape and on a click outside.
    #[prop(into)]
    on_close: UnsyncCallback<()>,
    #[prop(optional)] class: &'static str,
    children: Children,
) -> impl IntoView {
    let element = NodeRef::<html::Dialog>::new();
    Effect::new(move || drop(element.get().map(|dialog| dialog.show_modal())));
    on_cleanup(move || {
        if let Some(dialog) = element.try_get_untracked().flatten() {
            dialog.close();
        }
    });
    let name = title.clone();
    view! {
        <dialog node_ref=element class=class aria-label=name on:cancel=move |_: web_sys::Event| on_close.run(())>
            <div class="stack">
                <h2>{title}</h2>
                {children()}
            </div>
        </dialog>
    }
    .attr("closedby", "any")
}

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

    fn answer(self, yes: bool) {
        let mut waiting = self.0.write();
        if !waiting.is_empty() {
            let _ = waiting.remove(0).1.send(yes);
        }
    }

    pub(crate) fn view(self) -> impl IntoView {
        move || self.0.read().first().map(|(question, _)| self.dialog(question.clone()))
    }

    fn dialog(self, question: Question) -> AnyView {
        let figures: Vec<_> =
            question.facts.into_iter().map(|(name, value)| (name, paragraph("bright", value))).collect();
        let look = if question.danger { Look::Danger } else { Look::Primary };
        let answers = vec![
            button(Look::Plain, "Back", move || self.answer(false)),
            button(look, question.yes, move || self.answer(true)),
        ];
        view! {
            <Dialog title=question.title on_close=move || self.answer(false)>
                {paragraph("prose", question.text)}
                {(!figures.is_empty()).then(|| facts(figures))}
                {row(answers)}
            </Dialog>
        }
        .into_any()
    }
}
