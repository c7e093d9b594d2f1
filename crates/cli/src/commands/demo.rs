//! `proofworks demo`: a race, a project and a dispute from funding to payout, on a sandbox inside this process.

use std::rc::Rc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use anyhow::{Context, Result};
use client::{Account, Address, Client, Contract, Key, Network, Pending, Record, Reply, Transport, Until};
use console::style;
use escrow::{Act, Action, CaseId, Command, EvidenceKind, Grading, MilestoneTerms, Proof, Terms, Wei};
use normalize::WEI_PER_GEN as GEN;
use sandbox::Config;
use sandbox::native::{Handle, Options};
use sandbox::samples::REPOSITORY;
use serde_json::json;
use workflow::format::{self, amount};
use workflow::hearing::latest_hearing;
use workflow::json;
use workflow::next_step::race;

use crate::context::controls;
use crate::render::case::entry;
use crate::render::{output, paint, view};

/// In the sandbox's sample repository.
const OPEN_PULL: u64 = 28;
const MERGED_PULL: u64 = 29;
/// Each is repeated to make a juror's address.
const ROSTER: [u8; 5] = [0x11, 0x22, 0x33, 0x44, 0x55];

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
    let config = Config { jurors: ROSTER.map(Address::repeat_byte).into(), ..Config::default() };
    let node = sandbox::native::start(Options { config, ..Options::default() }).await?;
    let address = node.contract();
    let client = Client::new(Rc::new(Embedded(node)), Network::sandbox());
    let [creator, worker] = [(); 2].map(|()| Account::Key(Key::random()));
    client.faucet(&[creator.address()], 100 * GEN).await?;
    let demo = Demo { contract: Contract::new(client.clone(), address), creator, worker };
    say(
        "The real contract runs here in a sandbox with five validators. They judge with the offline\nchecker, which reads criteria literally and is not AI. Nothing is saved or sent anywhere.",
    );

    let (bounty, author) = demo.bounty().await?;
    let project = demo.project().await?;
    let (dispute, jurors) = demo.dispute().await?;
    let ids = [bounty, project, dispute];
    say(&format!("\n{}", style("Payout").bold()));
    tell("Author", &controls::send_as(&demo.contract, author, &Command::Withdraw).await?, 0);
    for juror in jurors {
        tell("Juror", &controls::send_as(&demo.contract, juror, &Command::Withdraw).await?, 0);
    }
    demo.send("Worker", &demo.worker, Command::Withdraw, 0).await?;
    demo.send("Creator", &demo.creator, Command::Withdraw, 0).await?;
    let balances = client.balances(&[demo.creator.address(), demo.worker.address(), address, author]).await?;
    if output::is_json() {
        let (cases, overview) = demo.contract.cases(&ids).await?;
        return output::json(&json!({
            "cases": view::list(&cases, |case| json::case(case, None, overview.now)),
            "balances": { "creator": view::wei(balances[0]), "worker": view::wei(balances[1]), "contract": view::wei(balances[2]), "author": view::wei(balances[3]) },
        }));
    }
    out!(
        "\nThe creator began with 100 GEN and holds {}. The author holds {}, the worker {} and the contract {}.",
        amount(balances[0]),
        amount(balances[3]),
        amount(balances[1]),
        amount(balances[2])
    );
    out!("To try your own, start `proofworks node` and see `proofworks open --help`.");
    Ok(())
}

impl Demo {
    /// Gives the case, and the author whom it paid.
    async fn bounty(&self) -> Result<(CaseId, Address)> {
        say(&format!("\n{}", style("A bounty on a fictional repository, with two pull requests").bold()));
        let terms = Terms {
            title: "Wrap long lines".into(),
            criteria: "The diff adds \"fn wrap\".\nThe diff touches tests/wrap.rs.".into(),
            repository: REPOSITORY.into(),
            must_be_merged: true,
            ..Terms::default()
        };
        let id = self.open(terms, 5 * GEN).await?;
        for number in [OPEN_PULL, MERGED_PULL] {
            let proof =
                Proof { url: format!("https://github.com/{REPOSITORY}/pull/{number}"), text: String::new() };
            self.act("Anyone", Act::new(id, None, Action::Submit(proof))).await?;
        }
        let on_merged = |action| Act { entry: Some(2), ..Act::new(id, None, action) };
        self.act("Anyone", on_merged(Action::Evaluate)).await?;

        let (case, now) = self.contract.stored_case(id).await?;
        say("");
        for runner in race(&case, 0, None, now) {
            say(&format!("  {}\n    {}: {}", entry::headline(&case, &runner), runner.name, runner.note));
        }
        let winner = case.leading_entry(0).context("No entry is ahead.")?;
        let wait = case.terms.window(true, 100);
        controls::advance(self.contract.client(), wait).await?;
        say(&format!("\n  Nobody appeals within {}.", format::length(wait)));
        self.act("Anyone", on_merged(Action::Finalize)).await?;
        Ok((self.conclude(id).await?, winner.payee().context("The author has no address.")?))
    }

