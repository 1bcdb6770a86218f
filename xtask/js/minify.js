// Minifies the shell. Reads a request as JSON on standard input, and prints the
// script, its free variables, and the short names that it gave to the wasm's exports.

import { readFileSync } from "node:fs";
import { minify } from "terser";

/** @type {{ shell: string, exports: string[] }} */
const { shell, exports } = JSON.parse(readFileSync(0, "utf8"));

// A value that is written out at each use packs smaller than a name for it, and so does one keyword
// in place of two. Terser, which counts raw bytes, would do neither.
/** @type {Record<string, string>} */
const constants = { "@GAME_WASM": "new Uint8Array(a)" };
const ids = Array.from(shell.matchAll(/<[^>]+ id=(\w+)/g), (match) => match[1]);
const source = shell
  .replace(/^const ([A-Z_\d]+) = ([^;]+);/gm, (whole, name, value) => {
    constants[`@${name}`] = value;
    return whole.replace(/.+/g, "");
  })
  // An element's id is also a global, so both get the same single letter.
  .replace(/\w+/g, (word) => (ids.includes(word) ? "pqrstuvwxyz"[ids.indexOf(word)] : word))
  .replace(/^(\s*|\s*for \()const /gm, "$1let ");

/** @type {{ props?: { props: Record<string, string> } }} */
const nameCache = {};
const result = await minify(
  // In a block, the script declares no global that could clash with one of the unpacker.
  { "src/web/shell.js": `{${source}\n}` },
  {
    ecma: 2020,
    toplevel: true,
    nameCache,
    compress: { global_defs: constants, passes: 3, unsafe: true, lhs_constants: false },
    mangle: { properties: { builtins: true, regex: new RegExp(`^(${exports.join("|")})$`) } },
    // @ts-expect-error: terser's types omit `ast`.
    format: { ascii_only: true, wrap_func_args: false, ast: true },
  },
);

// Terser puts a `$` before each key.
const renamed = Object.entries(nameCache.props?.props ?? {});
const shortNames = Object.fromEntries(renamed.map(([long, short]) => [long.slice(1), short]));
const globals = [...Reflect.get(result, "ast").globals.keys()];
const script = result.code?.replace(/;$/, "");
console.log(JSON.stringify({ script, short_names: shortNames, globals }));
