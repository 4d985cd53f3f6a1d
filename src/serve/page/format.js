// Numbers and names, worded as the command words them.

/** @param {number} count @param {string} noun */
export const counted = (count, noun) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {number} bytes */
export function sizeText(bytes) {
  if (bytes < 1000) return counted(bytes, "byte");
  const units = ["kB", "MB", "GB", "TB", "PB", "EB"];
  let amount = bytes / 1000;
  let unit = 0;
  for (; amount >= 999.95; unit++) amount /= 1000;
  return `${amount.toFixed(1)} ${units[unit]}`;
}

/** A file's folder, with its slash, and its own name. @param {string} name */
export function splitName(name) {
  const cut = name.lastIndexOf("/") + 1;
  return [name.slice(0, cut), name.slice(cut)];
}

/** Of a file, or of a package's member. @param {string} name */
export const extensionOf = (name) => /\.(\w+)\]*$/.exec(name)?.[1].toLowerCase() ?? "";

/** Where the page shows a file. @param {string} file */
export const fileUrl = (file) => `#ships?${new URLSearchParams({ file })}`;
