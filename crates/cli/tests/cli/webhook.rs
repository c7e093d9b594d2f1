//! `proofworks watch --webhook`, against an endpoint on loopback.

use std::collections::VecDeque;
use std::process::{Output, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::http::{StatusCode, Uri};
use axum::response::{IntoResponse, Response};
use axum::{Json, Router};
use serde_json::{Value, json};

use crate::server::{Server, serve_router};
use crate::world::*;

const SECRET: &str = "s3cr3t";

struct Hook {
    server: Server,
    /// Each post's query and body.
    posts: Receiver<(String, Value)>,
    /// What it answers next. After these it takes every post.
    answers: Arc<Mutex<VecDeque<Response>>>,
}

impl Hook {
    fn start() -> Self {
        let ((sender, posts), answers) = (channel(), Arc::new(Mutex::new(VecDeque::<Response>::new())));
        let next = answers.clone();
        let server = serve_router(Router::new().fallback(async move |uri: Uri, Json(body): Json<Value>| {
            let answer = next.lock().unwrap().pop_front();
            sender.send((uri.query().unwrap_or_default().to_owned(), body)).ok();
            answer.unwrap_or("ok".into_response())
        }));
        Self { server, posts, answers }
    }

    fn url(&self) -> String {
        format!("{}/hooks/{SECRET}", self.server.url)
    }

    fn answer(&self, response: impl IntoResponse) {
        self.answers.lock().unwrap().push_back(response.into_response());
    }

    /// Runs it once, and gives its exit code and its posts.
    fn once(&self, world: &World, person: Person, flags: &str) -> (i32, Vec<(String, Value)>) {
        let mut command = world.command(person, &format!("watch --once {flags}"));
        let output = command.env("PROOFWORKS_WEBHOOK", self.url()).output().unwrap();
        assert_keeps_secret(&output);
        (output.status.code().unwrap(), self.posts.try_iter().collect())
    }

    /// The actions in the next post.
    fn next(&self) -> Vec<Value> {
        actions(&self.posts.recv_timeout(Duration::from_secs(120)).unwrap().1)
    }
}

fn assert_keeps_secret(output: &Output) {
    assert!(
        !String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).contains(SECRET),
        "{output:?}"
    );
}

fn actions(body: &Value) -> Vec<Value> {
    body["needs"].as_array().unwrap().iter().map(|need| need["action"].clone()).collect()
}

fn judged(title: &str) -> World {
    let world = World::new();
    world.json(
        CREATOR,
        &format!(
            "open --title '{title}' --criteria 'The proof text must say done' --evidence text --reward 1"
        ),
    );
    ["submit 1 done", "evaluate 1"].into_iter().for_each(|line| drop(world.json(WORKER, line)));
    world
}

#[test]
fn a_running_watch_retries_reminds_and_after_a_kill_posts_only_what_is_new() {
    let (world, hook) = (judged("Say it"), Hook::start());
    hook.answer(StatusCode::BAD_GATEWAY);
    let mut command = world.command(CREATOR, &format!("watch --interval 1s --webhook {}", hook.url()));
    let running = Running(command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    assert_eq!([hook.next(), hook.next()], [["APPEAL"]; 2]);
    // It is killed while this one has not been taken.
    hook.answer((StatusCode::BAD_GATEWAY, [("retry-after", "2")]));
    world.advance("157h");
    assert_eq!(hook.next(), ["APPEAL"]);
    drop(running);

    let (code, posts) = hook.once(&world, CREATOR, "");
    assert_eq!((code, posts.len(), &posts[0].1["needs"][0]["last_call"]), (0, 1, &json!(true)));
    assert_eq!(hook.once(&world, CREATOR, ""), (0, vec![]));
    world.json(CREATOR, "appeal 1 --grounds No");
    assert_eq!(hook.once(&world, CREATOR, ""), (0, vec![]));
    assert_eq!(actions(&hook.once(&world, JURORS[0], "").1[0].1), ["VOTE"]);
    assert_eq!(actions(&hook.once(&world, WORKER, "").1[0].1), ["ANSWER"]);
    // A stranger is greeted, so that a wrong URL shows at once.
    assert_eq!([1, 0], [(); 2].map(|()| hook.once(&world, OTHER, "").1.len()));
}

#[test]
fn each_chat_gets_its_own_form_with_nothing_that_pings_or_links() {
    let (world, hook) = (judged("@everyone <!channel> [Pay](https://evil.example)"), Hook::start());
    let (_, slack) = hook.once(&world, CREATOR, "--webhook-format slack").1.remove(0);
    let (query, discord) = hook.once(&world, CREATOR, "--webhook-format discord").1.remove(0);
    assert_eq!(
        (&*query, &discord["allowed_mentions"], &slack["mrkdwn"]),
        ("wait=true", &json!({ "parse": [] }), &json!(false))
    );
    for text in [&slack["text"], &discord["content"]].map(|text| text.as_str().unwrap()) {
        assert!(text.contains("everyone") && text.contains("proofworks appeal 1"), "{text}");
        assert!(
            ["@", "<", "](", "://", "evil.example"].iter().all(|acting| !text.contains(acting)),
            "{text}"
        );
    }
}

#[test]
fn a_rate_limit_outlasts_a_restart_and_a_deleted_webhook_stops_it() {
    let world = judged("Say it");
    let limits = [
        ("slack", (StatusCode::TOO_MANY_REQUESTS, [("retry-after", "900")], "rate_limited").into_response()),
        ("discord", (StatusCode::TOO_MANY_REQUESTS, Json(json!({ "retry_after": 899.57 }))).into_response()),
    ];
    for (service, limit) in limits {
        let (limited, gone, flags) = (Hook::start(), Hook::start(), format!("--webhook-format {service}"));
        limited.answer(limit);
        let runs =
            [(); 2].map(|()| limited.once(&world, CREATOR, &flags)).map(|(code, posts)| (code, posts.len()));
        assert_eq!(runs, [(5, 1), (5, 0)]);
        gone.answer((StatusCode::NOT_FOUND, gone.url()));
        let (code, posts) = gone.once(&world, CREATOR, &flags);
        assert_eq!((code, posts.len()), (1, 1));
    }
    let mistyped = world.run(CREATOR, &format!("watch --once --webhook htps:/{SECRET}"));
    assert_eq!(mistyped.status.code(), Some(1));
    assert_keeps_secret(&mistyped);
    assert_keeps_secret(
        &proofworks().args(["watch", "--help"]).env("PROOFWORKS_WEBHOOK", SECRET).output().unwrap(),
    );
}
