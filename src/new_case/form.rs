//! The form as a whole, which opening a case and changing its terms share.

use escrow::Terms;
use leptos::prelude::*;

use super::draft::Draft;
use super::fields::Fields;
use super::import::Import;
use crate::browser::{find, sleep, spawn};
use crate::ui::{Form, Panel};

impl Fields {
    /// `reward` stands first in its panel, and `foot` holds the buttons.
    pub(super) fn form(
        self,
        name: &'static str,
        import: Import,
        reward: AnyView,
        foot: AnyView,
        submit: impl Fn() + 'static,
    ) -> AnyView {
        follow_assignee(self.draft.get_value());
        let submit: Box<dyn Fn()> = Box::new(move || {
            submit();
            spawn(reveal_problem());
        });
        view! {
            <Form name on_submit=submit>
                <div class="new-case">
                    <div class="stack">{self.task(import)}{self.milestones()}</div>
                    <div class="stack">
                        <Panel title="Reward" class="reward">
                            {reward}
                            {self.delivery()}
                            <details class="fold" open=self.draft.read_value().has_more_terms()>
                                <summary>"More terms: assignee, grading, stake, revisions, rules"</summary>
                                {self.more_terms()}
                            </details>
                        </Panel>
                        {foot}
                    </div>
                </div>
            </Form>
        }
        .into_any()
    }
}

/// Naming or dropping an assignee brings back the default for authorship.
fn follow_assignee(draft: Draft) {
    Effect::new(move |earlier: Option<bool>| {
        let is_assigned = draft.has_assignee();
        if earlier == Some(!is_assigned) {
            // Any address will do but the zero address, which means nobody.
            let anyone = alloy_primitives::Address::repeat_byte(1);
            let defaults = Terms::default().assigned_to(is_assigned.then_some(anyone));
            draft.prove_authorship.set(defaults.prove_authorship);
        }
        is_assigned
    });
}

/// Unfolds a problem among the further terms, and brings the first one into view.
async fn reveal_problem() {
    sleep(0).await;
    find("details:has(.problem)").map(|fold| fold.set_attribute("open", ""));
    find("main .problem").inspect(|problem| problem.scroll_into_view_with_bool(false));
}
