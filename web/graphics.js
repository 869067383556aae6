// Finding a way to draw: WebGPU, or else WebGL2.

import { Graphics } from "./ballpit.js";
import { showFailure } from "./cover.js";

const ADVICE = "Ballpit draws with WebGPU or WebGL2, and this browser offers neither. Switch on graphics "
  + "acceleration in its settings and restart it, update the graphics driver, or try a current Chrome, "
  + "Edge, Firefox or Safari. The desktop program needs no browser.";

async function open(backend) {
  const canvas = document.createElement("canvas");
  canvas.tabIndex = 0;
  canvas.role = "application";
  canvas.ariaLabel = "Ballpit. Space starts and pauses, and the question mark lists the keys.";
  const isWebGpu = backend === "webgpu";
  if (isWebGpu && !await navigator.gpu?.requestAdapter()) throw new Error("there is no adapter");
  const device = await Graphics.open(canvas, isWebGpu);
  // WebGPU tells the module of a loss itself.
  const context = isWebGpu ? null : canvas.getContext("webgl2");
  return { backend, canvas, device, isLost: () => context?.isContextLost() ?? false };
}

/** If there is none after this many tries, a second apart, it says so and gives nothing. */
export async function openGraphics(tries = 1, backends = ["webgpu", "webgl2"]) {
  const reasons = [];
  for (const backend of backends) {
    try {
      return await open(backend);
    } catch (error) {
      reasons.push(`${backend}: ${error.message}`);
    }
  }
  if (tries <= 1) return showFailure("This browser cannot draw Ballpit", ADVICE, reasons.join("; "));
  await new Promise((resume) => setTimeout(resume, 1000));
  return openGraphics(tries - 1, backends);
}
