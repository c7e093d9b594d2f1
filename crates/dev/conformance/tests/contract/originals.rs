//! The methods kept from the original ProofWorks, held against views that were recorded from it.

use std::collections::BTreeSet;
use std::mem::discriminant;

use alloy_primitives::{address, hex};
use serde_json::json;

use crate::harness::*;
use crate::outside::{naming, web};

// The accounts and the clock of the recording.
const PAYER: Address = Address::repeat_byte(0xc1);
const DOER: Address = Address::repeat_byte(0xb2);
const MATE: Address = Address::repeat_byte(0xd3);
const PANEL: [Address; 3] = [
    address!("363403E6502DD64C84c5A4558C70c822Eaad05B7"),
    address!("349738621751dA80305c9E67B5D71Ee723142Bd8"),
    address!("5b3A94f5013C92461cF24f86FC25298CB7519D26"),
];
const TIME: u64 = 1_798_750_242;
const DEADLINE: u64 = 1_798_836_647;

/// The fields whose values are not the recorded ones, and why.
const DIFFERENCES: [(&str, &str); 10] = [
    ("appeal_bond", "10 percent, not 20"),
    ("claim_expires_at", "a claim expires even without a deadline"),
    ("contract", "another address"),
    ("evaluated_at", "cleared with the verdict on resubmission"),
    ("milestone_id", "task_id * 100 + index"),
    ("missing_requirements", "the criteria that were not met, in the creator's words"),
    ("tasks_completed", "only cases that paid"),
    ("get_escrow_summary", "the jurors' fee came out of an unsettled reward"),
    ("milestone.creator_refund", "a case adds up its milestones"),
    ("milestone.worker_payout", "a case adds up its milestones"),
];

struct Comparison {
    harness: Harness,
    recording: serde_json::Value,
    compared: BTreeSet<String>,
    differences: BTreeSet<&'static str>,
}

impl Comparison {
    fn write(&mut self, from: Address, call: Call, value: Wei) {
        self.harness.write(from, &call, value).unwrap_or_else(|error| panic!("{call:?}: {error}"));
    }

    fn compare(&mut self, name: &str) {
        let bytes = |key| hex::decode(self.recording["views"][name][key].as_str().unwrap()).unwrap();
        let ours = self.harness.view(&Call::decode(&bytes("calldata_hex")).unwrap()).unwrap();
        self.compare_value(name, "", &calldata::decode(&bytes("result_hex")).unwrap(), &ours);
        self.compared.insert(name.into());
    }

    fn compare_value(&mut self, name: &str, field: &str, theirs: &Value, ours: &Value) {
        assert_eq!(discriminant(theirs), discriminant(ours), "the type of {name}.{field}");
        if let Value::Map(fields) = theirs {
            for (field, value) in fields.iter() {
                self.compare_value(name, field, value, ours.get(field).unwrap_or(&Value::Null));
            }
        } else if theirs != ours {
            let on_milestones = name.starts_with("get_task/milestone").then(|| format!("milestone.{field}"));
            let keys =
                [field.into(), name.into(), format!("{name}.{field}"), on_milestones.unwrap_or_default()];
            let known = DIFFERENCES.iter().find(|(key, _)| keys.iter().any(|own| own == key));
            self.differences
                .insert(known.unwrap_or_else(|| panic!("{name}.{field}: {ours:?}, not {theirs:?}")).0);
        }
    }

    /// Has the model give the verdict of the recorded view.
    fn answer_as(&mut self, name: &str) {
        let verdict = self.recording["views"][name]["decoded"].clone();
        let met = if verdict["decision"] == "APPROVE" { "MET" } else { "NOT_MET" };
        self.harness.kit.on_prompt(move |prompt, _| {
            let numbers = (1..9).filter(|number| prompt.text.contains(&format!("[CRITERION {number}]")));
            let mut verdict = verdict.clone();
            verdict["findings"] = numbers.map(|number| json!({"criterion": number, "met": met})).collect();
            Ok(verdict.to_string())
        });
    }

    fn evaluate(&mut self, call: Call, name: &str) {
        self.answer_as(name);
        self.write(DOER, call, 0);
        self.compare(name);
    }

    fn create(&mut self, title: &str, deadline: u64, stake: u8) {
        let criteria = "Empty input returns an error. A regression test covers it.";
        let (description, issue) =
            ("The parser panics on empty input.", "https://github.com/acme/widget/issues/7");
        let create = call!(
            "create_case",
            title,
            description,
            criteria,
            "GITHUB_ISSUE",
            issue,
            "GITHUB_PR",
            deadline,
            "",
            2u8,
            stake
        );
        self.write(PAYER, create, 5 * GEN);
    }

