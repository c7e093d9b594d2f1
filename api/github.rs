//! `GET /api/github?url=LINK`: a public issue or pull request on any of the three forges, or a diff on Codeberg, for
//! the app's previews.
//!
//! No verdict depends on this function. It exists to lift GitHub's limit on anonymous callers with the
//! operator's token, so it takes care that the token shows nobody anything that is not public. The other two are asked
//! without one. Codeberg lets no other site's page read its diffs.

use std::{env, time::Duration};

use normalize::{Forge, LinkError, Reference, is_codeberg_diff, parse_reference, repository_api_url};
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
const CODEBERG_FIELDS: &str = "merge_base closed_at repository/full_name";
const GITLAB_FIELDS: &str = "web_url iid title description state draft merged_at merge_commit_sha squash_commit_sha \
    changes_count author/id author/username author/bot references/full target_project_id target_branch \
    diff_refs/base_sha diff_refs/head_sha";

#[tokio::main]
async fn main() -> Result<(), Error> {
    let [github, gitlab, codeberg] = Forge::ALL.map(Upstream::from_environment);
    let forges = [github?, gitlab?, codeberg?];
    run(service_fn(move |request: Request| {
        let forges = forges.clone();
        async move { respond(preview(&forges, request).await) }
    }))
    .await
}

async fn preview(forges: &[Upstream; 3], request: Request) -> Result<Value, Failure> {
    if ![Method::GET, Method::HEAD].contains(request.method()) {
        return Err(Failure::Method);
    }
    let address = Url::parse(&format!("http://function/?{}", request.uri().query().unwrap_or_default()));
    let link = address.iter().flat_map(Url::query_pairs).find(|(name, _)| name == "url").unwrap_or_default();
    let answer = async {
        if let Some((forge, path)) = Forge::serving(&link.1).filter(|_| is_codeberg_diff(&link.1)) {
            return forges[forge as usize].diff(path).await;
        }
        let reference = parse_reference(&link.1).map_err(Failure::Link)?;
        let post = forges[reference.forge() as usize].public_post(Place::from(&reference)).await?;
        Ok(public_fields(reference.forge(), &post))
    };
    tokio::time::timeout(TIME_LIMIT, answer).await.map_err(|_| Failure::Slow)?
}

fn public_fields(forge: Forge, post: &Value) -> Value {
    let lists: &[&str] = match forge {
        Forge::GitHub => &[PUBLIC_FIELDS],
        Forge::GitLab => &[GITLAB_FIELDS],
        Forge::Codeberg => &[PUBLIC_FIELDS, CODEBERG_FIELDS],
    };
    let mut kept = json!({});
    for path in lists.iter().flat_map(|list| list.split_whitespace()) {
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
            Self::NotFound => (StatusCode::NOT_FOUND, "There is no public issue or pull request there."),
            Self::Deleted => (StatusCode::GONE, "That issue was deleted, or issues are switched off."),
            Self::RateLimited(status, _) => (*status, "The forge's rate limit was reached. Try again later."),
            Self::TooLarge => (StatusCode::BAD_GATEWAY, "The forge's answer is larger than the 1 MiB limit."),
            Self::Slow => (StatusCode::GATEWAY_TIMEOUT, "The forge took too long to answer. Try again."),
            Self::Upstream => (StatusCode::BAD_GATEWAY, "The forge gave no usable answer. Try again."),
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
        let (repository, post) = (repository_api_url(&reference.repository()), reference.api_url());
        Self {
            post: post[repository.len()..].into(),
            repository: repository[reference.forge().server().len()..].into(),
        }
    }
}

