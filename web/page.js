// The page's loop: turns, animation callbacks, the worker's packets, and a canvas that may be lost.

import { alarm } from "./alarm.js";
import { Page } from "./ballpit.js";
import { element, lift, showFailure } from "./cover.js";
import { openGraphics } from "./graphics.js";
import { host } from "./host.js";
import { listen } from "./input.js";

/** A device that is lost this often within a minute is not coming back. */
const MOST_LOSSES = 6;
const RECOVERY_TRIES = 10;

let page, worker, graphics, fonts;
let isRecovering = false;
let hasFailed = false;
let isInModule = false;
let refreshRequest = null;
let losses = [];

const setAlarm = alarm(turn);
host.wake = () => setAlarm(0);
host.post = (packet) => worker.postMessage(packet, packet.map((part) => part.buffer));
host.fail = fail;

export function fail(reason) {
  hasFailed = true;
  worker?.terminate();
  showFailure("Ballpit has stopped", "Unsaved work that was kept will be offered at the next start.", reason);
}

/** Runs `work` on the module, which must not be entered twice or after it has failed. */
function enter(work) {
  if (hasFailed) return undefined;
  if (isInModule) return queueMicrotask(() => call(work));
  isInModule = true;
  try {
    if (graphics.isLost()) recover();
    return work(page);
  } catch (error) {
    if (!hasFailed && (graphics.isLost() || page.hasDeviceFailed())) recover(error.message);
    else fail(error.message);
    return undefined;
  } finally {
    isInModule = false;
  }
}

/** Like `enter`, and a turn follows. */
function call(work) {
  setAlarm(0);
  return enter(work);
}

function turn() {
  enter(() => {
    if (isRecovering) return;
    setAlarm(page.turn());
    if (page.wantsRefresh()) refreshRequest ??= requestAnimationFrame(refresh);
  });
  if (element("state").textContent && !isRecovering && document.body.dataset.backend !== graphics.backend) {
    document.body.dataset.backend = graphics.backend;
    lift();
    fonts ??= fetchFonts();
  }
}

async function fetchFonts() {
  const fetchOne = async (name) => {
    const response = await fetch(name);
    if (!response.ok) throw new Error(`${name}: ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  };
  await Promise.all(["DejaVuSans.ttf", "DejaVuSans-Bold.ttf"].map(fetchOne)).then(
    (both) => call(() => page.receiveFonts(...both)),
    (error) => call(() => page.report(`Some text is missing, because a font did not load (${error.message}).`)),
  );
}

function refresh(time) {
  refreshRequest = null;
  enter(() => isRecovering || page.refresh(time));
  turn();
}

function showVisibility() {
  call(() => page.setHidden(document.hidden || isRecovering));
}

async function recover(reason = "the graphics context was lost") {
  if (isRecovering) return;
  isRecovering = true;
  page.setHidden(true);
  losses = [...losses.filter((time) => time > performance.now() - 60_000), performance.now()];
  if (losses.length >= MOST_LOSSES) return fail(reason);
  // A phone takes the context of a tab that is out of sight, and would give no other yet.
  while (document.hidden) {
    await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
  }
  const found = await openGraphics(RECOVERY_TRIES, losses.length > MOST_LOSSES / 2 ? ["webgl2"] : undefined);
  if (!found) return fail(reason);
  mount(found);
  isRecovering = false;
  enter(() => page.moveTo(found.device));
  showVisibility();
}

function mount(found) {
  graphics = found;
  found.canvas.addEventListener("webglcontextlost", () => call(() => {}));
  element("stage").replaceChildren(found.canvas);
  found.canvas.focus();
}

/** Keeps the canvas at one pixel for each of the screen's. */
function followSize() {
  const stage = element("stage");
  let exact;
  const resize = () => {
    const { width, height } = stage.getBoundingClientRect();
    const sides = [width, height].map((side) => side * devicePixelRatio);
    // Only the browser knows how it rounds, but what it says may be stale or ignore an emulated ratio.
    const [x, y] = sides.map((side, axis) => (Math.abs(exact?.[axis] - side) <= 1 ? exact[axis] : Math.round(side)));
    call(() => page.resize(x, y, devicePixelRatio));
  };
  const observer = new ResizeObserver(([{ devicePixelContentBoxSize: boxes }]) => {
    exact = boxes && [boxes[0].inlineSize, boxes[0].blockSize];
    resize();
  });
  const isExact = "devicePixelContentBoxSize" in ResizeObserverEntry.prototype;
  observer.observe(stage, { box: isExact ? "device-pixel-content-box" : "content-box" });
  (function followRatio() {
    matchMedia(`(resolution: ${devicePixelRatio}dppx)`).addEventListener("change", followRatio, { once: true });
    resize();
  })();
  // Safari lays its keyboard over the page, where others make the page shorter.
  visualViewport.addEventListener("resize", () => {
    const isCovered = visualViewport.scale === 1 && visualViewport.height < innerHeight - 1;
    stage.style.height = isCovered ? `${visualViewport.height}px` : "";
    scrollTo(0, 0);
  });
}

function begin(packet, refreshes) {
  try {
    page = new Page(graphics.device, packet, refreshes(), location.href, location.search);
  } catch (error) {
    return fail(error.message);
  }
  listen(call);
  followSize();
  document.addEventListener("visibilitychange", showVisibility);
  showVisibility();
}

export function runPage(found, started, refreshes) {
  worker = started;
  mount(found);
  worker.onmessage = ({ data }) => {
    if (data.failure) fail(data.failure);
    else if (data.download) host.download(data.download, data.bytes);
    else if (page) call(() => page.receive(data));
    else begin(data, refreshes);
  };
}
