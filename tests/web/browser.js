// What every browser test shares: headless Chromium, and where the command is.
import { accessSync, constants } from "node:fs";
import { delimiter, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

export const SOURCE = fileURLToPath(new URL("../..", import.meta.url));
export const BUILD = resolve(process.env.LADE_BUILD ?? join(SOURCE, "build"));
export const LADE = process.env.LADE ?? join(BUILD, "lade");

// Without these Chromium calls home at every start.
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** @param {string} path */
function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

function findChromium() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const found = ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => folders.map((folder) => join(folder, name)))
    .find(isProgram);
  if (!found) throw new Error("there is no chromium on PATH: install it, or set LADE_CHROMIUM");
  return found;
}

/** A browser with a new, empty profile. Close it when the tests end. */
export function launchChromium() {
  const executablePath = process.env.LADE_CHROMIUM ?? findChromium();
  return chromium.launch({ executablePath, headless: true, args: FLAGS });
}