impl Place {
    /// Where a redirect leads, which is always taken to be on the same forge. GitHub and GitLab name a renamed
    /// repository by its id, and GitHub names a transferred issue either way.
    fn moved_to(self, forge: Forge, path: &str) -> Option<Self> {
        let number = |digits: &str| digits.parse::<u64>().ok();
        let by_id = if forge == Forge::GitLab { "/api/v4/projects/" } else { "/repositories/" };
        match path.strip_prefix(by_id).unwrap_or("").split('/').collect::<Vec<_>>()[..] {
            [id] if number(id).is_some() => {
                Some(Self { repository: format!("{by_id}{}", number(id)?), ..self })
            }
            [id, kind @ ("issues" | "pulls" | "merge_requests"), post] if number(id).is_some() => {
                Some(Self {
                    repository: format!("{by_id}{}", number(id)?),
                    post: format!("/{kind}/{}", number(post)?),
                })
            }
            _ => {
                let reference = parse_reference(&format!("{}{path}", forge.server())).ok();
                reference.filter(|reference| reference.forge() == forge).as_ref().map(Self::from)
            }
        }
    }
}

enum Answer {
    Found(Vec<u8>),
    Moved(String),
}

/// One forge, with a client of its own, so that GitHub's token goes nowhere else.
#[derive(Clone)]
struct Upstream {
    forge: Forge,
    http: Client,
    base: String,
    has_token: bool,
}

impl Upstream {
    fn from_environment(forge: Forge) -> Result<Self, Error> {
        let setting = |name| env::var(name).ok().map(|text| text.trim().to_owned()).filter(|t| !t.is_empty());
        let mut headers = HeaderMap::new();
        if forge == Forge::GitHub {
            headers.insert(header::ACCEPT, HeaderValue::from_static("application/vnd.github+json"));
            if let Some(token) = setting("GITHUB_TOKEN") {
                headers.insert(header::AUTHORIZATION, format!("Bearer {token}").parse()?);
            }
        }
        let base = setting(match forge {
            Forge::GitHub => "GITHUB_API_URL",
            Forge::GitLab => "GITLAB_URL",
            Forge::Codeberg => "CODEBERG_URL",
        });
        Ok(Self {
            forge,
            base: forge.stand_in(base.as_deref().unwrap_or(forge.server())).to_owned(),
            has_token: headers.contains_key(header::AUTHORIZATION),
            http: Client::builder()
                .user_agent("proofworks")
                .default_headers(headers)
                .redirect(redirect::Policy::none())
                .build()?,
        })
    }

    /// As `{"diff": TEXT}`, so that a stranger's text is never served as a page of this site.
    async fn diff(&self, path: &str) -> Result<Value, Failure> {
        let mut path = path.to_owned();
        for _ in 0..=MAX_MOVES {
            match self.get(&path).await? {
                Answer::Found(text) if text.starts_with(b"diff --git ") => {
                    return Ok(json!({ "diff": String::from_utf8_lossy(&text) }));
                }
                Answer::Found(_) => return Err(Failure::Upstream),
                Answer::Moved(to) if is_codeberg_diff(&format!("{}{to}", self.forge.server())) => path = to,
                Answer::Moved(_) => break,
            }
        }
        Err(Failure::NotFound)
    }

    /// Follows moves by hand, because an issue can be transferred into a private repository.
    async fn public_post(&self, mut place: Place) -> Result<Value, Failure> {
        for _ in 0..=MAX_MOVES {
            match self.post_if_public(&place).await? {
                Answer::Found(post) => return object(&post),
                Answer::Moved(path) => place = place.moved_to(self.forge, &path).ok_or(Failure::NotFound)?,
            }
        }
        Err(Failure::NotFound)
    }

    async fn post_if_public(&self, place: &Place) -> Result<Answer, Failure> {
        if self.has_token {
            match self.get(&place.repository).await? {
                Answer::Found(repository) if object(&repository)?["private"] == false => {}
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
            200 => read_body(response).await.map(Answer::Found),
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

async fn read_body(mut response: reqwest::Response) -> Result<Vec<u8>, Failure> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(|_| Failure::Upstream)? {
        body.extend_from_slice(&chunk);
        if body.len() > SIZE_LIMIT {
            return Err(Failure::TooLarge);
        }
    }
    Ok(body)
}

fn object(body: &[u8]) -> Result<Value, Failure> {
    serde_json::from_slice(body).ok().filter(Value::is_object).ok_or(Failure::Upstream)
}
