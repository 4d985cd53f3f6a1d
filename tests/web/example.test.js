// The example page, as ./dev web assembles it.
import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BUILD } from "./browser.js";
import { siteTest } from "./site.js";

const EXAMPLE = join(BUILD, "web/example");

/** The pixels of one tile, once there are any and they differ from `before`. Runs in the page. */
function changedTile({ column = 0, row = 0, before = "" }) {
  const pen = document.querySelector("canvas")?.getContext("2d");
  const pixels = pen?.getImageData(column * 16, row * 16, 16, 16).data;
  return pixels?.[3] && pixels.join() !== before && pixels.join();
}

siteTest("the page animates sprites from data.pak, and a mod changes the ground", async (site) => {
  const { page } = site;
  cpSync(EXAMPLE, join(site.folder, "example"), { recursive: true });
  await page.goto(`${site.origin}/example/`);
  /** @param {{column: number, row: number, before?: string}} tile */
  const change = async (tile) =>
    String(await (await page.waitForFunction(changedTile, tile)).jsonValue());
  const coin = { column: 2, row: 5 };
  await change({ ...coin, before: await change(coin) });
  await page.screenshot({ path: join(BUILD, "web/example.png"), fullPage: true });

  const grass = { column: 1, row: 1 };
  const summer = await change(grass);
  await page.getByLabel("Winter").check();
  await change({ ...grass, before: summer });
  assert.match(await page.innerText("table"), /tileset\.png\s+the mod winter/);
  assert.equal(await page.innerText("#problem"), "");
  const assets = site.requests.filter(({ url }) => !/(\/|\.js|\.wasm)$/.test(url));
  assert.deepEqual([...new Set(assets.map(({ url }) => url))], ["/example/data.pak"]);
});

siteTest("the page says so when its pack is absent", async (site) => {
  cpSync(EXAMPLE, join(site.folder, "example"), { recursive: true });
  rmSync(join(site.folder, "example/data.pak"));
  await site.page.goto(`${site.origin}/example/`);
  await site.page.getByText(/data\.pak does not exist/).waitFor();
});
