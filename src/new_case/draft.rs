//! The form's fields as they were typed. This tab keeps them until the case is sealed.

use escrow::limits::MILESTONES;
use escrow::{EvidenceKind, MilestoneTerms, PinnedIssue, SourceKind, Terms};
use leptos::prelude::*;
use normalize::{format_gen, parse_reference};
use workflow::format;
use workflow::terms::{Milestone, Split};

use super::lengths::{DAYS, HOURS};
use crate::browser::storage::Store;
use crate::frame::EXAMPLE_TITLE;
use crate::ui::format::day;

/// How milestones' shares are written.
pub(super) const IN_PERCENT: &str = "%";
pub(super) const IN_GEN: &str = "GEN";

/// How the choice of "must be merged" is stored.
const ON: &str = "on";
const OFF: &str = "off";
const BY_DEFAULT: &str = "default";

type Text = RwSignal<String>;

#[derive(Clone, Copy, Default)]
pub(super) struct Row {
    pub(super) title: Text,
    pub(super) criteria: Text,
    pub(super) share: Text,
    /// Empty for the case's.
    pub(super) evidence: Text,
    pub(super) due: Text,
}

const ROW_TEXTS: usize = 5;
pub(super) type RowTexts = [String; ROW_TEXTS];

/// The rows for a table's milestones. A due date stays the day that the table names, in any time zone.
pub(super) fn rows_of(split: &Split) -> Vec<RowTexts> {
    let row = |own: &Milestone| {
        let share = own.share.map(|share| share.number().to_string()).unwrap_or_default();
        let due = own.due.map(|due| format::utc(due.resolve(0)).split(' ').take(1).collect());
        [own.title.clone(), own.criteria.clone(), share, kind_name(own.evidence), due.unwrap_or_default()]
    };
    split.milestones.iter().map(row).collect()
}

fn kind_name(kind: Option<EvidenceKind>) -> String {
    kind.map_or("", EvidenceKind::name).into()
}

