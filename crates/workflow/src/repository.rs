//! A repository's bounties, totals and contributors.
//!
//! Anyone can fund a case that names any repository, and give it the id of another. So a name alone earns no place
//! here: work counts as the project's only if validators saw the project merge it, and every sum has its funders.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use alloy_primitives::Address;
use client::Contract;
use escrow::{CaseFile, CaseId, EntryFile, PinnedPull, Purpose, Status, Summary, Target, Time, Wei};
use futures_util::lock::Mutex;
use normalize::Web;

use crate::format::counted;

/// How many cases are read whole.
pub const MOST_CASES: usize = 400;
const CASES_A_REQUEST: usize = 40;

pub const CAUTION: &str = "Anyone can fund a case that names this repository. A bounty here is its funder's offer, \
                           and its maintainers may not know of it.";
pub const CONTRIBUTORS: &str =
    "Paid for pull requests that this repository merged, by someone other than themselves.";

/// What its forge says of the name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OnForge {
    /// With its default branch.
    Found(Target),
    Missing,
    Unanswered,
}

pub fn look_up(web: &mut impl Web, name: &str) -> OnForge {
    match judge::find_target(web, name, "") {
        Ok(target) => target.map_or(OnForge::Unanswered, OnForge::Found),
        Err(_) => OnForge::Missing,
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    /// `owner/name` in lower case.
    pub name: String,
    /// Leaves out the cases that others opened.
    pub funder: Option<Address>,
    pub github: OnForge,
}

impl Request {
    /// The docket's rows that may count, largest reward first, so that dust cannot crowd the others out.
    pub fn rows(&self, docket: &[Summary]) -> Vec<Summary> {
        let counts = |row: &&Summary| {
            row.repository == self.name
                && self.funder.is_none_or(|funder| row.creator == funder)
                && !matches!(row.status, Status::Canceled | Status::Refunded)
        };
        let mut rows: Vec<Summary> = docket.iter().filter(counts).cloned().collect();
        rows.sort_by_key(|row| Reverse(row.reward));
        rows
    }

    fn is_here(&self, pull: &PinnedPull) -> bool {
        match &self.github {
            OnForge::Found(target) => pull.repository_id == target.repository_id,
            _ => pull.repository.eq_ignore_ascii_case(&self.name),
        }
    }

    /// Whether only another repository's pull requests could win the case.
    fn is_misnamed(&self, case: &CaseFile) -> bool {
        match (&self.github, &case.target) {
            (OnForge::Found(own), Some(target)) => own.repository_id != target.repository_id,
            _ => false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounty {
    pub row: Summary,
    /// What a contributor would not expect of it, each in a few words.
    pub cautions: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Contributor {
    /// As of their latest paid pull request.
    pub login: String,
    pub pulls: usize,
    /// With what is held for them.
    pub earned: Wei,
    /// How many addresses opened the cases that paid them.
    pub funders: usize,
}

/// The cases that one address opened, with whatever others added to them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Funder {
    pub address: Address,
    pub cases: usize,
    pub in_escrow: Wei,
    pub paid_for_merged: Wei,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Report {
    /// Those that take new entries, largest first.
    pub open: Vec<Bounty>,
    /// What those hold.
    pub on_offer: Wei,
    /// What every running case holds, hires and cases that are being settled included.
    pub in_escrow: Wei,
    pub paid_for_merged: Wei,
    /// For work that the repository did not merge, or to a case's own funders.
    pub paid_otherwise: Wei,
    /// Those with the most merged pull requests first. Money can go round in a circle, but only the project merges.
    pub contributors: Vec<Contributor>,
    pub funders: Vec<Funder>,
    /// Cases that have the name with another repository's id. They count for nothing.
    pub misnamed: Vec<CaseId>,
    /// How many cases are past [`MOST_CASES`].
    pub unread: usize,
    /// Sentences on what the figures leave out or rest on.
    pub warnings: Vec<String>,
}

impl Report {
    /// The sums by name. The two that most often say nothing new are left out when they do not.
    pub fn totals(&self) -> Vec<(&'static str, Wei)> {
        let totals = [
            Some(("On offer", self.on_offer)),
            (self.in_escrow != self.on_offer).then_some(("In escrow", self.in_escrow)),
            Some(("Paid for merged work", self.paid_for_merged)),
            (self.paid_otherwise > 0).then_some(("Other pay", self.paid_otherwise)),
        ];
        totals.into_iter().flatten().collect()
    }
}

/// Keeps the cases that it has read, and reads one again only when its row changes. Reports take turns, so that one
/// that begins during another does not ask for the same cases.
#[derive(Default)]
pub struct Reader(Mutex<BTreeMap<CaseId, (Summary, CaseFile)>>);

impl Reader {
    /// `rows` come from [`Request::rows`].
    pub async fn report(
        &self,
        contract: &Contract,
        request: &Request,
        rows: &[Summary],
        now: Time,
    ) -> client::Result<Report> {
        let (rows, unread) = rows.split_at(rows.len().min(MOST_CASES));
        let mut known = self.0.lock().await;
        let is_stale = |row: &&Summary| known.get(&row.id).is_none_or(|(known, _)| known != *row);
        let stale: Vec<&Summary> = rows.iter().filter(is_stale).collect();
        for rows in stale.chunks(CASES_A_REQUEST) {
            let files = contract.cases(&rows.iter().map(|row| row.id).collect::<Vec<_>>()).await?.0;
            known.extend(rows.iter().zip(files).map(|(row, file)| (row.id, ((*row).clone(), file))));
        }
        let cases: Vec<_> = rows.iter().filter_map(|row| Some((row, &known.get(&row.id)?.1))).collect();
        Ok(report(request, &cases, unread.len(), now))
    }
}

#[derive(Default)]
struct Earnings {
    /// With the time of the merge that gave it.
    login: (Time, String),
    pulls: BTreeSet<u64>,
    funders: BTreeSet<Address>,
    earned: Wei,
}

fn report(request: &Request, cases: &[(&Summary, &CaseFile)], unread: usize, now: Time) -> Report {
    let mut report = Report { unread, ..Report::default() };
    let (mut funders, mut authors) = (BTreeMap::<Address, Funder>::new(), BTreeMap::<u64, Earnings>::new());
    // Where the terms name no repository, a row has that of whatever a stranger entered first.
    for (row, case) in
        cases.iter().filter(|(_, case)| case.has_other_rules() || !case.terms.repository.is_empty())
    {
        if request.is_misnamed(case) {
            report.misnamed.push(case.id);
            continue;
        }
        if row.is_open(now) {
            report.on_offer += row.held;
            report.open.push(Bounty { row: (*row).clone(), cautions: cautions(request, case) });
        }
        let mut for_merged = 0;
        for entry in &case.entries {
            let (pull, pay) =
                (entry.pinned_pull().filter(|pull| request.is_here(pull)), pay_to_others(case, entry));
            let (Some(pull), Some(merge), 1..) = (pull, entry.merge, pay) else { continue };
            for_merged += pay;
            let Some(author) = entry.author.as_ref().or(pull.author.as_ref()) else { continue };
            let own = authors.entry(author.id).or_default();
            own.login = own.login.clone().max((merge.at, author.login.clone()));
            own.pulls.insert(pull.number);
            own.funders.insert(case.creator);
            own.earned += pay;
        }
        let funder =
            funders.entry(case.creator).or_insert(Funder { address: case.creator, ..Funder::default() });
        funder.cases += 1;
        funder.in_escrow += row.held;
        funder.paid_for_merged += for_merged;
        report.in_escrow += row.held;
        report.paid_for_merged += for_merged;
        report.paid_otherwise += all_pay(case).saturating_sub(for_merged);
    }
    let contributor = |Earnings { login, pulls, funders, earned }| Contributor {
        login: login.1,
        pulls: pulls.len(),
        earned,
        funders: funders.len(),
    };
    report.contributors = authors.into_values().map(contributor).collect();
    report.contributors.sort_by_key(|it| Reverse((it.pulls, it.earned)));
    report.funders = funders.into_values().collect();
    report.funders.sort_by_key(|it| Reverse((it.paid_for_merged, it.in_escrow)));
    report.open.sort_by_key(|it| Reverse(it.row.held));
    report.warnings = warnings(request, &report, cases.iter().any(|(_, case)| case.has_other_rules()));
    report
}

/// What an entry has been paid or has held for it, less what went to the case's own funders.
fn pay_to_others(case: &CaseFile, entry: &EntryFile) -> Wei {
    let lines =
        case.ledger.iter().filter(|line| line.kind == Purpose::Pay && line.entry == Some(entry.number));
    let to_others = lines.filter(|line| line.to.owner.is_none_or(|owner| !case.is_funder(owner)));
    to_others.map(|line| line.amount).sum::<Wei>() + entry.hold.as_ref().map_or(0, |hold| hold.pay)
}

/// A milestone's own figure includes held pay that went back to the funders, so the ledger is asked where there is one.
fn all_pay(case: &CaseFile) -> Wei {
    if case.has_other_rules() {
        return case.milestones.iter().map(|milestone| milestone.paid).sum();
    }
    let paid = case.ledger.iter().filter(|line| line.kind == Purpose::Pay).map(|line| line.amount);
    paid.chain(case.entries.iter().filter_map(|entry| Some(entry.hold.as_ref()?.pay))).sum()
}

fn cautions(request: &Request, case: &CaseFile) -> Vec<String> {
    let branch = case.target.as_ref().map_or(&case.terms.branch, |target| &target.branch);
    let is_unusual =
        matches!(&request.github, OnForge::Found(own) if !branch.is_empty() && own.branch != *branch);
    let cautions = [
        (!case.terms.must_be_merged).then(|| "can pay for work that is not merged".into()),
        is_unusual.then(|| format!("is for the branch “{branch}”")),
        (case.terms.stake_percent > 0).then(|| format!("asks for a stake of {}%", case.terms.stake_percent)),
    ];
    cautions.into_iter().flatten().collect()
}

fn warnings(request: &Request, report: &Report, has_other_rules: bool) -> Vec<String> {
    let forge = normalize::Forge::of(&request.name).name();
    let github = match request.github {
        OnForge::Missing => Some(format!("{forge} has no public repository with this name.")),
        OnForge::Unanswered if !report.funders.is_empty() => Some(format!(
            "{forge} did not answer, so a bounty here may be tied to another repository that had or claims this name."
        )),
        _ => None,
    };
    let (misnamed, unread) = (report.misnamed.len(), report.unread);
    let warnings = [
        github,
        (misnamed > 0).then(|| {
            format!("Left out: {} with this name, but tied to another repository.", counted(misnamed, "case"))
        }),
        (unread > 0).then(|| {
            format!("Only the {MOST_CASES} largest cases are counted, and {unread} more are not. Name a funder for fewer.")
        }),
        has_other_rules.then(|| "This older contract records no merges, so it names no contributors.".into()),
    ];
    warnings.into_iter().flatten().collect()
}

#[cfg(test)]
mod tests {
    use escrow::{Action, Terms, limits};
    use simulator::{DAY, DEFAULT_BRANCH, GEN, REPOSITORY, REPOSITORY_ID};

    use super::*;
    use crate::examples::{CREATOR, Example, PASSERBY, WORKER, merge_terms, on_entry};

    fn request(repository_id: u64) -> Request {
        let github = OnForge::Found(Target { repository_id, branch: DEFAULT_BRANCH.into() });
        Request { name: REPOSITORY.into(), funder: None, github }
    }

    fn report_on(request: &Request, examples: &[&Example]) -> Report {
        let cases: Vec<_> = examples.iter().map(|it| (it.case().summary(), it.case())).collect();
        report(
            request,
            &cases.iter().map(|(row, file)| (row, file)).collect::<Vec<_>>(),
            0,
            examples[0].now(),
        )
    }

    fn own(examples: &[&Example]) -> Report {
        report_on(&request(REPOSITORY_ID), examples)
    }

    fn paid(pull: u64, worker: Option<Address>, payout: u8) -> Example {
        let mut example = Example::open(merge_terms()).enter(pull, worker);
        example.validators.forge.pull(pull).merged_at = Some(example.now());
        example.judge(1, payout).wait(DAY).send(PASSERBY, on_entry(1, Action::Finalize))
    }

    #[test]
    fn totals_count_what_is_left_and_what_was_paid_or_is_held() {
        let report = own(&[&Example::race(), &paid(5, Some(WORKER), 60), &paid(6, None, 100)]);
        let open: Vec<_> = report.open.iter().map(|it| (it.row.held / GEN, it.cautions.len())).collect();
        assert_eq!(open, [(10, 0), (4, 0)]);
        let sums = [report.on_offer, report.in_escrow, report.paid_for_merged, report.paid_otherwise];
        assert_eq!(sums, [14 * GEN, 14 * GEN, 16 * GEN, 0]);
        let earned: Vec<_> =
            report.contributors.iter().map(|it| (it.login.as_str(), it.earned / GEN)).collect();
        assert_eq!(earned, [("user6", 10), ("user5", 6)]);
        let funder = Funder { address: CREATOR, cases: 3, in_escrow: 14 * GEN, paid_for_merged: 16 * GEN };
        assert_eq!((report.funders, report.warnings), (vec![funder], vec![]));
    }

    #[test]
    fn pay_that_the_project_had_no_part_in_makes_no_contributor() {
        let award = Action::Award { url: String::new(), percent: 100 };
        let unmerged = Example::open(merge_terms()).enter(1, Some(WORKER)).send(CREATOR, on_entry(1, award));
        let mut circular = paid(5, None, 100);
        let gist = circular.validators.forge.add_gist(5, CREATOR, circular.world.now);
        let circular = circular.call(PASSERBY, 0, escrow::Command::Link(gist));
        let returned =
            paid(6, None, 100).wait(limits::HOLD_TIME).send(PASSERBY, on_entry(1, Action::Finalize));
        let report = own(&[&unmerged, &circular, &returned]);
        assert_eq!(
            (report.contributors, report.paid_for_merged, report.paid_otherwise),
            (vec![], 0, 20 * GEN)
        );
    }

    #[test]
    fn a_case_that_borrows_the_name_counts_for_nothing() {
        let (open, done) = (Example::race(), paid(5, Some(WORKER), 100));
        let report = report_on(&request(REPOSITORY_ID + 1), &[&open, &done]);
        let warnings = vec!["Left out: 2 cases with this name, but tied to another repository.".into()];
        assert_eq!(report, Report { misnamed: vec![1, 1], warnings, ..Report::default() });

        // Without GitHub, the name that validators saw on the pull request still tells.
        let unchecked = Request { name: "famous/project".into(), funder: None, github: OnForge::Unanswered };
        let report = report_on(&unchecked, &[&done]);
        assert_eq!((report.contributors, report.paid_for_merged, report.warnings.len()), (vec![], 0, 1));

        let anywhere = Terms { evidence: escrow::EvidenceKind::Pull, ..crate::examples::text_terms() };
        let entered = Example::open(anywhere).enter(1, Some(WORKER));
        assert_eq!(entered.case().summary().repository, REPOSITORY);
        assert_eq!(own(&[&entered]), Report::default());
    }

    #[test]
    fn unusual_terms_are_pointed_out() {
        let terms =
            Terms { must_be_merged: false, branch: "never".into(), stake_percent: 5, ..merge_terms() };
        assert_eq!(
            own(&[&Example::open(terms)]).open[0].cautions,
            ["can pay for work that is not merged", "is for the branch “never”", "asks for a stake of 5%"]
        );
    }

    #[test]
    fn rows_are_those_of_the_repository_and_the_funder_that_hold_or_paid_something() {
        let row = |id, reward| Summary { id, reward, ..Example::open(merge_terms()).case().summary() };
        let docket = [
            row(1, 1),
            Summary { creator: WORKER, ..row(2, 5) },
            Summary { status: Status::Canceled, ..row(3, 9) },
            Summary { repository: format!("{REPOSITORY}-fork"), ..row(4, 9) },
        ];
        let ids = |funder| {
            Request { funder, ..request(1) }.rows(&docket).iter().map(|it| it.id).collect::<Vec<_>>()
        };
        assert_eq!([ids(None), ids(Some(CREATOR))], [vec![2, 1], vec![1]]);
    }
}
