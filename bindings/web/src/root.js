import * as check from "./arguments.js";
import { OPFS_ROOT } from "./opfs.js";
import { reader, stream } from "./reader.js";
/** @import * as lade from "./lade.js" */
/** @import { Link } from "./link.js" */

// The LADE_MOUNT_ flags of lade/root.h.
const FLAGS = {
  library: 1 << 0,
  release: 1 << 1,
  looseIdentity: 1 << 4,
  unsignedLoose: 1 << 5,
  unsignedMods: 1 << 6,
  remoteManifest: 1 << 7,
};
const OTHER_OPTIONS = [
  "packs", "mods", "key", "publicKey", "identityPack", "identityKey", "identityPublicKey",
  "cacheBytes",
];

/** @param {unknown} ids */
const modIds = (ids) => check.list(ids, "mods").map((id) => check.text(id, "a mod's id"));

/**
 * @param {Link} link
 * @param {number} context
 * @param {string | URL} given
 * @param {lade.MountOptions} options
 * @returns {Promise<lade.Root>}
 */
export async function mount(link, context, given, options = {}) {
  check.onlyKnown(options, [...OTHER_OPTIONS, ...Object.keys(FLAGS)]);
  const location = check.location(given);
  const packs = check.list(options.packs ?? [], "packs").map(check.location);
  const identityPack = options.identityPack ? check.location(options.identityPack) : null;
  const flags = Object.entries(FLAGS)
    .filter(([option]) => options[/** @type {keyof FLAGS} */ (option)])
    .reduce((all, [, flag]) => all | flag, 0);
  const args = [
    context,
    location,
    flags,
    packs,
    modIds(options.mods ?? []),
    check.key(options.key, "key"),
    check.key(options.publicKey, "publicKey"),
    identityPack,
    check.key(options.identityKey, "identityKey"),
    check.key(options.identityPublicKey, "identityPublicKey"),
    check.size(options.cacheBytes ?? 0, "cacheBytes"),
  ];
  const locations = [location, ...packs, ...(identityPack ? [identityPack] : [])];
  const { handle, name } = await link.call("mount", args, { locations });
  const scanned = location.startsWith(OPFS_ROOT) ? [location] : [];

  /**
   * @param {string} call
   * @param {string} path
   * @param {number[]} more
   */
  const ask = async (call, path, ...more) =>
    link.call(call, [handle, check.name(path, "a path"), ...more]);

  return {
    ...reader(link, context, handle),
    name,
    address: (path) => ask("address", path),
    readIdentity: (path) => ask("readIdentity", path),
    openIdentity: async (path) => stream(link, await ask("openIdentity", path)),
    mods: () => link.call("mods", [handle]),
    setMods: async (ids) => link.call("setMods", [handle, modIds(ids)]),
    copies: (path) => ask("copies", path),
    readCopy: async (path, index) => ask("readCopy", path, check.size(index, "index")),
    sheets: (path = "Assets/Metadata/spritesheets.toml") => ask("sheets", path),
    ids: () => link.call("ids", [handle]),
    refresh: () => link.call(null, [], { locations: scanned }),
    close: () => link.free("closeRoot", handle),
  };
}
