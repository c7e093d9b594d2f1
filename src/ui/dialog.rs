use futures_channel::oneshot;
use leptos::html;
use leptos::prelude::*;

use super::{Button, Look};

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

    fn dialog(self, Question { title, text, facts, yes, danger }: Question) -> AnyView {
        let fact = |(name, value)| view! { <dt>{name}</dt> <dd class="bright">{value}</dd> };
        let look = if danger { Look::Danger } else { Look::Primary };
        view! {
            <Dialog title on_close=move || self.answer(false)>
                <p class="prose">{text}</p>
                {(!facts.is_empty()).then(|| view! { <dl class="facts">{facts.into_iter().map(fact).collect_view()}</dl> })}
                <div class="row">
                    <Button on_press=move || self.answer(false)>"Back"</Button>
                    <Button look on_press=move || self.answer(true)>{yes}</Button>
                </div>
            </Dialog>
        }
        .into_any()
    }
}
