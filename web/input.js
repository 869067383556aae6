// Passes the pointer, fingers, keys and files to the module.

import { Page, Phase } from "./ballpit.js";
import { answerCopy } from "./clipboard.js";
import { element } from "./cover.js";
import { isTyping, listenToTyping } from "./typing.js";

/** With Ctrl or Cmd, these are Ballpit's. The browser keeps all others. */
const OWN_CHORDS = new Set(["o", "s", "z", "y", "d", "a"]);
/** For each `button` of an event, its bit in `buttons`. */
const BUTTON_BITS = [1, 4, 2];

/** `call` runs a function on the module's `Page`. */
export function listen(call) {
  const on = (target, type, answer) => target.addEventListener(type, (event) => call((page) => {
    if ("shiftKey" in event) page.hold(event.shiftKey, event.ctrlKey, event.altKey, event.metaKey);
    answer(page, event);
  }), { passive: false });

  call((page) => page.introduce(navigator.userAgent, matchMedia("(pointer: coarse)").matches));
  listenToPointers(on);
  listenToKeys(on);
  listenToTyping(on);
  listenToFiles(on, call);
  on(window, "focus", (page) => page.focus(true));
  on(window, "blur", (page) => {
    page.hold(false, false, false, false);
    page.focus(false);
  });
  on(window, "hashchange", (page) => location.hash && page.openLink(location.hash));
}

function listenToPointers(on) {
  const stage = element("stage");
  const phases = { pointerdown: Phase.Start, pointermove: Phase.Move, pointerup: Phase.End, pointercancel: Phase.Cancel };
  const places = new Map();
  for (const [type, phase] of Object.entries(phases)) {
    on(stage, type, (page, event) => {
      const { pointerId: id, button } = event;
      // A cancellation has no place of its own.
      if (phase !== Phase.Cancel) places.set(id, [event.clientX, event.clientY]);
      const [x, y] = places.get(id) ?? [0, 0];
      if (phase === Phase.End || phase === Phase.Cancel) places.delete(id);
      if (phase === Phase.Start && event.isTrusted) stage.setPointerCapture(id);
      if (event.pointerType === "touch") {
        page.touch(id, phase, x, y, event.isPrimary);
        if (phase === Phase.End && event.isPrimary) page.answerNow();
        return;
      }
      page.pointerMoved(x, y);
      // A second button goes down and up in moves.
      if (phase === Phase.Cancel) page.pointerButton(x, y, 0, false);
      else if (button >= 0) page.pointerButton(x, y, button, Boolean(event.buttons & BUTTON_BITS[button]));
    });
  }
  on(stage, "pointerleave", (page, event) => event.pointerType === "touch" || page.pointerGone());
  on(stage, "wheel", (page, event) => {
    event.preventDefault();
    page.wheel(event.deltaX, event.deltaY, event.deltaMode);
  });
  // The interface decides where the focus is, and the right button pans.
  for (const type of ["mousedown", "contextmenu"]) {
    stage.addEventListener(type, (event) => event.preventDefault());
  }
  stage.addEventListener("pointerdown", () => window.focus());
}

function isOurs({ key, ctrlKey, metaKey, altKey }) {
  // The unseen field must get characters, and nothing that would edit it or move its caret.
  if (isTyping() && key.length > 1) return true;
  if (ctrlKey !== metaKey && !altKey) return OWN_CHORDS.has(key.toLowerCase());
  return !altKey && !isTyping();
}

function listenToKeys(on) {
  on(window, "keydown", (page, event) => {
    const { key = "", code = "" } = event;
    if (event.isComposing || /^F\d+$/.test(key)) return;
    const isKnown = page.key(key, code, true, event.repeat);
    // A Mac tells of no release while Cmd is down.
    if (event.metaKey) page.key(key, code, false, false);
    // The unseen field gets the focus a frame after a click, and a quick typist is ahead of that.
    const isCharacter = [...key].length === 1 && !event.ctrlKey && !event.metaKey && !event.altKey;
    const isEarlyText = isCharacter && !isTyping();
    if (isEarlyText) page.text(key);
    if (isEarlyText || (isKnown && isOurs(event))) event.preventDefault();
  });
  on(window, "keyup", (page, event) => page.key(event.key ?? "", event.code ?? "", false, false));
  for (const type of ["copy", "cut"]) {
    on(document, type, (page, event) => {
      page.copy(type === "cut");
      answerCopy(event, () => page.answerNow());
    });
  }
  on(document, "paste", (page, event) => {
    event.preventDefault();
    page.paste(event.clipboardData.getData("text/plain"));
  });
}

function listenToFiles(on, call) {
  const open = (file) => file?.slice(0, Page.mostFileBytes() + 1).arrayBuffer().then(
    (bytes) => call((page) => page.openFile(file.name, new Uint8Array(bytes))),
    (error) => call((page) => page.report(`cannot read ${file.name}: ${error.message}`)),
  );
  on(element("picker"), "change", (_, { target }) => {
    open(target.files[0]);
    // Or else choosing the same file again would be no change.
    target.value = "";
  });
  on(window, "dragover", (page, event) => {
    event.preventDefault();
    page.hoverFile(event.dataTransfer.types.includes("Files"));
  });
  on(window, "dragleave", (page) => page.hoverFile(false));
  on(window, "drop", (page, event) => {
    event.preventDefault();
    page.hoverFile(false);
    open(event.dataTransfer.files[0]);
  });
}
