import type { Reply } from "./server.ts";
import { readShared } from "./shared.ts";
import { idOf, StandIn, sha } from "./stand-in.ts";

export interface ChangedFile {
  filename: string;
  patch?: string;
  /** The whole file after the change, which is served under `/raw/`. */
  content?: string;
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
  /** A login: `octocat` by default. One that ends in `[bot]` is a bot's, and `ghost` is a deleted account. */
  author?: string;
  /** The branch that it is aimed at: `main` by default. */
  branch?: string;
  /** Merges it at once, so before any case that is opened later. */
  merged?: boolean;
}

export interface Merge {
  /** Unix seconds: the present by default. Give the sandbox's time if its clock has been moved. */
  at?: number;
  /** The link of the pull request whose commits this one copied, and through which they arrived. */
  copyOf?: string;
}

export interface Gist {
  /** A login. */
  owner: string;
  text: string;
  secret?: boolean;
  /** Unix seconds. By default each gist is later than the last. */
  createdAt?: number;
}

export interface Account {
  id: number;
  login: string;
  type: string;
}

export interface PullJson {
  url: string;
  html_url: string;
  number: number;
  user: object;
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

export function repository(fullName: string): PullJson["base"]["repo"] & Record<string, unknown> {
  return { id: idOf(fullName), full_name: fullName, default_branch: "main", private: false };
}

function now(): number {
  return Math.ceil(Date.now() / 1000);
}

export function date(unixSeconds: number): string {
  return new Date(unixSeconds * 1000).toISOString().replace(".000", "");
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

/** GitHub's REST API on loopback. */
export class GitHub extends StandIn {
  protected readonly api = "https://api.github.com";
  readonly #pulls = new Map<string, PullJson>();
  #gists = 0;

  /** Adds an account, and returns it. Authors and gists' owners are added by themselves. */
  user(login: string): Account {
    const user = {
      id: idOf(login),
      login,
      type: login.endsWith("[bot]") ? "Bot" : "User",
    };
    this.on(`/users/${login}`, { body: user });
    return user;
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
        user: this.user("octocat"),
      },
    });
    return link;
  }

  /** Adds a pull request with its files, commits and comparison, and returns its link. */
  pull({ repo, number, title, body = "", files, author, branch, merged }: Pull): string {
    const pull = {
      url: `https://api.github.com/repos/${repo}/pulls/${number}`,
      html_url: `https://github.com/${repo}/pull/${number}`,
      number,
      title,
      body,
      state: "open",
      merged: false,
      merged_at: null,
      // An open pull request has one too, for a trial merge.
      merge_commit_sha: sha(["trial", number]),
      draft: false,
      user: this.user(author ?? "octocat"),
      changed_files: files.length,
      base: { ref: branch ?? "main", sha: sha(repo), repo: repository(repo) },
      head: { ref: "work", sha: sha([number, files]), repo: repository(repo) },
    };
    const link = this.#pull(pull, files.map(fileEntry));
    this.#rawFiles(pull, files);
    if (merged) this.merge(link);
    return link;
  }

  /** Gives a pull request a new head, whose whole diff is `files`. Earlier heads stay readable. */
  push(link: string, files: ChangedFile[]): void {
    const pull = this.known(link);
    const head = { ...pull.head, sha: sha([pull.head.sha, files]) };
    this.#pull(Object.assign(pull, { head, changed_files: files.length }), files.map(fileEntry));
    this.#rawFiles(pull, files);
  }

  /** Replaces a pull request's description. */
  describe(link: string, body: string): void {
    Object.assign(this.known(link), { body });
  }

  merge(link: string, { at = now(), copyOf }: Merge = {}): void {
    const [pull, original] = [this.known(link), this.known(copyOf ?? link)];
    const commit = sha(["merge", original.html_url]);
    const message = `Merge pull request #${original.number} from fork/work`;
    Object.assign(pull, {
      state: "closed",
      merged: true,
      merged_at: date(at),
      merge_commit_sha: commit,
    });
    this.#commits(pull, original.user);
    this.on(`/repos/${pull.base.repo.full_name}/commits/${commit}`, {
      body: { sha: commit, commit: { message } },
    });
  }

  /** Closes a pull request without merging it. */
  close(link: string): void {
    Object.assign(this.known(link), { state: "closed" });
  }

  /** Adds a gist of one file, and returns its link. */
  gist({ owner, text, secret = false, createdAt }: Gist): string {
    const id = sha(["gist", ++this.#gists]).slice(0, 32);
    this.on(`/gists/${id}`, {
      body: {
        id,
        public: !secret,
        user: null,
        owner: this.user(owner),
        created_at: date(createdAt ?? now() + this.#gists),
        truncated: false,
        files: { "gistfile1.txt": { filename: "gistfile1.txt", truncated: false, content: text } },
      },
    });
    return `https://gist.github.com/${owner}/${id}`;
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

  /** A pull request as it is served. */
  known(link: string): PullJson {
    const pull = this.#pulls.get(link);
    if (!pull) throw new Error(`${link} has not been added`);
    return pull;
  }

  #rawFiles({ base, head }: PullJson, files: ChangedFile[]): void {
    for (const { filename, content } of files) {
      if (content === undefined) continue;
      this.on(`/raw/${base.repo.full_name}/${head.sha}/${filename}`, { body: content });
    }
  }

  #commits(pull: PullJson, author: object): void {
    const commit = { sha: pull.head.sha, author, commit: { message: "Do the work" } };
    this.on(`${new URL(pull.url).pathname}/commits`, { body: [commit] });
  }

  /** The reply is the object itself, so later changes to it are served. */
  #pull(pull: PullJson, files: object[]): string {
    const { base, head } = pull;
    const path = new URL(pull.url).pathname;
    this.#repository(base.repo);
    this.#pulls.set(pull.html_url, pull);
    this.#commits(pull, pull.user);
    this.on(path, { body: pull });
    this.on(`${path}/files`, { body: files });
    for (const repo of [`/repos/${base.repo.full_name}`, `/repositories/${base.repo.id}`]) {
      this.on(`${repo}/compare/${base.sha}...${head.sha}`, { body: { status: "ahead", files } });
    }
    return pull.html_url;
  }
}
