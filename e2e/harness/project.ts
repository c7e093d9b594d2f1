// A repository's issues, comments and pull requests on the loopback GitHub, with the events that their changes send to a workflow.

import { date, type GitHub, type Pull, repository } from "./github.ts";
import type { Handler, Received, Reply } from "./server.ts";

export const TOKEN = "job-token";
export const BOT = "github-actions[bot]";
const LONGEST_COMMENT = 65_536;
const PERMISSIONS: Record<string, string> = {
  maintainer: "write",
  owner: "admin",
  triager: "read",
};

/** What `GITHUB_EVENT_PATH` holds. */
export type Payload = Record<string, unknown>;

export interface Comment {
  id: number;
  html_url: string;
  body: string;
  user: { login: string };
  created_at: string;
  updated_at: string;
  reactions: string[];
}

export interface Thread {
  issue: Record<string, unknown>;
  comments: Comment[];
  events: Record<string, unknown>[];
}

function page<T>({ url }: Received, items: T[]): Reply {
  const size = Math.min(Number(url.searchParams.get("per_page") ?? 30), 100);
  const start = (Number(url.searchParams.get("page") ?? 1) - 1) * size;
  return { body: items.slice(start, start + size) };
}

export class Project {
  /** Unix seconds. Each change moves it on by one; a test moves it with the chain's clock. */
  now = Math.floor(Date.now() / 1000);
  /** Sees each call that writes before it takes effect, and may answer in its place. */
  beforeWriting: (request: Received) => Reply | undefined = () => undefined;
  readonly threads = new Map<number, Thread>();
  readonly #github: GitHub;
  readonly #pulls = new Map<number, string>();
  readonly #routes = new Map<string, Handler>();
  readonly #repository: ReturnType<typeof repository>;
  #ids = 2_000_000_000;

