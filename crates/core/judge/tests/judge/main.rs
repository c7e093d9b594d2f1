mod answers;
mod consensus;
mod deliveries;
mod facts;
mod github;
mod lookups;
mod merges;
mod pinning;
mod prompts;
mod standards;

use escrow::{Brief, EvidenceKind, Inspection, Judgement, PinnedPull, SourceKind, Verdict};
use github::{GitHub, WORKER};
use judge::Model;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// A submission of the pull request that [`GitHub::default`] serves, on that repository's issue.
fn brief() -> Brief {
    Brief {
        title: "Fix the parser".into(),
        description: "It fails on empty input.".into(),
        criteria: "- Empty input parses\n- A test covers it".into(),
        source: SourceKind::Issue,
        source_url: "https://github.com/acme/widget/issues/1".into(),
        source_text: Some(judge::pinned_issue("Crash", "Steps to crash")),
        repository: "acme/widget".into(),
        prove_authorship: true,
        worker: WORKER,
        proof_url: "https://github.com/acme/widget/pull/2".into(),
        ..judge::blank_brief()
    }
}

fn manual(evidence: EvidenceKind, proof_url: &str) -> Brief {
    Brief {
        source: SourceKind::Manual,
        source_url: String::new(),
        source_text: None,
        repository: String::new(),
        evidence,
        proof_url: proof_url.into(),
        ..brief()
    }
}

fn submitted(github: &mut GitHub, brief: Brief) -> Brief {
    match judge::inspect(github, &brief) {
        Inspection::Pinned(pin) => Brief { pin: Some(pin), ..brief },
        other => panic!("not pinned: {other:?}"),
    }
}

fn pinned(github: &mut GitHub, brief: &Brief) -> PinnedPull {
    submitted(github, brief.clone()).pin.unwrap().pull.unwrap()
}

/// As the escrow does it: a brief without a pin is inspected first.
fn evaluate(github: &mut GitHub, model: &mut Scripted, brief: &Brief) -> Judgement {
    let brief = if brief.pin.is_some() { brief.clone() } else { submitted(github, brief.clone()) };
    judge::judge(github, model, &brief)
}

fn answer(decision: &str, payout: u8) -> Value {
    json!({
        "findings": [
            {"criterion": 1, "met": "MET", "file": "src/parse.rs", "note": "It returns early."},
            {"criterion": 2, "met": if payout == 100 { "MET" } else { "NOT_MET" }, "file": "tests/invented.rs"},
        ],
        "decision": decision,
        "payout_percent": payout,
        "score": payout,
        "reason": "Because.",
        "required_revision": "Add a test.",
    })
}

/// A model that gives these answers in turn, and remembers its prompts.
struct Scripted {
    answers: Vec<String>,
    prompts: Vec<String>,
}

fn model(answers: &[impl ToString]) -> Scripted {
    Scripted { answers: answers.iter().map(ToString::to_string).collect(), prompts: Vec::new() }
}

impl Model for Scripted {
    fn ask(&mut self, prompt: &str) -> Option<String> {
        self.prompts.push(prompt.into());
        self.answers.get(self.prompts.len() - 1).cloned()
    }
}

/// What a model that approves anything leads to, and its prompt if it was asked.
fn approve(github: &mut GitHub, brief: &Brief) -> (Judgement, Option<String>) {
    let mut model = model(&[answer("APPROVE", 100)]);
    (evaluate(github, &mut model, brief), model.prompts.pop())
}

fn judge_with(brief: &Brief, answers: &[impl ToString]) -> Judgement {
    evaluate(&mut GitHub::default(), &mut model(answers), brief)
}

fn verdict_of(judgement: Judgement) -> Verdict {
    match judgement {
        Judgement::Decided(verdict) => verdict,
        other => panic!("no verdict: {other:?}"),
    }
}
