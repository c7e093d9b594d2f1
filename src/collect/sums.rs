//! What is waiting, and what each sum is for.

use leptos::prelude::*;
use workflow::collecting::{Pay, SEARCHED_CASES};

use super::Page;
use crate::case::entry_link;
use crate::ui::format::moment;
use crate::ui::parts::{amount, first_lines, live, paragraph};
use crate::ui::stranger::unmasked;

impl Page {
    /// `unsearched` counts the cases that may hold approved pay and were not read.
    pub(super) fn sums(self, unsearched: Signal<usize>) -> AnyView {
        let Self { session, login, waiting, .. } = self;
        let content = move || {
            let (waiting, login, now) = (waiting.get(), login.get_value(), untrack(|| session.now()));
            let sum =
                |(wei, words)| view! { <p class="sum">{amount(wei)}" "<span>{words}</span></p> }.into_any();
            let mut sums: Vec<_> = waiting.sums().into_iter().map(sum).collect();
            if sums.is_empty() {
                sums.push(paragraph("bright", waiting.without_sums(&login)));
            }
            let pay = |pay: &Pay| {
                view! {
                    <a href=entry_link(pay.case, pay.entry)>{format!("Case #{}: ", pay.case)}<bdi>{unmasked(&pay.title)}</bdi></a>
                    {paragraph("hint", pay.describe(now, moment))}
                }
                .into_any()
            };
            let missing = waiting.missing_case.map(|id| format!("This contract has no case #{id}."));
            let partial = (unsearched.get() > 0).then(|| {
                format!(
                    "Only the {SEARCHED_CASES} largest approved cases were searched for pay that is not settled. \
                     The link in your issue's comment names its case."
                )
            });
            let cautions = missing.into_iter().chain(partial).map(|text| paragraph("caution", text));
            view! {
                <p class="dim">"For "<bdi class="bright">{login}</bdi>" on GitHub"</p>
                <div role="status">{sums}</div>
                {first_lines(waiting.pays.iter().map(pay).collect())}
                {cautions.collect::<Vec<_>>()}
            }
        };
        view! { <div class="inset stack tight" data-testid="waiting">{live(content)}</div> }.into_any()
    }
}
