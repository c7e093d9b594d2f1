//! A hire's work as several links.

use crate::scenario::*;

const PAGE: &str = "https://example.com/report";
const RANGE: &str = "https://github.com/acme/widget/compare/v1...v2";
const FOLDER: &str = "https://github.com/acme/widget/tree/v2/docs";

fn code_hire() -> Terms {
    Terms { evidence: EvidenceKind::Pull, ..hire() }.assigned_to(Some(WORKER))
}

fn with_pulls(terms: Terms) -> Scenario {
    let mut scenario = Scenario::opened(terms);
    (1..=11).for_each(|number| scenario.put(number, pull_by(WORKER)));
    scenario
}

fn pulls(numbers: &[u64]) -> String {
    numbers.iter().map(|number| pull_url(*number)).collect::<Vec<_>>().join(" ")
}

fn deliver(scenario: &mut Scenario, links: &str) -> Result<(), Refusal> {
    scenario.act(WORKER, Action::Submit(link(links)))
}

#[test]
fn links_are_pinned_together_in_one_order_and_paid_as_one() {
    let mut scenario = with_pulls(code_hire());
    deliver(&mut scenario, &format!(" {PAGE}\r\n{}/files {RANGE}\t{}", pulls(&[3, 1]), pulls(&[3]))).unwrap();
    let entry = scenario.entry(1);
    assert_eq!(entry.url, format!("{} {PAGE} {RANGE}", pulls(&[1, 3])));
    assert_eq!((entry.pulls().len(), entry.work.pin.unwrap().parts.len()), (2, 3));
    scenario.judge(Answer::Pays(100)).unwrap();
    assert_eq!(scenario.judged_brief().pin.as_ref().unwrap().parts.len(), 3);
    scenario.settle();
    assert_eq!(scenario.credits([WORKER]), [REWARD]);
}

#[test]
fn the_terms_decide_which_links_may_be_given() {
    let in_repository = Terms { repository: "acme/widget".into(), ..code_hire() };
    let merged = Terms { must_be_merged: true, ..in_repository.clone() };
    let document = Terms { evidence: EvidenceKind::Url, ..code_hire() };
    let (with_page, ten) = (format!("{} {PAGE}", pulls(&[1])), pulls(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]));
    let long = (1..4).map(|at| format!("{PAGE}/{at}{}", "a".repeat(700))).collect::<Vec<_>>().join(" ");
    for (terms, links, expected) in [
        (code_hire(), ten.clone(), Ok(())),
        (code_hire(), format!("{ten} {PAGE}"), Err(Refusal::TooManyLinks)),
        (code_hire(), FOLDER.into(), Ok(())),
        (code_hire(), PAGE.into(), Err(Refusal::InvalidPullUrl)),
        (code_hire(), format!("{PAGE} {PAGE}/2"), Err(Refusal::InvalidPullUrl)),
        (code_hire(), format!("{with_page} nonsense"), Err(Refusal::InvalidPullUrl)),
        (in_repository.clone(), FOLDER.into(), Err(Refusal::InvalidPullUrl)),
        (in_repository, format!("{FOLDER} {RANGE}"), Ok(())),
        (merged.clone(), with_page.clone(), Err(Refusal::OnlyPulls)),
        (merged, RANGE.into(), Err(Refusal::InvalidPullUrl)),
        (Terms { checks_must_pass: true, ..code_hire() }, with_page.clone(), Err(Refusal::OnlyPulls)),
        (document.clone(), format!("{PAGE} {FOLDER}"), Ok(())),
        (document, long, Err(Refusal::TooManyLinks)),
        (on_issue(), with_page, Err(Refusal::InvalidPullUrl)),
        (on_issue(), pulls(&[1, 2]), Err(Refusal::InvalidPullUrl)),
        (
            Terms { evidence: EvidenceKind::Url, ..bounty() },
            format!("{PAGE} {PAGE}/2"),
            Err(Refusal::InvalidProofUrl),
        ),
    ] {
        assert_eq!(deliver(&mut with_pulls(terms), &links), expected, "{links}");
    }
}

