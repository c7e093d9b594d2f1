//! A milestone's entries, best first, as one viewer sees them.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use alloy_primitives::Address;
use escrow::{CaseFile, EndReason, EntryFile, EntryNumber, EntryStatus, Offer, Proposal, Time, first_link};

use crate::format::brief_amount;
use crate::search::folded;
use crate::wording::basis;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Runner {
    pub number: EntryNumber,
    /// The login of a pull request's author.
    pub author: Option<String>,
    /// `None` for an author with no address.
    pub payee: Option<Address>,
    /// Empty for text.
    pub url: String,
    /// `#12` for a pull request or an issue, a page's host, or else `Entry 3`.
    pub name: String,
    /// A pull request's or an issue's, in a stranger's words. Empty for other work.
    pub title: String,
    pub status: EntryStatus,
    pub score: Option<u8>,
    /// The percentage that it was paid or is to get.
    pub payout: Option<u8>,
    pub is_front_runner: bool,
    pub is_live: bool,
    /// Whether it would pay the viewer.
    pub is_own: bool,
    /// When its present wait ends.
    pub due: Option<Time>,
    /// Where it stands. It holds nothing that a stranger wrote.
    pub note: String,
    /// The viewer's, with the open ones first.
    pub offers: Vec<Offer>,
}

pub fn race(case: &CaseFile, index: usize, viewer: Option<Address>, now: Time) -> Vec<Runner> {
    let milestone = &case.milestones[index];
    let mut offers: BTreeMap<Option<EntryNumber>, Vec<Offer>> = BTreeMap::new();
    for offer in viewer.into_iter().flat_map(|viewer| case.offers(viewer, now)) {
        offers.entry(offer.entry).or_default().push(offer);
    }
    let runner = |entry: &EntryFile| {
        let mut offers = offers.remove(&Some(entry.number)).unwrap_or_default();
        offers.sort_by_key(|offer| offer.refusal.is_some());
        let (status, pull) = (case.entry_status(entry), entry.pinned_pull());
        let award = milestone.award.filter(|award| award.entry == entry.number);
        let issue = entry.work.pin.as_ref().and_then(|pin| pin.issue.as_ref());
        let author = entry.author.as_ref().or(pull.and_then(|pull| pull.author.as_ref()));
        Runner {
            number: entry.number,
            author: author.map(|author| author.login.clone()),
            payee: entry.payee(),
            url: first_link(&entry.url).into(),
            name: name(entry),
            title: pull
                .map(|pull| &pull.title)
                .or(issue.map(|issue| &issue.title))
                .cloned()
                .unwrap_or_default(),
            status,
            score: entry.judging.map(|judging| judging.score),
            payout: award.map(|award| award.percent).or(entry.payout.map(|payout| payout.percent)),
            is_front_runner: milestone.front_runner() == Some(entry.number),
            is_live: entry.is_live() && milestone.settlement.is_none(),
            is_own: viewer.is_some() && entry.payee() == viewer,
            due: due(case, entry, status).filter(|due| now < *due),
            note: entry_note(case, entry, now) + &latest_proposal(case, entry),
            offers,
        }
    };
    ranked(case, index).into_iter().map(runner).collect()
}

fn ranked(case: &CaseFile, index: usize) -> Vec<&EntryFile> {
    let milestone = &case.milestones[index];
    let mut entries: Vec<&EntryFile> = case.entries_on(index).collect();
    entries.sort_by_key(|entry| {
        let is_out = entry.closed_at.is_some() || entry.payout.is_some_and(|payout| payout.percent == 0);
        (
            milestone.decisive_entry() != Some(entry.number),
            entry.paid == 0,
            !entry.is_live(),
            is_out,
            Reverse(entry.percent()),
            entry.merge.map_or(Time::MAX, |merge| merge.at),
        )
    });
    entries
}

