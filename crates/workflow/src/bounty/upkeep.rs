//! What nobody has to ask for: entering pull requests, and the calls that are due on a case.

use std::collections::BTreeSet;

use escrow::{Action, Proof};

use super::cases::Bounty;
use super::error::{Error, Result};
use super::journal::CaseKey;
use super::limits::UNMERGED;
use super::pulls::{has_used_their_turns, only_milestone};
use super::visit::Visit;
use crate::next_step::jobs;
use crate::outbox::{Order, Sender, Step};

/// The name in the journal of the tries to enter a pull request.
pub(super) fn entering(case: CaseKey, pull: u64, is_merged: bool) -> String {
    format!("{} #{pull}{}", case.name(), if is_merged { " merged" } else { "" })
}

impl Visit<'_> {
    pub(super) async fn enter_pulls(&mut self) -> Result<()> {
        let Some(index) = self.bounties.len().checked_sub(1).filter(|_| self.issue.is_some()) else {
            return Ok(());
        };
        let Some(milestone) = only_milestone(&self.bounties[index].case) else { return Ok(()) };
        for pull in self.run.pulls().await?.unentered(self.number, &self.bounties[index].case) {
            let (bounty, is_merged) = (&self.bounties[index], pull.merged_at().is_some());
            let key = entering(bounty.key(), pull.number, is_merged);
            let is_past_limit = self.journal.unmerged >= UNMERGED || has_used_their_turns(pull, &bounty.case);
            if (is_past_limit && !is_merged) || self.journal.is_paused(&key, self.run.now()) {
                continue;
            }
            let proof = Proof { url: pull.html_url.clone(), text: String::new() };
            let order = Order::Act(Step::new(bounty.case.id, Some(milestone), Action::Submit(proof)));
            let has_cost = match self.try_call(index, &key, &order).await {
                // A command that came after it could cancel the bounty.
                Err(error) if is_merged => return Err(error),
                tried => tried.or_else(|error| self.give_up(&key, error))?,
            };
            self.journal.unmerged += u32::from(has_cost && !is_merged);
        }
        Ok(())
    }

    pub(super) async fn do_jobs(&mut self) -> Result<()> {
        let run = self.run;
        for index in 0..self.bounties.len() {
            // One call can end a rival's job or open the next.
            let mut tried = BTreeSet::new();
            while let Some(job) = jobs(&self.bounties[index].case, run.now())
                .into_iter()
                .find(|it| tried.insert(it.key.clone()))
            {
                let case = &self.bounties[index].case;
                if !self.journal.is_paused(&job.key, run.now())
                    && !run.pulls().await?.rules_out(&job, case)
                    && normalize::replay(|url| run.fetch(url), |web| job.is_ready(web)).await
                {
                    let tried = self.try_call(index, &job.key, &Order::job(case, &job)).await;
                    tried.or_else(|error| self.give_up(&job.key, error))?;
                }
            }
        }
        self.forget_tries();
        Ok(())
    }

    /// Says whether it cost a fee. One that went through is noted too, since it may have changed nothing.
    async fn try_call(&mut self, index: usize, key: &str, order: &Order) -> Result<bool> {
        let Bounty { contract, case } = &mut self.bounties[index];
        let (code, has_cost) = match self.run.send(*contract, order).await? {
            Ok(()) => (String::new(), true),
            Err(refused) => refused.shortfall.map_or(Ok((refused.code, refused.has_cost)), Err)?,
        };
        self.journal.note_try(key, code, has_cost, self.run.now());
        if has_cost {
            *case = self.run.contract_at(*contract).await?.case(case.id).await?;
        }
        Ok(has_cost)
    }

    /// Goes on without a call whose fate is not known. Says whether it may have cost a fee.
    fn give_up(&mut self, key: &str, error: Error) -> Result<bool> {
        let has_cost = !error.is_shortfall();
        self.go_past(error)?;
        self.journal.note_try(key, String::new(), has_cost, self.run.now());
        Ok(has_cost)
    }

    /// Keeps the journal as small as what is still wanted.
    fn forget_tries(&mut self) {
        let now = self.run.now();
        let mut wanted: BTreeSet<String> =
            self.bounties.iter().flat_map(|it| jobs(&it.case, now)).map(|it| it.key).collect();
        if let Some((latest, pulls)) = self.bounties.last().zip(self.run.pulls_if_read()) {
            let unentered = pulls.unentered(self.number, &latest.case).into_iter();
            wanted.extend(
                unentered.map(|pull| entering(latest.key(), pull.number, pull.merged_at().is_some())),
            );
        }
        self.journal.tries.retain(|key, _| wanted.contains(key));
    }
}
