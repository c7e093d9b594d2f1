use leptos::html;
use leptos::prelude::*;

use super::Look;
use super::parts::{button, facts, paragraph, row};
use crate::session::{Question, Questions};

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

/// Shows the question that has waited longest.
pub(crate) fn asking(questions: Questions, question: Question) -> AnyView {
    let figures: Vec<_> =
        question.facts.into_iter().map(|(name, value)| (name, paragraph("bright", value))).collect();
    let look = if question.danger { Look::Danger } else { Look::Primary };
    let answers = vec![
        button(Look::Plain, "Back", move || questions.answer(false)),
        button(look, question.yes, move || questions.answer(true)),
    ];
    view! {
        <Dialog title=question.title on_close=move || questions.answer(false)>
            {paragraph("prose", question.text)}
            {(!figures.is_empty()).then(|| facts(figures))}
            {row(answers)}
        </Dialog>
    }
    .into_any()
}
