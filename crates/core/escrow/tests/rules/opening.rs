use crate::scenario::*;

fn refusal(terms: Terms) -> Refusal {
    Scenario::new().open(CREATOR, terms, REWARD).unwrap_err()
}

fn edited(edit: impl FnOnce(&mut Terms)) -> Terms {
    let mut terms = bounty();
    edit(&mut terms);
    terms
}

#[test]
fn a_case_opens_with_its_reward_in_escrow_and_ids_count_from_one() {
    let mut scenario = Scenario::opened(bounty());
    assert_eq!((scenario.id, scenario.status(), scenario.case().held()), (1, Status::Open, REWARD));
    assert_eq!((&scenario.case().jurors[..], scenario.case().treasury), (&JURORS[..], TREASURY));
    scenario.open(RIVAL, bounty(), 5).unwrap();
    assert_eq!((scenario.id, scenario.world().registry().total_escrowed), (2, REWARD + 5));
}

#[test]
fn the_default_terms_include_a_dispute_window() {
    let terms = Terms::default();
    assert_eq!((terms.max_revisions, terms.stake_percent), (2, 0));
    assert_eq!((terms.claim_length, terms.dispute_window), (7 * DAY, None));
    assert_eq!([terms.window(true, 100), terms.window(false, 100)], [7 * DAY, 7 * DAY]);
    assert_eq!(Scenario::opened(merge_bounty()).case().terms.window(true, 100), DAY);
    assert!(terms.prove_authorship && terms.reopen_on_rejection && !terms.track_record_bonus);
    assert!(!terms.assigned_to(Some(WORKER)).prove_authorship);
}

#[test]
fn each_fault_in_the_terms_has_its_own_refusal() {
    type Edit = fn(&mut Terms);
    let faults: &[(Edit, Refusal)] = &[
        (|t| t.title = " \u{feff}\n".into(), Refusal::TitleRequired),
        (|t| t.title = "é".repeat(161), Refusal::TitleTooLong),
        (|t| t.description = "x".repeat(7001), Refusal::DescriptionTooLong),
        (|t| t.criteria.clear(), Refusal::CriteriaRequired),
        (|t| t.criteria = "x".repeat(7001), Refusal::CriteriaTooLong),
        (|t| t.deadline = Some(START * 1000), Refusal::InvalidDeadline),
        (|t| t.max_revisions = 11, Refusal::InvalidMaxRevisions),
        (|t| t.stake_percent = 101, Refusal::InvalidStakePercent),
        (|t| t.claim_length = HOUR - 1, Refusal::InvalidClaimLength),
        (|t| t.claim_length = u64::MAX, Refusal::InvalidClaimLength),
        (|t| t.dispute_window = Some(0), Refusal::InvalidDisputeWindow),
        (|t| t.dispute_window = Some(30 * DAY + 1), Refusal::InvalidDisputeWindow),
        (|t| t.source_url = "x".repeat(1001), Refusal::SourceUrlTooLong),
        (|t| t.source_url = "javascript:alert(1)".into(), Refusal::InvalidSourceUrl),
        (|t| t.source = SourceKind::Url, Refusal::SourceUrlRequired),
        (|t| *t = Terms { source_url: pull(1).url, ..on_issue() }, Refusal::InvalidIssueUrl),
        (|t| *t = Terms { source: SourceKind::Pull, ..on_issue() }, Refusal::InvalidSourcePullUrl),
        (|t| *t = Terms { evidence: EvidenceKind::Text, ..on_issue() }, Refusal::IssueRequiresPullProof),
        (
            |t| (t.source, t.source_url) = (SourceKind::Pull, pull(1).url),
            Refusal::PullSourceRequiresPullProof,
        ),
        (|t| *t = Terms { repository: "widget".into(), ..on_issue() }, Refusal::InvalidRepository),
        (|t| t.repository = "acme/widget".into(), Refusal::RepositoryRequiresPullProof),
        (|t| t.branch = "main".into(), Refusal::BranchRequiresRepository),
        (|t| *t = Terms { branch: "my branch".into(), ..on_issue() }, Refusal::InvalidBranch),
        (|t| *t = Terms { repository_id: Some(7), ..on_issue() }, Refusal::InvalidBranch),
        (|t| t.must_be_merged = true, Refusal::RuleRequiresPullProof),
        (|t| t.checks_must_pass = true, Refusal::RuleRequiresPullProof),
        (|t| t.track_record_bonus = true, Refusal::BonusRequiresGrading),
        (|t| t.assignee = Some(CREATOR), Refusal::CreatorCannotBeAssignee),
        (|t| t.named_jurors = JURORS.to_vec(), Refusal::JurorsRequireAssignee),
        (|t| t.milestones.clear(), Refusal::MilestoneRequired),
        (|t| t.milestones = shares(&[1; 21]), Refusal::TooManyMilestones),
        (|t| t.milestones = shares(&[100, 0]), Refusal::InvalidMilestoneShare),
        (|t| t.milestones = shares(&[50, 49]), Refusal::MilestoneShareSum),
    ];
    for (edit, expected) in faults {
        assert_eq!(refusal(edited(edit)), *expected);
    }
}

