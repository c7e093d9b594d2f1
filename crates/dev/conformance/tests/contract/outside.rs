//! Stand-ins for GitHub, other hosts and the validators' model.

use alloy_primitives::hex;
use checker::{Ruling, rule_by_hand};
use escrow::{Author, SourceKind};
use normalize::beacon::CHAIN_HASH;
use sandbox::{NodeKind, Prompt, Request, Response};
use serde_json::{Value as Json, json};
use simulator::{Answer, Forge, Pull, pull_url};

use crate::harness::*;

/// An open bounty that judges unmerged work, and pays its sender.
pub(crate) fn on_issue() -> Terms {
    let source_url = "https://github.com/acme/widget/issues/100".into();
    Terms { source: SourceKind::Issue, source_url, evidence: EvidenceKind::Pull, ..bounty() }
}

pub(crate) fn merge_bounty() -> Terms {
    Terms { must_be_merged: true, ..on_issue() }
}

pub(crate) fn pull(number: u64) -> Action {
    Action::Submit(Proof { url: pull_url(number), text: String::new() })
}

/// A forge whose pull requests 1 to 9 are open, and name this worker.
pub(crate) fn naming(worker: Address) -> Forge {
    Forge { pulls: (1..10).map(|number| (number, Pull::by(1).naming(worker))).collect(), ..Forge::default() }
}

pub(crate) fn path(request: &Request) -> &str {
    request.url.trim_start_matches(normalize::GITHUB_API).split('?').next().unwrap()
}

/// What GitHub, the beacon or any other host, answers while the world is as `forge` says.
pub(crate) fn web(request: &Request, forge: &Forge, contract: Address) -> Response {
    if let Some((_, round)) = request.url.split_once(&format!("/{CHAIN_HASH}/public/")) {
        let round = round.parse().unwrap();
        let body = json!({"round": round, "randomness": hex::encode(forge.beacon.randomness(round))});
        return Response::new(if forge.beacon.is_down { 503 } else { 200 }, body.to_string());
    }
    if forge.is_down {
        return Response::new(503, "");
    }
    if !request.url.starts_with(normalize::GITHUB_API) {
        let headers = vec![("content-type".into(), "text/plain".into())];
        let page = |text: String| Response { status: 200, headers, body: text.into() };
        return forge.page.clone().map_or(Response::new(404, ""), page);
    }
    let parts: Vec<&str> = path(request).split('/').skip(1).collect();
    let body = match parts[..] {
        ["gists", id] => gist(forge, id, contract),
        ["repos", owner, name, ref resource @ ..] => {
            in_repository(forge, &format!("{owner}/{name}"), resource)
        }
        _ => None,
    };
    body.map_or(Response::new(404, ""), |body| Response::new(200, body.to_string()))
}

fn date(time: u64) -> String {
    chrono::DateTime::from_timestamp(time as i64, 0)
        .unwrap()
        .to_rfc3339_opts(chrono::SecondsFormat::Secs, true)
}

fn user(author: Option<&Author>, is_bot: bool) -> Json {
    let (id, login) = author.map_or((10137, "ghost"), |author| (author.id, &author.login));
    json!({"id": id, "login": login, "type": if is_bot { "Bot" } else { "User" }})
}

fn gist(forge: &Forge, id: &str, contract: Address) -> Option<Json> {
    let gist = forge.gists.get(id)?;
    let contract = gist.contract.unwrap_or(contract);
    let text =
        |address| normalize::link_text(&gist.owner.login, address, NodeKind::default().chain_id(), contract);
    Some(json!({
        "owner": user(Some(&gist.owner), false),
        "public": gist.is_public,
        "created_at": date(gist.created_at),
        "files": {"link.txt": {"content": gist.address.map_or("Notes".into(), text)}},
    }))
}

fn in_repository(forge: &Forge, name: &str, resource: &[&str]) -> Option<Json> {
    let id = forge.find_repository(name)?;
    let found = &forge.repositories[&id];
    let repository = json!({"id": id, "full_name": found.name, "default_branch": found.default_branch});
    let pull = |number: &str| forge.pulls.get(&number.parse().ok()?).filter(|pull| pull.repository_id == id);
    Some(match *resource {
        [] => repository,
        ["issues", _] => json!({"title": "Crash on empty input", "body": forge.page.as_ref()?}),
        ["pulls", number] => {
            let pull = pull(number)?;
            json!({
                "number": number.parse::<u64>().unwrap(),
                "title": "A fix",
                "body": pull.worker.map(normalize::authorship_line),
                "user": user(pull.author.as_ref(), pull.is_by_bot),
                "state": if pull.is_closed || pull.merged_at.is_some() { "closed" } else { "open" },
                "merged": pull.merged_at.is_some(),
                "merged_at": pull.merged_at.map(date),
                "merge_commit_sha": format!("{:f>40}", number),
                "changed_files": u8::from(!pull.is_empty),
                "base": {"sha": "a".repeat(40), "ref": pull.branch, "repo": repository},
                "head": {"sha": format!("{:040x}", pull.head)},
            })
        }
        ["pulls", number, "commits"] => {
            let pull = pull(number)?;
            json!([{"author": (!pull.is_copy).then(|| user(pull.author.as_ref(), false))}])
        }
        ["commits", commit] => {
            let number = commit.trim_start_matches('f');
            let named = if pull(number)?.is_copy { "9999" } else { number };
            json!({"commit": {"message": format!("A fix (#{named})")}})
        }
        ["compare", commits] => {
            json!({"files": [{"filename": "src/parse.rs", "patch": format!("@@ -1 +1 @@\n+// {commits}")}]})
        }
        _ => return None,
    })
}

pub(crate) fn model(prompt: &Prompt, answer: Answer) -> Result<String, String> {
    let ruling = match answer {
        Answer::Pays(percent) | Answer::Meets { payout: percent, .. } => {
            Ruling::Payout { percent, reason: "As scripted.".into() }
        }
        Answer::Revision => Ruling::Revision { request: "Add a test.".into() },
        Answer::Outage | Answer::Wait(_) => return Err("The model is down.".into()),
    };
    let mut reply: Json =
        serde_json::from_str(&rule_by_hand(&prompt.text, &ruling).map_err(|why| why.to_string())?).unwrap();
    if let (Answer::Meets { met, payout: 1..100 }, Some(findings)) =
        (answer, reply["findings"].as_array_mut())
    {
        for (position, finding) in findings.iter_mut().enumerate() {
            finding["met"] = if met >> position & 1 == 1 { "MET" } else { "NOT_MET" }.into();
        }
    }
    Ok(reply.to_string())
}

impl Harness {
    pub(crate) fn serve(&mut self, forge: &Forge) {
        let (forge, contract) = (forge.clone(), self.contract);
        self.kit.on_web(move |request, _| Ok(web(request, &forge, contract)));
    }

    pub(crate) fn answer(&mut self, answer: Answer) {
        self.kit.on_prompt(move |prompt, _| model(prompt, answer));
    }
}
