// A scratch site on 127.0.0.1 with the packed module in it, and a page that uses that module.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createCipheriv } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { serveFile } from "../../examples/web/serve.js";
import { BUILD, LADE, launchChromium } from "./browser.js";
/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { Page } from "playwright-core" */

/**
 * Answers a request in its own way, or calls `serve`.
 * @typedef {(request: IncomingMessage, response: ServerResponse, serve: () => void) => void} Hook
 * @typedef {Awaited<ReturnType<typeof makeTools>>} Tools
 */

const PAGE = `<!doctype html><link rel="icon" href="data:,">
<script type="importmap">{"imports": {"lade": "/package/index.js"}}</script>`;

const MANIFEST = `name = "Game"
pack.mode = "all"
check.allow.not-portable = ["what?.txt"]
`;

const browser = await launchChromium();
after(() => browser.close());

/** Runs in the page. */
async function makeTools() {
  const lade = await import("lade");
  return {
    lade,
    assets: await lade.createContext(),

    /** "CODE: MESSAGE" of the error that a call gives. @param {Promise<unknown>} call */
    failure: (call) =>
      call.then(
        () => "it succeeded",
        (error) => `${error instanceof lade.LadeError ? error.code : error.name}: ${error.message}`,
      ),

    /** @param {import("lade").Bytes} bytes */
    sha256: async (bytes) =>
      Array.from(new Uint8Array(await crypto.subtle.digest("SHA-256", bytes)), (byte) =>
        byte.toString(16).padStart(2, "0"),
      ).join(""),

    /**
     * Writes a file in OPFS.
     * @param {string} path
     * @param {string | Promise<Response>} content
     */
    async store(path, content) {
      const names = path.split("/");
      let folder = await navigator.storage.getDirectory();
      for (const name of names.slice(0, -1))
        folder = await folder.getDirectoryHandle(name, { create: true });
      const file = await folder.getFileHandle(names[names.length - 1], { create: true });
      const writer = await file.createWritable();
      await writer.write(typeof content === "string" ? content : await (await content).blob());
      await writer.close();
    },
  };
}

class Site {
  folder = mkdtempSync(join(tmpdir(), "lade-"));
  /** What was asked for, but for the page and the module. @type {{url: string, range: string}[]} */
  requests = [];
  /** @type {Hook} */
  hook = (_request, _response, serve) => serve();
  /** @type {import("node:http").Server[]} */
  #servers = [];
  /** @type {import("playwright-core").JSHandle<Tools> | undefined} */
  #tools;
  origin = "";

  /** @param {Page} page */
  constructor(page) {
    this.page = page;
  }

  async start() {
    const [tarball] = readdirSync(join(BUILD, "web")).filter((name) => name.endsWith(".tgz"));
    execFileSync("tar", ["-xzf", join(BUILD, "web", tarball), "-C", this.folder]);
    this.write({ "index.html": PAGE });
    this.origin = await this.listen();
  }

  /** Serves the folder on one more port, and gives that origin. */
  async listen() {
    const server = createServer((request, response) => {
      const serve = () => serveFile(this.folder, request, response);
      const url = request.url ?? "";
      if (url === "/" || url.startsWith("/package/")) return serve();
      this.requests.push({ url, range: request.headers.range ?? "" });
      this.hook(request, response, serve);
    });
    this.#servers.push(server);
    await once(server.listen(0, "127.0.0.1"), "listening");
    const { port } = /** @type {import("node:net").AddressInfo} */ (server.address());
    return `http://127.0.0.1:${port}`;
  }

  async stop() {
    await this.page.close();
    for (const server of this.#servers) server.close().closeAllConnections();
    rmSync(this.folder, { recursive: true });
  }

  /** @param {Record<string, string | Uint8Array>} files */
  write(files, below = "") {
    for (const [name, content] of Object.entries(files)) {
      const path = join(this.folder, below, name);
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  }

  /** @param {string} name */
  read(name) {
    return readFileSync(join(this.folder, name));
  }

  /** Runs the command in the site's folder. @param {string[]} args */
  lade(...args) {
    const env = { ...process.env, LUNCOSIM_CACHE: join(this.folder, "cache") };
    return execFileSync(LADE, args, { cwd: this.folder, env, encoding: "utf8", stdio: "pipe" });
  }

  /**
   * Writes the Twin Game/ and packs all of it as data.pak.
   * @param {Record<string, string | Uint8Array>} files
   * @param {string[]} flags
   */
  pack(files, ...flags) {
    this.write({ "twin.toml": MANIFEST, ...files }, "Game");
    this.lade("-C", "Game", "pack", "--out", "../data.pak", ...flags);
  }

  /**
   * Calls `work` in the page. All of a test's calls share one context.
   * @template Given, Result
   * @param {(tools: Tools, given: Given) => Promise<Result>} work
   * @param {Given} [given]
   * @returns {Promise<Result>}
   */
  async run(work, given) {
    if (!this.#tools) {
      await this.page.goto(this.origin);
      this.#tools = await this.page.evaluateHandle(makeTools);
    }
    return this.#tools.evaluate(/** @type {any} */ (work), given);
  }
}

/**
 * A test with a site, and a page with an empty cache and OPFS.
 * @param {string} name
 * @param {(site: Site) => Promise<void>} body
 */
export function siteTest(name, body) {
  test(name, { timeout: 120_000 }, async (t) => {
    const site = new Site(await browser.newPage());
    /** @type {Error[]} */
    const uncaught = [];
    site.page.on("pageerror", (error) => uncaught.push(error));
    t.after(() => site.stop());
    await site.start();
    await body(site);
    assert.deepEqual(uncaught, []);
  });
}

/**
 * @param {string[]} texts
 * @param {RegExp[]} patterns
 */
export function assertEachMatches(texts, patterns) {
  assert.equal(texts.length, patterns.length);
  texts.forEach((text, i) => assert.match(text, patterns[i]));
}

/**
 * Bytes that do not compress, the same on every run.
 * @param {number} size
 */
export function noise(size, seed = 0) {
  const cipher = createCipheriv("aes-128-ctr", Buffer.alloc(16, seed), Buffer.alloc(16));
  return cipher.update(Buffer.alloc(size));
}
