// Reads a page on standard input, and prints as JSON what each minifier makes of it.

import { readFileSync } from "node:fs";
import { minifySync as minifyWithSwc } from "@swc/core";
import { transformSync } from "esbuild";
import { minify as minifyHtml } from "html-minifier-terser";
import { minifySync as minifyWithOxc } from "oxc-minify";
import { minify_sync as minifyWithTerser } from "terser";

const html = readFileSync(0, "utf8");
const script = html.slice("<script>".length, -"</script>".length);
const toplevel = { toplevel: true };
const scripts = {
  terser: minifyWithTerser(script, toplevel).code,
  esbuild: transformSync(script, { minify: true }).code,
  swc: minifyWithSwc(script, { module: false, compress: toplevel, mangle: toplevel }).code,
  oxc: minifyWithOxc("page.js", script, { mangle: toplevel }).code,
};
const pages = Object.entries(scripts).map(([name, code]) => [name, `<script>${code}</script>`]);
const options = { collapseWhitespace: true, removeComments: true, minifyJS: true };
pages.push(["html-minifier-terser", await minifyHtml(html, options)]);
console.log(JSON.stringify(pages));
