// Every kind of root gives the same bytes, and misuse gets a named error.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SOURCE } from "./browser.js";
import { assertEachMatches, noise, siteTest } from "./site.js";

const TABLE = readFileSync(join(SOURCE, "tests/addresses.tsv"), "utf8")
  .split("\n")
  .filter((line) => line && !line.startsWith("#"))
  .map((line) => line.split("\t"));

/** @param {Uint8Array} bytes */
const sha256 = (bytes) => createHash("sha256").update(bytes).digest("hex");

for (const location of ["Game/", "data.pak", "opfs:/saved/Game", "opfs:/data.pak"]) {
  siteTest(`the table of addresses reads from ${location}`, async (site) => {
    site.pack(Object.fromEntries(TABLE.map(([, file]) => [file, file])));
    const texts = await site.run(
      async ({ assets, store }, { location, rows }) => {
        if (location === "opfs:/data.pak") await store("data.pak", fetch("data.pak"));
        if (location === "opfs:/saved/Game")
          for (const [, file] of rows) await store(`saved/Game/${file}`, file);
        const root = await assets.mount(location);
        const texts = [];
        for (const [path] of rows)
          texts.push([await root.readText(path), await assets.readText(`twin://Game/${path}`)]);
        return texts;
      },
      { location, rows: TABLE },
    );
    assert.deepEqual(texts, TABLE.map(([, file]) => [file, file]));
    if (location === "Game/")
      assert.deepEqual(
        site.requests.map(({ url }) => url),
        TABLE.flatMap(([, , wire]) => [`/Game/${wire}`, `/Game/${wire}`]),
      );
  });

  siteTest(`large and empty files read whole and in pieces from ${location}`, async (site) => {
    const large = Buffer.concat([noise(9 << 20), Buffer.alloc(9 << 20, "compressible ")]);
    site.pack({ "large.bin": large, "empty.bin": "" });
    const found = await site.run(async ({ assets, store, sha256 }, location) => {
      if (location === "opfs:/data.pak") await store("data.pak", fetch("data.pak"));
      if (location === "opfs:/saved/Game")
        for (const name of ["large.bin", "empty.bin"])
          await store(`saved/Game/${name}`, fetch(`Game/${name}`));
      const root = await assets.mount(location);
      const whole = await sha256(await root.read("large.bin"));
      const empty = (await root.read("empty.bin")).length;
      const size = await root.stat("large.bin");
      const stream = await root.open("large.bin");
      await root.close();
      const pieces = [];
      for (const position of [9_400_000, 7, stream.size - 10, stream.size + 1, 2 ** 40])
        pieces.push(await sha256(await stream.read(position, 70_000)));
      await stream.close();
      return { whole, empty, size, pieces };
    }, location);
    const pieces = [9_400_000, 7, large.length - 10, large.length + 1, 2 ** 40].map((position) =>
      sha256(large.subarray(position, position + 70_000)),
    );
    assert.deepEqual(found, { whole: sha256(large), empty: 0, size: large.length, pieces });
  });
}

siteTest("a pack lists and globs, and loose files on a server do not", async (site) => {
  site.pack({ "art/a.txt": "\uFEFFa\0b", "art/deep/b.txt": "b" });
  const found = await site.run(async ({ assets, failure }) => {
    const root = await assets.mount("data.pak");
    const loose = await assets.mount("Game/");
    return {
      names: [root.name, loose.name],
      list: await root.list("art"),
      glob: await assets.glob("twin://Game/**/*.txt"),
      text: await root.readText("art/a.txt"),
      joined: await assets.relativeUri(await loose.address("art/deep/b.txt"), "../a.txt"),
      loose: (await failure(loose.list("art"))).split(":")[0],
    };
  });
  assert.deepEqual(found, {
    names: ["Game", "Game~2"],
    list: ["a.txt", "deep/"],
    glob: ["twin://Game/art/a.txt", "twin://Game/art/deep/b.txt"],
    text: "a\0b",
    joined: "twin://Game~2/art/a.txt",
    loose: "unsupported",
  });
});

