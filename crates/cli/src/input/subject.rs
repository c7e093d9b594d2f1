//! The arguments that name a case, a milestone or an entry.

use escrow::{Action, CaseFile, CaseId, EntryFile, Proof, Refusal};
use workflow::input;
use workflow::outbox::{EntryName, Step};

#[derive(clap::Args)]
pub(crate) struct OnCase {
    /// The case's number
    #[arg(value_parser = input::case_number)]
    pub(crate) case: CaseId,
}

#[derive(clap::Args)]
pub(crate) struct OnMilestone {
    /// The case's number
    #[arg(value_parser = input::case_number)]
    pub(crate) case: CaseId,
    /// Which milestone, counted from 1, if the case has several
    #[arg(long, short, value_name = "N")]
    pub(crate) milestone: Option<u32>,
}

#[derive(clap::Args)]
pub(crate) struct OnEntry {
    #[command(flatten)]
    pub(crate) on: OnMilestone,
    /// The entry's link, or its pull request's number
    pub(crate) link: Option<String>,
    /// The entry's own number, which `show` lists
    #[arg(long, short, value_name = "NUMBER", conflicts_with = "link")]
    pub(crate) entry: Option<EntryName>,
}

#[derive(clap::Args)]
pub(crate) struct Work {
    #[command(flatten)]
    on: OnMilestone,
    /// The pull request, issue or page; up to 10 links in quotes, in a hire; or the text, for a case that takes text
    #[arg(value_name = "WORK")]
    url: Option<String>,
    /// The work itself for text evidence, or a note beside a link
    #[arg(long)]
    text: Option<String>,
}

impl Work {
    /// The outbox makes it a revision where it is one.
    pub(crate) fn step(self) -> Step {
        let proof = Proof { url: self.url.unwrap_or_default(), text: self.text.unwrap_or_default() };
        self.on.step(Action::Submit(proof))
    }
}

impl OnCase {
    pub(crate) fn step(&self, action: Action) -> Step {
        Step::new(self.case, None, action)
    }
}

impl OnMilestone {
    pub(crate) fn step(&self, action: Action) -> Step {
        Step::new(self.case, self.milestone, action)
    }
}

impl OnEntry {
    fn name(&self) -> Option<EntryName> {
        self.entry.clone().or(self.link.clone().map(EntryName::Link))
    }

    pub(crate) fn step(&self, action: Action) -> Step {
        Step { entry: self.name(), ..self.on.step(action) }
    }

    /// The entry, if one was named.
    pub(crate) fn find<'a>(&self, case: &'a CaseFile) -> Result<Option<&'a EntryFile>, Refusal> {
        self.name().map(|name| name.find(case, self.on.milestone)).transpose()
    }
}
