//! The tools, and what each does.

use anyhow::{Context, Result};
use client::Contract;
use escrow::{Action, CaseId, Command, Proof};
use rmcp::model::{JsonObject, Tool, ToolAnnotations};
use rmcp::schemars::{self, JsonSchema};
use serde::Deserialize;
use serde_json::{Value, from_value, json};
use workflow::outbox::{Order, Step};
use workflow::search::{Search, Sort};
use workflow::{input, json};

use crate::commands::check;
use crate::context::session::Session;
use crate::context::web::Github;
use crate::render::view;

use crate::send::operator::Operator;

const MOST_ROWS: usize = 100;

pub(super) struct Agent {
    pub(super) session: Session,
    pub(super) contract: Contract,
    /// `None` when it only reads.
    pub(super) operator: Option<Operator>,
    pub(super) github: Github,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Wanted {
    /// Words of the title or repository, #7, a party's address, or the link to a source issue.
    query: Option<String>,
    /// Only this repository, as owner/name or a link; or those with this in their name.
    repository: Option<String>,
    /// The least reward, in GEN, such as "1.5".
    min_reward: Option<String>,
    /// List this account's own cases, in any status, instead of the open ones.
    #[serde(default)]
    mine: bool,
    /// How many to list, richest first. The default is 20 and the most 100.
    limit: Option<usize>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OnCase {
    /// The case's id.
    case: CaseId,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OnMilestone {
    /// The case's id.
    case: CaseId,
    /// Counted from 1. Needed when the case has several.
    milestone: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Work {
    /// The case's id.
    case: CaseId,
    /// Counted from 1. Needed when the case has several.
    milestone: Option<u32>,
    /// The pull request, issue or page. A pull request's number is enough if the case is from GitHub.
    #[serde(default)]
    url: String,
    /// The work itself for text evidence, or a note beside a link.
    #[serde(default)]
    text: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Nothing {}

fn tool<Arguments: JsonSchema + 'static>(
    name: &'static str,
    reads_only: bool,
    description: &'static str,
) -> Tool {
    Tool::new(name, description, JsonObject::new())
        .with_input_schema::<Arguments>()
        .annotate(ToolAnnotations::new().read_only(reads_only))
}

/// Models write null for what they leave out, and do not tell `7` from `"7"`.
fn leniently(arguments: JsonObject) -> Value {
    let read = |(name, value): (String, Value)| {
        let value = match (name.as_str(), value) {
            (_, Value::Null) => return None,
            ("case" | "milestone" | "limit", Value::String(text)) => {
                input::case_number(&text).map_or(text.into(), Value::from)
            }
            ("min_reward", Value::Number(number)) => number.to_string().into(),
            (_, value) => value,
        };
        Some((name, value))
    };
    Value::Object(arguments.into_iter().filter_map(read).collect())
}

impl Agent {
    pub(super) fn tools(&self) -> Vec<Tool> {
        let mut tools = vec![
            tool::<Wanted>("find_work", true, "List open cases with their rewards."),
            tool::<OnCase>(
                "get_manifest",
                true,
                "Read a case: criteria, evidence wanted, stake, verdicts, where it stands, the actions open to this account and its next step. If it gives an authorship_line, the pull request's description must hold that line.",
            ),
            tool::<Work>(
                "check_evidence",
                true,
                "See, for free, what the judge would read and which facts would fail. With no url or text it checks the standing submission.",
            ),
        ];
        if self.operator.is_some() {
            tools.extend([
                tool::<Nothing>("get_account", true, "This account's address, balance, credit, record and remaining spend limit."),
                tool::<OnCase>("claim", false, "Take a case. It puts up the required stake, which is lost if the claim lapses undelivered."),
                tool::<Work>("submit", false, "Hand in work, or a revision of it. A pull request is pinned at its present commit."),
                tool::<OnMilestone>("evaluate", false, "Have the validators judge a submission."),
                tool::<OnMilestone>("finalize", false, "Settle a verdict and withdraw the pay. While the dispute window is open, this accepts the verdict and gives up this account's appeal."),
                tool::<Nothing>("withdraw", false, "Move this account's credit into its balance."),
            ]);
        }
        tools
    }

    pub(super) async fn call(&self, name: &str, arguments: JsonObject) -> Result<Value> {
        let arguments = leniently(arguments);

        match name {
            "find_work" => self.find_work(from_value(arguments)?).await,
            "get_manifest" => self.manifest(from_value::<OnCase>(arguments)?.case).await,
            "check_evidence" => {
                let Work { case, milestone, url, text } = from_value(arguments)?;
                let case = self.contract.case(case).await?;
                Ok(check::check(&case, milestone, self.address(), Proof { url, text }, &self.github)
                    .await?
                    .json(true))
            }
            "get_account" => self.account().await,
            "claim" => self.act(Step::new(from_value::<OnCase>(arguments)?.case, None, Action::Claim)).await,
            "submit" => {
                let Work { case, milestone, url, text } = from_value(arguments)?;
                self.act(Step::new(case, milestone, Action::Submit(Proof { url, text }))).await
            }
            "evaluate" | "finalize" => {
                let OnMilestone { case, milestone } = from_value(arguments)?;
                self.act(Step::new(
                    case,
                    milestone,
                    if name == "evaluate" { Action::Evaluate } else { Action::Finalize },
                ))
                .await
            }
            "withdraw" => self.perform(Order::plain(Command::Withdraw)).await,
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
        Ok(json!({ "matches": matches, "cases": view::list(&rows, |row| json::summary(row)) }))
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
            json!({ "may_still_spend": left.map(view::wei) }),
        ))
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