#[test]
fn terms_at_their_limits_are_taken() {
    let terms = Terms {
        title: "é".repeat(160),
        description: "é".repeat(7000),
        criteria: "é".repeat(7000),
        deadline: Some(START + 1),
        max_revisions: 10,
        stake_percent: 100,
        milestones: shares(&[5; 20]),
        ..bounty()
    };
    assert_eq!(Scenario::opened(terms).amounts(), [50; 20]);
}

#[test]
fn no_milestone_escapes_validation() {
    let with_second = |edit: fn(&mut MilestoneTerms)| {
        let mut milestones = shares(&[50, 50]);
        edit(&mut milestones[1]);
        refusal(Terms { milestones, ..bounty() })
    };
    assert_eq!(
        with_second(|m| (m.title, m.share) = (String::new(), 100_000)),
        Refusal::InvalidMilestoneShare
    );
    assert_eq!(with_second(|m| m.share = u128::MAX), Refusal::InvalidMilestoneShare);
    assert_eq!(with_second(|m| m.title.clear()), Refusal::MilestoneTitleRequired);
    assert_eq!(with_second(|m| m.criteria.clear()), Refusal::MilestoneCriteriaRequired);
    assert_eq!(with_second(|m| m.title = "x".repeat(161)), Refusal::TitleTooLong);
    assert_eq!(with_second(|m| m.criteria = "x".repeat(7001)), Refusal::CriteriaTooLong);
}

#[test]
fn a_form_is_told_every_problem_with_its_field() {
    let terms = Terms { title: String::new(), stake_percent: 200, milestones: shares(&[100, 0]), ..bounty() };
    assert_eq!(
        terms.checked(CREATOR, START, 0).unwrap_err(),
        [
            (Field::Title, Refusal::TitleRequired),
            (Field::Stake, Refusal::InvalidStakePercent),
            (Field::Reward, Refusal::RewardRequired),
            (Field::MilestoneShare(1), Refusal::InvalidMilestoneShare),
        ]
    );
}

#[test]
fn shares_are_percentages_or_amounts_and_leave_no_dust() {
    let mut scenario = Scenario::new();
    scenario.open(CREATOR, Terms { milestones: shares(&[33, 33, 34]), ..bounty() }, 101).unwrap();
    assert_eq!(scenario.amounts(), [34, 33, 34]);
    scenario.open(CREATOR, Terms { milestones: shares(&[GEN, 1, 7]), ..bounty() }, GEN + 8).unwrap();
    assert_eq!(scenario.amounts(), [GEN, 1, 7]);
}

#[test]
fn the_reward_must_be_real_and_in_hand() {
    let mut scenario = Scenario::new();
    assert_eq!(scenario.open(CREATOR, bounty(), 0), Err(Refusal::RewardRequired));
    let in_halves = Terms { milestones: shares(&[50, 50]), ..bounty() };
    assert_eq!(scenario.open(CREATOR, in_halves, 1), Err(Refusal::RewardTooSmall));
    let open = Command::open(bounty(), REWARD);
    assert_eq!(scenario.send(CREATOR, REWARD - 1, open), Err(Refusal::InsufficientDeposit));
    assert_eq!((scenario.world().registry().case_count, scenario.credits([CREATOR])), (0, [REWARD]));
}

#[test]
fn pasted_terms_are_stored_as_clean_ones_are() {
    let pasted = Terms {
        title: "\u{feff} Say\tdone\r\n".into(),
        criteria: " The text says done\r\n".into(),
        source_url: " https://GitHub.com/Acme/Widget/issues/1?x=1#top ".into(),
        assignee: Some(Address::ZERO),
        ..on_issue()
    };
    assert_eq!(Scenario::opened(pasted).case().terms, Scenario::opened(on_issue()).case().terms);
}