/// The entry to show before the viewer has chosen one: that which waits for their vote or answer, their own, or the best.
pub fn first_entry(case: &CaseFile, index: usize, viewer: Option<Address>) -> Option<&EntryFile> {
    let milestone = &case.milestones[index];
    let mut entries = ranked(case, index);
    entries.retain(|entry| {
        milestone.decisive_entry() == Some(entry.number)
            || (entry.is_live() && milestone.settlement.is_none())
            || !proposals(case, index, Some(entry)).is_empty()
    });
    let is_theirs = |entry: &&&EntryFile| {
        let is_asked = entry.open_hearing().zip(viewer).is_some_and(|(hearing, viewer)| {
            let is_wanted = hearing.jurors.contains(&viewer) && !hearing.has_voted(viewer);
            is_wanted || (case.is_funder(viewer) && !hearing.has_spoken(viewer))
        });
        is_asked || (viewer.is_some() && entry.payee() == viewer)
    };
    entries.iter().find(is_theirs).or(entries.first()).copied()
}

impl Runner {
    /// Whether the text is its link, or a part of its author, title, name or payee.
    pub fn matches(&self, text: &str) -> bool {
        let text = folded(normalize::text::trim(text).trim_start_matches('@'));
        if let Ok(link) = normalize::parse_reference(&text) {
            return self.url.eq_ignore_ascii_case(&link.html_url());
        }
        let payee = self.payee.filter(|_| text.starts_with("0x")).map(|payee| payee.to_string());
        let mut parts =
            [self.author.as_ref(), Some(&self.title), Some(&self.name), payee.as_ref()].into_iter().flatten();
        parts.any(|part| folded(part).contains(&text))
    }
}

fn name(entry: &EntryFile) -> String {
    let link = first_link(&entry.url);
    let host = link.split('/').nth(2).map(String::from);
    let number = normalize::parse_reference(link).ok().map(|link| link.mark());
    let name = number.or(host).unwrap_or_else(|| format!("Entry {}", entry.number));
    match escrow::links(&entry.url).skip(1).count() {
        0 => name,
        more => format!("{name} and {more} more"),
    }
}

fn due(case: &CaseFile, entry: &EntryFile, status: EntryStatus) -> Option<Time> {
    let milestone = &case.milestones[entry.index()];
    let has_rivals = milestone.front_runner() == Some(entry.number) && milestone.race.live > 1;
    match status {
        EntryStatus::Held => entry.hold.as_ref().map(|hold| hold.until),
        EntryStatus::Awarded => milestone.award.map(|award| award.due()),
        _ if !entry.is_live() || milestone.settlement.is_some() => None,
        EntryStatus::Appealed => entry.open_hearing().map(|hearing| match hearing.majority() {
            Some(_) => hearing.closes_at(),
            None => case.hearing_ends_at(hearing),
        }),
        EntryStatus::NeedsRevision => case.revision_due(entry),
        EntryStatus::Closed => case.closed_until(entry),
        _ if has_rivals => case.payment_due(milestone),
        _ => case.window_ends_at(entry),
    }
}

