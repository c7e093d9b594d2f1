//! A view whose code may have to be downloaded first.

use std::sync::Arc;

use futures_util::FutureExt;
use leptos::prelude::*;

use super::parts::{button, live, notice, row};
use super::{Look, Tone};
use crate::browser::part::{Loaded, Missing, Task};
use crate::browser::spawn;

type Draw = Arc<dyn Fn() -> AnyView + Send + Sync>;
type Load = Arc<dyn Fn() -> Task<Loaded<Draw>> + Send + Sync>;
type Frame = Box<dyn Fn(Option<AnyView>) -> AnyView + Send>;

/// Draws with what `load` gives: at once, if that part is here. `meanwhile` stands in until then, and is given the
/// notice if the download has failed.
pub(crate) fn fetched<
    Part: Copy + Send + Sync + 'static,
    Loading: Future<Output = Loaded<Part>> + 'static,
>(
    load: impl Fn() -> Loading + Send + Sync + 'static,
    draw: impl Fn(Part) -> AnyView + Send + Sync + 'static,
    meanwhile: impl Fn(Option<AnyView>) -> AnyView + Send + 'static,
) -> AnyView {
    let draw: Arc<dyn Fn(Part) -> AnyView + Send + Sync> = Arc::new(draw);
    let load = move || -> Task<Loaded<Draw>> {
        let (part, draw) = (load(), draw.clone());
        Box::pin(part.map(|part| part.map(|part| Arc::new(move || draw(part)) as Draw)))
    };
    erased(Arc::new(load), Box::new(meanwhile))
}

fn erased(load: Load, meanwhile: Frame) -> AnyView {
    // `None` while the download is under way.
    let download = RwSignal::new(None::<Loaded<Draw>>);
    let fetch = move || {
        let mut loading = load();
        let at_hand = loading.as_mut().now_or_never();
        if at_hand.is_none() {
            spawn(async move { drop(download.try_set(Some(loading.await))) });
        }
        download.set(at_hand);
    };
    fetch();
    live(move || match download.get() {
        Some(Ok(draw)) => untrack(|| draw()),
        None => meanwhile(None),
        Some(Err(Missing)) => {
            let retry = button(Look::Plain, "Try again", fetch.clone());
            let reload = button(Look::Plain, "Reload the page", || _ = window().location().reload());
            let failure = vec![notice(Tone::Bad, Missing.into()), row(vec![retry, reload])];
            meanwhile(Some(view! { <div class="state">{failure}</div> }.into_any()))
        }
    })
}
