//! An original ProofWorks deployment's views, read as this product's cases.
//!
//! The original keeps no creation or settlement times, so those are 0.

use abi::{Method, Overview};
use alloy_primitives::{Address, B256};
use calldata::{Call, Value};
use escrow::{
    Account, Basis, Case, CaseFile, CaseId, Challenge, ChallengeKind, Claim, Confidence, Decision, Direction,
    Entry, EntryFile, Event, EventKind, EvidenceKind, Funder, Hearing, Line, Member, Milestone,
    MilestoneTerms, OtherRules, Payout, Place, Proof, Purpose, Purse, ReasonCode, Registry, SourceKind,
    Summary, Terms, Time, Verdict, Vote, Work, percent_down,
};

use super::older::{self, Settled};
use crate::rpc::json::Json;
use crate::{Contract, Error, Result};

/// What stands in an original's [`Overview::version`].
pub(crate) const VERSION: &str = "original";
const MAX_MILESTONES: u64 = 3;
/// None of this product's time limits apply there, and nobody can act on it through this client.
pub(super) static RULES: OtherRules =
    OtherRules { hearing_time: 0, catch_up: |_, _| {}, offers: |_, _, _| Vec::new() };

impl Contract {
    /// `None` if this is not an original. This product has the same two views, and a version besides.
    pub(crate) async fn original_overview(&self) -> Result<Option<Overview>> {
        let calls = [Method::GetTaskCount, Method::GetEscrowSummary, Method::GetVersion]
            .map(|method| method.call(Vec::new()));
        let results = self.client().read_all(self.address(), &calls).await?;
        let [Ok(count), Ok(totals), Err(_)] = results.as_slice() else { return Ok(None) };
        let totals = View(totals);
        let (total_escrowed, active_escrow) = (totals.wei("total_escrowed"), totals.wei("active_escrow"));
        Ok(count.as_u64().map(|case_count| Overview {
            version: VERSION.into(),
            now: self.client().now(),
            sequence: 0,
            balance: totals.wei("contract_balance"),
            registry: Registry { case_count, total_escrowed, active_escrow, ..Registry::default() },
        }))
    }

    pub(crate) async fn original_account(&self, address: Address) -> Result<Account> {
        let call = Method::GetReputation.call(vec![address.to_string().into()]);
        let reputation = self.client().read(self.address(), &call).await?;
        let reputation = View(&reputation);
        let count = |key| reputation.number(key).try_into().unwrap_or(u32::MAX);
        Ok(Account {
            tasks_created: count("tasks_created"),
            tasks_canceled: count("tasks_canceled"),
            tasks_completed: count("tasks_completed"),
            tasks_approved: count("tasks_approved"),
            tasks_partial: count("tasks_partial"),
            tasks_rejected: count("tasks_rejected"),
            revisions_requested: count("revisions_requested"),
            total_paid: reputation.wei("total_paid"),
            total_refunded: reputation.wei("total_refunded"),
            total_earned: reputation.wei("total_earned"),
            ..Account::default()
        })
    }

    /// Two batches: the tasks, then the milestones of those that have any.
    pub(crate) async fn original_cases(&self, ids: &[CaseId]) -> Result<Vec<CaseFile>> {
        let calls: Vec<Call> = ids.iter().map(|id| Method::GetTask.call(vec![(*id).into()])).collect();
        let tasks = self.values(&calls).await?;
        let count = |task| View(task).number("milestone_count").min(MAX_MILESTONES);
        let milestones_of = |(id, task): (&CaseId, _)| {
            let id = *id;
            (1..=count(task)).map(move |index| Method::GetMilestone.call(vec![id.into(), index.into()]))
        };
        let calls: Vec<Call> = ids.iter().zip(&tasks).flat_map(milestones_of).collect();
        let milestones = self.values(&calls).await?;
        let mut milestones = milestones.as_slice();
        let read = |task| read_case(task, milestones.split_off(..count(task) as usize)?);
        tasks.iter().map(read).collect::<Option<_>>().ok_or_else(|| Error::decode("a ProofWorks task", ""))
    }

    async fn values(&self, calls: &[Call]) -> Result<Vec<Value>> {
        self.client().read_all(self.address(), calls).await?.into_iter().collect()
    }
}

/// Nobody can act on an original through this client, so its cases wait for nobody.
pub(crate) fn summary(case: &CaseFile) -> Summary {
    Summary { waiting_on: Vec::new(), due: None, closed_at: None, ..older::summary(case) }
}

fn read_case(task: &Value, milestones: &[Value]) -> Option<CaseFile> {
    case(View(task), milestones.iter().map(View).collect())
}

/// A view's map. The original writes "unset" as zero, empty text or the zero address.
#[derive(Clone, Copy)]
struct View<'a>(&'a Value);

