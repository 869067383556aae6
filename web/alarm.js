// A timer for the next turn of a loop, in the page and in the worker alike.

/** Returns the function that sets it, in milliseconds, or clears it. */
export function alarm(ring) {
  // Ringing by message keeps timeouts from nesting, which would stretch the short ones to 4 ms.
  const { port1, port2 } = new MessageChannel();
  let timeout;
  let isRinging = false;
  port1.onmessage = () => {
    isRinging = false;
    ring();
  };
  const ringNow = () => {
    if (!isRinging) port2.postMessage(null);
    isRinging = true;
  };
  return (ms) => {
    clearTimeout(timeout);
    if (ms <= 0) ringNow();
    else if (ms !== undefined) timeout = setTimeout(ringNow, Math.ceil(ms));
  };
}
