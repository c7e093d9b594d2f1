// Runs before the first paint, so the frame appears in the chosen theme; then starts the app.
// It is a file, not an inline script, so that the Content-Security-Policy can forbid those.

for (const name of ["theme", "effects"]) {
  try {
    document.documentElement.dataset[name] = localStorage.getItem(`proofworks.${name}`) ?? "";
  } catch {
    // Storage is blocked. The app says so once it is running.
  }
}

/**
 * @param {string} id
 * @returns {string}
 */
const linked = (id) => /** @type {HTMLLinkElement} */ (document.getElementById(id)).href;

/**
 * What follows only guesses at what the app will ask for, to have it under way while the wasm downloads.
 * The app uses a reply only if it makes the very same request, so a wrong guess costs nothing but that request.
 *
 * @typedef {{ url: string, body: string }} Call
 * @typedef {{ probe: Call, reads: Record<string, Call> }} Opening
 * @typedef {{ parts: Record<string, string[]>, place: string, requests: Record<string, Opening> }} HeadStart
 */

/** @type {Map<string, Promise<string | undefined>>} */
const earlyReplies = new Map();
Object.assign(window, { earlyReplies });

/**
 * @param {Call} call
 * @returns {Promise<string | undefined>}
 */
function send({ url, body }) {
  const headers = { "content-type": "application/json" };
  const reply = fetch(url, { method: "POST", headers, body, signal: AbortSignal.timeout(30_000) })
    .then((response) => (response.status === 200 ? response.text() : undefined))
    .catch(() => undefined);
  earlyReplies.set(`${url} ${body}`, reply);
  return reply;
}

/** @param {HeadStart} headStart */
async function readAhead({ place, requests }) {
  const isLinked = /[?&](network|rpc|contract)=/.test(location.search);
  if (!isLinked && (localStorage["proofworks.places"] || sessionStorage["proofworks.link"])) return;
  const link = new URLSearchParams(isLinked ? location.search : place);
  const [network, rpc, contract] = ["network", "rpc", "contract"].map((key) => link.get(key) ?? "");
  // Only a link as ProofWorks writes them. Whatever else may be one is for the app to judge.
  const isPlain = /^(https:\/\/[\w.-]+|http:\/\/(127\.0\.0\.1|localhost))(:\d+)?(\/[\w.-]+)*$/;
  const opening = rpc
    ? isPlain.test(rpc) && requests.custom
    : network !== "custom" && requests[network];
  if (!opening || !/^0x[\da-fA-F]{40}$/.test(contract) || link.has("address_manager")) return;
  /** @type {(call: Call) => Call} */
  const filled = ({ url, body }) => ({
    url: rpc || url,
    body: body.replaceAll("CONTRACT", contract),
  });

  // With a docket in its cache, the app asks for changes instead.
  let hasDocket = false;
  const noteCache = async () => {
    hasDocket = await caches.has("proofworks");
  };
  noteCache().catch(() => {});
  /** @type {{ id: number, result?: unknown }[]} */
  const answers = JSON.parse((await send(filled(opening.probe))) ?? "[]");
  const known = answers.find(({ id, result }) => result !== undefined && id in opening.reads);
  if (known && !hasDocket) send(filled(opening.reads[known.id]));
}

/** @param {HeadStart} headStart */
function fetchParts({ parts }) {
  const [screen] = location.pathname.slice(new URL(document.baseURI).pathname.length).split("/");
  const part = { "": "docket", case: "case", collect: "visits", repo: "visits" }[screen];
  const wanted = [
    part,
    (localStorage["proofworks.burners"] || localStorage["proofworks.wallet"]) && "accounts",
    part === "docket" && /[?&](q|status|repo|min|show|sort)=/.test(location.search) && "dialogs",
    part === "case" && /[?&]entry=/.test(location.search) && "entries",
  ];
  for (const file of new Set(wanted.flatMap((name) => parts[name || ""] ?? []))) {
    const href = new URL(file, linked("app-wasm")).href;
    const link = { rel: "preload", as: "fetch", crossOrigin: "anonymous", href };
    document.head.append(Object.assign(document.createElement("link"), link));
  }
}

addEventListener("DOMContentLoaded", async () => {
  for (const start of [readAhead, fetchParts]) {
    const guess = async () =>
      start(JSON.parse(document.getElementById("head-start")?.innerHTML ?? ""));
    guess().catch(() => {});
  }
  try {
    const app = await import(linked("app-script"));
    await app.default({ module_or_path: linked("app-wasm") });
  } catch (error) {
    const message = document.getElementById("boot-message");
    if (!message) throw error;
    message.textContent = `ProofWorks could not start (${error}). Check the connection and reload.`;
    message.className = "notice bad";
  }
});
