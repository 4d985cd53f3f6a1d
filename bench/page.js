// Times the page at a URL, by the page's own clock, and prints one JSON object of seconds.
// usage: node bench/page.js URL FILE_COUNT
import { launchChromium } from "../tests/web/browser.js";

const [url, count] = process.argv.slice(2);
const QUERY = "images/units elves png";
const ROUNDS = 5;

/** In the page: notes when the first frame with files in it has been drawn. */
function watchForFiles() {
  new MutationObserver((_, observer) => {
    if (!document.querySelector("[role=option]")) return;
    observer.disconnect();
    requestAnimationFrame(() => setTimeout(() => performance.mark("usable")));
  }).observe(document, { childList: true, subtree: true });
}

/** In the page: from the scan's end to that frame. */
function timeToUsable() {
  const [mark] = performance.getEntriesByName("usable");
  const scan = /** @type {PerformanceResourceTiming[]} */ (performance.getEntriesByType("resource"))
    .find((entry) => entry.name.includes("/api/project"));
  return mark && scan && { total: mark.startTime, afterScan: mark.startTime - scan.responseStart };
}

/** In the page: the longest wait from a key to the frame that shows it. @param {string} query */
async function slowestKey(query) {
  const box = /** @type {HTMLInputElement} */ (document.querySelector("[type=search]"));
  let slowest = 0;
  for (const letter of query) {
    const start = performance.now();
    box.value += letter;
    box.dispatchEvent(new Event("input"));
    await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
    slowest = Math.max(slowest, performance.now() - start);
  }
  return slowest;
}

const browser = await launchChromium();
const best = { total: Infinity, afterScan: Infinity, key: Infinity };
for (let round = 0; round < ROUNDS; round++) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript(watchForFiles);
  await page.goto(`${url}#ships`);
  const times = await (await page.waitForFunction(timeToUsable)).jsonValue();
  const listed = () => page.getByRole("option").first().getAttribute("aria-setsize");
  if (!times || await listed() !== count) throw new Error("the page does not list every file");
  const key = await page.evaluate(slowestKey, QUERY);
  if (await listed() === count) throw new Error("the search did nothing");
  best.total = Math.min(best.total, times.total / 1000);
  best.afterScan = Math.min(best.afterScan, times.afterScan / 1000);
  best.key = Math.min(best.key, key / 1000);
  await page.close();
}
await browser.close();
console.log(JSON.stringify(best));
