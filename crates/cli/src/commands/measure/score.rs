//! Counts a model's answers against the known outcomes.

use std::fmt;

use escrow::{Judgement, Refusal};
use serde::Serialize;

use super::answers::Answers;
use super::cases::Case;
use crate::render::text;

#[derive(Clone, Copy, Default, Serialize)]
struct Share {
    count: usize,
    of: usize,
}

impl Share {
    fn add(&mut self, counts: bool) {
        self.count += usize::from(counts);
        self.of += 1;
    }
}

impl fmt::Display for Share {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.count * 1000 + self.of / 2).checked_div(self.of) {
            Some(tenths) => write!(out, "{:>3}.{}%  {} of {}", tenths / 10, tenths % 10, self.count, self.of),
            None => write!(out, "     -  0 of 0"),
        }
    }
}

#[derive(Default, Serialize)]
pub(super) struct Report {
    model: Option<String>,
    cases: usize,
    /// The cases in which the model saw code around the changes.
    with_surrounding_code: usize,
    /// Of all answers: a right patch paid in full, or a wrong one paid no more than the share that it does.
    accuracy: Share,
    /// Of the answers on wrong patches: a payout above that share, which is nothing unless the case states one.
    wrong_approvals: Share,
    /// Of the answers on patches that do a share of the work: a payout within it.
    paid_in_part: Share,
    /// Of the answers on right patches: a verdict short of APPROVE.
    wrong_rejections: Share,
    malformed: Share,
    unanswered: Share,
    /// Of the cases with several answers: most validators agree with the first, who leads.
    consensus: Share,
    unanimous: Share,
    /// Of the cases with consensus.
    consensus_accuracy: Share,
    results: Vec<CaseResult>,
}

#[derive(Serialize)]
struct CaseResult {
    id: String,
    solves: bool,
    /// For each validator, the decision or why there was none.
    decisions: Vec<&'static str>,
}

impl Report {
    /// `None` if no case has an answer. A case without one counts against the model.
    pub(super) fn new(cases: &[Case], answers: &Answers, model: Option<String>) -> Option<Self> {
        let mut report = Self { model, cases: cases.len(), ..Self::default() };
        for case in cases {
            let given =
                answers.get(&case.id).filter(|given| !given.is_empty()).map_or(&[None][..], Vec::as_slice);
            let judgements: Vec<_> = given.iter().map(|answer| case.judgement(answer.as_deref())).collect();
            report.add(case, &judgements);
        }
        (report.unanswered.count < report.unanswered.of).then_some(report)
    }

    fn add(&mut self, case: &Case, judgements: &[Judgement]) {
        let verdict = |judgement: &Judgement| match judgement {
            Judgement::Decided(verdict) => Ok((verdict.decision.name(), verdict.payout)),
            Judgement::Wait(Refusal::InvalidEvaluation) => Err("MALFORMED"),
            _ => Err("UNANSWERED"),
        };
        let right_payouts = if case.solves { 100 } else { 0 }..=case.worth;
        let is_right =
            |judgement| verdict(judgement).is_ok_and(|(_, payout)| right_payouts.contains(&payout));
        self.with_surrounding_code += usize::from(case.has_surroundings());
        for judgement in judgements {
            self.accuracy.add(is_right(judgement));
            let wrong = if case.solves { &mut self.wrong_rejections } else { &mut self.wrong_approvals };
            wrong.add(verdict(judgement).is_ok() && !is_right(judgement));
            if !case.solves && case.worth > 0 {
                self.paid_in_part
                    .add(is_right(judgement) && verdict(judgement).is_ok_and(|(_, payout)| payout > 0));
            }
            self.malformed.add(verdict(judgement) == Err("MALFORMED"));
            self.unanswered.add(verdict(judgement) == Err("UNANSWERED"));
        }
        if let [leader, _, ..] = judgements {
            let votes = judgements.iter().filter(|own| judge::judgements_agree(leader, own)).count();
            let has_consensus = votes > judgements.len() / 2;
            self.consensus.add(has_consensus);
            self.unanimous.add(votes == judgements.len());
            if has_consensus {
                self.consensus_accuracy.add(is_right(leader));
            }
        }
        let decisions =
            judgements.iter().map(|judgement| verdict(judgement).map_or_else(|why| why, |it| it.0));
        self.results.push(CaseResult {
            id: case.id.clone(),
            solves: case.solves,
            decisions: decisions.collect(),
        });
    }

    pub(super) fn print(&self) {
        if let Some(model) = &self.model {
            out!("Model             {}", text::line(model));
        }
        out!("Cases             {}", self.cases);
        out!("Accuracy          {} answers", self.accuracy);
        out!("Wrong approvals   {} answers on wrong patches", self.wrong_approvals);
        out!("Wrong rejections  {} answers on right patches", self.wrong_rejections);
        if self.paid_in_part.of > 0 {
            out!("Paid in part      {} answers on partly done patches", self.paid_in_part);
        }
        out!("Malformed         {} answers", self.malformed);
        out!("Unanswered        {} answers", self.unanswered);
        if self.consensus.of == 0 {
            return out!("Agreement         not measured: it takes several answers to a case");
        }
        out!("Majority agrees   {} cases", self.consensus);
        out!("All agree         {} cases", self.unanimous);
        out!("Right when agreed {} cases", self.consensus_accuracy);
    }
}
