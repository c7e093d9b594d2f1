import { createHash } from "node:crypto";
import type { BrowserContext } from "@playwright/test";
import { encodeReply, type Handler, type Reply, type Server, serve, withCors } from "./server.ts";
import { readShared } from "./shared.ts";

export interface ChangedFile {
  filename: string;
  patch?: string;
}

export interface Post {
  /** `owner/name` */
  repo: string;
  number: number;
  title: string;
  body?: string;
}

export interface Pull extends Post {
  files: ChangedFile[];
  merged?: boolean;
}

interface PullJson {
  url: string;
  html_url: string;
  base: { sha: string; repo: { id: number; full_name: string } };
  head: { sha: string };
}

interface Recording<Body> extends Reply {
  request: { url: string };
  body: Body;
}

function recording<Body>(name: string): Recording<Body> {
  return JSON.parse(readShared(`github/recorded/${name}.json`));
}

function sha(seed: unknown): string {
  return createHash("sha1").update(JSON.stringify(seed)).digest("hex");
}

function repository(fullName: string): PullJson["base"]["repo"] & { private: boolean } {
  const id = Number.parseInt(sha(fullName.toLowerCase()).slice(0, 7), 16);
  return { id, full_name: fullName, private: false };
}

function fileEntry({ filename, patch }: ChangedFile): object {
  const count = (sign: string): number =>
    patch?.split("\n").filter((line) => line.startsWith(sign)).length ?? 0;
  const [additions, deletions] = [count("+"), count("-")];
  const changes = additions + deletions;
  return {
    sha: sha(patch ?? ""),
    filename,
    status: "modified",
    additions,
    deletions,
    changes,
    patch,
  };
}

/** GitHub's REST API on loopback. Whatever has not been put on it answers 404. */
export class GitHub {
  readonly #routes = new Map<string, Handler>();
  #server!: Server;

  readonly #handle = withCors(
    (request) =>
      this.#routes.get(request.url.pathname.toLowerCase())?.(request) ?? {
        status: 404,
        body: { message: "Not Found" },
      },
  );

  static async start(): Promise<GitHub> {
    const github = new GitHub();
    github.#server = await serve(github.#handle);
    return github;
  }

  get url(): string {
    return this.#server.url;
  }

  get requests(): Server["requests"] {
    return this.#server.requests;
  }

  stop(): Promise<void> {
    return this.#server.stop();
  }

  /** Answers `path`, whatever its letter case and query. */
  on(path: string, answer: Reply | Handler): void {
    this.#routes.set(path.toLowerCase(), typeof answer === "function" ? answer : () => answer);
  }

  /** Answers the pages' own calls to api.github.com, which then never leave the browser. */
  async standIn(context: BrowserContext): Promise<void> {
    await context.route("https://api.github.com/**", async (route) => {
      const sent = route.request();
      const request = {
        method: sent.method(),
        url: new URL(sent.url()),
        headers: sent.headers(),
        body: sent.postData() ?? "",
      };
      this.requests.push(request);
      await route.fulfill(encodeReply(await this.#handle(request)));
    });
  }

  /** Adds an open issue, and returns its link. */
  issue({ repo, number, title, body = "" }: Post): string {
    const path = `/repos/${repo}/issues/${number}`;
    const link = `https://github.com/${repo}/issues/${number}`;
    this.#repository(repository(repo));
    this.on(path, {
      body: {
        url: `https://api.github.com${path}`,
        repository_url: `https://api.github.com/repos/${repo}`,
        html_url: link,
        number,
        title,
        body,
        state: "open",
        labels: [],
        user: { login: "octocat" },
      },
    });
    return link;
  }

  /** Adds a pull request with its files and comparison, and returns its link. */
  pull({ repo, number, title, body = "", files, merged = false }: Pull): string {
    const pull = {
      url: `https://api.github.com/repos/${repo}/pulls/${number}`,
      html_url: `https://github.com/${repo}/pull/${number}`,
      number,
      title,
      body,
      state: merged ? "closed" : "open",
      merged,
      draft: false,
      user: { login: "octocat" },
      changed_files: files.length,
      base: { ref: "main", sha: sha(repo), repo: repository(repo) },
      head: { ref: "work", sha: sha([number, files]), repo: repository(repo) },
    };
    return this.#pull(pull, files.map(fileEntry));
  }

  /** Serves a recorded response at its own path, or at `path`. Skips the test if there is none. */
  recorded(name: string, path?: string): void {
    const { request, ...reply } = recording(name);
    this.on(path ?? new URL(request.url).pathname, reply);
  }

  /** Serves a recorded pull request, whose recorded files also answer its comparison. */
  recordedPull(pull: string, files: string): string {
    return this.#pull(recording<PullJson>(pull).body, recording<object[]>(files).body);
  }

  #repository(repo: PullJson["base"]["repo"]): void {
    this.on(`/repos/${repo.full_name}`, { body: repo });
    this.on(`/repositories/${repo.id}`, { body: repo });
  }

  #pull(pull: PullJson, files: object[]): string {
    const { base, head } = pull;
    const path = new URL(pull.url).pathname;
    this.#repository(base.repo);
    this.on(path, { body: pull });
    this.on(`${path}/files`, { body: files });
    for (const repo of [`/repos/${base.repo.full_name}`, `/repositories/${base.repo.id}`]) {
      this.on(`${repo}/compare/${base.sha}...${head.sha}`, { body: { status: "ahead", files } });
    }
    return pull.html_url;
  }
}
