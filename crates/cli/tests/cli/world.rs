//! A sandbox node in a process of its own, and people who use the command against it.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};

use std::time::{Duration, Instant};

use client::{Http, Key, Transport};
use normalize::Forge;
use serde_json::Value;
use tempfile::TempDir;

use crate::forge::StandIn;
use crate::github::GitHub;

pub(crate) const GEN: u128 = 10u128.pow(18);
pub(crate) const CREATOR: Person = Person(1);
pub(crate) const WORKER: Person = Person(2);
pub(crate) const OTHER: Person = Person(3);
pub(crate) const JURORS: [Person; 3] = [Person(4), Person(5), Person(6)];
/// More jurors than seats, so that each hearing needs a draw.
pub(crate) const ROSTER: [Person; 7] =
    [Person(4), Person(5), Person(6), Person(14), Person(15), Person(16), Person(17)];

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Person(u8);

impl Person {
    pub(crate) fn key(self) -> Key {
        Key::from_bytes(&[self.0; 32]).unwrap()
    }

    pub(crate) fn address(self) -> String {
        self.key().address().to_string()
    }
}

/// A child process that does not outlive its test.
pub(crate) struct Running(pub(crate) Child);

impl Drop for Running {
    fn drop(&mut self) {
        self.0.kill().ok();
        self.0.wait().ok();
    }
}

pub(crate) struct World {
    pub(crate) rpc: String,
    pub(crate) home: TempDir,
    /// The node and every command read this in place of the real one.
    pub(crate) github: GitHub,
    pub(crate) gitlab: StandIn,
    pub(crate) codeberg: StandIn,
    _node: Running,
}

pub(crate) fn proofworks() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_proofworks"));
    command.env_clear().stdin(Stdio::null());
    command
}

pub(crate) fn jurors() -> String {
    JURORS.map(Person::address).join(",")
}

/// Splits a command line at spaces, except inside single quotes.
fn words(line: &str) -> Vec<&str> {
    let split =
        |(place, part)| if place % 2 == 1 { vec![part] } else { str::split_whitespace(part).collect() };
    line.split('\'').enumerate().flat_map(split).collect()
}

impl World {
    pub(crate) fn new() -> Self {
        Self::with("")
    }

    /// A node started with these flags, on which the creator, the worker and one other hold 100 GEN.
    pub(crate) fn with(flags: &str) -> Self {
        Self::with_roster(&JURORS, flags)
    }

