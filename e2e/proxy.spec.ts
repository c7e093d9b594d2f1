import { launchFunction } from "./harness/functions.ts";
import { test as base, expect } from "./harness/index.ts";
import { serve } from "./harness/server.ts";

const TOKEN = "operator-token";
const ISSUE = { repo: "octo/widgets", number: 7, title: "Fix the widget", body: "It rattles." };
const ISSUE_PATH = "/repos/octo/widgets/issues/7";

/** `ask` calls api/github, which holds a token. */
const test = base.extend<{ ask: (link: string, init?: RequestInit) => Promise<Response> }>({
  ask: async ({ github, gitlab, codeberg }, use) => {
    const proxy = await launchFunction("github", {
      GITHUB_API_URL: github.url,
      GITLAB_URL: gitlab.url,
      CODEBERG_URL: codeberg.url,
      GITHUB_TOKEN: `${TOKEN}\n`,
    });
    await use((url, init) =>
      fetch(`${proxy.url}/api/github?${new URLSearchParams({ url })}`, init),
    );
    await proxy.stop();
  },
});

function moved(location: string): { status: number; headers: Record<string, string> } {
  return { status: 301, headers: { location } };
}

test("serves a public issue from a link as people paste it", async ({ ask, github }) => {
  github.issue(ISSUE);
  const response = await ask(" <WWW.GitHub.com/Octo/Widgets/issues/7?x=1#issuecomment-2> ");
  expect(await response.json()).toMatchObject({ number: 7, title: ISSUE.title, body: ISSUE.body });
  expect(response.headers.get("cache-control")).toContain("s-maxage=60");
  expect(github.requests.map(({ url }) => url.pathname + url.search)).toEqual([
    "/repos/octo/widgets",
    ISSUE_PATH,
  ]);
  expect(github.requests[1].headers.authorization).toBe(`Bearer ${TOKEN}`);
});

test("serves a recorded pull request", async ({ ask, github }) => {
  const response = await ask(github.recordedPull("pull-small", "pull-files-small"));
  expect(await response.json()).toMatchObject({
    title: "Add Release.assets attribute",
    merged: true,
    merged_at: "2014-05-03T14:41:23Z",
    merge_commit_sha: "8af3fd28fce3cb8d824b3c7242d73c4727d6cb38",
    changed_files: 2,
    user: { id: 361374, login: "bgilbert", type: "User" },
    base: {
      ref: "develop",
      repo: { full_name: "sigmavirus24/github3.py", default_branch: "main" },
    },
  });
});

