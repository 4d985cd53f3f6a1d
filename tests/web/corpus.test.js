// The 32-bit build composes the corpus's binary scenes as the native one does.
import assert from "node:assert/strict";
import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { SOURCE } from "./browser.js";
import { siteTest } from "./site.js";

const CORPUS = resolve(process.env.LADE_CORPUS ?? join(SOURCE, "../shared/corpus"));
const NAME = "binary scenes compose as they do natively";

if (!existsSync(CORPUS)) test(NAME, { skip: `no corpus at ${CORPUS}; set LADE_CORPUS` });
else
  siteTest(NAME, async (site) => {
    symlinkSync(CORPUS, join(site.folder, "corpus"));
    const files = readdirSync(CORPUS, { recursive: true, encoding: "utf8" });
    let composed = 0;
    for (const file of files.filter((name) => /\.usd[cz]$/.test(name))) {
      const place = { folder: `corpus/${dirname(file)}/`, name: basename(file) };
      let native = null;
      try {
        /** @type {{prims: {path: string, type: string, stack: unknown[]}[]}} */
        const { prims } = JSON.parse(site.lade("-C", place.folder, "stage", place.name, "--json"));
        native = prims.map(({ path, type, stack }) => [path, type, stack.length]);
        composed++;
      } catch {
        // The browser must refuse it too, or report an error in it.
      }
      const found = await site.run(async ({ assets }, { folder, name }) => {
        const root = await assets.mount(folder);
        const address = await root.address(name);
        const stage = await assets.loadStage(address, { checkImages: true }).catch(() => null);
        const prims = stage?.prims.map(async (p) => [p.path, p.type, (await p.specs()).length]);
        const isSound = stage?.diagnostics.every(({ severity }) => severity !== "error");
        const found = { prims: await Promise.all(prims ?? []), isSound };
        await Promise.all([stage?.close(), root.close()]);
        return found;
      }, place);
      if (native) assert.deepEqual(found.prims, native, file);
      else assert.ok(!found.isSound, file);
    }
    assert.ok(composed > 0);
  });