impl Row {
    fn texts(self) -> [Text; ROW_TEXTS] {
        [self.title, self.criteria, self.share, self.evidence, self.due]
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Draft {
    pub(super) source: Text,
    pub(super) link: Text,
    pub(super) title: Text,
    pub(super) description: Text,
    pub(super) criteria: Text,
    pub(super) evidence: Text,
    pub(super) reward: Text,
    pub(super) deadline: Text,
    pub(super) assignee: Text,
    pub(super) jurors: Text,
    pub(super) grading: Text,
    pub(super) revisions: Text,
    pub(super) stake: Text,
    pub(super) claim_days: Text,
    pub(super) window_hours: Text,
    pub(super) share_unit: Text,
    pub(super) repository: Text,
    pub(super) branch: Text,
    /// One name to a line.
    pub(super) checks: Text,
    /// A source page's text, which a browser cannot fetch for itself.
    pub(super) page_text: Text,
    /// The link of the source on GitHub that was last read, with its title and text.
    pub(super) read_link: Text,
    pub(super) read_title: Text,
    pub(super) read_text: Text,
    /// `None` until the user sets it: see `Draft::must_be_merged`.
    pub(super) merge_choice: RwSignal<Option<bool>>,
    pub(super) any_repository: RwSignal<bool>,
    pub(super) checks_must_pass: RwSignal<bool>,
    pub(super) prove_authorship: RwSignal<bool>,
    pub(super) reopen_on_rejection: RwSignal<bool>,
    pub(super) track_record_bonus: RwSignal<bool>,
    /// How many of `slots` are in use: none for a plain bounty.
    pub(super) row_count: RwSignal<usize>,
    slots: [Row; MILESTONES],
    /// Whether it is for a contract of an earlier version, which lacks some of the terms.
    pub(super) has_other_rules: Signal<bool>,
}

impl Draft {
    /// What was kept under `key`, or else the defaults with whatever `start` adds.
    pub(super) fn open(key: String, has_other_rules: Signal<bool>, start: impl FnOnce(Self)) -> Self {
        let draft = Self { has_other_rules, ..Self::default() };
        draft.clear();
        match Store::Tab.load(&key) {
            Ok(items) if !items.is_empty() => draft.restore(upgraded(items)),
            _ => start(draft),
        }
        Effect::new(move |earlier: Option<()>| {
            let items = draft.items();
            if earlier.is_some() {
                // A full store costs only the copy: the fields still hold the text.
                let _ = Store::Tab.save(&key, &items);
            }
        });
        draft
    }

    pub(super) fn clear(&self) {
        self.fill(&Terms::default());
        self.reward.set(String::new());
        self.merge_choice.set(None);
    }

    /// Sets every field but the reward, so that reading them gives these terms back.
    pub(super) fn fill(&self, terms: &Terms) {
        let source = match terms.source {
            SourceKind::Manual if terms.source_url.is_empty() => SourceKind::Issue,
            SourceKind::Manual => SourceKind::Url,
            kind => kind,
        };
        // Left empty, it goes on following the source.
        let is_sources = terms.source.is_on_forge()
            && parse_reference(&terms.source_url).is_ok_and(|link| link.repository() == terms.repository);
        let is_percent = terms.milestones.iter().map(|milestone| milestone.share).sum::<u128>() == 100;
        let jurors: Vec<String> = terms.named_jurors.iter().map(ToString::to_string).collect();
        for (field, text) in [
            (self.source, source.name().into()),
            (self.link, terms.source_url.clone()),
            (self.title, terms.title.clone()),
            (self.description, terms.description.clone()),
            (self.criteria, terms.criteria.clone()),
            (self.evidence, terms.evidence.name().into()),
            (self.deadline, terms.deadline.map(day).unwrap_or_default()),
            (self.assignee, terms.assignee.map(|assignee| assignee.to_string()).unwrap_or_default()),
            (self.jurors, jurors.join("\n")),
            (self.grading, terms.grading.name().into()),
            (self.revisions, terms.max_revisions.to_string()),
            (self.stake, terms.stake_percent.to_string()),
            (self.claim_days, DAYS.write(terms.claim_length)),
            (self.window_hours, terms.dispute_window.map(|window| HOURS.write(window)).unwrap_or_default()),
            (self.share_unit, if is_percent { IN_PERCENT } else { IN_GEN }.into()),
            (self.repository, if is_sources { String::new() } else { terms.repository.clone() }),
            (self.branch, terms.branch.clone()),
            (self.checks, terms.checks.join("\n")),
            (self.page_text, String::new()),
            (self.read_link, String::new()),
        ] {
            field.set(text);
        }
        match terms.source_text.clone() {
            Some(text) if terms.source.is_on_forge() => self.keep_source(terms.source_url.clone(), text),
            Some(text) => self.page_text.set(text.body),
            None => {}
        }
        self.merge_choice.set(Some(terms.must_be_merged).filter(|is_on| *is_on != terms.merges_by_default()));
        self.any_repository.set(terms.any_repository);
        self.checks_must_pass.set(terms.checks_must_pass);
        // It is stored as off wherever it does not apply, which is nobody's choice.
        self.prove_authorship.set(terms.prove_authorship || (!terms.takes_pulls() && !terms.is_hire()));
        self.reopen_on_rejection.set(terms.reopen_on_rejection || terms.is_hire());
        self.track_record_bonus.set(terms.track_record_bonus);

        let milestones = if terms.is_plain() { &[][..] } else { &terms.milestones };
        let row = |own: &MilestoneTerms| {
            let share = if is_percent { own.share.to_string() } else { format_gen(own.share) };
            let due = own.due.map(day).unwrap_or_default();
            [own.title.clone(), own.criteria.clone(), share, kind_name(own.evidence), due]
        };
        self.set_rows(&milestones.iter().map(row).collect::<Vec<_>>());
    }

    fn set_rows(&self, rows: &[RowTexts]) {
        self.row_count.set(rows.len().min(MILESTONES));
        for (index, row) in self.slots.iter().enumerate() {
            let texts = rows.get(index).cloned().unwrap_or_default();
            row.texts().into_iter().zip(texts).for_each(|(field, text)| field.set(text));
        }
    }

    /// Takes a table's rows, or none. A grant's issue is seldom in the repository where its work lands.
    pub(super) fn take_table(&self, rows: &[RowTexts]) {
        self.set_rows(rows);
        self.share_unit.set(IN_PERCENT.into());
        self.any_repository.set(!rows.is_empty());
    }

    pub(super) fn row_texts(&self) -> Vec<RowTexts> {
        self.rows().iter().map(|row| row.texts().map(|text| text.get())).collect()
    }

    pub(super) fn keep_source(&self, link: String, text: PinnedIssue) {
        self.read_link.set(link);
        self.read_title.set(text.title);
        self.read_text.set(text.body);
    }

    pub(super) fn fill_example(self) {
        self.title.set(EXAMPLE_TITLE.into());
        self.criteria.set("The proof text must say done".into());
        self.evidence.set(EvidenceKind::Text.name().into());
        self.reward.set("1".into());
    }

    pub(super) fn rows(&self) -> &[Row] {
        &self.slots[..self.row_count.get()]
    }

    pub(super) fn has_assignee(&self) -> bool {
        !normalize::text::trim(&self.assignee.read()).is_empty()
    }

    /// Whether any of the terms that the form folds away is not as a new form has it.
    pub(super) fn has_more_terms(&self) -> bool {
        let more = |it: &Self| {
            let texts = [
                it.assignee,
                it.jurors,
                it.grading,
                it.revisions,
                it.stake,
                it.claim_days,
                it.window_hours,
                it.checks,
            ];
            (texts.map(|text| text.get_untracked()), it.switches().map(|switch| switch.get_untracked()))
        };
        let fresh = Self::default();
        fresh.clear();
        more(self) != more(&fresh)
    }

    pub(super) fn add_row(&self) {
        // One milestone would be a plain bounty over again.
        self.resize(|| (self.rows().len() + 1).clamp(2, MILESTONES));
    }

    /// Puts back what [`Self::remove_row`] gave. There must be room for it.
    pub(super) fn restore_row(&self, index: usize, texts: RowTexts) {
        self.resize(|| {
            let (count, mut moved) = ((self.rows().len() + 1).min(MILESTONES), texts);
            for row in &self.slots[index.min(count - 1)..count] {
                row.texts()
                    .into_iter()
                    .zip(&mut moved)
                    .for_each(|(text, it)| std::mem::swap(&mut *text.write(), it));
            }
            count
        });
    }

    /// Gives what the row held.
    pub(super) fn remove_row(&self, index: usize) -> RowTexts {
        let removed = self.slots[index].texts().map(|text| text.get_untracked());
        self.resize(|| {
            for at in index..self.rows().len() {
                let next =
                    self.slots.get(at + 1).map(|row| row.texts().map(|text| text.get())).unwrap_or_default();
                self.slots[at].texts().into_iter().zip(next).for_each(|(text, next)| text.set(next));
            }
            self.rows().len() - 1
        });
        removed
    }

    /// Shares that were even stay even. Those that the user set are left alone.
    fn resize(&self, change: impl FnOnce() -> usize) {
        let even = |at: usize, count: usize| (100 / count + usize::from(at < 100 % count)).to_string();
        untrack(|| {
            let count = self.rows().len();
            let were_even =
                self.rows().iter().enumerate().all(|(at, row)| row.share.get() == even(at, count));
            let count = change();
            self.row_count.set(count);
            if were_even && self.share_unit.get() == IN_PERCENT {
                self.rows().iter().enumerate().for_each(|(at, row)| row.share.set(even(at, count)));
            }
        });
    }

    fn texts(&self) -> [Text; 23] {
        [
            self.source,
            self.link,
            self.title,
            self.description,
            self.criteria,
            self.evidence,
            self.reward,
            self.deadline,
            self.assignee,
            self.jurors,
            self.grading,
            self.revisions,
            self.stake,
            self.claim_days,
            self.window_hours,
            self.share_unit,
            self.repository,
            self.branch,
            self.checks,
            self.page_text,
            self.read_link,
            self.read_title,
            self.read_text,
        ]
    }

    fn switches(&self) -> [RwSignal<bool>; 5] {
        [
            self.checks_must_pass,
            self.prove_authorship,
            self.reopen_on_rejection,
            self.track_record_bonus,
            self.any_repository,
        ]
    }

    fn items(&self) -> Vec<String> {
        let texts = self.texts().into_iter().chain(self.rows().iter().flat_map(|row| row.texts()));
        let choice = match self.merge_choice.get() {
            Some(true) => ON,
            Some(false) => OFF,
            None => BY_DEFAULT,
        };
        let switches = self.switches().map(|switch| switch.get().to_string());
        [choice.to_owned()].into_iter().chain(switches).chain(texts.map(|text| text.get())).collect()
    }

    fn restore(&self, items: Vec<String>) {
        let mut items = items.into_iter();
        self.merge_choice.set(items.next().filter(|choice| choice != BY_DEFAULT).map(|choice| choice == ON));
        self.switches().into_iter().zip(&mut items).for_each(|(switch, item)| switch.set(item == "true"));
        self.texts().into_iter().zip(&mut items).for_each(|(text, item)| text.set(item));
        self.row_count.set((items.len() / ROW_TEXTS).min(MILESTONES));
        self.slots.iter().flat_map(|row| row.texts()).zip(items).for_each(|(text, item)| text.set(item));
    }
}

/// Brings a draft of format 1 to the present layout. It starts with a plain switch, and lacks the last switch,
/// the fields from the repository on, and each row's evidence and due date.
/// A switch and a window that were left at their defaults then get today's.
fn upgraded(mut items: Vec<String>) -> Vec<String> {
    const SWITCHES_END: usize = 5;
    const WINDOW: usize = 19;
    const ROWS: usize = 21;
    const ADDED: usize = 7;
    items[0] = match items[0].as_str() {
        "true" => ON.into(),
        "false" => BY_DEFAULT.into(),
        _ => return items,
    };
    if items.len() >= ROWS {
        if items[WINDOW] == "24" {
            items[WINDOW].clear();
        }
        let rows = items.split_off(ROWS);
        items.resize(ROWS + ADDED, String::new());
        for row in rows.chunks(3) {
            items.extend(row.iter().cloned().chain([String::new(), String::new()]));
        }
        items.insert(SWITCHES_END, false.to_string());
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    fn restored(items: Vec<String>) -> Draft {
        let draft = Draft::default();
        draft.restore(upgraded(items));
        draft
    }

    fn format_1(must_be_merged: &str, window: &str) -> Draft {
        let items = format!(
            "{must_be_merged}|true|true|true|false|GITHUB_ISSUE|octo/app#7|Title|Text|Criteria|GITHUB_PR|5||||VERDICT|2|0|7|\
             {window}|%|First|One|60|Second|Two|40"
        );
        restored(items.split('|').map(String::from).collect())
    }

    #[test]
    fn a_draft_of_format_1_opens_whole_with_the_new_defaults() {
        let draft = format_1("false", "24");
        assert_eq!([draft.title, draft.reward, draft.share_unit].map(|text| text.get()), ["Title", "5", "%"]);
        assert_eq!(draft.rows()[1].texts().map(|text| text.get()), ["Second", "Two", "40", "", ""]);
        assert!(draft.checks_must_pass.get() && draft.must_be_merged());
        assert_eq!([draft.window_hours, draft.repository, draft.branch].map(|text| text.get()), [""; 3]);
    }

    #[test]
    fn a_removed_milestone_comes_back_in_its_place() {
        let draft = format_1("false", "24");
        let before = draft.items();
        for index in 0..2 {
            draft.restore_row(index, draft.remove_row(index));
            assert_eq!(draft.items(), before);
        }
    }

    #[test]
    fn only_a_changed_term_unfolds_the_further_ones() {
        let draft = Draft::default();
        draft.clear();
        draft.fill_example();
        assert!(!draft.has_more_terms());
        draft.stake.set("5".into());
        assert!(draft.has_more_terms());
    }

    #[test]
    fn what_the_user_chose_stays() {
        let draft = format_1("true", "48");
        assert_eq!((draft.merge_choice.get(), draft.window_hours.get()), (Some(true), "48".into()));
        draft.merge_choice.set(Some(false));
        draft.window_hours.set("24".into());
        assert_eq!(restored(draft.items()).items(), draft.items());
        assert!(!restored(draft.items()).must_be_merged());
    }
}