test("without a token, one preview costs one request", async ({ site, github }) => {
  const response = await fetch(`${site.url}/api/github?url=${github.issue(ISSUE)}`);
  expect(response.status).toBe(200);
  expect(github.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test("lends its token to no other URL, method or origin", async ({ ask, github }) => {
  const other = await serve(() => ({}));
  const link = github.issue(ISSUE);
  for (const refused of [
    "",
    `${other.url}/github.com/octo/widgets/issues/7`,
    `${other.url}/repos/octo/widgets/issues/7`,
    "https://api.github.com/user",
    "https://github.com/octo/widgets/settings/secrets",
    "https://github.com/octo/../issues/7",
    "https://github.com/octo/widgets/issues/0",
    `${link}?${"x".repeat(5000)}`,
  ]) {
    const response = await ask(refused);
    expect(response.status, refused).toBe(400);
    expect(await response.json()).toEqual({ message: expect.stringMatching(/\w\.$/) });
  }
  expect((await ask(link, { method: "POST" })).status).toBe(405);
  await other.stop();
  expect([...other.requests, ...github.requests]).toEqual([]);
  expect((await ask(link)).headers.has("access-control-allow-origin")).toBe(false);
});

test("a private repository looks exactly like a missing one", async ({ ask, github }) => {
  const missing = await (await ask("github.com/octo/nothing/issues/7")).text();
  const link = github.issue(ISSUE);
  for (const repository of [
    { body: { private: true } },
    { body: {} },
    { status: 403, body: { message: "Resource protected by organization SAML enforcement" } },
  ]) {
    github.on("/repos/octo/widgets", repository);
    const response = await ask(link);
    expect([response.status, await response.text()]).toEqual([404, missing]);
  }
  expect(github.requests.map(({ url }) => url.pathname)).not.toContain(ISSUE_PATH);
});

test("follows a transferred issue, but not into a private repository", async ({ ask, github }) => {
  const link = github.issue(ISSUE);
  github.on(ISSUE_PATH, moved(`${github.url}/repositories/5/issues/9`));
  github.on("/repositories/5/issues/9", { body: { title: "Moved" } });

  github.on("/repositories/5", { body: { private: false } });
  expect(await (await ask(link)).json()).toEqual({ title: "Moved" });

  github.on("/repositories/5", { body: { private: true } });
  expect((await ask(link)).status).toBe(404);
});

test("follows a renamed repository", async ({ ask, github }) => {
  github.on("/repos/octo/old-name", moved(`${github.url}/repositories/5`));
  github.on("/repositories/5", { body: { private: false } });
  github.on("/repositories/5/pulls/3", { body: { title: "Renamed" } });
  expect(await (await ask("github.com/octo/old-name/pull/3")).json()).toEqual({ title: "Renamed" });
});

test("follows no redirect to another server, another resource or itself", async ({
  ask,
  github,
}) => {
  const other = await serve(() => ({ body: { private: false } }));
  const link = github.issue(ISSUE);
  github.on("/user", { body: { title: "The operator" } });
  for (const location of [`${other.url}/repositories/5/issues/9`, "/user", ISSUE_PATH]) {
    github.on(ISSUE_PATH, moved(location));
    expect((await ask(link)).status, location).toBe(404);
  }
  await other.stop();
  expect(other.requests).toEqual([]);
});

test("drops what only the token can see in a public answer", async ({ ask, github }) => {
  const link = github.issue(ISSUE);
  github.on(ISSUE_PATH, {
    headers: { "x-oauth-scopes": "repo" },
    body: {
      title: "Public",
      parent_issue_url: "https://api.github.com/repos/octo/secret/issues/1",
      base: { repo: { id: 1, temp_clone_token: "secret", permissions: { admin: true } } },
    },
  });
  const response = await ask(link);
  expect(await response.json()).toEqual({ title: "Public", base: { repo: { id: 1 } } });
  expect(response.headers.has("x-oauth-scopes")).toBe(false);
});

test("passes GitHub's rate limits on, uncached", async ({ ask, github }) => {
  const link = github.issue(ISSUE);
  const limits: [number, Record<string, string>][] = [
    [403, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1900000000" }],
    [403, { "retry-after": "60" }],
    [429, { "retry-after": "8" }],
  ];
  for (const [status, headers] of limits) {
    github.on(ISSUE_PATH, { status, headers, body: { message: "Limit exceeded for user 12" } });
    const response = await ask(link);
    expect(response.status).toBe(status);
    expect(Object.fromEntries(response.headers)).toMatchObject({
      ...headers,
      "cache-control": "no-store",
    });
    expect(await response.text()).not.toContain("user 12");
  }
});

test("reports a deleted issue, and answers that are broken, huge or late", async ({
  ask,
  github,
}) => {
  const link = github.issue(ISSUE);
  for (const [answer, status, message] of [
    [{ status: 410 }, 410, "deleted"],
    [{ status: 500 }, 502, "no usable answer"],
    [{ body: "<html>" }, 502, "no usable answer"],
    [{ body: { body: "x".repeat(2 ** 20) } }, 502, "1 MiB"],
    [() => new Promise<never>(() => {}), 504, "too long"],
  ] as const) {
    github.on(ISSUE_PATH, answer);
    const response = await ask(link);
    expect(response.status).toBe(status);
    expect(await response.text()).toContain(message);
  }
});

const PULL = { ...ISSUE, number: 8, files: [{ filename: "a.rs", patch: "@@ -1 +1 @@\n-a\n+b" }] };

test("serves all that is read of a post on GitLab or Codeberg, asked for without the token", async ({
  ask,
  gitlab,
  codeberg,
}) => {
  for (const forge of [gitlab, codeberg]) {
    const pull = forge.pull(PULL);
    forge.merge(pull);
    const served = await (await ask(pull)).json();
    expect(served).toEqual(await (await fetch(forge.url + forge.requests[0].url.pathname)).json());
    expect(await (await ask(forge.issue(ISSUE))).json()).toMatchObject({ title: ISSUE.title });
    expect(forge.requests.filter(({ headers }) => headers.authorization)).toEqual([]);
  }
});

test("follows a move on GitLab or Codeberg only to a post on the same forge", async ({
  ask,
  gitlab,
  codeberg,
}) => {
  const other = await serve(() => ({}));
  const [old, link] = ["/api/v4/projects/old%2Fname/issues/7", "gitlab.com/old/name#7"];
  gitlab.on("/api/v4/projects/5/issues/7", { body: { title: "Moved" } });
  gitlab.on(old, moved(`${other.url}/api/v4/projects/5/issues/7`));
  expect(await (await ask(link)).json()).toEqual({ title: "Moved" });
  gitlab.on("/api/v4/users", { body: { title: "Not a post" } });
  gitlab.on(old, moved("/api/v4/users"));
  expect((await ask(link)).status).toBe(404);

  codeberg.issue(ISSUE);
  codeberg.on("/api/v1/repos/old/name/issues/7", moved(`/api/v1${ISSUE_PATH}`));
  expect((await ask("codeberg.org/old/name#7")).status).toBe(200);
  expect(other.requests).toEqual([]);
  await other.stop();
});

test("serves Codeberg's diff of two commits, and no other page of it", async ({
  ask,
  codeberg,
}) => {
  const range = `/octo/widgets/compare/${"a".repeat(40)}...${"b".repeat(40)}`;
  const [link, diff] = [`${codeberg.site}${range}.diff`, "diff --git a/a b/a\n"];
  for (const refused of [range, "/octo/widgets/compare/main...work.diff", "/octo/widgets/raw/a"]) {
    expect((await ask(codeberg.site + refused)).status).toBe(400);
  }
  expect(codeberg.requests).toEqual([]);
  codeberg.on(`${range}.diff`, { body: diff });
  expect(await (await ask(link)).json()).toEqual({ diff });
  codeberg.on(`${range}.diff`, { body: "<html>" });
  expect((await ask(link)).status).toBe(502);
  codeberg.on(`${range}.diff`, moved("/user/login"));
  expect((await ask(link)).status).toBe(404);
});
