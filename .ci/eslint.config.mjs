import js from "@eslint/js";

// The page's scripts share one global scope, so it is left to the type checker to find undefined names.
export default [
  js.configs.recommended,
  { files: ["**/*.js"], languageOptions: { sourceType: "script" }, rules: { "no-undef": "off", "no-unused-vars": ["error", { vars: "local" }] } },
];
