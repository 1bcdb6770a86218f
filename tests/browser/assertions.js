// Assertions whose messages name the subject, and the expected and actual values.

import assert from "node:assert/strict";
import { inspect } from "node:util";

const formatValue = (value) => inspect(value, { breakLength: Infinity, compact: true });

export function assertEqual(actual, expected, subject) {
  const message = `${subject}: expected ${formatValue(expected)}, got ${formatValue(actual)}`;
  assert.deepEqual(actual, expected, message);
}

/** Compares only the fields of `state` that `expected` has. */
export function assertState(state, expected, subject) {
  const actual = Object.fromEntries(Object.keys(expected).map((name) => [name, state[name]]));
  assertEqual(actual, expected, subject);
}