/// Where an entry stands, in a sentence that holds nothing that a stranger wrote.
pub fn entry_note(case: &CaseFile, entry: &EntryFile, now: Time) -> String {
    let why = entry.payout.map_or("", |payout| basis(payout.basis));
    let (percent, paid) = (entry.percent(), brief_amount(entry.paid));
    let is_ahead = case.milestones[entry.index()].front_runner() == Some(entry.number);
    let mut note: String = match case.entry_status(entry) {
        EntryStatus::Submitted if !entry.is_pinned => "Validators have not been able to read it yet.".into(),
        EntryStatus::Submitted if case.is_merge_bounty() => "No merge is recorded yet.".into(),
        EntryStatus::Submitted => "Waiting for a verdict.".into(),
        EntryStatus::Merged if entry.unreadable_at.is_some() => "Merged, and since found hidden.".into(),
        EntryStatus::Merged => "Merged, and waiting for a verdict.".into(),
        EntryStatus::Closed => "Closed with no merge that counts.".into(),
        EntryStatus::NeedsRevision => "The verdict asks for a revision.".into(),
        EntryStatus::Appealed if entry.open_hearing().is_some_and(|it| it.jurors.is_empty()) => {
            "Its hearing waits for jurors to be drawn.".into()
        }
        EntryStatus::Appealed => "The jurors are hearing it.".into(),
        EntryStatus::Approved | EntryStatus::Partial if is_ahead => {
            format!("Next to be paid: {percent}%, {why}.")
        }
        EntryStatus::Approved | EntryStatus::Partial => {
            format!("{percent}%, {why}, but another entry is ahead.")
        }
        EntryStatus::Rejected => format!("Rejected, {why}."),
        EntryStatus::Awarded => "The funders' award waits for its rivals.".into(),
        EntryStatus::Nominated => "Named by a funder for an award.".into(),
        EntryStatus::Paid | EntryStatus::PartiallyPaid => format!("Paid {paid}, {why}."),
        EntryStatus::Held => format!("{paid} is held until its author links their GitHub account."),
        EntryStatus::Unclaimed => {
            format!("Its author never collected {paid}, which went back to the funders.")
        }
        EntryStatus::Refunded => "Ended with no pay.".into(),
        EntryStatus::Withdrawn => "Withdrawn by its payee.".into(),
        EntryStatus::Voided => "Its link turned out not to be valid.".into(),
        EntryStatus::Outrun if entry.has_ended_as(EndReason::PaidElsewhere) => {
            "Its pull request was paid on another milestone.".into()
        }
        EntryStatus::Outrun => "The milestone was settled without it.".into(),
    };
    if case.may_start_again(entry, now) {
        note += " It was merged after it went to the jurors, so its payee can submit it again for a verdict instead.";
    }
    match entry
        .paid_before
        .iter()
        .filter_map(|paid| Some(case.counted(paid.clone(), &entry.parts_before, entry)?.amount()))
        .max()
        .map(brief_amount)
    {
        Some(sum) => format!(
            "{note} Its payee has had {sum} for this pull request, which a verdict does not pay again."
        ),
        None => note + &shared_pull(case, entry).unwrap_or_default(),
    }
}

/// Pay for a delivery counts for each pull request in it, which its worker may not expect.
fn shared_pull(case: &CaseFile, entry: &EntryFile) -> Option<String> {
    let pulls = Some(entry.pulls()).filter(|_| entry.is_live() && case.terms.is_hire())?;
    let shares = |other: &&EntryFile| {
        other.number != entry.number && other.is_live() && other.pulls().iter().any(|it| pulls.contains(it))
    };
    let other = case.entries.iter().find(shares)?.number;
    Some(format!(" It has a pull request in common with entry {other}, so the two earn only the larger pay."))
}

/// The offers to settle that still stand, oldest first: on an entry, or on a hire's milestone that has none.
pub fn proposals(case: &CaseFile, index: usize, entry: Option<&EntryFile>) -> Vec<Proposal> {
    let milestone = &case.milestones[index];
    let is_open = milestone.settlement.is_none() && milestone.award.is_none();
    let all = entry.map_or(&milestone.proposals, |entry| &entry.proposals);
    all.iter().filter(|proposal| is_open && proposal.held == milestone.held()).copied().collect()
}

fn latest_proposal(case: &CaseFile, entry: &EntryFile) -> String {
    proposals(case, entry.index(), Some(entry)).last().map_or(String::new(), |proposal| {
        let who = if case.is_funder(proposal.by) { "A funder" } else { "Its payee" };
        format!(" {who} offers to settle at {}%, which the others can agree to.", proposal.payout)
    })
}

#[cfg(test)]
mod tests {

    use escrow::{Action, ActionKind, Command};
    use simulator::{DAY, GEN, JURORS, Pull, START};

    use super::*;
    use crate::examples::{CREATOR, Example, PASSERBY, RIVAL, WORKER, merge_terms, on_entry};

    fn runners(example: &Example, viewer: Option<Address>) -> Vec<Runner> {
        race(&example.case(), 0, viewer, example.now())
    }

