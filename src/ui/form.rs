use leptos::prelude::*;

use crate::browser::focus_when_drawn;

/// A stack of fields that Enter, or a `Button` without `on_press`, submits. If that leaves a field with a
/// problem, the focus moves to it.
#[component]
pub(crate) fn Form(
    /// Names it for screen readers.
    name: &'static str,
    #[prop(into)] on_submit: UnsyncCallback<()>,
    children: Children,
) -> impl IntoView {
    let submit = move |event: leptos::ev::SubmitEvent| {
        event.prevent_default();
        on_submit.run(());
        focus_when_drawn(format!(
            "form[aria-label='{name}'] :is([aria-invalid=true], fieldset:has(.problem) button)"
        ));
    };
    view! { <form class="stack" aria-label=name novalidate on:submit=submit>{children()}</form> }
}
