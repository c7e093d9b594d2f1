//! `GET /api/github?url=LINK`: a public issue or pull request, for the app's previews.
//!
//! No verdict depends on this function. It exists to lift GitHub's limit on anonymous callers with the
//! operator's token, so it takes care that the token shows nobody anything that is not public.

use std::{env, time::Duration};

use normalize::{GITHUB_API, LinkError, Reference, ReferenceKind, parse_reference};
use reqwest::header::{self, HeaderMap, HeaderValue};
use reqwest::{Client, Method, StatusCode, Url, redirect};
use serde_json::{Value, json};
use vercel_runtime::{Error, Request, Response, run, service_fn};

const TIME_LIMIT: Duration = Duration::from_secs(8);
const SIZE_LIMIT: usize = 1 << 20;
const MAX_MOVES: usize = 3;

const LIMIT_HEADERS: [&str; 4] =
    ["retry-after", "x-ratelimit-limit", "x-ratelimit-remaining", "x-ratelimit-reset"];

/// All that is passed on. A token adds private details even to public answers, such as the operator's
/// permissions, a clone token, or the address of a parent issue in a private repository.
const PUBLIC_FIELDS: &str = "url html_url repository_url number title body state state_reason draft merged \
    merged_at merge_commit_sha changed_files additions deletions user/id user/login user/type \
    pull_request/html_url head/ref head/sha base/ref base/sha base/repo/id base/repo/full_name \
    base/repo/default_branch base/repo/private";

#[tokio::main]
async fn main() -> Result<(), Error> {
    let github = GitHub::from_environment()?;
    run(service_fn(move |request: Request| {
        let github = github.clone();
        async move { respond(preview(&github, request).await) }
    }))
    .await
}

async fn preview(github: &GitHub, request: Request) -> Result<Value, Failure> {
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        return Err(Failure::Method);
    }
    let address = Url::parse(&format!("http://function/?{}", request.uri().query().unwrap_or_default()));
    let link = address.iter().flat_map(Url::query_pairs).find(|(name, _)| name == "url").unwrap_or_default();
    let reference = parse_reference(&link.1).map_err(Failure::Link)?;
    let post = tokio::time::timeout(TIME_LIMIT, github.public_post(Place::from(&reference)));
    Ok(public_fields(&post.await.map_err(|_| Failure::Slow)??))
}

fn public_fields(post: &Value) -> Value {
    let mut kept = json!({});
    for path in PUBLIC_FIELDS.split_whitespace() {
        if let Some(value) = post.pointer(&format!("/{path}")) {
            *path.split('/').fold(&mut kept, |parent, name| &mut parent[name]) = value.clone();
        }
    }
    kept
}

fn respond(outcome: Result<Value, Failure>) -> Result<Response<Value>, Error> {
    let response = Response::builder().header(header::CONTENT_TYPE, "application/json");
    Ok(match outcome {
        Ok(post) => response.header(header::CACHE_CONTROL, "public, max-age=0, s-maxage=60").body(post)?,
        Err(failure) => {
            let (status, message) = failure.explain();
            let mut response = response
                .status(status)
                .header(header::CACHE_CONTROL, "no-store")
                .body(json!({ "message": message }))?;
            if let Failure::RateLimited(_, limits) = failure {
                response.headers_mut().extend(limits);
            }
            response
        }
    })
}

enum Failure {
    Method,
    Link(LinkError),
    /// Also stands for a private repository, so that its existence does not show.
    NotFound,
    Deleted,
    RateLimited(StatusCode, HeaderMap),
    TooLarge,
    Slow,
    Upstream,
}

impl Failure {
    fn explain(&self) -> (StatusCode, &'static str) {
        match self {
            Self::Method => (StatusCode::METHOD_NOT_ALLOWED, "Only GET is served here."),
            Self::Link(error) => (StatusCode::BAD_REQUEST, error.sentence()),
            Self::NotFound => (StatusCode::NOT_FOUND, "GitHub has no public issue or pull request there."),
            Self::Deleted => (StatusCode::GONE, "That issue was deleted, or issues are switched off."),
            Self::RateLimited(status, _) => (*status, "GitHub's rate limit was reached. Try again later."),
            Self::TooLarge => (StatusCode::BAD_GATEWAY, "GitHub's answer is larger than the 1 MiB limit."),
            Self::Slow => (StatusCode::GATEWAY_TIMEOUT, "GitHub took too long to answer. Try again."),
            Self::Upstream => (StatusCode::BAD_GATEWAY, "GitHub gave no usable answer. Try again."),
        }
    }
}

/// An issue or pull request as API paths, each made only of checked names and numbers.
struct Place {
    repository: String,
    post: String,
}

