// Edits source files under a lab that runs with --watch.

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { getMaxDifference } from "../support/image.js";
import { waitUntil } from "../support/processes.js";

/** Replaces `pattern` in the file at `path`, and returns the function that restores the file. */
export function editFile(path, pattern, replacement) {
  const original = readFileSync(path, "utf8");
  const edited = original.replace(pattern, replacement);
  assert.notEqual(edited, original, `expected ${pattern} to match in ${path}`);
  writeFileSync(path, edited);
  return () => writeFileSync(path, original);
}

/** Calls `edit`, waits for a new line that matches `pattern`, and returns the result of `edit`. */
export async function assertReloads(lab, pattern, edit) {
  lab.stderr = "";
  const result = edit();
  await lab.waitForStderr(pattern);
  return result;
}

export const waitForPictureChange = (lab, previous) =>
  waitUntil("the picture changes", () => getMaxDifference(lab.takeScreenshot(), previous) > 0);

export const waitForPicture = (lab, expected) =>
  waitUntil("the picture returns", () => getMaxDifference(lab.takeScreenshot(), expected) == 0);
