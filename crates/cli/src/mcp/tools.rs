//! The tools, and what each does.

use anyhow::{Context, Result};
use client::Contract;
use escrow::{Action, CaseId, Summary};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use rmcp::schemars::JsonSchema;
use serde_json::{Value, from_value, json};
use workflow::outbox::{Order, Step};
use workflow::search::{Search, Sort};
use workflow::{input, json};

use super::arguments::{Answer, Gist, Login, Nothing, OnCase, OnEntry, Wanted, Work, WorkOrEntry, leniently};
use crate::commands::account::Elsewhere;
use crate::commands::check;
use crate::commands::link::Guide;
use crate::context::session::Session;
use crate::context::summonses;
use crate::context::web::Github;
use crate::render::{self, view};
use crate::send::operator::Operator;

const MOST_ROWS: usize = 100;

pub(super) struct Agent {
    pub(super) session: Session,
    pub(super) contract: Contract,
    /// `None` when it only reads.
    pub(super) operator: Option<Operator>,
    pub(super) github: Github,
}

fn tool<Arguments: JsonSchema + 'static>(
    name: &'static str,
    reads_only: bool,
    description: &'static str,
) -> Tool {
    Tool::new(name, description, JsonObject::new())
        .with_input_schema::<Arguments>()
        .annotate(ToolAnnotations::new().read_only(reads_only))
}

impl Agent {
    pub(super) fn tools(&self) -> Vec<Tool> {
        let mut tools = vec![
            tool::<Wanted>(
                "find_work",
                true,
                "List the cases that this account could enter, with their rewards and how many entries each has.",
            ),
            tool::<OnCase>(
                "get_manifest",
                true,
                "Read a case: criteria, evidence wanted, stake, each entry with its status, verdict and hearings, where it stands, the actions open to this account and its next step. If it gives an authorship_line, put that line in the pull request's description.",
            ),
            tool::<WorkOrEntry>(
                "check_evidence",
                true,
                "See, for free, what the judge would read and which facts would fail and whether the contract would refuse the work. With no url or text it reads an entry.",
            ),
        ];
        if self.operator.is_some() {
            tools.extend([
                tool::<Nothing>("get_account", true, "This account's address, balance, credit, record and remaining spend limit."),
                tool::<OnCase>("claim", false, "Say that this account is working on a case. It puts up any required stake, which is lost if the claim lapses with no entry or a rejection stands on an open bounty."),
                tool::<OnCase>("drop", false, "Give up this account's claim."),
                tool::<OnCase>("release", false, "End the case's claims that have run out or are no longer needed, which frees a stake that is due back."),
                tool::<Work>("submit", false, "Enter work, or a revision of it. Where it must be merged the entry follows the pull request, so later pushes need no call. Elsewhere it is pinned at its present commit."),
                tool::<OnEntry>("record", false, "Have the validators note an entry's merge, new commits or closing, without judging it."),
                tool::<OnEntry>("evaluate", false, "Have the validators judge an entry."),
                tool::<OnEntry>("finalize", false, "Settle an entry's verdict and withdraw the pay. While the dispute window is open, this accepts the verdict and gives up this account's appeal. In a hearing whose votes wait only for this account, it passes, and they rule."),
                tool::<Answer>("answer", false, "Give the jurors this account's side in an entry's hearing, or pass. It takes no bond, and can be done once. Read the hearing's statements in the manifest first."),
                tool::<OnEntry>("draw", false, "Seat a hearing's jurors, or replace silent ones, from the time that the hearing's next_draw gives. The drand beacon picks them, whoever sends this."),
                tool::<Login>("get_link_text", true, "What a GitHub account's public gist must say to have its pay sent to this account, and what is held for it."),
                tool::<Gist>("link", false, "Link a GitHub account by its gist, and collect the pay that is held for it."),
                tool::<Nothing>("withdraw", false, "Move this account's credit, in this contract and any earlier one, into its balance."),
            ]);
        }
        tools
    }

    pub(super) async fn call(&self, name: &str, arguments: JsonObject) -> Result<Value> {
        let arguments = leniently(arguments);
        let on_case =
            |arguments, action| anyhow::Ok(Step::new(from_value::<OnCase>(arguments)?.case, None, action));
        let on_entry = |arguments, action| from_value::<OnEntry>(arguments)?.step(action);
        match name {
            "find_work" => self.find_work(from_value(arguments)?).await,
            "get_manifest" => self.manifest(from_value::<OnCase>(arguments)?.case).await,
            "check_evidence" => {
                let step = from_value::<WorkOrEntry>(arguments)?.step();
                Ok(check::check(&self.contract, &step, self.address(), &self.github).await?.json(true))
            }
            "get_account" => self.account().await,
            "claim" => self.act(on_case(arguments, Action::Claim)?).await,
            "drop" => self.act(on_case(arguments, Action::Drop)?).await,
            "release" => self.act(on_case(arguments, Action::Release)?).await,
            "submit" => self.act(from_value::<Work>(arguments)?.step()).await,
            "record" => self.act(on_entry(arguments, Action::Record)?).await,
            "evaluate" => self.act(on_entry(arguments, Action::Evaluate)?).await,
            "finalize" => self.act(on_entry(arguments, Action::Finalize)?).await,
            "answer" => self.act(from_value::<Answer>(arguments)?.step()?).await,
            "draw" => self.act(on_entry(arguments, Action::Draw)?).await,
            "get_link_text" => {
                let login =
                    input::login(&from_value::<Login>(arguments)?.login).map_err(anyhow::Error::msg)?;
                Ok(Guide::read(&self.contract, &login, self.operator()?.address, &self.github).await?.json())
            }
            "link" => self.perform(Order::link(&from_value::<Gist>(arguments)?.url)).await,
            "withdraw" => self.withdraw().await,
            _ => anyhow::bail!("There is no such tool."),
        }
    }

    fn operator(&self) -> Result<&Operator> {
        self.operator.as_ref().context("This server was given no key.")
    }

    fn address(&self) -> Option<client::Address> {
        self.operator.as_ref().map(|operator| operator.address)
    }

    async fn find_work(&self, wanted: Wanted) -> Result<Value> {
        let me = if wanted.mine { self.operator()?.address } else { self.address().unwrap_or_default() };
        let least =
            wanted.min_reward.as_deref().map(input::amount).transpose().map_err(anyhow::Error::msg)?;
        let docket = self.session.docket(&self.contract).await?;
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
        let mut rows = search.select(docket.rows());
        let matches = rows.len();
        rows.truncate(wanted.limit.unwrap_or(20).min(MOST_ROWS));
        let own = rows.iter().copied().filter(|_| wanted.mine);
        let heard = summonses::read(&self.contract, &docket, own, me).await?;
        let row = |row: &&Summary| render::summonses::row(row, heard.get(&row.id), docket.now());
        Ok(json!({ "matches": matches, "cases": view::list(&rows, row) }))
    }

    async fn manifest(&self, id: CaseId) -> Result<Value> {
        Ok(json!(json::manifest(&self.contract, id, self.address()).await?))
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
                json!({ "may_still_spend": left.map(view::wei) }),
            ),
        ))
    }

    async fn withdraw(&self) -> Result<Value> {
        let withdrawn = self.operator()?.withdraw(&self.contract).await?;
        let result = withdrawn.json(&self.session);
        withdrawn.acknowledge(self.operator()?);
        Ok(result)
    }

    async fn act(&self, step: Step) -> Result<Value> {
        let id = step.case;
        let performed = self.perform(Order::Act(step)).await?;
        Ok(view::merged(performed, json!({ "case": self.manifest(id).await.ok() })))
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