    pub(crate) fn with_roster(roster: &[Person], flags: &str) -> Self {
        let github = GitHub::start();
        let [gitlab, codeberg] = [Forge::GitLab, Forge::Codeberg].map(StandIn::start);
        let jurors = roster.iter().map(|juror| juror.address()).collect::<Vec<_>>().join(",");
        let line = format!(
            "node --port 0 --github {} --codeberg {} --jurors {jurors} {flags}",
            github.server.url, codeberg.server.url
        );
        let mut node = Running(
            proofworks()
                .args(words(&line))
                .env("PROOFWORKS_GITLAB", &gitlab.server.url)
                .stdout(Stdio::piped())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        let mut first = String::new();
        BufReader::new(node.0.stdout.as_mut().unwrap()).read_line(&mut first).unwrap();
        let rpc = serde_json::from_str::<Value>(&first).unwrap()["rpc"].as_str().unwrap().into();
        let world = Self { rpc, home: TempDir::new().unwrap(), github, gitlab, codeberg, _node: node };
        [CREATOR, WORKER, OTHER].into_iter().for_each(|person| drop(world.json(person, "faucet")));
        world
    }

    /// The command with no key.
    pub(crate) fn anonymous(&self, line: &str) -> Command {
        let mut command = proofworks();
        command.args(words(line)).env("PROOFWORKS_RPC", &self.rpc).env("PROOFWORKS_HOME", self.home.path());
        command.env("PROOFWORKS_GITHUB", &self.github.server.url);
        command.env("PROOFWORKS_GITLAB", &self.gitlab.server.url);
        command.env("PROOFWORKS_CODEBERG", &self.codeberg.server.url);
        command
    }

    pub(crate) fn command(&self, person: Person, line: &str) -> Command {
        let mut command = self.anonymous(line);
        command.env("PROOFWORKS_KEY", person.key().export());
        command
    }

    pub(crate) fn run(&self, person: Person, line: &str) -> Output {
        self.command(person, line).output().unwrap()
    }

    /// What a command that succeeds prints.
    pub(crate) fn text(&self, person: Person, line: &str) -> String {
        stdout(self.run(person, line))
    }

    /// Runs a command with `--yes --json`, and expects it to succeed.
    pub(crate) fn json(&self, person: Person, line: &str) -> Value {
        serde_json::from_str(&self.text(person, &format!("{line} --yes --json"))).unwrap()
    }

    /// Runs a command that the contract must refuse, and gives the code.
    pub(crate) fn refusal(&self, person: Person, line: &str) -> Value {
        let output = self.run(person, &format!("{line} --yes --json"));
        assert_eq!(output.status.code(), Some(3), "{output:?}");
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["error"]["code"].take()
    }

    /// Opens a case of 10 GEN whose proof must say "done".
    pub(crate) fn open(&self, flags: &str) -> u64 {
        let terms = "--title 'Say it' --criteria 'The proof text must say done' --evidence text --reward 10";
        self.json(CREATOR, &format!("open {terms} {flags}"))["id"].as_u64().unwrap()
    }

    /// Opens a bounty of 10 GEN for a pull request that adds `fixed()`.
    pub(crate) fn open_on_repository(&self, flags: &str) {
        let terms = "--title Fix --criteria 'The diff adds `fixed()`' --repo acme/widget --reward 10";
        self.json(CREATOR, &format!("open {terms} {flags}"));
    }

    /// Moves the node's clock on, and gives its time.
    pub(crate) fn advance(&self, length: &str) -> u64 {
        self.json(OTHER, &format!("sandbox advance {length}"))["now"].as_u64().unwrap()
    }

    pub(crate) fn status(&self, case: u64) -> Value {
        self.json(OTHER, &format!("show {case}"))["status"].take()
    }

    pub(crate) fn balance(&self, person: Person) -> u128 {
        self.json(person, "account")["balance"].as_str().unwrap().parse().unwrap()
    }

    /// Calls the node directly, for what no user would do.
    pub(crate) fn rpc(&self, method: &'static str, params: &str) -> String {
        let request = format!(r#"{{"jsonrpc":"2.0","id":1,"method":"{method}","params":[{params}]}}"#);
        let reply = post(&self.rpc, &request);
        assert!(reply["error"].is_null(), "{reply}");
        reply["result"].to_string()
    }

    /// How many transactions the node has taken from this person.
    pub(crate) fn sent_by(&self, person: Person) -> u64 {
        let count = self.rpc("eth_getTransactionCount", &format!(r#""{}","pending""#, person.address()));
        u64::from_str_radix(count.trim_matches('"').trim_start_matches("0x"), 16).unwrap()
    }

    /// Holds transactions at PENDING, starts the command, and kills it once the node has its transaction.
    pub(crate) fn interrupt(&self, person: Person, line: &str) {
        let before = self.sent_by(person);
        self.rpc("sandbox_pause", "true");
        let _running =
            Running(self.command(person, line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let deadline = Instant::now() + Duration::from_secs(120);
        while self.sent_by(person) == before {
            assert!(Instant::now() < deadline, "nothing was sent");
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    /// Starts the command, lets transactions run once it has said `cue` on stderr, and gives what it prints.
    pub(crate) fn resume(&self, command: Command, cue: &str) -> String {
        self.when_it_says(command, cue, || drop(self.rpc("sandbox_pause", "false")))
    }

    /// Starts the command, does `then` once it has said `cue` on stderr, and gives what it prints.
    pub(crate) fn when_it_says(&self, mut command: Command, cue: &str, then: impl FnOnce()) -> String {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
        assert!(lines.any(|line| line.unwrap().contains(cue)), "it never said {cue}");
        then();
        stdout(child.wait_with_output().unwrap())
    }
}

/// Posts JSON from a thread of its own, since the caller may be inside a runtime.
pub(crate) fn post(url: &str, body: &str) -> Value {
    let exchange = || {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(Http::new().unwrap().post(url, body.into())).unwrap().body
    };
    serde_json::from_str(&std::thread::scope(|scope| scope.spawn(exchange).join().unwrap())).unwrap()
}

pub(crate) fn stdout(output: Output) -> String {
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}
