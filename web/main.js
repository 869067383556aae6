// Loads the module, and starts the worker and then the page.

import init from "./ballpit.js";
import { showFailure, showProgress } from "./cover.js";
import { openGraphics } from "./graphics.js";
import { host } from "./host.js";
import { fail, runPage } from "./page.js";

/** The build fills this in. Content-Length would be that of the compressed file. */
const MODULE_BYTES = Number("__WASM_BYTES__");

async function loadModule() {
  const response = await fetch("ballpit_bg.wasm");
  if (!response.ok) throw new Error(`ballpit_bg.wasm: ${response.status} ${response.statusText}`);
  let received = 0;
  const counter = new TransformStream({
    transform(chunk, out) {
      received += chunk.length;
      showProgress(received / MODULE_BYTES);
      out.enqueue(chunk);
    },
  });
  // Not every static host knows this type.
  const headers = { "Content-Type": "application/wasm" };
  return WebAssembly.compileStreaming(new Response(response.body.pipeThrough(counter), { headers }));
}

/** Gathers the times of animation callbacks, until the function that it returns is called for them. */
function watchRefreshes() {
  const times = [];
  let request = requestAnimationFrame(function note(time) {
    times.push(time);
    request = requestAnimationFrame(note);
  });
  return () => {
    cancelAnimationFrame(request);
    return times;
  };
}

function startWorker(module) {
  const worker = new Worker("worker.js", { type: "module" });
  worker.onerror = (event) => fail(event.message ?? "worker.js could not be loaded");
  worker.postMessage({ module, query: location.search, fragment: location.hash, origin: performance.timeOrigin });
  return worker;
}

async function start() {
  const refreshes = watchRefreshes();
  let module;
  try {
    module = await loadModule();
  } catch (error) {
    const advice = error instanceof WebAssembly.CompileError
      ? "This browser lacks WebAssembly with SIMD. Try a current Chrome, Edge, Firefox or Safari."
      : "Check the connection, and reload the page.";
    refreshes();
    return showFailure("Ballpit could not be loaded", advice, error.message);
  }
  globalThis.host = host;
  await init({ module_or_path: module });
  const graphics = await openGraphics();
  if (graphics) runPage(graphics, startWorker(module), refreshes);
  else refreshes();
}

start().catch((error) => fail(error.message));
