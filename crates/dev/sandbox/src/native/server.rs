//! JSON-RPC over HTTP.

use std::io;

use axum::Router;
use axum::body::Body;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::header::{CONTENT_TYPE, ORIGIN, RETRY_AFTER};
use axum::http::{HeaderMap, HeaderValue, StatusCode};
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use futures_util::stream;
use reqwest::Url;
use serde_json::json;
use tokio::net::TcpListener;
use tower_http::cors::CorsLayer;

use super::handle::Handle;
use crate::rpc::Reply;

const MAX_REQUEST: usize = 16 << 20;

/// Serves the node at `/api`, for as long as it is awaited.
pub async fn serve(listener: TcpListener, node: Handle) -> io::Result<()> {
    // Any page may read why it was refused. `rpc` decides who is served.
    let cors =
        CorsLayer::permissive().allow_private_network(true).max_age(std::time::Duration::from_secs(7200));
    let router = Router::new().route("/api", post(rpc)).route("/api/", post(rpc));
    let router = router.layer(DefaultBodyLimit::max(MAX_REQUEST)).layer(cors);
    axum::serve(listener, router.with_state(node)).await
}

async fn rpc(State(node): State<Handle>, headers: HeaderMap, request: String) -> Response {
    if headers.get(ORIGIN).is_some_and(|origin| !is_welcome(origin, &node.origins)) {
        let message = "This node serves only pages on its own machine. To let this site use it, start \
            `proofworks node` with --allow-origin and the site's address.";
        let body = json!({ "jsonrpc": "2.0", "id": null, "error": { "code": -32000, "message": message } });
        return (StatusCode::FORBIDDEN, axum::Json(body)).into_response();
    }
    match node.respond(request).await {
        Reply::Sent { status, retry_after, body } => {
            let status = StatusCode::from_u16(status).unwrap_or(StatusCode::INTERNAL_SERVER_ERROR);
            let content_type =
                if status == StatusCode::BAD_GATEWAY { "text/html" } else { "application/json" };
            let retry_after = retry_after.map(|seconds| [(RETRY_AFTER, seconds)]);
            (status, [(CONTENT_TYPE, content_type)], retry_after, body).into_response()
        }
        Reply::Dropped => {
            // The headers get out first, or a browser would quietly send the request again.
            let broken = async {
                tokio::time::sleep(std::time::Duration::from_millis(10)).await;
                Err::<String, _>(io::Error::from(io::ErrorKind::ConnectionAborted))
            };
            Body::from_stream(stream::once(broken)).into_response()
        }
    }
}

/// Whether a browser's request comes from this machine, a wallet extension or a site that the operator named.
/// Any other page could deploy a contract that spends the operator's model key, or move the judge elsewhere.
fn is_welcome(origin: &HeaderValue, allowed: &[Url]) -> bool {
    let Some(origin) = origin.to_str().ok().and_then(|text| Url::parse(text).ok()) else { return false };
    matches!(origin.scheme(), "chrome-extension" | "moz-extension" | "safari-web-extension")
        || matches!(origin.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
        || allowed.iter().any(|site| site.origin() == origin.origin())
}
