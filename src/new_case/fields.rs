//! The form's panels: the common terms first, and the rest folded away.

use escrow::limits::MILESTONES;
use escrow::{EvidenceKind, Field as Part, Grading, SourceKind};
use leptos::prelude::*;

use super::draft::{Draft, IN_GEN, IN_PERCENT, Row};
use super::import::Import;
use super::read::Problems;
use crate::browser::{focus, sleep, spawn};
use crate::case::markdown::markdown;
use crate::case::parts::{folded, live, paragraph};
use crate::case::terms::{evidence_name, grading_name};
use crate::session::{Actor, Judge, Session};
use crate::ui::format::exact_gen;
use crate::ui::{Button, Field, Look, Panel, Select, Toggle, choices};

const WORKER: Actor = Actor::Burner(1);

/// What every panel needs. The draft is large, so closures reach it through a handle.
#[derive(Clone, Copy)]
pub(super) struct Fields {
    pub(super) session: Session,
    pub(super) draft: StoredValue<Draft>,
    pub(super) problems: Memo<Problems>,
}

fn select(label: &'static str, value: RwSignal<String>, options: &[(&str, &str)]) -> AnyView {
    view! { <Select label options=choices(options) value on_change=move |chosen| value.set(chosen) /> }
        .into_any()
}

fn toggle(label: &'static str, value: RwSignal<bool>, hint: &'static str) -> AnyView {
    view! { <Toggle label value hint /> }.into_any()
}

impl Fields {
    fn problem(self, part: Part) -> Signal<Option<String>> {
        Signal::derive(move || self.problems.read().of(part))
    }

    /// For a problem whose part has no text box to show it.
    fn remark(self, part: Part) -> AnyView {
        live(move || {
            self.problems.read().of(part).map(|text| view! { <p class="problem" role="alert">{text}</p> })
        })
    }

    fn number(self, label: &'static str, value: RwSignal<String>, part: Part, hint: &'static str) -> AnyView {
        view! { <Field label value problem=self.problem(part) keyboard="numeric" hint /> }.into_any()
    }

    /// Draws `part` while the draft meets a condition.
    fn when(self, condition: fn(&Draft) -> bool, part: fn(Self, &Draft) -> AnyView) -> AnyView {
        let holds = Memo::new(move |_| condition(&self.draft.read_value()));
        live(move || holds.get().then(|| part(self, &self.draft.read_value())))
    }

    pub(super) fn task(self, import: Import) -> AnyView {
        let Draft { link, source, title, description, criteria, .. } = self.draft.get_value();
        let sources = [
            (SourceKind::Issue.name(), "GitHub issue"),
            (SourceKind::Pull.name(), "Pull request"),
            (SourceKind::Url.name(), "Web page"),
        ];
        // A link is mostly pasted whole, so its problem shows at once.
        let link_problem = Signal::derive(move || {
            self.draft.read_value().source_url().err().or(self.problems.read().of(Part::SourceUrl))
        });
        let preview = self.when(
            |draft| !draft.description.read().trim().is_empty(),
            |_, draft| {
                let description = draft.description;
                folded("Preview the description", live(move || markdown(&description.read())))
            },
        );
        view! {
            <Panel title="Task">
                <div class="pair">
                    <Field
                        label="Source link (optional)" value=link problem=link_problem keyboard="url"
                        placeholder="github.com/owner/repo/issues/12" hint="Paste an issue, and the form fills itself in."
                    />
                    {select("Source type", source, &sources)}
                </div>
                {import.view()}
                <Field label="Title" value=title problem=self.problem(Part::Title) />
                <div>
                    <Field
                        label="Criteria" value=criteria problem=self.problem(Part::Criteria) rows=4
                        hint="One to a line. The work is judged against these words, which cannot change later."
                    />
                    {self.checker_note()}
                </div>
                <div>
                    <Field label="Description (optional)" value=description problem=self.problem(Part::Description) rows=3 />
                    {preview}
                </div>
            </Panel>
        }
        .into_any()
    }

    fn checker_note(self) -> AnyView {
        let is_needed = Memo::new(move |_| {
            let draft = self.draft.read_value();
            let needs_judgement = |text: RwSignal<String>| {
                let text: String = text.read().chars().take(escrow::limits::CRITERIA_CHARS).collect();
                !jury::split_criteria(&text).iter().all(|criterion| checker::understands(criterion))
            };
            self.session.judge() == Judge::Checker
                && draft.rows().iter().map(|row| row.criteria).chain([draft.criteria]).any(needs_judgement)
        });
        let note = "The sandbox's offline checker decides only literal criteria, such as “The proof text must say done” \
                    or “The diff touches src/lib.rs”. To judge yours, connect a model or rule by hand.";
        live(move || is_needed.get().then(|| paragraph("hint checker-note", note)))
    }

    pub(super) fn reward(self) -> AnyView {
        let Draft { reward, evidence, deadline, .. } = self.draft.get_value();
        let kinds: Vec<_> =
            EvidenceKind::ALL.iter().map(|kind| (kind.name(), evidence_name(*kind))).collect();
        view! {
            <Field label="Reward (GEN)" value=reward problem=self.problem(Part::Reward) keyboard="decimal" placeholder="1.5" />
            <div>{select("Evidence", evidence, &kinds)}{self.remark(Part::Evidence)}</div>
            <Field label="Deadline (optional)" value=deadline problem=self.problem(Part::Deadline) kind="date" />
        }
        .into_any()
    }

