//! The terms that most cases leave as they are. Each shows only while it applies.

use escrow::{Field as Part, Grading};
use leptos::prelude::*;
use workflow::{format, wording};

use super::draft::Draft;
use super::fields::{Fields, select};
use crate::session::Actor;
use crate::ui::parts::{button, live, paragraph};
use crate::ui::{Field, Look, Toggle};

const WORKER: Actor = Actor::Burner(1);

fn toggle(label: &'static str, value: RwSignal<bool>, hint: &'static str) -> AnyView {
    view! { <Toggle label value hint /> }.into_any()
}

impl Fields {
    fn number(self, label: &'static str, value: RwSignal<String>, part: Part, hint: &'static str) -> AnyView {
        view! { <Field label value problem=self.problem(part) keyboard="numeric" hint /> }.into_any()
    }

    pub(super) fn more_terms(self) -> AnyView {
        let draft = self.draft.get_value();
        let gradings: Vec<_> =
            Grading::ALL.iter().map(|grading| (grading.name(), wording::grading(*grading))).collect();
        let fields = vec![
            self.assignee(draft.assignee),
            self.when(Draft::has_assignee, Self::jurors),
            self.when(|draft| !draft.has_assignee(), Self::open_to_all),
            self.number(
                "Stake (%)",
                draft.stake,
                Part::Stake,
                "Lost by a worker who claims and does not deliver.",
            ),
            self.number("Revisions", draft.revisions, Part::MaxRevisions, "How often work may be sent back."),
            self.window(&draft),
            select(
                "Grading",
                draft.grading,
                &gradings,
                "A verdict can ask for a revision. Graded work is paid by its score.",
            ),
            self.when(Draft::is_graded, |_, draft| {
                let hint = "Adds points for a worker whose recent scores are high.";
                toggle("Track-record bonus", draft.track_record_bonus, hint)
            }),
            self.when(Draft::takes_pull, Self::pull_rules),
        ];
        view! { <div class="stack">{fields}</div> }.into_any()
    }

    fn window(self, draft: &Draft) -> AnyView {
        let defaults = Memo::new(move |_| {
            let draft = self.draft.read_value();
            draft.default_window().map_or_else(|| wording::window(&draft.outline()), format::length)
        });
        let note = move || {
            paragraph("hint", format!("How long a verdict can be appealed. Left empty: {}.", defaults.get()))
        };
        view! {
            <div>{self.number("Dispute window (hours)", draft.window_hours, Part::DisputeWindow, "")}{live(note)}</div>
        }
        .into_any()
    }

    fn open_to_all(self, draft: &Draft) -> AnyView {
        vec![
            self.number(
                "Claim length (days)",
                draft.claim_days,
                Part::ClaimLength,
                "How long a claim lasts. Only a staked one keeps others waiting.",
            ),
            toggle(
                "Reopen on rejection",
                draft.reopen_on_rejection,
                "What a verdict leaves unpaid stays open to others, instead of being refunded.",
            ),
        ]
        .into_any()
    }

    fn pull_rules(self, draft: &Draft) -> AnyView {
        vec![
            toggle("Checks must pass", draft.checks_must_pass, "Judging waits for green checks."),
            self.when(Draft::takes_check_names, |fields, draft| {
                view! {
                    <Field
                        label="Checks that count (optional)" value=draft.checks problem=fields.problem(Part::Checks)
                        rows=2 hint="One name to a line, as the forge lists them. Left empty, all count."
                    />
                }
                .into_any()
            }),
            self.when(
                |draft| draft.has_other_rules.get() || !draft.outline().is_merge_bounty(),
                |_, draft| {
                    let hint = "The pull request must name the worker, so nobody can submit another's.";
                    toggle("Prove authorship", draft.prove_authorship, hint)
                },
            ),
        ]
        .into_any()
    }

    fn assignee(self, value: RwSignal<String>) -> AnyView {
        let use_burner = move || {
            let (_, address) = self.session.own_accounts().into_iter().find(|(actor, _)| *actor == WORKER)?;
            Some(button(Look::Quiet, "Assign the Worker burner", move || value.set(address.to_string())))
        };
        view! {
            <div>
                <Field
                    label="Assignee (optional)" value problem=self.problem(Part::Assignee) placeholder="0x…"
                    hint="Only this account may take the case."
                />
                {live(use_burner)}
            </div>
        }
        .into_any()
    }

    fn jurors(self, draft: &Draft) -> AnyView {
        let value = draft.jurors;
        let use_burners = move || {
            let burners: Vec<String> =
                self.session.burner_jurors()?.iter().map(ToString::to_string).collect();
            Some(button(Look::Quiet, "Name the burner Jurors", move || value.set(burners.join("\n"))))
        };
        view! {
            <div>
                <Field
                    label="Jurors (optional)" value problem=self.problem(Part::Jurors) rows=3
                    hint="Three addresses. Left empty, they come from the contract's roster, which the summary lists."
                />
                {live(use_burners)}
            </div>
        }
        .into_any()
    }
}
