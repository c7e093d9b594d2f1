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

addEventListener("DOMContentLoaded", async () => {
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