impl<'a> View<'a> {
    fn text(self, key: &str) -> &'a str {
        self.0.get(key).and_then(Value::as_str).unwrap_or_default()
    }

    fn wei(self, key: &str) -> u128 {
        self.0.get(key).and_then(Value::as_u128).unwrap_or_default().min(escrow::limits::DEPOSIT)
    }

    fn number(self, key: &str) -> u64 {
        self.wei(key).min(escrow::limits::LATEST_DEADLINE.into()) as u64
    }

    fn percent(self, key: &str) -> u8 {
        self.number(key).min(100) as u8
    }

    fn time(self, key: &str) -> Option<Time> {
        Some(self.number(key)).filter(|time| *time > 0)
    }

    fn is(self, key: &str) -> bool {
        self.0.get(key).and_then(Value::as_bool).unwrap_or_default()
    }

    fn address(self, key: &str) -> Option<Address> {
        self.text(key).parse().ok().filter(|address: &Address| !address.is_zero())
    }
}

fn case(task: View<'_>, parts: Vec<View<'_>>) -> Option<CaseFile> {
    let (creator, worker, reward) =
        (task.address("creator")?, task.address("assigned_worker"), task.wei("reward_amount"));
    let member =
        |(address, split)| Some(Member { address: task.address(address)?, percent: task.percent(split) });
    let team =
        [("team_member1", "team_split1"), ("team_member2", "team_split2"), ("team_member3", "team_split3")];
    let team: Vec<Member> = team.into_iter().filter_map(member).collect();

    let mut terms = Terms {
        title: task.text("title").into(),
        description: task.text("description").into(),
        criteria: task.text("acceptance_criteria").into(),
        source: SourceKind::from_name(task.text("source_type"))?,
        source_url: task.text("source_url").into(),
        evidence: EvidenceKind::from_name(task.text("evidence_type"))?,
        deadline: task.time("deadline"),
        max_revisions: task.percent("max_revisions"),
        stake_percent: task.percent("required_stake_percent"),
        dispute_window: Some(0),
        prove_authorship: false,
        reopen_on_rejection: false,
        ..Terms::default()
    };
    let share = |part: &View<'_>| part.percent("payout_percent_of_task");
    let own_terms = |part: &View<'_>| {
        MilestoneTerms::new(
            part.text("title").into(),
            part.text("acceptance_criteria").into(),
            share(part).into(),
        )
    };
    let parts: Vec<(View<'_>, u128)> = if parts.is_empty() {
        vec![(task, reward)]
    } else {
        terms.milestones = parts.iter().map(own_terms).collect();
        parts.iter().map(|part| (*part, percent_down(reward, share(part)))).collect()
    };

    let event = |(kind, key, by)| Some(Event { kind, at: task.time(key)?, by, milestone: None, entry: None });
    let events = [(EventKind::Claimed, "claimed_at", worker), (EventKind::Judged, "evaluated_at", None)];
    let case = Case {
        id: task.number("task_id"),
        creator,
        terms,
        jurors: ["juror1", "juror2", "juror3"].into_iter().filter_map(|key| task.address(key)).collect(),
        funders: vec![Funder { address: creator, amount: reward, held: 0, leaves_at: None }],
        milestones: parts
            .iter()
            .map(|(_, amount)| Milestone { amount: *amount, ..Milestone::default() })
            .collect(),
        workers: Vec::from_iter(worker),
        ..Case::default()
    };
    let timeline = events.into_iter().filter_map(event).collect();
    let mut file = CaseFile { case, timeline, other_rules: Some(&RULES), ..CaseFile::default() };
    let alone = Vec::from_iter(worker.map(|address| Member { address, percent: 100 }));
    let payees = if team.is_empty() || !file.terms.is_plain() { alone } else { team.clone() };
    for (index, (part, amount)) in parts.into_iter().enumerate() {
        let (verdict, hearing) = (verdict(part), hearing(part));
        let payout = payout(task, verdict.as_ref(), hearing.as_ref());
        let proof = Proof { url: part.text("proof_url").into(), text: part.text("proof_text").into() };
        let number = worker.filter(|_| proof != Proof::default()).map(|worker| {
            let entry = Entry {
                url: proof.url,
                revisions_used: part.percent("revision_count"),
                judging: verdict.as_ref().map(|verdict| older::judging(verdict, task.number("evaluated_at"))),
                payout,
                window_from: task.number("evaluated_at"),
                hearing,
                ..older::entry(&file, index, worker, 0)
            };
            let (work, verdicts) = (Work { text: proof.text, pin: None }, Vec::from_iter(verdict));
            file.entries.push(EntryFile { entry, work, verdicts, ..EntryFile::default() });
            file.entries.len() as u32
        });
        let settled = if task.is("canceled") && (part.is("canceled") || !part.is("finalized")) {
            Settled { at: 0, percent: 0, basis: Basis::Canceled, paid: 0, payees: Vec::new() }
        } else if part.is("finalized") {
            let (percent, basis) = payout.map_or((0, Basis::Validators), |it| (it.percent, it.basis));
            Settled {
                at: 0,
                percent,
                basis,
                paid: part.wei("worker_payout").min(amount),
                payees: payees.clone(),
            }
        } else {
            continue;
        };
        older::settle(&mut file, index, number, settled)?;
    }
    let claim = |worker| Claim {
        worker,
        at: task.number("claimed_at"),
        expires_at: task.time("claim_expires_at").unwrap_or(escrow::limits::LATEST_DEADLINE),
        stake: task.wei("worker_stake"),
        team,
        ..Claim::default()
    };
    file.claims = Vec::from_iter(worker.filter(|_| !file.has_ended()).map(claim));
    older::complete(&mut file);
    Some(file)
}