#[test]
fn a_case_draws_from_the_whole_roster_but_for_its_parties() {
    let mut scenario = Scenario::new();
    let [a, b, c] = JURORS;
    scenario.send(OWNER, 0, Command::SetRoster(vec![a, b, c, CREATOR, WORKER])).unwrap();
    let mut jurors = |creator, assignee| {
        scenario
            .open(creator, bounty().assigned_to(assignee), REWARD)
            .map(|()| scenario.case().jurors.clone())
    };
    assert_eq!(jurors(RIVAL, None), Ok(vec![a, b, c, CREATOR, WORKER]));
    assert_eq!(jurors(CREATOR, None), Ok(vec![a, b, c, WORKER]));
    assert_eq!(jurors(CREATOR, Some(WORKER)), Ok(vec![a, b, c]));
    assert_eq!(Scenario::new().open(a, bounty(), REWARD), Err(Refusal::NotEnoughJurors));
}

#[test]
fn a_case_with_an_assignee_may_name_three_impartial_jurors() {
    let naming =
        |jurors: &[Address]| Terms { named_jurors: jurors.to_vec(), assignee: Some(WORKER), ..bounty() };
    assert_eq!(Scenario::opened(naming(&[RIVAL, MATE, BACKER])).case().jurors, [RIVAL, MATE, BACKER]);
    for third in [CREATOR, WORKER, RIVAL, Address::ZERO] {
        assert_eq!(refusal(naming(&[RIVAL, MATE, third])), Refusal::InvalidJurors);
    }
    assert_eq!(refusal(naming(&[RIVAL, MATE])), Refusal::InvalidJurors);
}

#[test]
fn an_action_must_name_a_case_and_a_milestone_that_exist() {
    let mut scenario = Scenario::opened(Terms { milestones: shares(&[50, 50]), ..bounty() });
    let mut evaluate =
        |case, milestone| scenario.send(WORKER, 0, Command::act(case, milestone, Action::Evaluate));
    assert_eq!(evaluate(0, None), Err(Refusal::TaskNotFound));
    assert_eq!(evaluate(1, None), Err(Refusal::MilestoneIndexRequired));
    assert_eq!(evaluate(1, Some(0)), Err(Refusal::InvalidMilestoneIndex));
    assert_eq!(evaluate(1, Some(21)), Err(Refusal::InvalidMilestoneIndex));
    assert_eq!(evaluate(1, Some(3)), Err(Refusal::MilestoneNotFound));
}

#[test]
fn only_an_open_bounty_for_a_repository_needs_a_merge_by_default() {
    let in_any_repository = Terms { evidence: EvidenceKind::Pull, ..bounty() };
    assert!(on_issue().merges_by_default());
    assert!(Terms { repository: "acme/widget".into(), ..in_any_repository.clone() }.merges_by_default());
    for terms in [bounty(), in_any_repository, on_issue().assigned_to(Some(WORKER))] {
        assert!(!terms.merges_by_default());
    }
}

#[test]
fn a_pasted_repository_and_branch_are_stored_as_clean_ones_are() {
    let (repository, branch) = (" https://github.com/Acme/Widget.git ".into(), "refs/heads/main\n".into());
    let pasted = Scenario::opened(Terms { repository, branch, ..merge_bounty() });
    assert_eq!(pasted.case().terms, Scenario::opened(merge_bounty()).case().terms);
}

#[test]
fn a_case_is_not_funded_under_another_roster_than_its_creator_saw() {
    let mut scenario = Scenario::new();
    scenario.send(OWNER, 0, Command::SetRoster(vec![OWNER, MATE, BACKER])).unwrap();
    let mut open = |terms, seen| {
        scenario.send(
            CREATOR,
            REWARD,
            Command::Open { terms: Box::new(terms), reward: REWARD, roster_revision: Some(seen) },
        )
    };
    assert_eq!(open(bounty(), 0), Err(Refusal::RosterChanged));
    assert_eq!(open(bounty(), 1), Ok(Outcome::Opened(1)));
    assert_eq!(open(Terms { named_jurors: JURORS.to_vec(), ..hire() }, 0), Ok(Outcome::Opened(2)));
    assert_eq!(scenario.credits([CREATOR]), [REWARD]);
}
