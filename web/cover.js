// What stands in front of the canvas while Ballpit loads, or once it cannot go on.

export const element = (id) => document.getElementById(id);

let hasFailed = false;

export function showProgress(share) {
  // An unknown size leaves the bar without a value, which shows it as busy.
  if (share >= 0 && !hasFailed) {
    element("progress").value = share;
    element("explanation").textContent = share < 1 ? `Loading… ${Math.floor(100 * share)}%` : "Starting…";
  }
}

export function lift() {
  element("cover").hidden = !hasFailed;
}

/** Later failures follow from the first, so only that is shown. */
export function showFailure(headline, explanation, detail = "") {
  if (hasFailed) return;
  hasFailed = true;
  element("headline").textContent = headline;
  element("explanation").textContent = explanation;
  element("detail").textContent = detail;
  element("progress").hidden = true;
  // Without the scene of this address, which may be what failed.
  element("again").href = location.pathname;
  element("again").hidden = element("cover").hidden = false;
}
