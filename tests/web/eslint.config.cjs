// CommonJS, because only `require` looks in NODE_PATH, where scripts/web-tools.sh puts these two.
const js = require("@eslint/js");
const globals = require("globals");

module.exports = [
  js.configs.recommended,
  {
    files: ["**/*.js"],
    languageOptions: {
      // scripts/web writes the size of the wasm in the place of the last.
      globals: { ...globals.browser, ...globals.worker, __WASM_BYTES__: "readonly" },
    },
    rules: {
      eqeqeq: ["error", "smart"],
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
          property,
          message: "Text may come from a link, and must stay text: use textContent.",
        })),
      ],
    },
  },
];