siteTest("file: is refused by name, wherever it is given", async (site) => {
  site.pack({ "a.txt": "a" });
  const failures = await site.run(async ({ assets, failure }) => {
    const root = await assets.mount("data.pak");
    const uri = "file:///games/data.pak";
    return Promise.all(
      [
        assets.mount(uri),
        assets.mount(new URL(uri)),
        assets.mount("FILE:data.pak"),
        assets.mount("data.pak", { packs: [uri] }),
        assets.mount("data.pak", { identityPack: uri }),
        assets.read(uri),
        assets.loadStage(uri),
        root.read(uri),
      ].map(failure),
    );
  });
  for (const text of failures) assert.match(text, /^unsupported: a browser cannot read file: URIs/);
});

siteTest("misuse is named, and leaves the context working", async (site) => {
  site.pack({ "a.txt": "a", "bad.txt": Buffer.from([0xff, 0xc0]) });
  const failures = await site.run(async ({ assets, failure }) => {
    const root = await assets.mount("data.pak");
    const wrong = /** @type {any} */ (12345678);
    const stream = await root.open("a.txt");
    await Promise.all([stream.close(), stream.close()]);
    const calls = [
      root.read("A.txt"),
      root.read("../a.txt"),
      root.read("a.txt\0.png"),
      root.read(wrong),
      root.readText("bad.txt"),
      root.setMods([wrong]),
      root.readCopy("a.txt", 2 ** 32),
      assets.read("a.txt"),
      assets.read("lunco://a.txt"),
      assets.mount("data.pak", /** @type {any} */ ({ public_key: "" })),
      assets.mount("data.pak", { key: new Uint8Array(31) }),
      assets.mount("data:,text"),
      assets.mount("absent.pak"),
      assets.mount("Game/twin.toml"),
      stream.read(0, 1),
    ];
    return [...(await Promise.all(calls.map(failure))), await root.readText("a.txt")];
  });
  assertEachMatches(failures, [
    /^missing: twin:\/\/Game\/A\.txt/,
    /^escapes-root/,
    /^bad-address: a path holds a NUL/,
    /^bad-argument: a path must be a string/,
    /^malformed/,
    /^bad-argument: a mod's id/,
    /^(bad-argument|missing)/,
    /^bad-address/,
    /^missing: .*library: true/,
    /^bad-argument: there is no option public_key/,
    /^bad-argument: key must be 32 bytes/,
    /^unsupported: cannot mount data:/,
    /^missing: .*absent\.pak.*404/,
    /^(corrupt|malformed): .*twin\.toml/,
    /^retired/,
    /^a$/,
  ]);
});

siteTest("closing, destroying, limits and a lost .wasm each end a call", async (site) => {
  site.pack({ "a.bin": noise(2000) });
  const failures = await site.run(async ({ lade, assets, failure }) => {
    const root = await assets.mount("data.pak");
    await root.close();
    const small = await lade.createContext({ limits: { readBytes: 1000 } });
    const open = await small.mount("data.pak");
    const before = [root.read("a.bin"), assets.read("twin://Game/a.bin"), open.read("a.bin")];
    const failures = await Promise.all(before.map(failure));
    const pending = open.stat("a.bin");
    small.destroy();
    const lost = [lade.createContext({ wasm: "absent.wasm" }), lade.createContext({ wasm: "/" })];
    const after = [pending, open.stat("a.bin"), open.close(), ...lost];
    return [...failures, ...(await Promise.all(after.map(failure)))];
  });
  assertEachMatches(failures, [
    /^retired/,
    /^retired/,
    /^limit/,
    /^retired: this context has been destroyed/,
    /^retired: this context has been destroyed/,
    /^it succeeded/,
    /^network: cannot load .*absent\.wasm \(HTTP status 404\)/,
    /^network: cannot load /,
  ]);
});

siteTest("a cancelled read that has not started sends no request", async (site) => {
  site.write({ "a.txt": "a", "b.txt": "b", "c.txt": "c" }, "Game");
  const cancelled = site.page.waitForEvent("console");
  site.hook = (_request, _response, serve) => cancelled.then(serve);
  const results = await site.run(async ({ assets, failure }) => {
    const root = await assets.mount("Game/");
    const stop = new AbortController();
    const first = root.readText("a.txt");
    const second = failure(root.read("b.txt", { signal: stop.signal }));
    stop.abort();
    const reason = await second;
    console.log("cancelled");
    return [await first, reason, await root.readText("c.txt")];
  });
  assertEachMatches(results, [/^a$/, /^AbortError/, /^c$/]);
  assert.deepEqual(site.requests.map(({ url }) => url), ["/Game/a.txt", "/Game/c.txt"]);
});
