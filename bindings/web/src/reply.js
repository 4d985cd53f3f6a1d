// Builds the value that an export answers with. glue/reply.h describes these imports.
import { LadeError } from "./error.js";
/** @import { Heap } from "./heap.js" */
/** @import { ErrorCode } from "./lade.js" */

const ELEMENTS = [Uint8Array, Uint32Array, BigInt64Array, Float32Array, Float64Array];

export class Reply {
  #heap;
  /** @type {Map<number, string>} */
  #keys = new Map();
  /** The lists and objects that are not yet ended. The first holds the answer. @type {any[]} */
  #open = [[]];
  /** What each struct or array became, by its address. @type {Map<number | string, unknown>} */
  #shared = new Map();
  /** @type {ArrayBuffer[]} */
  #buffers = [];
  /** @type {LadeError | undefined} */
  #failure;

  /** @param {Heap} heap */
  constructor(heap) {
    this.#heap = heap;
  }

  /** The answer, with the buffers that can move to the page. Throws if the call failed. */
  take() {
    const [value] = this.#open[0];
    const buffers = this.#buffers;
    const failure = this.#failure;
    this.#open = [[]];
    this.#buffers = [];
    this.#failure = undefined;
    this.#shared.clear();
    if (failure) throw Object.assign(failure, { diagnostics: value ?? [] });
    return { value, buffers };
  }

  /** @type {Record<string, (...args: number[]) => unknown>} */
  imports = {
    putNumber: (key, value) => this.#put(key, value),
    putBool: (key, value) => this.#put(key, value !== 0),
    putText: (key, text) => this.#put(key, text ? this.#heap.text(text) : null),
    putArray: (key, type, data, count) =>
      this.#put(key, data ? this.#array(type, data, count) : null),
    beginList: (key) => this.#begin(key, []),
    beginObject: (key) => this.#begin(key, {}),
    beginShared: (key, source) => {
      const isNew = source !== 0 && !this.#shared.has(source);
      if (isNew) this.#shared.set(source, this.#begin(key, {}));
      else this.#put(key, this.#shared.get(source) ?? null);
      return isNew;
    },
    end: () => this.#open.pop(),
    setIndex: (source, index) => this.#shared.set(source, index),
    putIndex: (key, source) => this.#put(key, this.#shared.get(source) ?? null),
    fail: (code, message) => {
      const name = /** @type {ErrorCode} */ (this.#heap.text(code));
      this.#failure = new LadeError(name, this.#heap.text(message));
      this.#open = [[]];
    },
  };

  /**
   * @param {number} key
   * @param {unknown} value
   */
  #put(key, value) {
    const parent = this.#open.at(-1);
    if (!key) return void parent.push(value);
    let name = this.#keys.get(key);
    if (!name) this.#keys.set(key, (name = this.#heap.text(key)));
    parent[name] = value;
  }

  /**
   * @param {number} key
   * @param {object} container
   */
  #begin(key, container) {
    this.#put(key, container);
    this.#open.push(container);
    return container;
  }

  /**
   * @param {number} type
   * @param {number} data
   * @param {number} count
   */
  #array(type, data, count) {
    const id = `${type} ${data} ${count}`;
    if (!this.#shared.has(id)) {
      const Element = ELEMENTS[type];
      const { buffer } = this.#heap.bytes.slice(data, data + count * Element.BYTES_PER_ELEMENT);
      this.#buffers.push(buffer);
      this.#shared.set(id, new Element(buffer));
    }
    return this.#shared.get(id);
  }
}
