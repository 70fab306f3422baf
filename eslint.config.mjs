import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  {
    // These are joined into one classic script. Each says in a comment what it takes from another.
    files: ["templates/site/*.js"],
    languageOptions: { sourceType: "script", globals: globals.browser },
  },
  {
    files: ["record/frontends/desk/static/**/*.js"],
    languageOptions: { sourceType: "module", globals: globals.browser },
  },
  {
    files: ["editors/vscode/extension.js"],
    languageOptions: { sourceType: "commonjs", globals: globals.node },
  },
];
