// The page's side of `cargo xtask play --watch`: reloads when there is a newer build, and shows the
// diagnostics of a failed one over the running game.

{
  const POLL_INTERVAL_MS = 100;
  const loadedBuildId = Number(document.currentScript?.dataset.buildId);
  const panel = document.createElement("pre");
  panel.id = "build-error";
  panel.style.cssText = `all: initial; position: fixed; inset: auto 0 0; z-index: 1; max-height: 45vh;
    overflow: auto; padding: 12px; border-top: 3px solid #f55; background: #200e; color: #fee;
    font: 13px/1.4 monospace; white-space: pre-wrap; user-select: text`;

  /** @param {string | null} message */
  const showError = (message) => {
    if (!message) {
      panel.remove();
    } else if (!panel.isConnected || panel.textContent != message) {
      panel.textContent = message;
      document.documentElement.append(panel);
    }
  };

  const pollStatus = async () => {
    try {
      const { buildId, error } = await (await fetch("status")).json();
      if (buildId != loadedBuildId) return location.reload();
      showError(error);
    } catch {
      showError("cargo xtask play --watch has stopped.");
    }
    setTimeout(pollStatus, POLL_INTERVAL_MS);
  };
  pollStatus();
}
