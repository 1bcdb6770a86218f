// Loads small pages as they are and packed, and compares what they do.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, before, describe, it } from "node:test";
import { unzipSync } from "fflate";
import { launchBrowser, serveFiles } from "../support/browser.js";
import { buildBinary, createTempDirectory, runProgram, waitUntil } from "../support/processes.js";

const PACK13K = buildBinary("pack13k", "pack13k");

/** The files of each page, and the lines that it logs. */
const CASES = {
  "keeps standards mode, and the attributes of html and head": {
    "index.html": `<!-- a --> <!DOCTYPE html>\n<html lang=fr>\n<head id=h>\n<title>Été</title>
      <meta charset=utf-8></head><body class=b><p>a &amp; b<template><script>)</script></template>
      <svg><script>log(1 &lt; 2)</script></svg><script type=x-shader>void main() {}</script>
      <script>log(document.compatMode, document.title, h.parentNode.lang, h.children.length)</script>`,
    expected: ["true", "CSS1Compat Été fr 2"],
  },
  "keeps quirks mode": {
    "index.html": "<script>log(document.compatMode, document.body, document.scripts.length)</script>a",
    expected: ["BackCompat null 1"],
  },
  "keeps the order of scripts, microtasks and events": {
    "index.html": `<meta charset=utf-8>
      <script defer src=a.js></script><script type=module>log("module")</script>
      <script defer src=b.js onload='log("onload")'></script><script src=c.js></script>
      <p id=late></p><script>log("inline");document.write("<script>log('written')<\\/script>")</script>
      <script nomodule src=d.js></script>`,
    "a.js": `log("a", document.readyState, late.id, 17%10, "#é'\\"%41&lt;".length, 1&&top.length)`,
    "b.js": `log("b", \`\n\t</script>\`.length); const t = 1, amp = 2; log(t&&amp); log(t&amp);`,
    "c.js": `log("c", typeof late); queueMicrotask(() => log("microtask"));
      addEventListener("DOMContentLoaded", () => log("loaded"))`,
    "d.js": `log("nomodule")`,
    expected: [
      ...["c undefined", "microtask", "inline", "written", "a interactive late 7 11 0", "module"],
      ...["b 11", "2", "0", "onload", "loaded"],
    ],
  },
  "shows strict and lexical globals to inline handlers": {
    "index.html": `<body onload="log(start(), lives, typeof Game)"><script src=a.js></script>`,
    "a.js": `"use strict"; let lives = 3; class Game {}
      function start() { return this ?? source } const source = document.currentScript.src.slice(-5)`,
    expected: ["/a.js 3 function"],
  },
  "runs modules with their imports and URLs": {
    "index.html": `<script type=module crossorigin src=/assets/main.js></script>`,
    "assets/main.js": `import { one } from "./one.js"; export {}; var secret = 1;
      const { two } = await import("../two.js");
      const level = await fetch(new URL("level.txt", import.meta.url));
      log(one, two, await level.text(), this, window.secret)`,
    "assets/one.js": "export const one = 1",
    "assets/level.txt": "level",
    "two.js": "export const two = 2",
    expected: ["1 2 level undefined undefined"],
  },
  "loads the files of style sheets and later scripts": {
    "index.html": `<meta charset=utf-8><link rel=stylesheet href=css/a.css>
      <link rel=stylesheet media=print href=b.css><p id=p></p><script>
      const { color, backgroundImage } = getComputedStyle(p);
      log(color, backgroundImage.replace(location.origin, ""));
      document.head.append(Object.assign(document.createElement("script"), { src: "late.js" }))</script>`,
    "css/a.css": "p { color: red; background: url( 'dot.svg' ) }",
    "css/dot.svg": "<svg xmlns='http://www.w3.org/2000/svg'/>",
    "b.css": "p { color: blue }",
    "late.js": `log("é".length)`,
    expected: ['rgb(255, 0, 0) url("/css/dot.svg")', "1"],
  },
  "hides no element whose id is computed": {
    "index.html": `<body><script>
      const ids = [...Array(52).keys()].map((i) => String.fromCharCode(i + (i < 26 ? 65 : 71)))
        .flatMap((letter) => [letter, letter + 0]);
      for (const id of ids) document.body.append(Object.assign(document.createElement("p"), { id }));
      log(ids.filter((id) => window[id].id != id || eval(id).id != id).length)</script>`,
    expected: ["0"],
  },
};

function packFiles(files) {
  const cwd = createTempDirectory();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(cwd, "dist", name)), { recursive: true });
    writeFileSync(join(cwd, "dist", name), text);
  }
  runProgram(PACK13K, ["pack", "dist"], { cwd });
  return unzipSync(readFileSync(join(cwd, "game.zip")));
}

/** Loads the page of `files`, waits for `lineCount` lines, and returns them with its DOM. */
async function loadPage(t, browser, files, lineCount) {
  const paths = new Map(Object.entries(files).map(([name, contents]) => [`/${name}`, contents]));
  const { origin } = await serveFiles(paths);
  const page = await browser.newPage();
  t.after(() => page.close());
  await page.evaluateOnNewDocument(() => {
    window.lines = [];
    window.log = (...values) => window.lines.push(values.map(String).join(" "));
    addEventListener("error", (event) => window.log(event.message));
  });
  await page.goto(`${origin}/index.html`);
  await waitUntil(`the page logs ${lineCount} lines`, () =>
    page.evaluate((count) => window.lines.length >= count, lineCount),
  );
  return page.evaluate(() => {
    for (const element of document.querySelectorAll("script, style, link")) element.replaceWith("|");
    const dom = document.doctype?.name + document.documentElement.outerHTML;
    return { lines: window.lines, dom };
  });
}

for (const browserName of ["Chromium", "Firefox"]) {
  describe(`a page packed by pack13k, in ${browserName}`, () => {
    let browser;
    before(async () => (browser = await launchBrowser(browserName)));
    after(() => browser.close());

    for (const [title, { expected, ...files }] of Object.entries(CASES)) {
      it(title, async (t) => {
        const original = await loadPage(t, browser, files, expected.length);
        const packed = await loadPage(t, browser, packFiles(files), expected.length);
        assert.deepEqual(original.lines, expected, `expected ${expected}, got ${original.lines}`);
        const [actualText, expectedText] = [packed, original].map((page) => JSON.stringify(page));
        assert.deepEqual(packed, original, `expected ${expectedText}, got ${actualText}`);
      });
    }
  });
}