#[test]
fn one_bad_link_or_an_outage_refuses_the_whole_delivery() {
    let mut scenario = with_pulls(Terms { prove_authorship: true, ..code_hire() });
    (scenario.pull(2).is_empty, scenario.pull(3).worker) = (true, None);
    for (other, refusal) in
        [(2, Refusal::EmptyDiff), (3, Refusal::AuthorshipMissing), (12, Refusal::PullNotFound)]
    {
        assert_eq!(deliver(&mut scenario, &pulls(&[1, other])), Err(refusal));
    }
    scenario.forge().is_down = true;
    assert_eq!(deliver(&mut scenario, &pulls(&[1, 4])), Err(Refusal::PartDown));
    assert_eq!(scenario.case().entry_count, 0);
}

#[test]
fn where_a_merge_is_required_each_pull_request_is_followed_until_the_last_is_merged() {
    let terms = Terms { repository: "acme/widget".into(), must_be_merged: true, ..code_hire() };
    let mut scenario = with_pulls(terms);
    deliver(&mut scenario, &pulls(&[1, 2])).unwrap();
    scenario.merge(1);
    assert_eq!(scenario.judge(Answer::Pays(100)), Err(Refusal::NotMerged));
    assert_eq!(scenario.entry(1).merge, None);
    scenario.wait(DAY);
    scenario.pull(2).head = 9;
    scenario.merge(2);
    scenario.judge(Answer::Pays(100)).unwrap();
    let judged = scenario.judged_brief().pin.clone().unwrap().parts.remove(0).pull.unwrap();
    assert_eq!((judged.head, judged.title), (format!("{:040x}", 9), "A fix".into()));
    assert_eq!(scenario.entry(1).merge.unwrap().at, START + DAY);
}

#[test]
fn a_merge_of_one_part_does_not_shorten_the_window_for_the_rest() {
    for (links, window) in
        [(pulls(&[1, 2]), DAY), (pulls(&[1, 3]), 7 * DAY), (format!("{} {PAGE}", pulls(&[1])), 7 * DAY)]
    {
        let mut scenario = with_pulls(Terms { repository: "acme/widget".into(), ..code_hire() });
        [1, 2].into_iter().for_each(|number| scenario.merge(number));
        deliver(&mut scenario, &links).unwrap();
        scenario.judge(Answer::Pays(100)).unwrap();
        scenario.opens_after(window, Refusal::WindowActive, |it| it.finalize(1));
    }
}

#[test]
fn a_revision_must_change_some_part() {
    let mut scenario = with_pulls(code_hire());
    let links = format!("{} {PAGE}", pulls(&[1, 2]));
    deliver(&mut scenario, &links).unwrap();
    let changes: [fn(&mut Scenario); 2] =
        [|it| it.pull(2).head += 1, |it| it.forge().page = Some("More.".into())];
    for change in changes {
        scenario.judge(Answer::Revision).unwrap();
        let reordered = link(&format!("{PAGE} {}", pulls(&[2, 1])));
        assert_eq!(scenario.act(WORKER, Action::Resubmit(reordered)), Err(Refusal::AlreadyJudged));
        change(&mut scenario);
        scenario.act(WORKER, Action::Resubmit(link(&links))).unwrap();
    }
}

#[test]
fn a_pull_request_earns_once_wherever_it_stands_in_a_delivery() {
    for (first, second) in [(&[1, 2][..], &[2][..]), (&[2], &[1, 2]), (&[1, 3], &[2, 3])] {
        let mut scenario = with_pulls(Terms { milestones: shares(&[30, 30, 40]), ..code_hire() });
        deliver(&mut scenario, &pulls(first)).unwrap();
        scenario.judge(Answer::Pays(100)).unwrap();
        scenario.settle();
        assert_eq!(deliver(scenario.on(2), &pulls(second)), Err(Refusal::PullAlreadyUsed));
        deliver(scenario.on(3), &pulls(second)).unwrap();
        assert_eq!(scenario.entry(2).paid_before[0].amount(), 300);
        scenario.judge(Answer::Pays(100)).unwrap();
        scenario.settle();
        assert_eq!(scenario.credits([WORKER, CREATOR]), [400, 300]);
    }
}
