//! A hire whose milestones take different kinds of evidence.

use crate::scenario::*;

/// On an issue, with every rule for pull requests. The second half is a page.
fn grant() -> Terms {
    let mut terms = Terms { milestones: shares(&[50, 50]), ..merge_bounty() }.assigned_to(Some(WORKER));
    (terms.checks, terms.prove_authorship) = (vec!["build".into()], true);
    terms.milestones[1].evidence = Some(EvidenceKind::Url);
    terms
}

#[test]
fn an_open_bounty_has_one_kind_of_evidence() {
    let mut terms = grant().assigned_to(None);
    assert_eq!(Scenario::new().open(CREATOR, terms.clone(), REWARD), Err(Refusal::OwnEvidenceRequiresHire));
    terms.milestones[1].evidence = Some(EvidenceKind::Pull);
    assert_eq!(Scenario::opened(terms).case().terms.milestones[1].evidence, None);
}

#[test]
fn each_milestone_takes_its_own_kind_and_only_a_pull_request_must_be_merged() {
    let mut scenario = Scenario::claimed(grant());
    let page = Action::Submit(link("https://example.com/work"));
    assert_eq!(scenario.act(WORKER, page), Err(Refusal::InvalidPullUrl));
    scenario.submit(WORKER).unwrap();
    assert_eq!(scenario.judge(Answer::Pays(100)), Err(Refusal::NotMerged));

    scenario.on(2).complete(WORKER, 100);
    let brief = scenario.judged_brief();
    assert_eq!((brief.evidence, brief.repository.as_str(), &brief.target), (EvidenceKind::Url, "", &None));
    assert!(!brief.must_be_merged && !brief.checks_must_pass && !brief.prove_authorship);
    assert_eq!(scenario.credits([WORKER]), [REWARD / 2]);
}

#[test]
fn a_page_is_awarded_by_its_link_in_a_case_that_names_a_repository() {
    let mut scenario = Scenario::claimed(grant());
    scenario.on(2).submit(WORKER).unwrap();
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    scenario.act(CREATOR, Action::Award { url: "https://example.com/work".into(), percent: 100 }).unwrap();
    assert_eq!(scenario.credits([WORKER]), [REWARD / 2]);
}

#[test]
fn the_rules_for_pull_requests_need_one_milestone_that_takes_them() {
    let mut terms = Terms { milestones: shares(&[50, 50]), must_be_merged: true, ..hire() };
    assert_eq!(Scenario::new().open(CREATOR, terms.clone(), REWARD), Err(Refusal::RuleRequiresPullProof));
    terms.milestones[0].evidence = Some(EvidenceKind::Pull);
    assert_eq!(Scenario::opened(terms).case().summary().evidence, EvidenceKind::Pull);
}

#[test]
fn the_parties_change_a_kind_unless_the_milestone_has_a_live_entry_or_is_settled() {
    let mut scenario = Scenario::claimed(grant());
    let mut new = grant();
    new.milestones[1].evidence = Some(EvidenceKind::Text);
    scenario.on(2).submit(WORKER).unwrap();
    assert_eq!(scenario.act(CREATOR, amend(new.clone())), Err(Refusal::MilestoneFixed));
    scenario.act(WORKER, Action::WithdrawSubmission).unwrap();
    [CREATOR, WORKER].into_iter().for_each(|party| scenario.act(party, amend(new.clone())).unwrap());
    scenario.complete(WORKER, 100);
    assert_eq!(scenario.judged_brief().evidence, EvidenceKind::Text);
    assert_eq!(scenario.act(CREATOR, amend(grant())), Err(Refusal::MilestoneFixed));
}

#[test]
fn only_a_hire_can_be_free_of_its_sources_repository_and_kind_of_evidence() {
    let free = Terms { any_repository: true, ..on_issue() };
    let repository = |terms: &Terms| Scenario::opened(terms.clone()).case().terms.repository.clone();
    assert_eq!(repository(&free), "acme/widget");
    let hired = free.assigned_to(Some(WORKER));
    assert_eq!(repository(&Terms { any_repository: false, ..hired.clone() }), "acme/widget");
    assert_eq!(repository(&Terms { evidence: EvidenceKind::Url, ..hired.clone() }), "");

    let mut scenario = Scenario::claimed(hired.clone());
    assert_eq!(
        scenario.act(CREATOR, amend(Terms { any_repository: false, ..hired })),
        Err(Refusal::HireFixed)
    );
    scenario.complete(WORKER, 100);
    assert_eq!((scenario.judged_brief().repository.as_str(), &scenario.judged_brief().target), ("", &None));
}