impl From<&Reference> for Place {
    fn from(reference: &Reference) -> Self {
        let kind = if reference.kind == ReferenceKind::Pull { "pulls" } else { "issues" };
        Self {
            repository: format!("/repos/{}", reference.repository()),
            post: format!("/{kind}/{}", reference.number),
        }
    }
}

impl Place {
    /// Where a redirect leads. GitHub names a renamed repository by its id, and a transferred issue either way.
    fn moved_to(self, path: &str) -> Option<Self> {
        let number = |digits: &str| digits.parse::<u64>().ok();
        match path.split('/').collect::<Vec<_>>()[..] {
            ["", "repositories", id] => {
                Some(Self { repository: format!("/repositories/{}", number(id)?), ..self })
            }
            ["", "repositories", id, kind @ ("issues" | "pulls"), post] => Some(Self {
                repository: format!("/repositories/{}", number(id)?),
                post: format!("/{kind}/{}", number(post)?),
            }),
            _ => parse_reference(&format!("{GITHUB_API}{path}")).ok().as_ref().map(Self::from),
        }
    }
}

enum Answer {
    Found(Value),
    Moved(String),
}

#[derive(Clone)]
struct GitHub {
    http: Client,
    base: String,
    has_token: bool,
}

impl GitHub {
    fn from_environment() -> Result<Self, Error> {
        let setting = |name| env::var(name).ok().map(|text| text.trim().to_owned()).filter(|t| !t.is_empty());
        let mut headers = HeaderMap::new();
        headers.insert(header::ACCEPT, HeaderValue::from_static("application/vnd.github+json"));
        if let Some(token) = setting("GITHUB_TOKEN") {
            headers.insert(header::AUTHORIZATION, format!("Bearer {token}").parse()?);
        }
        let base = setting("GITHUB_API_URL").unwrap_or_else(|| GITHUB_API.to_owned());
        Ok(Self {
            base: base.trim_end_matches('/').to_owned(),
            has_token: headers.contains_key(header::AUTHORIZATION),
            http: Client::builder()
                .user_agent("proofworks")
                .default_headers(headers)
                .redirect(redirect::Policy::none())
                .build()?,
        })
    }

    /// Follows moves by hand, because an issue can be transferred into a private repository.
    async fn public_post(&self, mut place: Place) -> Result<Value, Failure> {
        for _ in 0..=MAX_MOVES {
            match self.post_if_public(&place).await? {
                Answer::Found(post) => return Ok(post),
                Answer::Moved(path) => place = place.moved_to(&path).ok_or(Failure::NotFound)?,
            }
        }
        Err(Failure::NotFound)
    }

    async fn post_if_public(&self, place: &Place) -> Result<Answer, Failure> {
        if self.has_token {
            match self.get(&place.repository).await? {
                Answer::Found(repository) if repository["private"] == false => {}
                Answer::Found(_) => return Err(Failure::NotFound),
                moved => return Ok(moved),
            }
        }
        self.get(&format!("{}{}", place.repository, place.post)).await
    }

    async fn get(&self, path: &str) -> Result<Answer, Failure> {
        let request = self.http.get(format!("{}{path}", self.base));
        let response = request.send().await.map_err(|_| Failure::Upstream)?;
        let headers = response.headers();
        let quota_spent = headers.get("x-ratelimit-remaining").is_some_and(|left| left == "0");
        match response.status().as_u16() {
            200 => read_object(response).await.map(Answer::Found),
            301 | 302 | 307 => {
                let location = headers.get(header::LOCATION).and_then(|value| value.to_str().ok());
                let target = location.and_then(|location| response.url().join(location).ok());
                Ok(Answer::Moved(target.ok_or(Failure::Upstream)?.path().to_owned()))
            }
            // Single sign-on answers 403 for a private repository that the token may not read.
            403 if !quota_spent && !headers.contains_key("retry-after") => Err(Failure::NotFound),
            403 | 429 => {
                let limits = headers.iter().filter(|(name, _)| LIMIT_HEADERS.contains(&name.as_str()));
                let limits = limits.map(|(name, value)| (name.clone(), value.clone())).collect();
                Err(Failure::RateLimited(response.status(), limits))
            }
            404 => Err(Failure::NotFound),
            410 => Err(Failure::Deleted),
            _ => Err(Failure::Upstream),
        }
    }
}

async fn read_object(mut response: reqwest::Response) -> Result<Value, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|_| Failure::Upstream)? {
        body.extend_from_slice(&chunk);
        if body.len() > SIZE_LIMIT {
            return Err(Failure::TooLarge);
        }
    }
    serde_json::from_slice(&body).ok().filter(Value::is_object).ok_or(Failure::Upstream)
}
