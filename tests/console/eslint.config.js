import js from "@eslint/js";

const parsesHtml = ["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({
  property,
  message: "Names and markings come from the network: build nodes instead.",
}));

export default [
  js.configs.recommended,
  {
    rules: {
      "no-undef": "off", // tsc knows the globals, and checks this.
      "no-restricted-properties": ["error", ...parsesHtml],
      "no-eval": "error",
      "no-var": "error",
      "prefer-const": "error",
      eqeqeq: "error",
      "max-len": ["error", 100],
    },
  },
];
