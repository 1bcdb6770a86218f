// Runs the unpacker of a page, but not the script that it unpacks. Reads the page and that script as
// JSON on standard input, and prints the array `a`, whether the script came out, and the time taken.

import { readFileSync } from "node:fs";
import { runInThisContext } from "node:vm";

/** @type {{ html: string, script: string }} */
const { html, script } = JSON.parse(readFileSync(0, "utf8"));
const source = html.slice(html.indexOf("<script>") + "<script>".length, html.lastIndexOf("</"));

// A page with local variables needs the real `eval` for its own code. It calls `this.eval` last.
if (source.startsWith("{let ")) runInThisContext("let eval = this.eval");

let hasScript = false;
/** @param {string} text */
globalThis.eval = (text) => {
  hasScript = text.endsWith(script);
  runInThisContext(hasScript ? text.slice(0, text.length - script.length) : text);
};
const start = performance.now();
runInThisContext(source);
const milliseconds = performance.now() - start;

const module = Reflect.get(globalThis, "a");
const bytes = Array.isArray(module) ? [...new Uint8Array(module)] : [];
const result = { module: bytes, has_script: hasScript, milliseconds };
console.log(JSON.stringify(result));
