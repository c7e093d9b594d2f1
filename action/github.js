// The few calls to GitHub that the action makes, about the repository and issue of its event.

const PAGE_SIZE = 100;

/**
 * @typedef {object} Comment
 * @property {string} body
 * @property {{ login: string, type: string } | null} user
 */

export class Repository {
  #url;
  #token;

  /**
   * @param {string} api
   * @param {string} name `owner/repo`
   * @param {string} token
   */
  constructor(api, name, token) {
    this.#url = `${api}/repos/${name}`;
    this.#token = token;
  }

  /**
   * Whether the account can push. Labelling takes less: a triage role, or an issue template.
   * @param {string} login
   * @returns {Promise<boolean>}
   */
  async isMaintainer(login) {
    const path = `/collaborators/${encodeURIComponent(login)}/permission`;
    const response = await this.#request(path);
    if (response.status === 404) return false;
    const { permission } = /** @type {{ permission: string }} */ (await read(response, path));
    return ["admin", "write"].includes(permission);
  }

  /**
   * @param {number} issue
   * @returns {AsyncGenerator<Comment>}
   */
  async *comments(issue) {
    for (let page = 1; ; page++) {
      const path = `/issues/${issue}/comments?per_page=${PAGE_SIZE}&page=${page}`;
      const comments = /** @type {Comment[]} */ (await read(await this.#request(path), path));
      yield* comments;
      if (comments.length < PAGE_SIZE) return;
    }
  }

  /**
   * @param {number} issue
   * @param {string} body
   * @returns {Promise<void>}
   */
  async comment(issue, body) {
    const path = `/issues/${issue}/comments`;
    await read(await this.#request(path, { method: "POST", body: JSON.stringify({ body }) }), path);
  }

  /**
   * @param {string} path
   * @param {RequestInit} [init]
   * @returns {Promise<Response>}
   */
  #request(path, init) {
    return fetch(this.#url + path, {
      ...init,
      headers: { accept: "application/vnd.github+json", authorization: `Bearer ${this.#token}` },
      signal: AbortSignal.timeout(30_000),
    });
  }
}

/**
 * @param {Response} response
 * @param {string} path
 * @returns {Promise<unknown>}
 */
function read(response, path) {
  if (response.ok) return response.json();
  throw new Error(
    `GitHub answered ${response.status} for ${path}. It is safe to run the job again.`,
  );
}
