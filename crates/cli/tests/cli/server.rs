//! An HTTP server on loopback that answers from a function.

use std::future::IntoFuture;

use axum::Router;
use axum::http::{StatusCode, Uri};
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::runtime::Runtime;

/// It stops when dropped.
pub(crate) struct Server {
    pub(crate) url: String,
    _runtime: Runtime,
}

/// `answer` is given the path and the body of each request.
pub(crate) fn serve(answer: impl Fn(&str, &str) -> (u16, Value) + Clone + Send + Sync + 'static) -> Server {
    let runtime = Runtime::new().unwrap();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let router = Router::new().fallback(move |uri: Uri, body: String| {
        let (status, body) = answer(uri.path(), &body);
        std::future::ready((StatusCode::from_u16(status).unwrap(), axum::Json(body)))
    });
    runtime.spawn(axum::serve(listener, router).into_future());
    Server { url, _runtime: runtime }
}
