// The kinds of file that the treemap tells apart by colour.
import { el } from "../dom.js";
import { extensionOf } from "../format.js";

const EXTENSIONS = {
  images: "png jpg jpeg gif webp avif bmp ico svg tga tif tiff exr hdr ktx ktx2 dds basis qoi psd",
  sound: "wav ogg oga opus mp3 flac m4a mid mod xm it mp4 webm",
  scenes: "usd usda usdc usdz gltf glb obj mtl fbx stl ply mtlx blend tmx tsx tmj tsj ldtk map",
  code: "lua js py nut rhai glsl vert frag comp wgsl wesl hlsl spv wasm",
  data: "toml yaml yml json xml txt md csv cfg ini po html",
  other: "",
};

export const KINDS = Object.keys(EXTENSIONS);

const kindByExtension = new Map(Object.entries(EXTENSIONS).flatMap(([kind, extensions]) =>
  extensions.split(" ").map((extension) => [extension, kind])));

/** @param {string} name */
export const kindOf = (name) => kindByExtension.get(extensionOf(name)) ?? "other";

/** @param {string} kind */
export const swatch = (kind) => el("span", `swatch ${kind}`);

export const legend = () =>
  el("div", "legend muted", ...KINDS.map((kind) => el("span", {}, swatch(kind), kind)));