    async fn project(&self) -> Result<CaseId> {
        say(&format!("\n{}", style("A graded project").bold()));
        let part = |title: &str, topics: &[&str], share| {
            let criteria: Vec<String> =
                topics.iter().map(|topic| format!("The text must mention \"{topic}\".")).collect();
            MilestoneTerms::new(title.into(), criteria.join("\n"), share)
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
        self.act("Worker", Act::new(id, Some(2), Action::Finalize)).await?;
        self.conclude(id).await
    }

    /// Gives the case, and the jurors who earned a fee.
    async fn dispute(&self) -> Result<(CaseId, Vec<Address>)> {
        say(&format!("\n{}", style("A dispute, before jurors drawn from a roster of five").bold()));
        let terms = Terms {
            title: "Announce the release".into(),
            criteria: "The text must mention \"upgrade\".".into(),
            evidence: EvidenceKind::Text,
            ..Terms::default()
        };
        let id = self.open(terms.assigned_to(Some(self.worker.address())), 5 * GEN).await?;
        let act = |action| Act::new(id, None, action);
        let text = "Version 2 is out. To upgrade, install it over the old one.".into();
        self.act("Worker", act(Action::Submit(Proof { url: String::new(), text }))).await?;
        self.act("Worker", act(Action::Evaluate)).await?;
        let appeal = act(Action::Appeal { grounds: "I hoped for something longer.".into() });
        let (case, now) = self.contract.stored_case(id).await?;
        let bond = case.offer_for(&appeal, self.creator.address(), now)?.value;
        self.send("Creator", &self.creator, Command::Act(appeal), bond).await?;
        self.act("Worker", act(Action::Answer { text: "The criteria ask for no length.".into() })).await?;

        let hearing = async || {
            let (case, now) = self.contract.stored_case(id).await?;
            anyhow::Ok((latest_hearing(&case, &case.entries[0], now).context("There is no hearing.")?, now))
        };
        let (opened, now) = hearing().await?;
        controls::advance(self.contract.client(), opened.waits_until(now).unwrap_or(now) - now).await?;
        say("\n  A day passes, and the sandbox's beacon gives the seed for the draw.");
        self.act("Anyone", act(Action::Draw)).await?;
        let jurors: Vec<Address> = hearing().await?.0.seats.iter().take(2).map(|seat| seat.juror).collect();
        for juror in &jurors {
            let vote = act(Action::Vote { payout: 100, reason: "It meets the criteria.".into() });
            tell("Juror", &controls::send_as(&self.contract, *juror, &Command::Act(vote)).await?, 0);
        }
        let (case, now) = self.contract.stored_case(id).await?;
        say(&format!("\n  {}\n", entry::one(&case, 1, None, now).join("\n  ")));
        self.act("Anyone", act(Action::Finalize)).await?;
        Ok((self.conclude(id).await?, jurors))
    }

    async fn open(&self, terms: Terms, reward: Wei) -> Result<CaseId> {
        let id = self.send("Creator", &self.creator, Command::open(terms, reward), reward).await?;
        id.as_u64().context("The contract returned no case number.")
    }

    async fn deliver(&self, id: CaseId, milestone: Option<u32>, text: &str) -> Result<()> {
        let act = |action| Act::new(id, milestone, action);
        self.act("Worker", act(Action::Submit(Proof { url: String::new(), text: text.into() }))).await?;
        self.act("Worker", act(Action::Evaluate)).await?;
        let (case, now) = self.contract.stored_case(id).await?;
        say(&format!("\n  {}\n", entry::one(&case, case.entry_count, None, now).join("\n  ")));
        self.act("Creator", act(Action::Finalize)).await
    }

    async fn conclude(&self, id: CaseId) -> Result<CaseId> {
        let summary = self.contract.case(id).await?.summary();
        say(&format!("  {}", paint::headline(&summary, self.contract.client().chain_time())));
        Ok(id)
    }

    async fn act(&self, role: &str, act: Act) -> Result<()> {
        let account = match role {
            "Creator" => &self.creator,
            "Worker" => &self.worker,
            _ => &Account::Key(Key::random()),
        };
        self.send(role, account, Command::Act(act), 0).await.map(drop)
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
        tell(role, &record, value);
        Ok(returned)
    }
}

fn tell(role: &str, record: &Record, value: Wei) {
    let agreed = record.votes.iter().filter(|vote| vote.ballot == client::Ballot::Agree).count();
    let moved = value + record.transfers.iter().map(|transfer| transfer.value).sum::<Wei>();
    let what = if moved > 0 { format!("{}, {}", record.label, amount(moved)) } else { record.label.clone() };
    say(&format!(
        "  {role:<8} {what:<46} {}",
        style(format!("{agreed} of {} agree", record.votes.len())).dim()
    ));
}

fn say(text: &str) {
    if !output::is_json() {
        out!("{text}");
    }
}
