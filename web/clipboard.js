// Copying, in answer to the browser's own command or to a button.

/** The browser's copy or cut, while it is being answered. */
let request = null;

/** Whatever is copied during `work` goes into `event`. */
export function answerCopy(event, work) {
  event.preventDefault();
  request = event;
  try {
    work();
  } finally {
    request = null;
  }
}

export function copy(text) {
  if (request) return request.clipboardData.setData("text/plain", text);
  // A refusal needs no message: Share shows its link beside a Copy button, and a press is not refused.
  if (isSecureContext) return navigator.clipboard.writeText(text).catch(() => {});
  // Over plain HTTP a page has no clipboard, and can only give the command itself.
  const answer = (event) => {
    event.stopPropagation();
    answerCopy(event, () => copy(text));
  };
  addEventListener("copy", answer, true);
  document.execCommand("copy");
  return removeEventListener("copy", answer, true);
}