/// The movements whose sums an original keeps: the reward, and each milestone's pay and refund. None has a date.
pub(super) fn lines(file: &CaseFile) -> Vec<Line> {
    let line = |kind, amount, from, to| Line { case: Some(file.id), ..Line::new(0, kind, amount, from, to) };
    let reward = Purse::Reward.of(file.creator);
    let mut lines = vec![line(Purpose::Funding, file.reward(), Purse::Wallet.of(file.creator), reward)];
    for (milestone, number) in file.milestones.iter().zip(1..) {
        let entry = milestone.settlement.and_then(|settlement| settlement.entry);
        let mut own = vec![line(Purpose::Spent, milestone.paid, reward, Place::POOL)];
        let payees = entry.and_then(|number| file.entry(number)).map_or(&[][..], |entry| &entry.payees);
        own.extend(older::pay_lines(0, milestone.paid, payees));
        own.push(line(Purpose::Refund, milestone.refunded, reward, Purse::Credit.of(file.creator)));
        lines.extend(own.into_iter().map(|line| Line {
            case: Some(file.id),
            milestone: Some(number),
            entry,
            ..line
        }));
    }
    lines.retain(|line| line.amount > 0);
    lines
}

fn payout(task: View<'_>, verdict: Option<&Verdict>, hearing: Option<&Hearing>) -> Option<Payout> {
    let ruled = hearing.and_then(|hearing| hearing.ruling).map(|ruling| (ruling, Basis::Jurors));
    let judged = verdict.filter(|verdict| verdict.decision != Decision::NeedsRevision);
    let (percent, basis) = ruled.or(judged.map(|verdict| (verdict.payout, Basis::Validators)))?;
    Some(Payout { percent, basis, at: task.number("evaluated_at") })
}

/// After a ruling the original overwrites the decision and payout, and keeps the validators' score and reason.
fn verdict(part: View<'_>) -> Option<Verdict> {
    Some(Verdict {
        decision: Decision::from_name(part.text("decision"))?,
        score: part.percent("score"),
        payout: part.percent("payout_percent"),
        confidence: Confidence::from_name(part.text("confidence")).unwrap_or(Confidence::Medium),
        reason_code: ReasonCode::from_name(part.text("reason_code")).unwrap_or(ReasonCode::Other),
        reason: part.text("reason").into(),
        required_revision: part.text("required_revision").into(),
        missing_requirements: Json(part.text("missing_requirements"))
            .items()
            .into_iter()
            .filter_map(Json::text)
            .collect(),
        findings: Vec::new(),
        readings: Vec::new(),
        bonus: 0,
        digest: B256::ZERO,
    })
}

fn hearing(task: View<'_>) -> Option<Hearing> {
    let by = task.address("appellant")?;
    let (is_open, at, payout) =
        (task.is("is_appealed"), task.number("evaluated_at"), task.percent("payout_percent"));
    let is_worker = Some(by) == task.address("assigned_worker");
    let challenge = Challenge {
        by,
        kind: if is_worker || Some(by) == task.address("creator") {
            ChallengeKind::Appeal
        } else {
            ChallengeKind::Flag
        },
        direction: if is_worker { Direction::Up } else { Direction::Down },
        bond: task.wei("appeal_bond"),
    };
    let vote = |(juror, vote)| {
        let payout = if Decision::from_name(task.text(vote))? == Decision::Approve { 100 } else { 0 };
        Some(Vote { juror: task.address(juror)?, payout })
    };
    Some(Hearing {
        opened_at: at,
        challenged_payout: is_open.then_some(payout),
        challenges: vec![challenge],
        votes: [("juror1", "vote1"), ("juror2", "vote2"), ("juror3", "vote3")]
            .into_iter()
            .filter_map(vote)
            .collect(),
        closed_at: (!is_open).then_some(at),
        ruling: (!is_open).then_some(payout),
        ..Hearing::default()
    })
}
