import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target", "dist"] },
  js.configs.recommended,
  {
    files: ["src/web/*.js"],
    languageOptions: {
      sourceType: "script",
      globals: {
        ...globals.browser,
        GAME_WASM: "readonly",
        ontouchend: "writable",
        picture: "readonly",
        mask: "readonly",
      },
    },
    // The shell sets the window's handlers, such as `onkeydown`, by their bare names.
    rules: { "no-global-assign": "off" },
  },
  {
    // Tests and tools run under Node, and send functions to the browser.
    files: ["tests/**/*.js", "xtask/**/*.js"],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    // tsc checks its globals against `unpacker.d.ts`. It sets them without declarations, for size.
    files: ["xtask/crates/pack13k/js/unpacker.js"],
    rules: { "no-undef": "off" },
  },
  {
    // `installProbe` defines this in the page.
    files: ["tests/browser/*.js"],
    languageOptions: { globals: { probe: "readonly" } },
  },
];
