use leptos::prelude::*;

/// A square box with its title set into the top edge. Its children are stacked.
#[component]
pub(crate) fn Panel(
    /// A few words; it also names the region for screen readers.
    #[prop(into)]
    title: String,
    /// More classes for the box.
    #[prop(optional)]
    class: &'static str,
    children: Children,
) -> impl IntoView {
    let name = title.clone();
    view! {
        <section class=format!("panel {class}") aria-label=name>
            <h2 class="panel-title">{title}</h2>
            <div class="stack">{children()}</div>
        </section>
    }
}

/// A screen's one heading, which also names the browser tab.
#[component]
pub(crate) fn Title(
    #[prop(into)] text: String,
    /// Keeps it from the eye, for a screen whose panel already says the same.
    #[prop(optional)]
    unseen: bool,
) -> impl IntoView {
    document().set_title(&format!("{text} · ProofWorks"));
    view! { <h1 class=if unseen { "unseen" } else { "prose" }>{text}</h1> }
}
