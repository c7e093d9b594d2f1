//! Pull requests, from submission to payment, and through outages.

use std::cell::RefCell;
use std::rc::Rc;

use escrow::Stage;
use sandbox::{Response, VALIDATORS};
use simulator::{Answer, Forge};

use crate::harness::*;
use crate::outside::{merge_bounty, model, naming, on_issue, path, pull};

#[shared_data::required]
#[test]
fn a_recorded_pull_request_is_pinned_judged_on_its_diff_by_every_validator_and_paid() {
    let recorded = reference("github/recorded/pull-small.json");
    let files = reference("github/recorded/pull-files-small.json")["body"].clone();
    let commit = |side: &str| recorded["body"][side]["sha"].as_str().unwrap().to_string();
    let repository = "/repos/sigmavirus24/github3.py";
    let serve = |harness: &mut Harness, pull: serde_json::Value| {
        let compare = format!("{repository}/compare/{}...{}", commit("base"), commit("head"));
        let replies =
            [(format!("{repository}/pulls/235"), pull), (compare, serde_json::json!({ "files": files }))];
        harness.kit.on_web(move |request, _| {
            let reply = replies.iter().find(|(served, _)| served == path(request));
            Ok(reply.map_or(Response::new(404, ""), |(_, body)| Response::new(200, body.to_string())))
        });
    };
    for mut harness in Harness::each() {
        serve(&mut harness, recorded["body"].clone());
        let criteria = "The diff touches github3/repos/release.py".into();
        let terms = Terms { criteria, evidence: EvidenceKind::Pull, ..bounty() };
        let link = Proof {
            url: "https://github.com/sigmavirus24/github3.py/pull/235/files".into(),
            text: String::new(),
        };
        let public = harness.open(terms.clone());
        assert_eq!(
            harness.act(WORKER, public, Action::Submit(link.clone())),
            refused(Refusal::AuthorshipMissing)
        );
        let id = harness.open(terms.assigned_to(Some(WORKER)));
        harness.act(WORKER, id, Action::Submit(link)).unwrap();
        let pin = harness.case(id).entries[0].pinned_pull().unwrap().clone();
        assert_eq!((pin.number, pin.base, pin.head), (235, commit("base"), commit("head")));

        let mut edited = recorded["body"].clone();
        (edited["body"], edited["head"]["sha"]) = ("Edited later".into(), "c".repeat(40).into());
        serve(&mut harness, edited);
        let prompts = Rc::new(RefCell::new(Vec::new()));
        let asked = prompts.clone();
        harness.kit.on_prompt(move |prompt, role| {
            asked.borrow_mut().push((role, prompt.text.clone()));
            checker::answer(&prompt.text).map_err(|why| why.to_string())
        });
        harness.act(STRANGER, id, Action::Evaluate).unwrap();

        let (roles, prompts): (Vec<Role>, Vec<String>) = prompts.take().into_iter().unzip();
        assert_eq!(
            roles,
            [Role::Leader].into_iter().chain((0..VALIDATORS).map(Role::Validator)).collect::<Vec<_>>()
        );
        for prompt in prompts {
            assert!(prompt.contains("self.assets = [Asset(i, self) for i in release.get('assets', [])]"));
            assert!(prompt.contains("The JSON describing a release") && !prompt.contains("Edited later"));
        }
        harness.act(CREATOR, id, Action::Finalize).unwrap();
        assert_eq!(harness.withdraw(WORKER), GEN);
    }
}

#[test]
fn a_bad_link_is_refused_and_a_paid_one_is_not_paid_again() {
    for mut harness in Harness::each() {
        let (first, second) = (harness.open(on_issue()), harness.open(on_issue()));
        harness.serve(&Forge::default());
        assert_eq!(harness.act(WORKER, first, pull(2)), refused(Refusal::PullNotFound));
        harness.serve(&naming(WORKER));
        assert_eq!(harness.act(STRANGER, first, pull(2)), refused(Refusal::AuthorshipMissing));
        assert_eq!(harness.status(first), Status::Open);

        harness.answer(Answer::Pays(100));
        harness.act(WORKER, first, pull(2)).unwrap();
        harness.act(WORKER, first, Action::Evaluate).unwrap();
        harness.act(CREATOR, first, Action::Finalize).unwrap();
        assert_eq!(harness.act(WORKER, second, pull(2)), refused(Refusal::PullAlreadyUsed));
        assert_eq!(harness.act(WORKER, second, pull(3)), Ok(()));
    }
}

#[test]
fn an_outage_of_github_or_the_model_costs_an_on_time_worker_neither_claim_nor_stake() {
    for (mut harness, status) in
        [403, 429, 503].into_iter().flat_map(|status| Harness::each().zip([status; 2]))
    {
        let deadline = Some(harness.kit.time() + DAY);
        let id = harness.open(Terms { stake_percent: 50, deadline, ..on_issue() });
        harness.write(WORKER, &call!("claim_task", id), GEN / 2).unwrap();
        harness
            .kit
            .on_web(move |_, _| Ok(Response::new(status, r#"{"message": "API rate limit exceeded"}"#)));
        harness.act(WORKER, id, pull(2)).unwrap();

        harness.kit.advance(10 * DAY);
        assert_eq!(harness.act(CREATOR, id, Action::Evaluate), refused(Refusal::PullFetchFailed));
        harness.serve(&naming(WORKER));
        harness.kit.on_prompt(|prompt, _| model(prompt, Answer::Outage));
        assert_eq!(harness.attempt(CREATOR, id, Action::Evaluate).returned(), None);
        assert_eq!(harness.act(CREATOR, id, Action::Release), refused(Refusal::TaskNotClaimed));
        assert_eq!(harness.act(CREATOR, id, Action::Cancel), refused(Refusal::CancelAlreadyRequested));

        harness.answer(Answer::Pays(100));
        harness.act(WORKER, id, Action::Evaluate).unwrap();
        harness.act(CREATOR, id, Action::Finalize).unwrap();
        assert_eq!(harness.withdraw(WORKER), GEN + GEN / 2);
    }
}

#[test]
fn work_that_waits_to_be_merged_can_go_to_the_jurors() {
    for mut harness in Harness::each() {
        harness.serve(&naming(WORKER));
        let id = harness.open(merge_bounty());
        harness.act(WORKER, id, pull(2)).unwrap();
        assert_eq!(harness.act(WORKER, id, Action::Evaluate), refused(Refusal::NotMerged));
        let escalate = Command::act(id, None, Action::Escalate { grounds: "The change was copied.".into() });
        assert_eq!(result(&harness.send(WORKER, &escalate, 1)), refused(Refusal::InsufficientAppealBond));
        result(&harness.send(WORKER, &escalate, GEN / 10)).unwrap();
        assert_eq!(harness.case(id).entries[0].stage(), Stage::Heard);
    }
}
