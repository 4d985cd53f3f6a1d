// The search box that several views have, and what matching means.
import { el } from "./dom.js";

/** `/` puts the cursor in it. @param {string} label @param {() => void} oninput */
export const searchBox = (label, oninput) =>
  el("input", { id: "search", type: "search", ariaLabel: label, placeholder: `${label}  ( / )`,
    oninput, spellcheck: false });

/** What text is searched as. @param {string} text */
export const searchable = (text) => text.normalize().toLowerCase();

/** A test that searchable text has every word of a query. @param {string} query */
export function matcher(query) {
  const words = searchable(query).split(/\s+/).filter(Boolean);
  return (/** @type {string} */ text) => words.every((word) => text.includes(word));
}
