// Data & libraries: the catalog of datasets.
import { act, canDownload, catalog } from "../catalog.js";
import { datasetRows } from "../dataset_rows.js";
import { diagnosticList } from "../diagnostics.js";
import { el, emptyState, fill } from "../dom.js";
import { counted } from "../format.js";

/** @returns {import("../main.js").View} */
export function dataView() {
  const rows = datasetRows();
  const summary = el("h2");
  const absent = () => catalog.now.datasets.filter(canDownload);
  const downloadAll = el("button", { onclick: () => act("download", absent()) }, "Download all");
  const toolbar = el("div", "toolbar", summary, downloadAll);
  const problems = el("div");
  const empty = emptyState("No datasets",
    "Declare downloads in `Assets.toml`, or in the library's `manifests/` folder.");
  let shownProblems = "";

  function catalogChanged() {
    const { datasets, diagnostics } = catalog.now;
    const installed = datasets.filter((dataset) => dataset.state === "installed").length;
    fill(summary, `${installed} of ${counted(datasets.length, "dataset")} installed`);
    toolbar.hidden = datasets.length === 0;
    empty.hidden = datasets.length + diagnostics.length > 0;
    downloadAll.hidden = absent().length === 0;
    rows.update(datasets);
    if (shownProblems !== JSON.stringify(diagnostics)) fill(problems, diagnosticList(diagnostics));
    shownProblems = JSON.stringify(diagnostics);
  }
  catalogChanged();
  return { element: el("div", "column", toolbar, rows.element, problems, empty), catalogChanged };
}
