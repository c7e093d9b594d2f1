//! Pull requests, from submission to payment, and through outages.

use std::cell::RefCell;
use std::rc::Rc;

use escrow::Stage as MilestoneStage;
use sandbox::{Response, VALIDATORS};
use simulator::{Answer, Link};

use crate::outside::{model, on_issue, path, pull};
use crate::stage::*;

#[test]
fn a_recorded_pull_request_is_pinned_judged_on_its_diff_by_every_validator_and_paid() {
    let Some(recorded) = reference("github/recorded/pull-small.json") else { return };
    let files = reference("github/recorded/pull-files-small.json").unwrap()["body"].clone();
    let commit = |side: &str| recorded["body"][side]["sha"].as_str().unwrap().to_string();
    let repository = "/repos/sigmavirus24/github3.py";
    let serve = |stage: &mut Stage, pull: serde_json::Value| {
        let compare = format!("{repository}/compare/{}...{}", commit("base"), commit("head"));
        let replies =
            [(format!("{repository}/pulls/235"), pull), (compare, serde_json::json!({ "files": files }))];
        stage.kit.on_web(move |request, _| {
            let reply = replies.iter().find(|(served, _)| served == path(request));
            Ok(reply.map_or(Response::new(404, ""), |(_, body)| Response::new(200, body.to_string())))
        });
    };
    for mut stage in Stage::each() {
        serve(&mut stage, recorded["body"].clone());
        let criteria = "The diff touches github3/repos/release.py".into();
        let terms = Terms { criteria, evidence: EvidenceKind::Pull, ..bounty() };
        let link = Proof {
            url: "https://github.com/sigmavirus24/github3.py/pull/235/files".into(),
            text: String::new(),
        };
        let public = stage.open(terms.clone());
        assert_eq!(
            stage.act(WORKER, public, Action::Submit(link.clone())),
            refused(Refusal::AuthorshipMissing)
        );
        let id = stage.open(terms.assigned_to(Some(WORKER)));
        stage.act(WORKER, id, Action::Submit(link)).unwrap();
        let pin = stage.case(id).milestones[0].submission.clone().unwrap().pin.unwrap().pull.unwrap();
        assert_eq!((pin.number, pin.base, pin.head), (235, commit("base"), commit("head")));

        let mut edited = recorded["body"].clone();
        (edited["body"], edited["head"]["sha"]) = ("Edited later".into(), "c".repeat(40).into());
        serve(&mut stage, edited);
        let prompts = Rc::new(RefCell::new(Vec::new()));
        let asked = prompts.clone();
        stage.kit.on_prompt(move |prompt, seat| {
            asked.borrow_mut().push((seat, prompt.text.clone()));
            checker::answer(&prompt.text).map_err(|why| why.to_string())
        });
        stage.act(STRANGER, id, Action::Evaluate).unwrap();

        let (seats, prompts): (Vec<Seat>, Vec<String>) = prompts.take().into_iter().unzip();
        assert_eq!(
            seats,
            [Seat::Leader].into_iter().chain((0..VALIDATORS).map(Seat::Validator)).collect::<Vec<_>>()
        );
        for prompt in prompts {
            assert!(prompt.contains("self.assets = [Asset(i, self) for i in release.get('assets', [])]"));
            assert!(prompt.contains("The JSON describing a release") && !prompt.contains("Edited later"));
        }
        stage.act(CREATOR, id, Action::Finalize).unwrap();
        assert_eq!(stage.withdraw(WORKER), GEN);
    }
}

#[test]
fn a_bad_link_is_refused_and_a_paid_one_is_not_paid_again() {
    for mut stage in Stage::each() {
        let (first, second) = (stage.open(on_issue()), stage.open(on_issue()));
        stage.serve(Link::Missing, WORKER);
        assert_eq!(stage.act(WORKER, first, pull(2)), refused(Refusal::PullNotFound));
        stage.serve(Link::Commit(1), WORKER);
        assert_eq!(stage.act(STRANGER, first, pull(2)), refused(Refusal::AuthorshipMissing));
        assert_eq!(stage.case(first).status(), Status::Open);

        stage.answer(Answer::Pays(100));
        stage.act(WORKER, first, pull(2)).unwrap();
        stage.act(WORKER, first, Action::Evaluate).unwrap();
        stage.act(CREATOR, first, Action::Finalize).unwrap();
        assert_eq!(stage.act(WORKER, second, pull(2)), refused(Refusal::PullAlreadyUsed));
        assert_eq!(stage.act(WORKER, second, pull(3)), Ok(()));
    }
}

#[test]
fn an_outage_of_github_or_the_model_costs_an_on_time_worker_neither_claim_nor_stake() {
    for (mut stage, status) in [403, 429, 503].into_iter().flat_map(|status| Stage::each().zip([status; 2])) {
        let deadline = Some(stage.kit.time() + DAY);
        let id = stage.open(Terms { stake_percent: 50, deadline, ..on_issue() });
        stage.write(WORKER, &call!("claim_task", id), GEN / 2).unwrap();
        stage.kit.on_web(move |_, _| Ok(Response::new(status, r#"{"message": "API rate limit exceeded"}"#)));
        stage.act(WORKER, id, pull(2)).unwrap();

        stage.kit.advance(10 * DAY);
        assert_eq!(stage.act(CREATOR, id, Action::Evaluate), refused(Refusal::PullFetchFailed));
        stage.serve(Link::Commit(1), WORKER);
        stage.kit.on_prompt(|prompt, _| model(prompt, Answer::Outage));
        assert_eq!(stage.attempt(CREATOR, id, Action::Evaluate).returned(), None);
        assert_eq!(stage.act(CREATOR, id, Action::Release), refused(Refusal::TaskNotClaimed));
        assert_eq!(stage.act(CREATOR, id, Action::Cancel), refused(Refusal::CannotCancel));

        stage.answer(Answer::Pays(100));
        stage.act(WORKER, id, Action::Evaluate).unwrap();
        stage.act(CREATOR, id, Action::Finalize).unwrap();
        assert_eq!(stage.withdraw(WORKER), GEN + GEN / 2);
    }
}

#[test]
fn work_that_waits_to_be_merged_can_go_to_the_jurors() {
    for mut stage in Stage::each() {
        stage.serve(Link::Commit(1), WORKER);
        let id = stage.open(Terms { must_be_merged: true, ..on_issue() });
        stage.act(WORKER, id, pull(2)).unwrap();
        assert_eq!(stage.act(WORKER, id, Action::Evaluate), refused(Refusal::NotMerged));
        stage.kit.advance(3 * DAY);
        stage.act(WORKER, id, Action::Escalate { grounds: "The change was copied.".into() }).unwrap();
        assert_eq!(stage.case(id).milestones[0].stage(), MilestoneStage::Heard);
    }
}
