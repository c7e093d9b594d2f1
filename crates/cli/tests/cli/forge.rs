//! One repository on GitLab or Codeberg, on loopback.

use std::sync::{Arc, Mutex, MutexGuard};

use axum::Router;
use axum::http::{HeaderMap, StatusCode, Uri, header};
use normalize::Forge;
use stand_in::Project;

use crate::server::{Server, serve_router};

pub(crate) struct StandIn {
    pub(crate) server: Server,
    project: Arc<Mutex<Project>>,
    requests: Arc<Mutex<Vec<String>>>,
}

impl StandIn {
    /// Like the forge, it refuses a token that is not its own.
    pub(crate) fn start(forge: Forge) -> Self {
        let (project, requests) =
            (Arc::new(Mutex::new(Project::new(forge))), Arc::new(Mutex::new(Vec::new())));
        let (served, log) = (Arc::clone(&project), Arc::clone(&requests));
        let server = serve_router(Router::new().fallback(move |uri: Uri, headers: HeaderMap| {
            log.lock().unwrap().push(uri.path().to_owned());
            let (status, body) = match headers.contains_key(header::AUTHORIZATION) {
                true => (401, String::new()),
                false => served.lock().unwrap().answer(&uri.to_string()),
            };
            std::future::ready((StatusCode::from_u16(status).unwrap(), body))
        }));
        Self { server, project, requests }
    }

    /// The server waits while this is held, so do not run a command in the same statement.
    pub(crate) fn project(&self) -> MutexGuard<'_, Project> {
        self.project.lock().unwrap()
    }

    /// The paths that were requested since this was last asked.
    pub(crate) fn requests(&self) -> Vec<String> {
        std::mem::take(&mut self.requests.lock().unwrap())
    }
}
