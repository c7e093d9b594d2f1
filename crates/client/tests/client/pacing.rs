//! How many requests the client makes, and how it keeps within a hosted Studio's limits.

use std::cell::RefCell;
use std::rc::Rc;

use calldata::Call;
use client::*;
use futures_util::FutureExt;
use serde_json::json;

use crate::mock::{self, CONTRACT, Fault, Mock, error, forget, http, ok};
use crate::studio::{key, ping, studio, submit};

/// The most that any window of this length held, where `weigh` says what a request counts for.
fn peak(mock: &Mock, seconds: u64, weigh: fn(&str) -> usize) -> usize {
    let posted = mock.posted.borrow();
    let from = |start: u64| {
        let window = posted.iter().filter(|(at, _)| (start..start + seconds * 1000).contains(at));
        window.map(|(_, body)| weigh(body)).sum()
    };
    posted.iter().map(|(at, _)| from(*at)).max().unwrap()
}

async fn ask(client: &Client, times: usize) {
    client.node().await.unwrap();
    for _ in 0..times {
        client.balance(CONTRACT).await.unwrap();
    }
}

#[tokio::test]
async fn a_hosted_studio_is_asked_as_often_as_it_allows_and_no_more() {
    let mock = studio().1;
    let client = mock.client();
    client.set_patience(3600);
    ask(&client, 29).await;
    assert_eq!(mock.elapsed(), 0);
    for turn in 0..600 {
        client.read_all(CONTRACT, &vec![ping(); 1 + turn % 5]).await.unwrap();
        client.sleep(turn as u64 % 7 * 150).await;
    }
    let runs = peak(&mock, 10, |body| body.matches("gen_call").count());
    assert_eq!((runs, peak(&mock, 60, |_| 1), peak(&mock, 3600, |_| 1)), (20, 30, 500));
    assert!(mock.elapsed() < 3600 + 6 * 60, "{}", mock.elapsed());
}

#[tokio::test]
async fn a_wait_for_room_is_announced_and_one_beyond_patience_is_an_error() {
    let mock = studio().1;
    let (client, waits) = (mock.client(), Rc::new(RefCell::new(Vec::new())));
    let seen = waits.clone();
    client.on_wait(move |cause, millis| seen.borrow_mut().push((cause == Wait::Room, millis)));
    ask(&client, 29).await;
    mock.pass(20);
    client.set_patience(40);
    assert_eq!(client.balance(CONTRACT).await, Err(Error::RateLimited { retry_after: 41 }));
    client.set_patience(41);
    ask(&client, 1).await;
    assert_eq!((&waits.borrow()[..], mock.posts()), (&[(true, 41_000)][..], 31));
}

#[tokio::test]
async fn only_a_node_with_limits_is_waited_for() {
    let says = |has_limits| ok(json!({ "hasLimits": has_limits }));
    for (traffic, seconds) in [(error(-32601, "Method not found"), 0), (says(false), 0), (says(true), 61)] {
        let mock = Mock::new(move |method, _| match method {
            "eth_chainId" => ok("0xeec7"),
            "sandbox_traffic" => traffic.clone(),
            _ => mock::legacy_studio(method),
        });
        ask(&mock.client(), 40).await;
        assert_eq!(mock.elapsed(), seconds);
    }
}

#[tokio::test]
async fn a_newer_studio_does_not_count_lookups_with_the_rest() {
    let mock = Mock::new(|method, _| match method {
        "sim_getFeeConfig" => ok(json!({ "enabled": false })),
        _ => mock::legacy_studio(method),
    });
    let client = mock.client();
    ask(&client, 100).await;
    assert_eq!(mock.elapsed(), 0);
    for _ in 0..30 {
        client.call_method("sim_fundAccount", "").await.unwrap_err();
    }
    assert_eq!(mock.elapsed(), 61);
}

#[tokio::test]
async fn background_work_leaves_room_for_two_writes() {
    let mock = studio().1;
    let client = mock.client();
    client.node().await.unwrap();
    while client.has_room_to_spare() {
        ask(&client, 1).await;
    }
    for _ in 0..2 {
        client.follow(&mut submit(&client).await, Until::Done, &|_| ()).await.unwrap();
    }
    assert_eq!((mock.posts(), mock.elapsed()), (27, 0));
    mock.pass(61);
    assert!(client.has_room_to_spare());
}

