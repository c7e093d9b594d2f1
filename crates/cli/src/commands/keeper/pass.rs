//! One pass: first what the chain alone shows to be due, and then what waits on GitHub.

use std::collections::BTreeSet;

use anyhow::Result;
use client::{Contract, Docket};
use escrow::{Action, CaseFile, CaseId, Refusal, Summary, Time, limits};
use workflow::next_step::{Job, is_finished, is_likely_waiting, jobs, may_be_due, next_look};
use workflow::outbox::Order;

use super::looks::Looks;
use super::memory::Memory;
use super::report;
use crate::context::token;
use crate::render::exit::Exit;
use crate::send::operator::Operator;
use crate::send::perform::Performed;

/// The longest time between two looks at a pull request that is not merged yet.
const MERGE_PAUSE: u64 = 6 * limits::HOUR;
/// The longest time between two dry runs of a draw while the beacon is down. They are free, and a hearing's days run on.
const BEACON_PAUSE: u64 = limits::HOUR;
/// For a case at whose pull requests GitHub allowed no look.
const LIMITED_PAUSE: u64 = limits::HOUR / 2;

pub(super) struct Pass<'a> {
    operator: &'a Operator,
    contract: &'a Contract,
    memory: &'a mut Memory,
    docket: &'a Docket,
    now: Time,
    /// Only a transaction that is sent uses one up.
    actions_left: usize,
    is_beacon_down: bool,
    has_found_work: bool,
}

impl<'a> Pass<'a> {
    pub(super) fn new(
        operator: &'a Operator,
        contract: &'a Contract,
        memory: &'a mut Memory,
        docket: &'a Docket,
        max_actions: usize,
    ) -> Self {
        Self {
            operator,
            contract,
            memory,
            docket,
            now: docket.now(),
            actions_left: max_actions,
            is_beacon_down: false,
            has_found_work: false,
        }
    }

    pub(super) async fn run(
        mut self,
        forges: &token::Reader,
        is_wanted: impl Fn(&Summary) -> bool,
    ) -> Result<()> {
        let ended = self.both_rounds(forges, is_wanted).await;
        if self.is_dry_run() && ended.is_ok() && !self.has_found_work {
            note!("Nothing is due.");
        }
        ended.and(self.save())
    }

    async fn both_rounds(
        &mut self,
        forges: &token::Reader,
        is_wanted: impl Fn(&Summary) -> bool,
    ) -> Result<()> {
        let now = self.now;
        self.memory.forget_old(now);
        let mut rows: Vec<&Summary> = self.docket.rows().iter().filter(|row| is_wanted(row)).collect();
        rows.retain(|row| may_be_due(row, now) && !self.memory.is_quiet(row, now));
        rows.sort_by_key(|row| (is_likely_waiting(row, now), row.id));

        let mut waiting = Vec::new();
        for rows in rows.chunks(8) {
            let ids: Vec<CaseId> = rows.iter().map(|row| row.id).collect();
            for mut case in self.contract.cases(&ids).await?.0 {
                if self.release_held_pay(&case).await? {
                    case = self.contract.case(case.id).await?;
                }
                let case = self.tend(case, None).await?;
                if self.actions_left == 0 {
                    return Ok(());
                }
                if self.open_jobs(&case).any(|job| job.reads_forge()) {
                    waiting.push(case);
                } else {
                    self.set_aside(&case);
                }
            }
        }

        let awaited = waiting.iter().flat_map(|case| self.open_jobs(case)).filter_map(|job| job.awaited());
        let looks = Looks::begin(forges, awaited).await;
        // Where GitHub allows too few looks, each gets its turn.
        waiting.sort_by_cached_key(|case| {
            let turn = |job: Job| (looks.is_listed(&job) != Some(true), self.memory.next_try(&job.key));
            self.open_jobs(case).map(turn).min()
        });
        for case in waiting {
            let case = self.tend(case, Some(&looks)).await?;
            if self.actions_left == 0 {
                break;
            }
            self.set_aside(&case);
        }
        Ok(())
    }

    fn open_jobs(&self, case: &CaseFile) -> impl Iterator<Item = Job> {
        jobs(case, self.now).into_iter().filter(|job| !self.memory.is_paused(&job.key, self.now))
    }

