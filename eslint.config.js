import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/"] },
  js.configs.recommended,
  {
    languageOptions: { ecmaVersion: 2022, globals: { ...globals.browser, ...globals.worker } },
    rules: {
      eqeqeq: "error",
      "max-len": ["error", { code: 100 }],
      "no-var": "error",
      "prefer-const": "error",
      semi: "error",
    },
  },
  {
    files: ["*.js", "bench/**", "scripts/**", "tests/**"],
    languageOptions: { globals: globals.node },
  },
];
