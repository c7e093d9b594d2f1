//! Paying work on the funders' word: the entry in view, or a pull request by its link.

use escrow::{Action, Brief, Inspection, PinnedPull, Proof, Refusal};
use leptos::prelude::*;
use workflow::input;

use super::money::share_field;
use super::{ActionForm, FormField};
use crate::case::check::{Latest, fetch};
use crate::case::entry::entry_name;
use crate::case::state::Shown;
use crate::session::{Load, Session};
use crate::ui::Field;
use crate::ui::parts::{Fact, facts, live, paragraph, who};
use crate::ui::stranger::prose;

fn share(form: ActionForm) -> FormField<u8> {
    let read = |text: &str| match input::percent(text)? {
        0 => Err("An award must be more than 0%.".into()),
        percent => Ok(percent),
    };
    form.field("share", "100", Box::new(read))
}

pub(super) fn of_entry(form: ActionForm) -> AnyView {
    let share = share(form);
    let action = move || share.value().map(|percent| Action::Award { url: String::new(), percent });
    let fields = view! { {share_field(form, share)}{live(move || form.outcome(action()?, 0))} };
    form.frame(fields.into_any(), None, Box::new(move || action().into_iter().for_each(|it| form.send(it))))
}

/// One wrong digit would pay a stranger for good, so the first press only shows whose work the link is.
pub(super) fn of_link(form: ActionForm) -> AnyView {
    let ActionForm { case_view, account, .. } = form;
    let index = case_view.case.read().index_of(form.offer.milestone).unwrap_or(0);
    let link = form.field("link", "", Box::new(move |text| input::link(&case_view.case.read(), index, text)));
    let (share, found) = (share(form), Latest::<Option<PinnedPull>>::new());
    Effect::new(move || {
        link.text.track();
        found.clear();
    });
    let is_found = move || matches!(*found.answer.read(), Some(Load::Ready(_)));
    let action = move || Some(Action::Award { url: link.value()?, percent: share.value()? });
    let submit = move || match (link.value(), action()) {
        (_, Some(action)) if is_found() => form.send(action),
        (Some(url), _) if !is_found() => {
            let proof = Proof { url, ..Proof::default() };
            let brief = case_view.with(|shown| shown.case.brief(shown.index, account, &proof));
            found.ask(look_up(case_view.session, brief));
        }
        _ => {}
    };
    let entered = move || {
        let url = link.value().filter(|_| is_found())?;
        case_view.with(|Shown { case, index, .. }| {
            let entry = case.entry_of_link(index, &url)?;
            let payee = entry.payee().map(|payee| view! { ", which pays "{who(payee)} });
            Some(view! { <p class="info">{entry_name(entry)}{payee}</p> })
        })
    };
    let fields = view! {
        <Field
            label="Pull request link" value=link.text problem=link.problem keyboard="url"
            placeholder=super::proof::pull_example(&case_view.case.read())
        />
        <Field label="Worker's share (%)" value=share.text problem=share.problem keyboard="numeric" />
        {found.view("the pull request", |pull| describe(pull.as_ref()))}
        {live(entered)}
        {live(move || form.outcome(action().filter(|_| is_found())?, 0))}
    };
    let button_name = Signal::derive(move || (!is_found()).then_some("Find the pull request"));
    form.frame_with(button_name, fields.into_any(), None, Box::new(submit))
}

/// `None` if the forge cannot be read from here. The validators may still be able to.
async fn look_up(session: Session, brief: Brief) -> Result<Option<PinnedPull>, String> {
    match normalize::replay(|url| fetch(session, url), |web| judge::inspect(web, &brief)).await {
        Inspection::Pinned(pin) => Ok(pin.pull),
        Inspection::Refused(refusal) => Err(Refusal::sentence(refusal).into()),
        Inspection::Unreachable => Ok(None),
    }
}

fn describe(pull: Option<&PinnedPull>) -> AnyView {
    let Some(pull) = pull else {
        return paragraph(
            "caution",
            "The pull request cannot be read from here. Make sure of the link before you pay.",
        );
    };
    let mut list: Vec<Fact> = vec![("Title", prose("bright", &format!("#{} {}", pull.number, pull.title)))];
    list.extend(pull.author.as_ref().map(|author| ("Author", prose("bright", &author.login))));
    list.extend(pull.worker.map(|worker| {
        let note = pull
            .payable_author()
            .map(|_| paragraph("hint", "An address that the author has linked is paid instead."));
        ("Worker line", view! { {who(worker)}{note} }.into_any())
    }));
    view! { <div role="status">{facts(list)}</div> }.into_any()
}