#[tokio::test]
async fn an_outage_uses_up_no_allowance_and_a_refusal_is_still_waited_out() {
    let mock = studio().1;
    let client = mock.client();
    client.node().await.unwrap();
    for _ in 0..40 {
        mock.fail("sim_fundAccount", Fault::Offline);
        client.call_method("sim_fundAccount", "").await.unwrap_err();
    }
    assert!(client.has_room_to_spare());
    mock.fail("eth_getBalance", http(429, Some(60), ""));
    ask(&client, 1).await;
    assert_eq!(mock.elapsed(), 60);
}

#[tokio::test]
async fn gathered_reads_share_a_request_and_each_gets_its_own_answer() {
    let mock = Mock::new(|method, params| match method {
        "gen_call" if crate::docket::call_in(params).method == "ping" => ok("10"),
        "gen_call" => ok("08"),
        _ => mock::legacy_studio(method),
    });
    let (client, ping, pong) = (mock.client(), ping(), Call::new("pong", Vec::new()));
    client.node().await.unwrap();
    client.gather();
    let read = |call| client.read(CONTRACT, call);
    let answers = tokio::join!(read(&ping), client.balance(CONTRACT), read(&pong), read(&ping));
    assert_eq!(answers, (Ok(true.into()), Ok((1 << 72) - 1), Ok(false.into()), Ok(true.into())));
    assert_eq!((mock.posts(), mock.calls("gen_call").len()), (2, 2));

    // The caller that was to send them gives up.
    client.gather();
    assert_eq!(read(&ping).now_or_never(), None);
    assert_eq!(read(&pong).await, Ok(false.into()));
}

#[tokio::test]
async fn reads_that_wait_for_room_go_together() {
    let mock = studio().1;
    let client = mock.client();
    ask(&client, 29).await;
    tokio::join!(ask(&client, 1), ask(&client, 1), ask(&client, 1));
    assert_eq!((mock.posts(), mock.calls("eth_getBalance").len()), (31, 32));
}

#[tokio::test]
async fn a_batch_is_answered_in_order_though_a_call_in_it_was_put_off() {
    let mut is_busy = true;
    let mock = Mock::new(move |method, _| match method {
        "gen_call" if std::mem::take(&mut is_busy) => error(-32006, "Server busy"),
        "gen_call" => ok("00"),
        _ => mock::legacy_studio(method),
    });
    mock.client().read_all(CONTRACT, &[ping(), Call::new("pong", Vec::new())]).await.unwrap();
    assert_eq!(crate::docket::call_in(&mock.calls("gen_call").pop().unwrap()).method, "pong");
}

#[tokio::test]
async fn a_write_takes_three_requests_and_waits_for_room_before_its_dry_run() {
    let mock = studio().1;
    let client = mock.client();
    ask(&client, 27).await;
    let mut record = submit(&client).await;
    client.follow(&mut record, Until::Done, &|_| ()).await.unwrap();
    assert!(record.result().is_ok());
    let times: Vec<u64> = mock.posted.borrow()[28..].iter().map(|(at, _)| *at).collect();
    assert_eq!(times, [61_000; 3]);
}

#[tokio::test]
async fn a_payout_is_not_asked_about_during_the_finality_window() {
    let (chain, mock) = studio();
    let client = mock.client();
    let write = Write { pays_out: true, ..Write::call(CONTRACT, ping()) };
    let quote = client.quote(key().address(), write).await.unwrap();
    let mut record = client.submit(&key(), &quote, None, &forget).await.unwrap();
    client.follow(&mut record, Until::Decided, &|_| ()).await.unwrap();
    let before = mock.posts();
    chain.status.set("FINALIZED");
    client.follow(&mut record, Until::Done, &|_| ()).await.unwrap();
    assert!(record.result().is_ok());
    assert_eq!((mock.posts() - before, mock.elapsed()), (1, 31));
}
