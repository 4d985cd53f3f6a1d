// A list of datasets. Rows are changed in place, so that progress never takes the focus away.
import { act, idOf } from "./catalog.js";
import { diagnosticList } from "./diagnostics.js";
import { badge, el, fill } from "./dom.js";
import { sizeText } from "./format.js";

/** @import { Dataset, Download } from "./api.js" */

/** @param {Dataset} dataset */
function describe(dataset) {
  const installed = dataset.state === "installed";
  const lacksOutput = installed && dataset.output !== "" && !dataset.has_output;
  return [
    el("div", "heading",
      el("strong", {}, dataset.name || dataset.key),
      dataset.name !== "" && el("code", "muted", dataset.key),
      dataset.version !== "" && el("span", "muted", dataset.version),
      badge(dataset.state, installed ? "good" : dataset.holds ? "warning" : ""),
      badge(dataset.need),
      dataset.shared && badge("global cache")),
    el("div", "path", dataset.address,
      dataset.output && ` → ${dataset.output.slice(dataset.root.length)}`,
      lacksOutput && " (unavailable)"),
    el("div", "path muted source-url", dataset.url),
  ];
}

/** @param {Download} download */
function progressText({ stage, done, total }) {
  if (stage === "cancelled") return "Cancelled";
  const name = stage[0].toUpperCase() + stage.slice(1);
  if (stage !== "downloading") return `${name}…`;
  return `${name} ${sizeText(done)}${total ? ` of ${sizeText(total)}` : ""}`;
}

/** @param {Download | undefined} download */
function outcome(download) {
  if (download?.diagnostics.length) return diagnosticList(download.diagnostics);
  return download?.stage === "failed" && el("p", "fault", download.message);
}

function datasetRow() {
  const about = el("div", "about");
  const button = el("button");
  const bar = el("progress");
  const status = el("span", "muted");
  const progress = el("div", "progress", bar, status);
  const notes = el("div", "notes");
  let described = "";

  /** @param {Dataset} dataset */
  function update(dataset) {
    const { download } = dataset;
    const active = download?.active ?? false;
    const description = JSON.stringify({ ...dataset, download: !active && download });
    if (description !== described) {
      described = description;
      const label = active ? "Cancel" : download?.stage === "failed" ? "Retry" : "Download";
      fill(about, ...describe(dataset));
      fill(notes, outcome(download));
      fill(button, label);
      button.ariaLabel = `${label} ${dataset.key}`;
      button.className = !active && dataset.holds ? "primary" : "";
      button.hidden = !active && dataset.state === "installed";
      button.onclick = () => act(active ? "cancel" : "download", [dataset]);
      bar.ariaLabel = `Progress of ${dataset.key}`;
    }
    bar.hidden = !active;
    progress.hidden = !active && (download?.stage !== "cancelled" || button.hidden);
    if (download) fill(status, progressText(download));
    if (download?.total) bar.value = download.done / download.total;
    else bar.removeAttribute("value");
  }
  return { element: el("li", "card dataset", about, button, progress, notes), update };
}

export function datasetRows() {
  const element = el("ul", "cards");
  /** @type {Map<string, ReturnType<typeof datasetRow>>} */
  let rows = new Map();

  /** @param {Dataset[]} datasets */
  function update(datasets) {
    rows = new Map(datasets.map((each) => [idOf(each), rows.get(idOf(each)) ?? datasetRow()]));
    for (const dataset of datasets) rows.get(idOf(dataset))?.update(dataset);
    const wanted = [...rows.values()].map((row) => row.element);
    const same = wanted.length === element.children.length &&
      wanted.every((row, at) => row === element.children[at]);
    if (!same) fill(element, ...wanted);
  }
  return { element, update };
}
