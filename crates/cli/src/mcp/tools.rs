//! What each tool does.

use anyhow::{Context, Result, ensure};
use client::{Address, Contract};
use escrow::{Action, CaseId, Summary};
use rmcp::model::JsonObject;
use serde_json::{Value, from_value, json};
use workflow::outbox::{Order, Step};
use workflow::search::{Descriptions, Found, Search, Sort};
use workflow::{input, json};

use super::arguments::{
    Agreement, Amendment, Answer, Challenge, Flag, Gist, Login, OnCase, OnEntry, Reading, Team, Wanted, Work,
    WorkOrEntry, leniently,
};
use super::catalog;
use super::manifest::{self, Part};
use crate::commands::account::Elsewhere;
use crate::commands::check;
use crate::commands::link::Guide;
use crate::context::session::{Session, case_now};
use crate::context::summonses;
use crate::context::web::Forges;
use crate::render::{self, view};
use crate::send::operator::Operator;

const MOST_ROWS: usize = 100;

pub(super) struct Agent {
    pub(super) session: Session,
    pub(super) contract: Contract,
    /// `None` when it only reads.
    pub(super) operator: Option<Operator>,
    pub(super) forges: Forges,
    pub(super) teammates: Vec<Address>,
    pub(super) descriptions: Descriptions,
}

impl Agent {
    pub(super) async fn call(&self, name: &str, arguments: JsonObject) -> Result<Value> {
        let arguments = leniently(arguments);
        let on_case =
            |arguments, action| anyhow::Ok(Step::new(from_value::<OnCase>(arguments)?.case, None, action));
        let on_entry = |arguments, action| from_value::<OnEntry>(arguments)?.step(action);
        match name {
            "find_work" => self.find_work(from_value(arguments)?).await,
            "get_manifest" => {
                let Reading { case, milestone, entry, offset } = from_value(arguments)?;
                self.manifest(case, Part { milestone, entry, offset }).await
            }
            "check_evidence" => {
                let step = from_value::<WorkOrEntry>(arguments)?.step();
                Ok(check::check(&self.contract, &step, self.address(), &self.forges).await?.json(true))
            }
            "get_account" => self.account().await,
            "claim" => self.act(on_case(arguments, Action::Claim)?).await,
            "drop" => self.act(on_case(arguments, Action::Drop)?).await,
            "release" => self.act(on_case(arguments, Action::Release)?).await,
            "submit" => self.act(from_value::<Work>(arguments)?.step()).await,
            "record" => self.act(on_entry(arguments, Action::Record)?).await,
            "evaluate" => self.act(on_entry(arguments, Action::Evaluate)?).await,
            "finalize" => self.act(on_entry(arguments, Action::Finalize)?).await,
            "unsubmit" => self.act(on_entry(arguments, Action::WithdrawSubmission)?).await,
            "appeal" => {
                self.act(from_value::<Challenge>(arguments)?.step(|grounds| Action::Appeal { grounds })?)
                    .await
            }
            "escalate" => {
                self.act(from_value::<Challenge>(arguments)?.step(|grounds| Action::Escalate { grounds })?)
                    .await
            }
            "flag" => self.act(from_value::<Flag>(arguments)?.step()?).await,
            "agree" => self.act(from_value::<Agreement>(arguments)?.step()?).await,
            "amend" => {
                let amendment: Amendment = from_value(arguments)?;
                let (case, now) = case_now(&self.contract, amendment.case).await?;
                self.act(amendment.step(&case, now)?).await
            }
            "set_team" => {
                self.act(from_value::<Team>(arguments)?.step(self.operator()?.address, &self.teammates)?)
                    .await
            }
            "cancel" => self.act(on_case(arguments, Action::Cancel)?).await,
            "refund" => self.act(on_entry(arguments, Action::RefundStuck)?).await,
            "answer" => self.act(from_value::<Answer>(arguments)?.step()?).await,
            "draw" => self.act(on_entry(arguments, Action::Draw)?).await,
            "get_link_text" => {
                let login =
                    input::login(&from_value::<Login>(arguments)?.login).map_err(anyhow::Error::msg)?;
                Ok(Guide::read(&self.contract, &login, self.operator()?.address, &self.forges).await?.json())
            }
            "link" => self.perform(Order::link(&from_value::<Gist>(arguments)?.url)).await,
            "withdraw" => self.withdraw().await,
            _ => anyhow::bail!("There is no such tool."),
        }
    }