    /// Does the case's jobs, and gives it as it then stands. Without `looks` it leaves those that read GitHub.
    async fn tend(&mut self, mut case: CaseFile, looks: Option<&Looks<'_>>) -> Result<CaseFile> {
        let mut tried = BTreeSet::new();
        // One action can end a rival's job or open the next, so the case is read again after each.
        'again: loop {
            let mut open = Vec::from_iter(self.open_jobs(&case));
            open.sort_by_key(|job| job.reads_forge() && looks.and_then(|it| it.is_listed(job)) != Some(true));
            for job in open.into_iter().filter(|job| tried.insert(job.key.clone())) {
                if self.actions_left > 0
                    && self.is_ready(&job, looks).await
                    && self.attempt(&case, job).await?
                {
                    case = self.contract.case(case.id).await?;
                    continue 'again;
                }
            }
            return Ok(case);
        }
    }

    async fn is_ready(&mut self, job: &Job, looks: Option<&Looks<'_>>) -> bool {
        let is_ready = match looks {
            _ if !job.reads_forge() => Some(true),
            Some(looks) => looks.is_ready(job).await,
            None => None,
        };
        if is_ready == Some(false) {
            self.memory.pause(job.key.clone(), self.now, MERGE_PAUSE);
        }
        is_ready == Some(true)
    }

    /// Leaves the case unread until its row changes or something can be due.
    fn set_aside(&mut self, case: &CaseFile) {
        let (now, jobs) = (self.now, jobs(case, self.now));
        if is_finished(case) && jobs.is_empty() {
            return self.memory.finish(case.id, case.created_at);
        }
        let next_try = |job: &Job| match self.memory.next_try(&job.key) {
            time if time <= now && job.reads_forge() => now + LIMITED_PAUSE,
            time => time,
        };
        let carrying = self.may_carry(case).then(|| self.memory.next_try(&held_pay_key(case)));
        let until = jobs.iter().map(next_try).chain(carrying).fold(next_look(case, now), Time::min);
        // A second change within the same second could leave the row as it is.
        if let Some(row) = self.docket.get(case.id).filter(|row| row.updated_at < now && until > now) {
            self.memory.rest(row, until);
        }
    }

    fn may_carry(&self, case: &CaseFile) -> bool {
        self.contract.known_predecessor().is_some() && case.entries.iter().any(|it| it.hold.is_some())
    }

    /// Carries over the links for which pay is held. Says whether any was.
    async fn release_held_pay(&mut self, case: &CaseFile) -> Result<bool> {
        let key = held_pay_key(case);
        if !self.may_carry(case) || self.is_dry_run() || self.memory.is_paused(&key, self.now) {
            return Ok(false);
        }
        self.memory.pause(key, self.now, limits::DAY);
        self.save()?;
        Ok(self.operator.outbox.carry_for_held_pay(self.operator, self.contract, case).await)
    }

    /// Whether a transaction went through.
    async fn attempt(&mut self, case: &CaseFile, job: Job) -> Result<bool> {
        self.has_found_work = true;
        let needs_beacon = needs_beacon(case, &job);
        if needs_beacon && self.is_beacon_down {
            return Ok(false);
        }
        let (order, approvals) = (Order::job(case, &job), self.operator.approvals());
        if needs_beacon && let Some(outage) = self.beacon_outage(&order).await {
            report(&job.act, &Err(outage), self.now)?;
            self.is_beacon_down = true;
            self.memory.pause(job.key, self.now, BEACON_PAUSE);
            return Ok(false);
        }
        let result = match self.operator.perform(self.contract, &order).await {
            // These say nothing about the job, and would fail the next one too.
            Err(error) if matches!(Exit::of(&error), Exit::Unreachable | Exit::Account) => return Err(error),
            result => result,
        };
        report(&job.act, &result, self.now)?;
        let is_sent = matches!(result, Ok(Performed::Sent { .. }));
        let was_free = result.is_err() && self.operator.approvals() == approvals;
        if let Ok(performed) = result {
            self.operator.acknowledge(performed);
        }
        // A call that went through and changed nothing leaves the same job, which must not cost a fee at each pass.
        self.memory.pause(job.key, self.now, limits::DAY);
        if !was_free {
            self.actions_left -= 1;
            self.save()?;
        }
        Ok(is_sent)
    }

    /// A dry run of the draw tells, at no fee.
    async fn beacon_outage(&self, draw: &Order) -> Option<anyhow::Error> {
        let reason =
            self.operator.outbox.propose(self.operator, self.contract, draw).await.err()?.reason()?;
        (reason.refusal() == Some(Refusal::BeaconUnreachable)).then(|| client::Error::Refused(reason).into())
    }

    fn is_dry_run(&self) -> bool {
        self.operator.session.options.dry_run
    }

    fn save(&mut self) -> Result<()> {
        if self.is_dry_run() { Ok(()) } else { self.memory.save() }
    }
}

fn held_pay_key(case: &CaseFile) -> String {
    format!("{} held pay", case.id)
}

fn needs_beacon(case: &CaseFile, job: &Job) -> bool {
    let next = job.act.entry.and_then(|number| case.entry(number)?.open_hearing()?.needed_draw());
    job.act.action == Action::Draw && next.is_some_and(|next| next.round.is_some())
}
