// The unseen field that brings up an on-screen keyboard, and takes text for the one on the canvas.
//
// Such keyboards name no keys, and rewrite words as they go. So each change of the field is passed on
// as backspaces and new text.

import { element } from "./cover.js";

/** Gives a backspace something to remove. */
const PADDING = " ".repeat(8);

const field = element("typing");
let passedOn = PADDING;

export const isTyping = () => document.activeElement === field;

function clear() {
  field.value = passedOn = PADDING;
}

/** `y` is the top of the canvas's field, if one has the focus. */
export function setTyping(y) {
  if (y === undefined) {
    if (isTyping()) document.querySelector("canvas").focus();
    return;
  }
  field.style.top = `${Math.min(y, visualViewport.height / 3)}px`;
  if (!isTyping()) {
    clear();
    field.focus({ preventScroll: true });
  }
}

export function listenToTyping(on) {
  on(field, "input", (page, event) => {
    const [before, after] = [passedOn, field.value].map((text) => [...text]);
    let same = 0;
    while (same < before.length && before[same] === after[same]) same += 1;
    for (let left = before.length - same; left > 0; left -= 1) {
      page.key("Backspace", "", true, false);
      page.key("Backspace", "", false, false);
    }
    if (same < after.length) page.text(after.slice(same).join(""));
    passedOn = field.value;
    if (!event.isComposing) clear();
  });
  on(field, "compositionend", clear);
}