    fn operator(&self) -> Result<&Operator> {
        self.operator.as_ref().context("This server was given no key.")
    }

    fn address(&self) -> Option<Address> {
        self.operator.as_ref().map(|operator| operator.address)
    }

    async fn find_work(&self, wanted: Wanted) -> Result<Value> {
        let me = if wanted.mine { self.operator()?.address } else { self.address().unwrap_or_default() };
        let least =
            wanted.min_reward.as_deref().map(input::amount).transpose().map_err(anyhow::Error::msg)?;
        let scope = if wanted.mine { client::Scope::of([me]) } else { client::Scope::Whole };
        let began = self.session.client.now();
        let docket = self.session.docket_within(&self.contract, &scope).await?;
        let search = Search {
            words: wanted.query.unwrap_or_default(),
            repository: wanted.repository.unwrap_or_default(),
            least: least.unwrap_or(0),
            involving: wanted.mine.then_some(me),
            open_to: (!wanted.mine).then_some(me),
            sort: Sort::Reward,
            now: docket.now(),
            ..Search::default()
        };
        let Found { cases: mut rows, unread } =
            self.descriptions.search(&search, &self.contract, docket.rows(), began).await;
        let matches = rows.len();
        rows.truncate(wanted.limit.unwrap_or(20).min(MOST_ROWS));
        let own = rows.iter().copied().filter(|_| wanted.mine);
        let heard = summonses::read(&self.contract, &docket, own, me).await?;
        let row = |row: &&Summary| render::summonses::row(row, heard.get(&row.id), docket.now());
        Ok(json!({ "matches": matches, "descriptions_unread": unread, "cases": view::list(&rows, row) }))
    }

    async fn manifest(&self, id: CaseId, part: Part) -> Result<Value> {
        let (case, now) = case_now(&self.contract, id).await?;
        let whole = json!(json::manifest_of(&self.contract, &case, self.address(), now).await?);
        Ok(manifest::for_agent(whole, &case, self.address(), part)?)
    }

    async fn account(&self) -> Result<Value> {
        let Operator { address, budget, .. } = self.operator()?;
        let (balance, record) =
            (self.session.client.balance(*address).await?, self.contract.account(*address).await?);
        let left = budget
            .as_ref()
            .map(|budget| anyhow::Ok(budget.limit.saturating_sub(budget.spent()?)))
            .transpose()?;
        Ok(view::merged(
            json::account(*address, balance, &record),
            view::merged(
                Elsewhere::read(&self.contract, *address).await?.json(),
                json!({ "may_still_spend": left.map(view::wei), "teammates": view::addresses(&self.teammates) }),
            ),
        ))
    }

    async fn withdraw(&self) -> Result<Value> {
        let withdrawn = self.operator()?.withdraw(&self.contract).await?;
        let result = withdrawn.json(&self.session);
        withdrawn.acknowledge(self.operator()?);
        Ok(result)
    }

    async fn act(&self, mut step: Step) -> Result<Value> {
        let id = step.case;
        if catalog::for_action(step.action.kind(), true).is_none() {
            let case = match step.seen.take() {
                Some(seen) => seen,
                None => Box::new(self.contract.case(id).await?),
            };
            let is_funder = step.seen.insert(case).is_funder(self.operator()?.address);
            ensure!(!is_funder, "This account funds that case, and this tool is only for its worker.");
        }
        let performed = self.perform(Order::Act(step)).await?;
        Ok(view::merged(performed, json!({ "case": self.manifest(id, Part::default()).await.ok() })))
    }

    /// No tool pays anything that the rules would take twice, so a result that never reaches the agent costs nothing.
    async fn perform(&self, order: Order) -> Result<Value> {
        let operator = self.operator()?;
        let performed = operator.perform(&self.contract, &order).await?;
        let result = performed.json(&self.session);
        operator.acknowledge(performed);
        Ok(result)
    }
}
