// Packs a text with Roadroller at -O2. Reads the text and its type as JSON on standard input, and
// prints the packed data, the decoder, and the text that they evaluate. A module goes in as the type
// `text`, one character to a byte; as `js` it would pack far worse.

import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { Packer } from "roadroller";

const { data, type } = JSON.parse(readFileSync(0, "utf8"));
// Its types require members of enums that exist only in TypeScript.
const input = /** @type {import("roadroller").Input} */ ({ data, type, action: "eval" });
const packer = new Packer([input], {});
await packer.optimize(2);
const { firstLine, secondLine } = packer.makeDecoder();

let evaluated = "";
runInNewContext(firstLine + secondLine, { eval: (/** @type {string} */ text) => (evaluated = text) });
if (type == "text" && evaluated != data) throw new Error("Roadroller does not unpack to its input");
console.log(JSON.stringify([firstLine, secondLine, evaluated]));