  constructor(github: GitHub, name: string) {
    this.#github = github;
    this.#repository = repository(name);
    this.#on("", () => ({ body: this.#repository }), true);
    for (const [login, permission] of Object.entries(PERMISSIONS)) {
      this.#on(`/collaborators/${login}/permission`, () => ({ body: { permission } }));
    }
    const threads = (): Thread[] => [...this.threads.values()];
    this.#on("/issues/comments", (request) => {
      const since = request.url.searchParams.get("since") ?? "";
      const all = threads().flatMap(({ comments }) => comments);
      return page(
        request,
        all.filter((it) => it.updated_at >= since).sort((a, b) => b.id - a.id),
      );
    });
    this.#on("/issues/events", (request) => {
      const all = threads().flatMap(({ events, issue }) =>
        events.map((it) => ({ id: 0, ...it, issue })),
      );
      return page(
        request,
        all.sort((a, b) => b.id - a.id),
      );
    });
    this.#on("/pulls", (request) => {
      const all = [...this.#pulls.keys()].map((number) => this.#pull(number));
      const order =
        request.url.searchParams.get("sort") === "updated" ? "updated_at" : "created_at";
      const found = all.filter(({ state }) => state === request.url.searchParams.get("state"));
      found.sort((a, b) => String(b[order]).localeCompare(String(a[order])));
      // A list leaves out some of what a pull request's own reply has.
      return page(
        request,
        found.map(({ merged: _, changed_files: __, ...listed }) => listed),
      );
    });
  }

  get name(): string {
    return this.#repository.full_name;
  }

  /** The comments that the action has written on an issue. */
  said(number: number): string[] {
    return this.thread(number)
      .comments.filter(({ user }) => user.login === BOT)
      .map(({ body }) => body);
  }

  thread(number: number): Thread {
    const thread = this.threads.get(number);
    if (!thread) throw new Error(`Issue ${number} has not been opened`);
    return thread;
  }

  open(number: number, title: string, body: string | null, by = "reporter"): void {
    const path = `/issues/${number}`;
    const issue = {
      url: `https://api.github.com/repos/${this.name}${path}`,
      repository_url: `https://api.github.com/repos/${this.name}`,
      html_url: `https://github.com/${this.name}${path}`,
      id: ++this.#ids,
      number,
      title,
      body,
      user: this.#github.user(by),
      labels: [],
      state: "open",
      state_reason: null,
      locked: false,
      assignee: null,
      author_association: "NONE",
      created_at: this.#tick(),
      updated_at: date(this.now),
      closed_at: null,
    };
    const thread: Thread = { issue, comments: [], events: [] };
    this.threads.set(number, thread);
    this.#on(path, () => (this.threads.has(number) ? { body: issue } : { status: 410 }), true);
    this.#on(`${path}/events`, (request) => page(request, thread.events));
    this.#on(`${path}/comments`, (request) => {
      if (request.method === "GET") return page(request, thread.comments);
      return {
        status: 201,
        body: this.comment(number, BOT, JSON.parse(request.body).body).comment,
      };
    });
  }

  edit(number: number, changes: object): void {
    Object.assign(this.thread(number).issue, changes, { updated_at: this.#tick() });
  }

  label(number: number, by: string, name = "Bounty"): Payload {
    const label = { name, color: "0e8a16" };
    this.edit(number, { labels: [label] });
    return this.#event(number, by, "labeled", { label });
  }

  close(number: number, by: string, reason: "completed" | "not_planned"): Payload {
    this.edit(number, { state: "closed", state_reason: reason, closed_at: date(this.now) });
    return this.#event(number, by, "closed", {});
  }

  comment(number: number, by: string, body: string): Payload {
    const { issue, comments } = this.thread(number);
    const id = ++this.#ids;
    this.edit(number, {});
    const [html_url, at] = [`${issue.html_url}#issuecomment-${id}`, date(this.now)];
    const comment: Comment = {
      id,
      html_url,
      body,
      user: this.#github.user(by),
      created_at: at,
      updated_at: at,
      reactions: [],
    };
    comments.push(comment);
    this.#on(`/issues/comments/${id}`, (request) => ({
      body: Object.assign(comment, JSON.parse(request.body), { updated_at: date(this.now) }),
    }));
    this.#on(`/issues/comments/${id}/reactions`, (request) => {
      comment.reactions.push(JSON.parse(request.body).content);
      return { status: 201, body: {} };
    });
    return this.#payload(by, { action: "created", issue, comment });
  }

  openPull(pull: Omit<Pull, "repo">): Payload {
    this.#pulls.set(pull.number, this.#github.pull({ ...pull, repo: this.name }));
    Object.assign(this.#pull(pull.number), { created_at: date(this.now) });
    return this.#pullEvent(pull.number, pull.author ?? "octocat", "opened");
  }

  push(number: number, files: Pull["files"]): Payload {
    this.#github.push(this.#link(number), files);
    return this.#pullEvent(number, "octocat", "synchronize");
  }

  /** Gives the pull request's event, and then that of the issue which it closes. */
  merge(number: number, closes: number): [Payload, Payload] {
    this.#github.merge(this.#link(number), { at: this.now + 1 });
    return [
      this.#pullEvent(number, "maintainer", "closed"),
      this.close(closes, "maintainer", "completed"),
    ];
  }

  closePull(number: number, by: string): Payload {
    this.#github.close(this.#link(number));
    return this.#pullEvent(number, by, "closed");
  }

  schedule(): Payload {
    return { schedule: "17 * * * *" };
  }

  /** The former name goes on answering, as it does until someone takes it. */
  rename(name: string): void {
    for (const { issue, comments } of this.threads.values()) {
      for (const it of [issue, ...comments])
        it.html_url = String(it.html_url).replace(this.name, name);
    }
    this.#repository.full_name = name;
    for (const [path, handle] of this.#routes) this.#github.on(`/repos/${name}${path}`, handle);
  }

  /** As if the issue had just been moved here, which copies its comments under new ids. */
  receive(number: number): void {
    for (const { user, body, created_at, updated_at } of this.thread(number).comments.splice(0)) {
      this.comment(number, user.login, body);
      Object.assign(this.thread(number).comments.at(-1) ?? {}, { created_at, updated_at });
    }
    this.#event(number, "maintainer", "transferred", {});
  }

  makePrivate(): void {
    this.#repository.private = true;
  }

  #on(path: string, answer: Handler, isPublic = false): void {
    const handle: Handler = (request) => {
      if (!isPublic && request.headers.authorization !== `Bearer ${TOKEN}`) return { status: 401 };
      if (request.method === "GET") return answer(request);
      if (JSON.parse(request.body).body?.length > LONGEST_COMMENT) return { status: 422 };
      return this.beforeWriting(request) ?? answer(request);
    };
    this.#routes.set(path, handle);
    this.#github.on(`/repos/${this.name}${path}`, handle);
  }

  #tick(): string {
    return date(++this.now);
  }

  #link(number: number): string {
    return this.#pulls.get(number) ?? "";
  }

  #pull(number: number): Record<string, unknown> {
    return this.#github.known(this.#link(number)) as unknown as Record<string, unknown>;
  }

  #pullEvent(number: number, by: string, action: string): Payload {
    const pull_request = Object.assign(this.#pull(number), { updated_at: this.#tick() });
    return this.#payload(by, { action, number, pull_request });
  }

  #event(number: number, by: string, event: string, more: object): Payload {
    const { issue, events } = this.thread(number);
    events.push({
      id: ++this.#ids,
      event,
      actor: this.#github.user(by),
      commit_id: null,
      created_at: date(this.now),
      ...more,
    });
    return this.#payload(by, { action: event, issue, ...more });
  }

  /** A copy, since an event shows things as they stood when it was sent. */
  #payload(by: string, fields: object): Payload {
    return structuredClone({
      ...fields,
      repository: this.#repository,
      sender: this.#github.user(by),
    });
  }
}
