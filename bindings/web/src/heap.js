// Text and bytes, into and out of the module's memory.
import { LadeError } from "./error.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** @typedef {number | boolean | string | string[] | Uint8Array | null} Argument */

export class Heap {
  /** The module's exports, once it has started. @type {Record<string, any>} */
  exports = {};

  /** A view lasts only until the memory grows, so take a new one each time. */
  get bytes() {
    return new Uint8Array(/** @type {ArrayBuffer} */ (this.exports.memory.buffer));
  }

  /** @param {number} pointer */
  text(pointer) {
    const bytes = this.bytes;
    return decoder.decode(bytes.subarray(pointer, bytes.indexOf(0, pointer)));
  }

  /**
   * Writes `text` and a NUL if they fit, and gives its length either way.
   * @param {number} pointer
   * @param {number} room
   * @param {string} text
   */
  writeText(pointer, room, text) {
    const bytes = encoder.encode(text + "\0");
    if (bytes.length <= room) this.bytes.set(bytes, pointer);
    return bytes.length - 1;
  }

  /**
   * Calls an export. Strings, lists and bytes are copied in for as long as it runs.
   * @param {string} name
   * @param {Argument[]} args
   */
  call(name, ...args) {
    /** @type {number[]} */
    const copies = [];
    try {
      this.exports[name](...args.map((value) => this.#lower(value, copies)));
    } finally {
      copies.forEach((pointer) => this.exports.free(pointer));
    }
  }

  /**
   * @param {Argument} value
   * @param {number[]} copies
   * @returns {number}
   */
  #lower(value, copies) {
    if (typeof value === "string") return this.#lower(encoder.encode(value + "\0"), copies);
    if (Array.isArray(value)) {
      const pointers = Uint32Array.from([...value, null], (item) => this.#lower(item, copies));
      return this.#lower(new Uint8Array(pointers.buffer), copies);
    }
    if (!(value instanceof Uint8Array)) return Number(value);
    const pointer = this.exports.malloc(value.length + 1);
    if (!pointer) throw new LadeError("no-memory", "out of memory");
    copies.push(pointer);
    this.bytes.set(value, pointer);
    return pointer;
  }
}