    #[test]
    fn the_best_entry_comes_first_and_those_that_are_out_last() {
        let order =
            |example: &Example| -> Vec<_> { runners(example, None).iter().map(|it| it.number).collect() };
        assert_eq!(order(&Example::race()), [1, 2, 3]);
        let merged = Example::race().merge(3).wait(1).merge(2);
        assert_eq!(order(&merged), [3, 2, 1]);
        assert_eq!(order(&merged.clone().judge(3, 0)), [2, 1, 3]);
        assert_eq!(order(&merged.judge(3, 40).judge(2, 100)), [2, 3, 1]);
        assert_eq!(order(&Example::race().send(RIVAL, on_entry(1, Action::WithdrawSubmission))), [2, 3, 1]);
    }

    #[test]
    fn a_viewer_is_shown_their_own_entry_or_their_hearing_before_the_best() {
        let first =
            |example: &Example, viewer| first_entry(&example.case(), 0, viewer).map(|entry| entry.number);
        let merged = Example::race().merge(3);
        assert_eq!(
            [None, Some(CREATOR), Some(WORKER)].map(|viewer| first(&merged, viewer)),
            [3, 3, 2].map(Some)
        );
        let appeal = on_entry(2, Action::Appeal { grounds: "It works.".into() });
        let heard = merged.judge(3, 100).merge(2).judge(2, 0).send(WORKER, appeal);
        assert_eq!(
            [PASSERBY, CREATOR, JURORS[0]].map(|viewer| first(&heard, Some(viewer))),
            [3, 2, 2].map(Some)
        );
    }

    #[test]
    fn an_entry_says_what_its_pull_request_has_been_paid_on_another_case() {
        let url = simulator::pull_url(2);
        let example = Example::race()
            .call(CREATOR, GEN, Command::open(merge_terms(), GEN))
            .call(CREATOR, 0, Command::act(2, None, Action::Award { url, percent: 100 }))
            .merge(2)
            .judge(2, 100);
        let notes: Vec<_> = runners(&example, None).into_iter().map(|it| it.note).collect();
        assert!(
            notes[0].ends_with("has had 1 GEN for this pull request, which a verdict does not pay again.")
        );
        assert_eq!(notes[1], "No merge is recorded yet.");
    }

    #[test]
    fn an_author_who_never_entered_is_shown_the_part_that_they_are_offered() {
        let mut example = Example::race();
        let url = example.validators.forge.put_pull(9, Pull::by(9).naming(PASSERBY));
        let case = example.act(CREATOR, None, Action::Award { url, percent: 40 }).case();
        let entry = first_entry(&case, 0, Some(PASSERBY));
        assert_eq!(proposals(&case, 0, entry).iter().map(|it| it.payout).collect::<Vec<_>>(), [40]);
    }

    #[test]
    fn an_entry_is_found_by_its_author_number_link_or_payee() {
        let all = runners(&Example::race(), None);
        let found =
            |text: &str| -> Vec<_> { all.iter().filter(|it| it.matches(text)).map(|it| it.number).collect() };
        for text in [" @USER2", "#2", &format!("{}/files", all[1].url), &WORKER.to_string()] {
            assert_eq!(found(text), [2], "{text}");
        }
        assert_eq!((found(""), found("nobody")), (vec![1, 2, 3], vec![]));
    }

    #[test]
    fn a_runner_has_its_author_its_standing_and_the_viewers_offers() {
        let example = Example::race().merge(2).judge(2, 60);
        let [first, _, last] = runners(&example, Some(WORKER)).try_into().unwrap();
        assert_eq!((first.author.as_deref(), first.payee, &*first.name), (Some("user2"), Some(WORKER), "#2"));
        assert_eq!(
            (first.status, first.payout, first.due),
            (EntryStatus::Partial, Some(60), Some(START + DAY))
        );
        assert!(first.is_front_runner && first.is_own && !last.is_own && last.payee.is_none());
        let open = |runner: &Runner| -> Vec<_> {
            runner.offers.iter().take_while(|offer| offer.refusal.is_none()).map(|offer| offer.kind).collect()
        };
        assert!(open(&first).contains(&ActionKind::Appeal) && !open(&first).contains(&ActionKind::Award));
        assert!(open(&runners(&example, Some(CREATOR))[2]).contains(&ActionKind::Award));
    }
}