    pub(super) fn milestones(self) -> AnyView {
        let Draft { row_count, share_unit, .. } = self.draft.get_value();
        let add = move || {
            let first_new = row_count.get_untracked() + 1;
            self.draft.read_value().add_row();
            spawn(async move {
                sleep(0).await;
                focus(&format!(".milestone-rows > :nth-child({first_new}) input"));
            });
        };
        let rows = move || {
            let rows = self.draft.read_value().rows().to_vec();
            rows.into_iter().enumerate().map(|(index, row)| self.row(index, row)).collect::<Vec<_>>()
        };
        let note = move || match row_count.get() {
            0 => "Without milestones, the reward is paid on one verdict.",
            _ => {
                "Each is submitted, judged and paid on its own. The case's criteria apply to all of them, and may be empty."
            }
        };
        let units = move || {
            let choice = select("Shares are in", share_unit, &[(IN_PERCENT, "Percent"), (IN_GEN, "GEN")]);
            view! { <div class="row">{choice}<p class="dim">{live(move || self.total())}</p></div> }
        };
        let has_rows = Memo::new(move |_| row_count.get() > 0);
        view! {
            <Panel title="Milestones">
                <ol class="milestone-rows stack plain">{live(rows)}</ol>
                {live(move || has_rows.get().then(units))}
                {self.remark(Part::Milestones)}
                <div class="row">
                    <Button on_press=add disabled=Signal::derive(move || row_count.get() == MILESTONES)>
                        {live(move || if has_rows.get() { "Add a milestone" } else { "Split into milestones" })}
                    </Button>
                    <p class="hint">{live(note)}</p>
                </div>
            </Panel>
        }
        .into_any()
    }

    fn total(self) -> String {
        let draft = self.draft.read_value();
        let is_gen = *draft.share_unit.read() == IN_GEN;
        let total =
            draft.rows().iter().filter_map(|row| draft.share(*row).ok()).fold(0, u128::saturating_add);
        format!("They add up to {}.", if is_gen { exact_gen(total) } else { format!("{total}%") })
    }

    fn row(self, index: usize, row: Row) -> AnyView {
        let name = format!("Milestone {}", index + 1);
        let remove = move || {
            self.draft.read_value().remove_row(index);
            focus(".milestone-rows ~ .row button");
        };
        let unseen_name = format!(" milestone {}", index + 1);
        view! {
            <li class="inset stack tight">
                <div class="pair">
                    <Field label=format!("{name} title") value=row.title problem=self.problem(Part::MilestoneTitle(index)) />
                    <Field label=format!("{name} share") value=row.share problem=self.problem(Part::MilestoneShare(index)) keyboard="decimal" />
                </div>
                <Field label=format!("{name} criteria") value=row.criteria problem=self.problem(Part::MilestoneCriteria(index)) rows=2 />
                <div class="row"><Button look=Look::Quiet on_press=remove>"Remove"<span class="unseen">{unseen_name}</span></Button></div>
            </li>
        }
        .into_any()
    }

    pub(super) fn more_terms(self) -> AnyView {
        let draft = self.draft.get_value();
        let gradings: Vec<_> =
            Grading::ALL.iter().map(|grading| (grading.name(), grading_name(*grading))).collect();
        let assignee = draft.assignee;
        let assign_burner = move || {
            let (_, address) = self.session.own_accounts().into_iter().find(|(actor, _)| *actor == WORKER)?;
            Some(
                view! { <Button look=Look::Quiet on_press=move || assignee.set(address.to_string())>"Assign the Worker burner"</Button> },
            )
        };
        view! {
            <div class="stack">
                <div>
                    <Field
                        label="Assignee (optional)" value=assignee problem=self.problem(Part::Assignee) placeholder="0x…"
                        hint="Only this account may take the case."
                    />
                    {live(assign_burner)}
                </div>
                {self.when(Draft::has_assignee, Self::jurors)}
                {self.when(|draft| !draft.has_assignee(), |fields, draft| view! {
                    {fields.number("Claim length (days)", draft.claim_days, Part::ClaimLength, "How long a claim holds the case.")}
                    {toggle("Reopen on rejection", draft.reopen_on_rejection, "Rejected work reopens the case instead of refunding it.")}
                }.into_any())}
                {self.number("Stake (%)", draft.stake, Part::Stake, "Lost by a worker who claims and does not deliver.")}
                {self.number("Revisions", draft.revisions, Part::MaxRevisions, "How often work may be sent back.")}
                {self.number("Dispute window (hours)", draft.window_hours, Part::DisputeWindow, "How long a verdict can be appealed.")}
                {select("Grading", draft.grading, &gradings)}
                {self.when(Draft::is_graded, |_, draft| {
                    toggle("Track-record bonus", draft.track_record_bonus, "Adds points for a worker whose recent scores are high.")
                })}
                {self.when(Draft::takes_pull, |_, draft| view! {
                    {toggle("Must be merged", draft.must_be_merged, "Judging waits for the merge.")}
                    {toggle("Checks must pass", draft.checks_must_pass, "Judging waits for green checks.")}
                    {toggle("Prove authorship", draft.prove_authorship, "The pull request must name the worker, so nobody can submit another's.")}
                }.into_any())}
            </div>
        }
        .into_any()
    }

    fn jurors(self, draft: &Draft) -> AnyView {
        let value = draft.jurors;
        let use_burners = move || {
            let burners: Vec<String> =
                self.session.burner_jurors()?.iter().map(ToString::to_string).collect();
            Some(
                view! { <Button look=Look::Quiet on_press=move || value.set(burners.join("\n"))>"Name the burner Jurors"</Button> },
            )
        };
        view! {
            <div>
                <Field
                    label="Jurors (optional)" value problem=self.problem(Part::Jurors) rows=3
                    hint="Three addresses. Left empty, they come from the contract's roster."
                />
                {live(use_burners)}
            </div>
        }
        .into_any()
    }
}
