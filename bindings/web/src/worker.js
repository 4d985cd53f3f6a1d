// The Worker: runs the page's calls one at a time, in their order.
import { LadeError } from "./error.js";
import { Runtime } from "./runtime.js";
/** @import { Answer, Call, Order } from "./link.js" */

/** @type {Promise<Runtime>} */
let starting;
/** The calls that have not started. @type {Map<number, Call>} */
const waiting = new Map();
let busy = false;

// Each call waits for a turn of the event loop, so that cancellations can overtake it.
const turns = new MessageChannel();
turns.port1.onmessage = async () => {
  const [call] = waiting.values();
  busy = call !== undefined;
  if (!call) return;
  waiting.delete(call.id);
  await run(call);
  turns.port2.postMessage(null);
};

/**
 * @param {Answer} answer
 * @param {ArrayBuffer[]} transfer
 */
const send = (answer, transfer = []) => postMessage(answer, { transfer });

/** @param {Call} call */
async function run({ id, name, args, locations }) {
  try {
    const { value, buffers } = await (await starting).call(name, args, locations);
    send({ id, value }, buffers);
  } catch (error) {
    if (error instanceof LadeError) {
      const { code, message, diagnostics } = error;
      send({ id, failure: { code, message, diagnostics } });
    } else {
      send({ id, crash: String(error) });
      close(); // the library was cut off in mid-call, so its state is unknown
    }
  }
}

addEventListener("message", (/** @type {MessageEvent<Order>} */ { data }) => {
  if ("wasm" in data) {
    starting = Runtime.start(data.wasm, data.timeout);
  } else if ("cancel" in data) {
    waiting.delete(data.cancel);
  } else {
    waiting.set(data.id, data);
    if (!busy) turns.port2.postMessage(null);
    busy = true;
  }
});
