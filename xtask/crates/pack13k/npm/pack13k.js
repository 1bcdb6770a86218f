#!/usr/bin/env -S node --disable-warning=ExperimentalWarning
// Runs the wasm build of pack13k on the file system that holds the working directory.

import { readFileSync } from "node:fs";
import { parse, sep } from "node:path";
import { WASI } from "node:wasi";

const { root } = parse(process.cwd());
/** @param {string} path */
const convertPath = (path) => path.replace(root, "/").replaceAll(sep, "/");
const wasi = new WASI({
  version: "preview1",
  args: ["pack13k", ...process.argv.slice(2).map(convertPath)],
  env: { PWD: convertPath(process.cwd()), TERM: process.env.TERM },
  preopens: { "/": root },
});
const bytes = readFileSync(new URL("bin/pack13k.wasm", import.meta.url));
const imports = /** @type {WebAssembly.Imports} */ (wasi.getImportObject());
process.exitCode = wasi.start((await WebAssembly.instantiate(bytes, imports)).instance);
