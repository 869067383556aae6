// The worker's loop: a turn for each batch of packets, and for each timer.

import { alarm } from "./alarm.js";
import init, { Worker as Simulation, receiveDraft } from "./ballpit.js";
import { openDrafts } from "./drafts.js";

let simulation, tickTimer;
let hasFailed = false;

function fail(reason) {
  if (!hasFailed) postMessage({ failure: reason });
  hasFailed = true;
}

function enter(work) {
  try {
    if (!hasFailed) work();
  } catch (error) {
    // A panic has given its reason already. A failed allocation only traps.
    fail(error instanceof WebAssembly.RuntimeError ? `the tab may be out of memory (${error.message})` : error.message);
  }
}

const turn = (isTickTimer) => enter(() => setAlarm(simulation.turn(isTickTimer)));
const setAlarm = alarm(() => turn(false));

function call(work) {
  enter(work);
  setAlarm(0);
}

async function start({ module, query, fragment, origin }) {
  const [drafts] = await Promise.all([
    openDrafts((failure) => call(() => simulation.stored(failure))),
    init({ module_or_path: module }),
  ]);
  globalThis.host = {
    fail,
    post: (packet) => postMessage(packet, packet.map((part) => part.buffer)),
    // The bytes are a view of the module's memory, all of which would be copied with it.
    download: (name, bytes) => postMessage({ download: name, bytes: bytes.slice() }),
    store: (path, bytes, written) => drafts.store({ path, bytes: bytes.slice(), written }),
    erase: drafts.erase,
    clearTickTimer: () => clearTimeout(tickTimer),
    setTickTimer(ms, repeats) {
      clearTimeout(tickTimer);
      tickTimer = (repeats ? setInterval : setTimeout)(() => turn(true), ms);
    },
  };
  for (const { path, bytes, written } of drafts.found) receiveDraft(path, bytes, written);
  call(() => {
    simulation = new Simulation(query, fragment, performance.timeOrigin - origin);
  });
  self.onmessage = ({ data }) => call(() => simulation.receive(data));
}

self.onmessage = ({ data }) => start(data).catch((error) => fail(error.message));
