//! An HTTP server on loopback that answers from a function.

use std::net::TcpListener;

use axum::Router;
use axum::http::{StatusCode, Uri};
use serde_json::Value;
use tokio::runtime::Builder;
use tokio::sync::oneshot;

/// It stops when dropped.
pub(crate) struct Server {
    pub(crate) url: String,
    _stop: oneshot::Sender<()>,
}

/// `answer` is given the path and the body of each request. It runs on a thread of its own, since the caller may be
/// inside a runtime.
pub(crate) fn serve(answer: impl Fn(&str, &str) -> (u16, Value) + Clone + Send + Sync + 'static) -> Server {
    serve_router(Router::new().fallback(move |uri: Uri, body: String| {
        let (status, body) = answer(uri.path(), &body);
        std::future::ready((StatusCode::from_u16(status).unwrap(), axum::Json(body)))
    }))
}

/// For a test that needs headers.
pub(crate) fn serve_router(router: Router) -> Server {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    listener.set_nonblocking(true).unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let (stop, stopped) = oneshot::channel();
    let run = async {
        let listener = tokio::net::TcpListener::from_std(listener).unwrap();
        axum::serve(listener, router).with_graceful_shutdown(async { stopped.await.unwrap_or(()) }).await
    };
    std::thread::spawn(|| Builder::new_current_thread().enable_all().build().unwrap().block_on(run));
    Server { url, _stop: stop }
}
