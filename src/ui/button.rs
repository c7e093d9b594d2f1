use leptos::prelude::*;

use crate::browser::{copy, sleep, spawn};

/// How much a button asks for attention.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Look {
    #[default]
    Plain,
    /// The one next step.
    Primary,
    /// It destroys or gives up something.
    Danger,
    /// Small, like a link.
    Quiet,
}

impl Look {
    fn class(self) -> &'static str {
        match self {
            Self::Plain => "button",
            Self::Primary => "button primary",
            Self::Danger => "button danger",
            Self::Quiet => "button quiet",
        }
    }
}

/// A button. While disabled it keeps the focus, so a keyboard user does not lose their place.
#[component]
pub(crate) fn Button(
    /// What a press does. Without it, the button submits its form.
    #[prop(optional, into)]
    on_press: Option<UnsyncCallback<()>>,
    #[prop(optional)] look: Look,
    #[prop(optional, into)] disabled: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let press = move |event: leptos::ev::MouseEvent| match on_press {
        _ if disabled.get_untracked() => event.prevent_default(),
        Some(on_press) => on_press.run(()),
        None => {}
    };
    view! {
        <button
            type=if on_press.is_some() { "button" } else { "submit" }
            class=look.class()
            aria-disabled=move || disabled.get().to_string()
            on:click=press
        >
            {children()}
        </button>
    }
}

/// Copies text to the clipboard, and says so.
#[component]
pub(crate) fn CopyButton(#[prop(into)] text: String, label: &'static str) -> impl IntoView {
    let shown = RwSignal::new(label);
    let press = move || {
        let text = text.clone();
        spawn(async move {
            shown.try_set(if copy(&text).await { "Copied" } else { "Not allowed to copy" });
            sleep(1500).await;
            shown.try_set(label);
        });
    };
    view! { <Button look=Look::Quiet on_press=press><span aria-live="polite">{move || shown.get()}</span></Button> }
}