    /// The recording used one pull request for every task, which would be refused here. So each task finds the
    /// link in a repository with another id.
    fn serve(&mut self, id: u8, head: u64) {
        let (mut forge, contract) = (naming(DOER), self.harness.contract);
        forge.pull(8).head = head;
        self.harness.kit.on_web(move |request, _| {
            let mut response = web(request, &forge, contract);
            let body = String::from_utf8(response.body).unwrap();
            response.body = body.replace(r#""id":7"#, &format!(r#""id":{id}"#)).into();
            Ok(response)
        });
    }

    fn submit(&mut self, id: u8) {
        self.serve(id, 1);
        self.write(
            DOER,
            call!("submit_proof", id, "https://github.com/acme/widget/pull/8", "See the pull request."),
            0,
        );
    }

    fn revised_and_paid(&mut self) {
        self.create("Fix the parser panic", DEADLINE, 10);
        self.compare("get_task/OPEN");
        self.compare("get_task_manifest/OPEN");
        self.write(DOER, call!("claim_task", 1u8), GEN / 2);
        self.compare("get_task/CLAIMED");
        self.submit(1);
        self.compare("get_task/SUBMITTED");
        self.evaluate(call!("evaluate_task", 1u8), "get_task/NEEDS_REVISION");
        self.serve(1, 2);
        self.write(
            DOER,
            call!("resubmit_proof", 1u8, "https://github.com/acme/widget/pull/8", "Test added."),
            0,
        );
        self.compare("get_task/SUBMITTED_after_revision");
        self.evaluate(call!("evaluate_task", 1u8), "get_task/APPROVED");
        self.write(PAYER, call!("finalize_task", 1u8), 0);
        self.compare("get_task/PAID");
        self.compare("get_task_manifest/PAID");
    }

    fn rejected_partial_and_canceled(&mut self) {
        self.create("Support CRLF line ends", 0, 0);
        self.submit(2);
        self.evaluate(call!("evaluate_task", 2u8), "get_task/REJECTED");
        self.write(DOER, call!("finalize_task", 2u8), 0);
        self.compare("get_task/REFUNDED");

        self.create("Stream large files", 0, 0);
        self.submit(3);
        self.evaluate(call!("evaluate_task", 3u8), "get_task/PARTIAL");
        [DOER, PAYER].into_iter().for_each(|party| self.write(party, call!("finalize_task", 3u8), 0));
        self.compare("get_task/PARTIALLY_PAID");

        self.create("Drop the old flag", 0, 0);
        self.write(PAYER, call!("cancel_task", 4u8), 0);
        self.compare("get_task/CANCELED");
    }

    fn appealed_and_assigned(&mut self) {
        self.create("Report line numbers", 0, 0);
        self.submit(5);
        self.answer_as("get_task/APPEALED");
        self.write(DOER, call!("evaluate_task", 5u8), 0);
        self.write(DOER, call!("appeal_verdict", 5u8), GEN);
        self.compare("get_task/APPEALED");
        self.write(PANEL[0], call!("cast_jury_vote", 5u8, "APPROVE"), 0);
        self.compare("get_task/APPEALED_one_vote");
        self.write(PANEL[2], call!("cast_jury_vote", 5u8, "REJECT"), 0);
        self.write(PANEL[1], call!("cast_jury_vote", 5u8, "APPROVE"), 0);
        // The votes wait for the creator's word, which the original never asked for.
        self.write(PAYER, call!("answer_hearing", 5u8, ""), 0);
        self.compare("get_task/APPROVED_by_jury");

        let criteria = "The guide covers install and first run.";
        self.write(
            PAYER,
            call!("create_task", "Write the guide", "", criteria, "TEXT_SUBMISSION", 0u8, DOER.to_string()),
            1000,
        );
        let members = vec![Value::from(DOER.to_string()), MATE.to_string().into()];
        let team = call!("register_team", 6u8, members, vec![Value::from(70u8), 30u8.into()]);
        self.write(PAYER, team.clone(), 0);
        self.write(DOER, call!("claim_task", 6u8), 0);
        self.write(DOER, team, 0);
        self.compare("get_task/CLAIMED_preassigned_team");
    }

    fn milestones(&mut self) {
        let slots = [("Design", "A design note", 20), ("Code", "It builds", 50), ("Tests", "Tests pass", 30)];
        self.write(PAYER, milestone_case(slots), 10 * GEN);
        self.compare("get_task/milestone_OPEN");
        self.compare("get_milestone/OPEN");
        self.write(DOER, call!("submit_milestone_proof", 7u8, 1u8, "", "Note attached."), 0);
        self.compare("get_milestone/SUBMITTED");
        self.evaluate(call!("evaluate_milestone", 7u8, 1u8), "get_milestone/NEEDS_REVISION");
        self.write(DOER, call!("resubmit_milestone_proof", 7u8, 1u8, "", "Diagram added."), 0);
        self.evaluate(call!("evaluate_milestone", 7u8, 1u8), "get_milestone/APPROVED");
        self.write(PAYER, call!("finalize_milestone", 7u8, 1u8), 0);
        self.compare("get_milestone/PAID");
        self.compare("get_task/milestone_one_paid");
        for (index, judged, accepting, settled) in [
            (2u8, "get_milestone/PARTIAL", &[DOER, PAYER][..], "get_milestone/PARTIALLY_PAID"),
            (3, "get_milestone/REJECTED", &[DOER], "get_milestone/REFUNDED"),
        ] {
            self.write(DOER, call!("submit_milestone_proof", 7u8, index, "", "Done."), 0);
            self.evaluate(call!("evaluate_milestone", 7u8, index), judged);
            accepting.iter().for_each(|party| self.write(*party, call!("finalize_milestone", 7u8, index), 0));
            self.compare(settled);
        }
        self.compare("get_task/milestone_PAID");
    }
}

fn milestone_case(slots: [(&str, &str, u32); 3]) -> Call {
    let criteria = "Each stage is reviewed on its own.";
    let mut call = call!(
        "create_milestone_case",
        "Port the exporter",
        "Three stages.",
        criteria,
        "MANUAL",
        "",
        "TEXT_SUBMISSION",
        0u8,
        "",
        2u8
    );
    for (title, criteria, percent) in slots {
        call.args.extend([title.into(), criteria.into(), percent.into()]);
    }
    call
}

#[shared_data::required]
#[test]
fn the_recorded_history_gives_the_recorded_views_but_for_the_listed_differences() {
    let recording = reference("originals/views.json");
    for dialect in Dialect::ALL {
        let mut harness = Harness::with_roster(dialect, &PANEL);
        harness.kit.set_time(TIME);
        let mut replay = Comparison {
            harness,
            recording: recording.clone(),
            compared: BTreeSet::new(),
            differences: BTreeSet::new(),
        };
        replay.compare("get_task_count/empty");
        replay.compare("get_escrow_summary/empty");
        replay.revised_and_paid();
        replay.rejected_partial_and_canceled();
        replay.appealed_and_assigned();
        replay.milestones();
        let names = recording["views"].as_object().unwrap().keys();
        let totals: Vec<_> = names.filter(|name| !replay.compared.contains(*name)).collect();
        totals.into_iter().for_each(|name| replay.compare(name));
        assert_eq!(replay.differences, DIFFERENCES.iter().map(|(key, _)| *key).collect());

        for error in recording["errors"].as_object().unwrap().values() {
            let args = error["args"].as_array().unwrap().iter().map(|number| number.as_u64().unwrap().into());
            let code = replay
                .harness
                .view(&Call::new(error["method"].as_str().unwrap(), args.collect()))
                .unwrap_err();
            assert_eq!(error["simulator_error"]["message"], format!("UserError(message='{code}')"));
        }
    }
}

#[test]
fn no_milestone_slot_escapes_validation() {
    let (whole, blank) = (("All", "It is done", 100), ("", "", 0));
    for mut harness in Harness::each() {
        for (slots, refusal) in [
            ([("", "", 100_000), whole, blank], Refusal::MilestoneTitleRequired),
            ([whole, ("More", "It is done", 256), blank], Refusal::InvalidMilestoneShare),
            ([whole, ("More", "It is done", 1), blank], Refusal::MilestoneShareSum),
            ([("All", "", 100), blank, blank], Refusal::MilestoneCriteriaRequired),
            ([blank; 3], Refusal::MilestoneRequired),
        ] {
            assert_eq!(harness.write(CREATOR, &milestone_case(slots), GEN), refused(refusal));
        }
        harness.write(CREATOR, &milestone_case([blank, whole, blank]), GEN).unwrap();
        assert_eq!(harness.case(1).milestones.iter().map(|one| one.amount).collect::<Vec<_>>(), [GEN]);
    }
}

#[test]
fn get_milestone_ends_a_probing_script_as_the_original_did() {
    for mut harness in Harness::each() {
        let plain = harness.open(bounty());
        harness
            .write(CREATOR, &milestone_case([("A", "One", 50), ("B", "Two", 50), ("", "", 0)]), GEN)
            .unwrap();
        let error = |id: u64, index: u8| harness.view(&call!("get_milestone", id, index)).map(drop);
        for (id, index) in [(plain, 1), (2, 3), (99, 1)] {
            assert_eq!(error(id, index), refused(Refusal::MilestoneNotFound));
        }
        assert_eq!((error(2, 2), error(2, 4)), (Ok(()), refused(Refusal::InvalidMilestoneIndex)));
    }
}
