// A root in the origin's private file system.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { assertEachMatches, noise, siteTest } from "./site.js";

siteTest("a folder stacks its mods, its loose files and its data.pak", async (site) => {
  site.pack({ "a.txt": "packed", "b.txt": "packed", "Mods/inner/a.txt": "inner" });
  site.write({ "zipped/a.txt": "zipped ".repeat(100) });
  execFileSync("zip", ["-q", "../zipped.zip", "a.txt"], { cwd: join(site.folder, "zipped") });
  const found = await site.run(async ({ assets, store }) => {
    await store("game/data.pak", fetch("data.pak"));
    await store("game/a.txt", "loose");
    await store("game/Mods/zipped.zip", fetch("zipped.zip"));
    await store("game/Mods/plain/mod.toml", 'dependencies = ["zipped"]');
    await store("game/Mods/plain/a.txt", "plain");
    const root = await assets.mount("opfs:/game/", { mods: ["inner", "plain"] });
    const copies = (await root.copies("a.txt")).map(async ({ kind }, i) => {
      const text = new TextDecoder().decode(await root.readCopy("a.txt", i));
      return `${kind} ${text.slice(0, 6)}`;
    });
    return { name: root.name, copies: await Promise.all(copies), files: await root.glob("*.txt") };
  });
  assert.deepEqual(found, {
    name: "Game",
    copies: ["mod plain", "mod zipped", "loose loose", "packed-mod inner", "pack packed"],
    files: ["a.txt", "b.txt"],
  });
});

siteTest("names keep their case and their root, in any Unicode form", async (site) => {
  const results = await site.run(async ({ assets, store, failure }) => {
    await store("game/cafe\u0301.txt", "decomposed");
    await store("game/Hero.png", "");
    await store("secret.txt", "outside");
    const root = await assets.mount("opfs://game");
    const top = await assets.mount("opfs:/");
    const calls = [
      root.read("hero.png"),
      root.read("../secret.txt"),
      root.read("opfs:/secret.txt"),
      top.read("game"),
      assets.mount("opfs:/no/such"),
    ];
    return [
      ...(await Promise.all(calls.map(failure))),
      await root.readText("caf\u00e9.txt"),
      await top.readText("secret.txt"),
    ];
  });
  assertEachMatches(results, [
    /^missing: .*Hero\.png/,
    /^escapes-root/,
    /^(missing|bad-address|not-portable)/,
    /^missing/,
    /^missing: cannot mount opfs:\/no\/such/,
    /^decomposed$/,
    /^outside$/,
  ]);
});

siteTest("a file that the page rewrites is changed until a refresh", async (site) => {
  const results = await site.run(async ({ assets, store, failure }) => {
    await store("game/a.txt", "old");
    const root = await assets.mount("opfs:/game");
    const first = await root.readText("a.txt");
    await store("game/a.txt", "new");
    await store("game/b.txt", "added");
    const stale = await failure(root.read("a.txt"));
    await root.refresh();
    return [first, stale, await root.readText("a.txt"), await root.readText("b.txt")];
  });
  assertEachMatches(results, [/^old$/, /^changed: .*refresh/, /^new$/, /^added$/]);
});

siteTest("two contexts share a pack, and see its replacement at their next mount", async (site) => {
  site.pack({ "a.bin": noise(1 << 20) });
  const results = await site.run(async ({ lade, assets, store, failure }) => {
    await store("data.pak", fetch("data.pak"));
    const other = await lade.createContext();
    const roots = [await assets.mount("opfs:/data.pak"), await other.mount("opfs:/data.pak")];
    const shared = await failure(roots[1].read("a.bin"));
    await store("data.pak", fetch("data.pak"));
    const stale = await failure(roots[0].read("a.bin"));
    return [shared, stale, await failure((await assets.mount("opfs:/data.pak")).read("a.bin"))];
  });
  assertEachMatches(results, [/^it succeeded/, /^changed: .*opfs:\/data\.pak/, /^it succeeded/]);
});

siteTest("a downloaded pack can patch one on a server", async (site) => {
  site.pack({ "a.txt": "patched" });
  await site.run(({ store }) => store("patch.pak", fetch("data.pak", { cache: "no-store" })));
  site.pack({ "a.txt": "old", "b.txt": "kept" });
  const texts = await site.run(async ({ assets }) => {
    const root = await assets.mount("data.pak", { packs: ["opfs:/patch.pak"] });
    return [await root.readText("a.txt"), await root.readText("b.txt")];
  });
  assert.deepEqual(texts, ["patched", "kept"]);
});
