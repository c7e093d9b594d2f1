//! The command palette: every screen, account, switch and case, by typing.

use leptos::prelude::*;
use workflow::search::folded;

use super::SCREENS;
use super::status::copy_link;
use crate::session::{Actor, Session, use_session};
use crate::ui::Dialog;
use crate::ui::parts::live;

const LISTED: usize = 9;

#[derive(Clone, PartialEq)]
enum Command {
    Go(String),
    ActAs(Actor),
    UseBurners,
    Flip(RwSignal<bool>),
    CopyLink,
    Refresh,
}

impl Command {
    fn run(self, session: Session) {
        match self {
            Self::Go(path) => session.go(&path),
            Self::ActAs(actor) => session.act_as(actor),
            Self::UseBurners => session.attempt(session.use_burners()),
            Self::Flip(switch) => switch.set(!switch.get_untracked()),
            Self::Refresh => session.refresh(),
            Self::CopyLink => copy_link(session),
        }
    }
}

fn matching(session: Session, typed: &str) -> Vec<(String, Command)> {
    let preferences = session.preferences;
    let flip = |switch: RwSignal<bool>, on: &str, off: &str| {
        (if switch.get() { off } else { on }.into(), Command::Flip(switch))
    };
    let mut all: Vec<_> =
        SCREENS.iter().map(|(path, name)| (format!("Go to {name}"), Command::Go((*path).into()))).collect();
    all.extend(
        session
            .own_accounts()
            .iter()
            .map(|(actor, _)| (format!("Act as {}", actor.name()), Command::ActAs(*actor))),
    );
    all.extend((!session.uses_burners.get()).then(|| ("Use free burners".into(), Command::UseBurners)));
    all.extend([
        ("Show what needs me".into(), Command::Go("/?show=needs&sort=due".into())),
        ("Show my cases".into(), Command::Go("/?show=mine".into())),
        ("Copy a link to this view".into(), Command::CopyLink),
        ("Refresh".into(), Command::Refresh),
        flip(preferences.amber, "Amber theme", "Green theme"),
        flip(preferences.effects, "Switch effects on", "Switch effects off"),
        flip(preferences.guide, "Show the guide", "Hide the guide"),
    ]);
    let docket = session.docket.read();
    let cases = docket
        .rows()
        .iter()
        .map(|case| (format!("#{} {}", case.id, case.title), Command::Go(format!("/case/{}", case.id))));
    let typed = folded(typed);
    let has_words = |(name, _): &(String, Command)| {
        let name = folded(name);
        // "#1" means that case, not #10 as well.
        let is_number = |word: &str| word.len() > 1 && word.starts_with('#');
        typed.split_whitespace().all(|word| {
            if is_number(word) { name.split(' ').next() == Some(word) } else { name.contains(word) }
        })
    };
    all.into_iter().chain(cases).filter(has_words).take(LISTED).collect()
}

#[component]
pub(super) fn Palette(#[prop(into)] on_close: UnsyncCallback<()>) -> impl IntoView {
    let session = use_session();
    let (typed, chosen) = (RwSignal::new(String::new()), RwSignal::new(0));
    let found = Memo::new(move |_| matching(session, &typed.read()));
    let run = move |at: usize| {
        let command = found.read_untracked().get(at).map(|(_, command)| command.clone());
        if let Some(command) = command {
            on_close.run(());
            command.run(session);
        }
    };
    let press = move |event: web_sys::KeyboardEvent| {
        let (at, count) = (chosen.get_untracked(), found.read_untracked().len().max(1));
        match event.key().as_str() {
            "ArrowDown" => chosen.set((at + 1) % count),
            "ArrowUp" => chosen.set((at + count - 1) % count),
            "Enter" if !event.is_composing() => run(at),
            _ => return,
        }
        event.prevent_default();
    };
    let option = move |(at, (name, _)): (usize, (String, Command))| {
        view! {
            <li id=format!("command-{at}") role="option" aria-selected=move || (chosen.get() == at).to_string() on:click=move |_| run(at)>
                {name}
            </li>
        }
    };
    let is_empty = move || found.read().is_empty();
    view! {
        <Dialog title="Commands" class="palette" on_close>
            <input
                class="control" role="combobox" aria-label="Command" aria-controls="commands" autocomplete="off"
                spellcheck="false" placeholder="a screen, an account or a case"
                aria-expanded=move || (!is_empty()).to_string()
                aria-activedescendant=move || (!is_empty()).then(|| format!("command-{}", chosen.get()))
                on:keydown=press
                on:input=move |event| {
                    typed.set(event_target_value(&event));
                    chosen.set(0);
                }
            />
            <ul id="commands" class="plain" role="listbox" aria-label="Commands" hidden=is_empty>
                {live(move || found.get().into_iter().enumerate().map(option).collect_view())}
            </ul>
            {live(move || is_empty().then(|| view! { <p class="dim" role="status">"Nothing matches."</p> }))}
        </Dialog>
    }
}
