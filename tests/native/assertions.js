// Assertions on text, whose messages give the pattern and the text.

import assert from "node:assert/strict";

export const assertMatches = (text, pattern) =>
  assert.match(text, pattern, `expected a match for ${pattern}, got "${text}"`);

export const assertDoesNotMatch = (text, pattern) =>
  assert.doesNotMatch(text, pattern, `expected no match for ${pattern}, got "${text}"`);
