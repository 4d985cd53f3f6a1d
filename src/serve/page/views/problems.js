// Problems: all that `lade check` reports.
import { diagnosticList } from "../diagnostics.js";
import { el, emptyState, fill } from "../dom.js";
import { counted } from "../format.js";
import { matcher, searchable, searchBox } from "../search.js";

/** @param {import("../api.js").Project} project @returns {import("../main.js").View} */
export function problemsView({ diagnostics, files }) {
  if (diagnostics.length === 0) {
    const advice = `\`lade pack\` would ship ${counted(files.length, "file")}.`;
    return { element: emptyState("No problems", advice) };
  }
  const errors = diagnostics.filter((found) => found.severity === "error");
  const warnings = diagnostics.filter((found) => found.severity === "warning");
  const rows = [...errors, ...warnings].map((found) => ({
    found,
    text: searchable(`${found.severity} ${found.code} ${found.file} ${found.message}`),
  }));
  const results = el("div");
  const search = searchBox("Filter problems", showMatches);

  function showMatches() {
    const matches = matcher(search.value);
    const shown = rows.filter((row) => matches(row.text)).map((row) => row.found);
    fill(results, shown.length ? diagnosticList(shown) : el("p", "empty", "No problem matches."));
  }
  showMatches();
  const tally = `${counted(errors.length, "error")}, ${counted(warnings.length, "warning")}`;
  const toolbar = el("div", "toolbar", el("h2", {}, tally), search);
  return { element: el("div", "column", toolbar, results) };
}
