//! A hire whose milestones have their own kinds of evidence and due dates.

use escrow::{EvidenceKind, MilestoneTerms, Proof};

use crate::first_case::Race;
use crate::harness::*;
use crate::outside::on_issue;

#[test]
fn a_late_text_is_entered_once_it_is_extended_on_a_case_that_takes_pull_requests() {
    for harness in Harness::each() {
        let start = harness.kit.time();
        let half = |title: &str| MilestoneTerms::new(title.into(), "- One".into(), 50);
        let report =
            MilestoneTerms { evidence: Some(EvidenceKind::Text), due: Some(start + DAY), ..half("Report") };
        let terms = Terms { milestones: vec![half("Code"), report], must_be_merged: true, ..on_issue() };
        let mut race = Race::new(harness, terms.assigned_to(Some(WORKER)));
        let submit = |number| {
            Command::act(1, Some(number), Action::Submit(Proof { url: String::new(), text: "done".into() }))
        };
        let extend = Command::act(1, Some(2), Action::ExtendMilestone { due: start + 5 * DAY });
        race.at(2 * DAY);
        assert_eq!(race.send(WORKER, &submit(1), 0), refused(Refusal::ProofUrlRequired));
        assert_eq!(race.send(WORKER, &submit(2), 0), refused(Refusal::MilestoneLate));
        assert_eq!(race.send(WORKER, &extend, 0), refused(Refusal::OnlyCreator));
        race.send(CREATOR, &extend, 0).unwrap();
        race.send(WORKER, &submit(2), 0).unwrap();
        race.judge(1, 100);
        race.on(1, CREATOR, 0, Action::Finalize).unwrap();
        assert_eq!(race.harness.credit(WORKER), GEN / 2);
    }
}
