import type { ChangedFile, Post } from "./github.ts";
import { idOf, StandIn, sha } from "./stand-in.ts";

export interface ForgePull extends Post {
  /** Each is an edit of a file that was there before. */
  files: ChangedFile[];
  /** A login: `alice` by default. */
  author?: string;
}

interface Stored extends ForgePull {
  head: string;
  /** Unix seconds. */
  mergedAt?: number;
}

function date(unixSeconds: number | undefined): string | null {
  return unixSeconds === undefined ? null : new Date(unixSeconds * 1000).toISOString();
}

/** GitLab.com or Codeberg on loopback. */
abstract class Forge extends StandIn {
  readonly #pulls = new Map<string, Stored>();

  /** Adds an open issue, and returns its link. `repo` is its path, without the host. */
  abstract issue(post: Post): string;

  /** Adds a pull request with its commit, diff and files, and returns its link. */
  pull(pull: ForgePull): string {
    const stored = { ...pull, head: sha([pull.repo, pull.number, pull.files]) };
    const link = this.publish(stored);
    this.#pulls.set(link, stored);
    return link;
  }

  /** Merges by the forge's button. Give the sandbox's time if its clock has been moved. */
  merge(link: string, { at = Math.ceil(Date.now() / 1000) }: { at?: number } = {}): void {
    const pull = this.#pulls.get(link);
    if (!pull) throw new Error(`${link} has not been added`);
    this.publish({ ...pull, mergedAt: at });
  }

  protected abstract publish(pull: Stored): string;
}

export class Codeberg extends Forge {
  readonly site = "https://codeberg.org";
  protected readonly api = `${this.site}/api`;

  issue({ repo, number, title, body = "" }: Post): string {
    const repository = this.#repository(repo);
    this.on(`/api/v1/repos/${repo}/issues/${number}`, {
      body: { number, title, body, state: "open", pull_request: null, repository },
    });
    return `${this.site}/${repo}/issues/${number}`;
  }

  #repository(repo: string): object {
    const body = { id: idOf(repo), full_name: repo, default_branch: "main", private: false };
    this.on(`/api/v1/repos/${repo}`, { body });
    return body;
  }

  protected publish(pull: Stored): string {
    const { repo, number, title, body = "", files, author = "alice", head, mergedAt } = pull;
    const [api, base, merged] = [`/api/v1/repos/${repo}`, sha(repo), mergedAt !== undefined];
    const user = { id: idOf(author), login: author };
    this.on(`${api}/pulls/${number}`, {
      body: {
        number,
        title,
        body,
        user,
        merged,
        state: merged ? "closed" : "open",
        merged_at: date(mergedAt),
        closed_at: date(mergedAt),
        merge_commit_sha: merged ? head : null,
        merge_base: base,
        base: { ref: "main", sha: sha("later"), repo: this.#repository(repo) },
        head: { sha: head },
      },
    });
    this.on(`${api}/pulls/${number}/commits`, { body: [{ sha: head, author: user }] });
    this.on(`${api}/git/refs/pull/${number}/head`, { body: [{ object: { sha: head } }] });
    this.on(`${api}/commits/${head}/status`, { body: { total_count: 0, statuses: null } });
    const sections = files.map(({ filename: name, patch, content }) => {
      if (content !== undefined) this.on(`${api}/raw/${name}`, { body: content });
      const change = patch
        ? `--- a/${name}\n+++ b/${name}\n${patch}`
        : `Binary files a/${name} and b/${name} differ`;
      return `diff --git a/${name} b/${name}\n${change}\n`;
    });
    this.on(`/${repo}/compare/${base}...${head}.diff`, { body: sections.join("") });
    return `${this.site}/${repo}/pulls/${number}`;
  }
}

export class GitLab extends Forge {
  readonly site = "https://gitlab.com";
  protected readonly api = `${this.site}/api`;
  /** By head. */
  readonly #diffs = new Map<string | null, object[]>();

  issue({ repo, number, title, body = "" }: Post): string {
    const references = { full: `${repo}#${number}` };
    this.on(`${this.#project(repo)}/issues/${number}`, {
      body: { iid: number, title, description: body, state: "opened", references },
    });
    return `${this.site}/${repo}/-/issues/${number}`;
  }

  /** Adds a project, and returns its path in the API. */
  #project(repo: string): string {
    const api = `/api/v4/projects/${encodeURIComponent(repo)}`;
    this.on(api, { body: { id: idOf(repo), path_with_namespace: repo, default_branch: "main" } });
    this.on(`${api}/pipelines`, { body: [] });
    this.on(`${api}/repository/compare`, ({ url }) => {
      const diffs = this.#diffs.get(url.searchParams.get("to"));
      return diffs ? { body: { diffs, compare_timeout: false } } : { status: 404 };
    });
    return api;
  }

  protected publish(pull: Stored): string {
    const { repo, number, title, body = "", files, author = "alice", head, mergedAt } = pull;
    const api = this.#project(repo);
    this.on(`${api}/merge_requests/${number}`, {
      body: {
        iid: number,
        title,
        description: body,
        author: { id: idOf(author), username: author },
        state: mergedAt === undefined ? "opened" : "merged",
        merged_at: date(mergedAt),
        merge_commit_sha: null,
        target_project_id: idOf(repo),
        target_branch: "main",
        changes_count: String(files.length),
        diff_refs: { base_sha: sha(repo), head_sha: head },
      },
    });
    const diffs = files.map(({ filename, patch, content }) => {
      const raw = `${api}/repository/files/${encodeURIComponent(filename)}/raw`;
      if (content !== undefined) this.on(raw, { body: content });
      return { new_path: filename, old_path: filename, diff: patch ? `${patch}\n` : "" };
    });
    this.#diffs.set(head, diffs);
    return `${this.site}/${repo}/-/merge_requests/${number}`;
  }
}
