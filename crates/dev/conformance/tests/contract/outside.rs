//! Stand-ins for GitHub, other hosts and the validators' model.

use checker::{Ruling, rule_by_hand};
use escrow::SourceKind;
use sandbox::{Prompt, Request, Response};
use serde_json::json;
use simulator::{Answer, Link};

use crate::harness::*;

pub(crate) fn on_issue() -> Terms {
    let source_url = "https://github.com/acme/widget/issues/100".into();
    Terms { source: SourceKind::Issue, source_url, evidence: EvidenceKind::Pull, ..bounty() }
}

pub(crate) fn pull(number: u64) -> Action {
    Action::Submit(Proof {
        url: format!("https://github.com/acme/widget/pull/{number}"),
        text: String::new(),
    })
}

pub(crate) fn path(request: &Request) -> &str {
    request.url.trim_start_matches(normalize::GITHUB_API).split('?').next().unwrap()
}

/// A web in which every page, and every pull request of acme/widget, is as `link` says.
pub(crate) fn web(request: &Request, link: Link, author: Address) -> Response {
    let (commit, description) = match link {
        Link::Unreachable => return Response::new(503, ""),
        Link::Missing => return Response::new(404, ""),
        Link::Unauthored => (0, String::new()),
        Link::Commit(commit) => (commit, normalize::authorship_line(author)),
    };
    let Some(resource) = path(request).strip_prefix("/repos/acme/widget/") else {
        let headers = vec![("content-type".into(), "text/plain".into())];
        return Response { status: 200, headers, body: format!("Version {commit} is done.").into() };
    };
    let body = match resource.split_once('/') {
        Some(("issues", _)) => json!({
            "title": "Crash on empty input",
            "body": "Steps to crash",
            "repository_url": "https://api.github.com/repos/acme/widget",
        }),
        Some(("pulls", number)) => json!({
            "number": number.parse::<u64>().unwrap(),
            "title": "Handle empty input",
            "body": description,
            "state": "open",
            "base": {"sha": "a".repeat(40), "repo": {"id": 7, "full_name": "acme/widget"}},
            "head": {"sha": format!("{commit:040x}")},
        }),
        Some(("compare", commits)) => {
            json!({"files": [{"filename": "src/parse.rs", "patch": format!("@@ -1 +1 @@\n+// {commits}")}]})
        }
        _ => return Response::new(404, ""),
    };
    Response::new(200, body.to_string())
}

pub(crate) fn model(prompt: &Prompt, answer: Answer) -> Result<String, String> {
    let ruling = match answer {
        Answer::Pays(percent) => Ruling::Payout { percent, reason: "As scripted.".into() },
        Answer::Revision => Ruling::Revision { request: "Add a test.".into() },
        Answer::Outage => return Err("The model is down.".into()),
    };
    rule_by_hand(&prompt.text, &ruling).map_err(|why| why.to_string())
}

impl Harness {
    pub(crate) fn serve(&mut self, link: Link, author: Address) {
        self.kit.on_web(move |request, _| Ok(web(request, link, author)));
    }

    pub(crate) fn answer(&mut self, answer: Answer) {
        self.kit.on_prompt(move |prompt, _| model(prompt, answer));
    }
}
