use std::sync::atomic::{AtomicU32, Ordering};

use leptos::prelude::*;

use super::parts;

fn unique_id() -> String {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    format!("field-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

fn note(hint: String) -> Option<AnyView> {
    (!hint.is_empty()).then(|| parts::paragraph("hint", hint))
}

/// A labelled text box, with its hint and any problem right under it. It never alters what was typed.
#[component]
pub(crate) fn Field(
    #[prop(into)] label: String,
    value: RwSignal<String>,
    #[prop(optional, into)] hint: String,
    /// What is wrong with the value, as a sentence.
    #[prop(optional, into)]
    problem: Signal<Option<String>>,
    #[prop(optional)] placeholder: &'static str,
    /// Makes it a box of this many lines.
    #[prop(optional)]
    rows: u8,
    /// The input's `type`, such as `password` or `date`. Amounts stay `text`, which keeps them exact.
    #[prop(default = "text")]
    kind: &'static str,
    /// The keyboard that a phone shows, such as `decimal` or `url`.
    #[prop(default = "text")]
    keyboard: &'static str,
) -> impl IntoView {
    let id = unique_id();
    let notes = format!("{id}-notes");
    let invalid = move || problem.with(Option::is_some).to_string();
    let typed = move |event| value.set(event_target_value(&event));
    let control = if rows == 0 {
        view! {
            <input
                id=id.clone() class="control" type=kind inputmode=keyboard placeholder=placeholder dir="auto"
                autocomplete="off" spellcheck="false" aria-describedby=notes.clone() aria-invalid=invalid
                prop:value=move || value.get() on:input=typed
            />
        }
        .into_any()
    } else {
        view! {
            <textarea
                id=id.clone() class="control" rows=rows.to_string() placeholder=placeholder dir="auto"
                spellcheck="false" aria-describedby=notes.clone() aria-invalid=invalid
                prop:value=move || value.get() on:input=typed
            />
        }
        .into_any()
    };
    view! {
        <div class="field">
            <label for=id>{label}</label>
            {control}
            <div id=notes>
                {parts::problem(problem)}
                {note(hint)}
            </div>
        </div>
    }
}

/// A labelled choice of one value.
#[component]
pub(crate) fn Select(
    #[prop(into)] label: String,
    /// Each choice's value and the words shown for it.
    options: Vec<(String, String)>,
    #[prop(into)] value: Signal<String>,
    #[prop(into)] on_change: UnsyncCallback<(String,)>,
    #[prop(optional, into)] hint: String,
) -> impl IntoView {
    let id = unique_id();
    let option = move |(own, words): (String, String)| {
        let chosen = own.clone();
        view! { <option value=own prop:selected=move || value.with(|value| *value == chosen)>{words}</option> }
    };
    view! {
        <div class="field">
            <label for=id.clone()>{label}</label>
            <select id=id class="control" on:change=move |event| on_change.run((event_target_value(&event),))>
                {options.into_iter().map(option).collect_view()}
            </select>
            {note(hint)}
        </div>
    }
}

/// A switch, drawn as `[x]`.
#[component]
pub(crate) fn Toggle(
    #[prop(into)] label: String,
    value: RwSignal<bool>,
    #[prop(optional, into)] hint: String,
) -> impl IntoView {
    view! { <Switch label value on_change=move |is_on| value.set(is_on) hint /> }
}

/// A [`Toggle`] for a value that is worked out, and so cannot be written to.
#[component]
pub(crate) fn Switch(
    #[prop(into)] label: String,
    #[prop(into)] value: Signal<bool>,
    #[prop(into)] on_change: UnsyncCallback<(bool,)>,
    #[prop(optional, into)] hint: String,
) -> impl IntoView {
    let notes = unique_id();
    view! {
        <div class="field">
            <label class="toggle">
                <input
                    type="checkbox" aria-describedby=notes.clone() prop:checked=move || value.get()
                    on:change=move |event| on_change.run((event_target_checked(&event),))
                />
                {label}
            </label>
            <p id=notes class="hint">{hint}</p>
        </div>
    }
}

/// Fixed options for a [`Select`].
pub(crate) fn choices(pairs: &[(&str, &str)]) -> Vec<(String, String)> {
    pairs.iter().map(|&(value, words)| (value.into(), words.into())).collect()
}
