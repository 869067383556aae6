// What the module asks of the page: see src/app/platform/web/host.rs. `page.js` adds the calls that
// concern its loop.

import { copy } from "./clipboard.js";
import { element } from "./cover.js";
import { setTyping } from "./typing.js";

/** Time for the browser to begin a download, after which its bytes may go. */
const DOWNLOAD_MS = 60_000;

function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

export const host = {
  download(name, bytes) {
    const link = document.createElement("a");
    link.download = name;
    link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), DOWNLOAD_MS);
  },

  pickFile: () => element("picker").click(),

  copy,

  setPointer(cursor) {
    element("stage").style.cursor = cursor;
  },

  setTyping,

  setTitle(title) {
    document.title = title;
  },

  // Only the state and the notice are announced. The numbers change too often, and wait to be read.
  describe(balls, state, fps, notice) {
    setText("balls", `Balls: ${balls} | `);
    setText("state", state);
    setText("fps", ` | ${Math.round(fps)} FPS`);
    setText("notice", notice);
  },

  isFullScreen: () => Boolean(document.fullscreenElement),

  toggleFullScreen() {
    const change = document.fullscreenElement ? document.exitFullscreen() : document.body.requestFullscreen?.();
    change?.catch(() => {});
  },
};
