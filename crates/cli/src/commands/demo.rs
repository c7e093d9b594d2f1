//! `proofworks demo`: two cases from funding to payout, on a sandbox inside this process.

use std::rc::Rc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use client::{Account, Client, Contract, Key, Network, Pending, Reply, Transport, Until};
use console::style;
use escrow::{Action, CaseId, Command, EvidenceKind, Grading, MilestoneTerms, Proof, Terms, Wei};
use normalize::WEI_PER_GEN as GEN;
use sandbox::native::{Handle, Options};
use serde_json::json;
use workflow::format::amount;
use workflow::json;

use crate::commands::show;
use crate::render::paint;
use crate::render::{output, view};

struct Embedded(Handle);

impl Transport for Embedded {
    fn post<'a>(&'a self, _: &'a str, body: String) -> Pending<'a, Result<Reply, String>> {
        Box::pin(async move { Ok(Reply::ok(self.0.handle(&body).await)) })
    }

    fn sleep(&self, millis: u64) -> Pending<'_, ()> {
        Box::pin(tokio::time::sleep(Duration::from_millis(millis)))
    }

    fn now(&self) -> u64 {
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().as_secs()
    }
}

struct Demo {
    contract: Contract,
    creator: Account,
    worker: Account,
}

pub(crate) async fn run() -> Result<()> {
    let node = sandbox::native::start(Options::default()).await?;
    let address = node.contract();
    let client = Client::new(Rc::new(Embedded(node)), Network::sandbox());
    let [creator, worker] = [(); 2].map(|()| Account::Key(Key::random()));
    client.faucet(&[creator.address()], 100 * GEN).await?;
    let demo = Demo { contract: Contract::new(client.clone(), address), creator, worker };
    say(
        "The real contract runs here in a sandbox with five validators. They judge with the offline\nchecker, which reads criteria literally and is not AI. Nothing is saved or sent anywhere.",
    );

    let ids = [demo.bounty().await?, demo.project().await?];
    say(&format!("\n{}", style("Payout").bold()));
    demo.send("Worker", &demo.worker, Command::Withdraw, 0).await?;
    demo.send("Creator", &demo.creator, Command::Withdraw, 0).await?;
    let balances = client.balances(&[demo.creator.address(), demo.worker.address(), address]).await?;
    if output::is_json() {
        let (cases, overview) = demo.contract.cases(&ids).await?;
        return output::json(&json!({
            "cases": view::list(&cases, |case| json::case(case, None, overview.now)),
            "balances": { "creator": view::wei(balances[0]), "worker": view::wei(balances[1]), "contract": view::wei(balances[2]) },
        }));
    }
    out!(
        "\nThe creator began with 100 GEN and holds {}. The worker holds {}, and the contract {}.",
        amount(balances[0]),
        amount(balances[1]),
        amount(balances[2])
    );
    out!("To try your own, start `proofworks node` and see `proofworks open --help`.");
    Ok(())
}

impl Demo {
    async fn bounty(&self) -> Result<CaseId> {
        say(&format!("\n{}", style("A bounty").bold()));
        let terms = Terms {
            title: "Write the release note".into(),
            criteria: "The text must mention \"faster search\".\nThe text must mention \"dark theme\"."
                .into(),
            evidence: EvidenceKind::Text,
            ..Terms::default()
        };
        let id = self.open(terms, 5 * GEN).await?;
        self.act("Worker", id, None, Action::Claim).await?;
        self.deliver(id, None, "Version 2 brings faster search and a dark theme.").await?;
        self.conclude(id).await
    }

    async fn project(&self) -> Result<CaseId> {
        say(&format!("\n{}", style("A graded project").bold()));
        let part = |title: &str, topics: &[&str], share| {
            let criteria: Vec<String> =
                topics.iter().map(|topic| format!("The text must mention \"{topic}\".")).collect();
            MilestoneTerms { title: title.into(), criteria: criteria.join("\n"), share }
        };
        let terms = Terms {
            title: "Document the command line".into(),
            evidence: EvidenceKind::Text,
            grading: Grading::Graded,
            milestones: vec![
                part("Quick start", &["install"], 40),
                part("Reference", &["flags", "exit codes", "completions"], 60),
            ],
            ..Terms::default()
        };
        let id = self.open(terms.assigned_to(Some(self.worker.address())), 10 * GEN).await?;
        self.deliver(id, Some(1), "First install it, then run the demo.").await?;
        self.deliver(id, Some(2), "A table of flags and one of exit codes.").await?;
        // The worker could appeal a part payment, so it settles early only if they accept it too.
        self.act("Worker", id, Some(2), Action::Finalize).await?;
        self.conclude(id).await
    }

    async fn open(&self, terms: Terms, reward: Wei) -> Result<CaseId> {
        let id = self.send("Creator", &self.creator, Command::Open { terms, reward }, reward).await?;
        id.as_u64().context("The contract returned no case number.")
    }

    async fn deliver(&self, id: CaseId, milestone: Option<u32>, text: &str) -> Result<()> {
        self.act("Worker", id, milestone, Action::Submit(Proof { url: String::new(), text: text.into() }))
            .await?;
        self.act("Worker", id, milestone, Action::Evaluate).await?;
        let case = self.contract.case(id).await?;
        let outcome = show::outcome(&case, case.index_of(milestone)?, self.contract.client().now());
        say(&format!("\n  {}\n", outcome.join("\n  ")));
        self.act("Creator", id, milestone, Action::Finalize).await
    }

    async fn conclude(&self, id: CaseId) -> Result<CaseId> {
        let summary = self.contract.case(id).await?.summary();
        say(&format!("  {}", paint::headline(&summary, self.contract.client().now())));
        Ok(id)
    }

    async fn act(&self, role: &str, case: CaseId, milestone: Option<u32>, action: Action) -> Result<()> {
        let account = if role == "Worker" { &self.worker } else { &self.creator };
        self.send(role, account, Command::Act { case, milestone, action }, 0).await.map(drop)
    }

    async fn send(
        &self,
        role: &str,
        account: &Account,
        command: Command,
        value: Wei,
    ) -> Result<calldata::Value> {
        let client = self.contract.client();
        let quote = client.quote(account.address(), self.contract.write(&command, value).await?).await?;
        let mut record = client.submit(account, &quote, None, &|_| Ok(())).await?;
        client.follow(&mut record, Until::Done, &|_| ()).await?;
        let returned = record.result()?.clone();
        let agreed = record.votes.iter().filter(|vote| vote.ballot == client::Ballot::Agree).count();
        let moved = value + record.transfers.iter().map(|transfer| transfer.value).sum::<Wei>();
        let what =
            if moved > 0 { format!("{}, {}", record.label, amount(moved)) } else { record.label.clone() };
        say(&format!(
            "  {role:<8} {what:<46} {}",
            style(format!("{agreed} of {} agree", record.votes.len())).dim()
        ));
        Ok(returned)
    }
}

fn say(text: &str) {
    if !output::is_json() {
        out!("{text}");
    }
}
