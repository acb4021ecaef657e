// Runs the grammar through the tokeniser that VS Code uses.
const assert = require("node:assert");
const fs = require("node:fs");
const test = require("node:test");
const oniguruma = require("vscode-oniguruma");
const textmate = require("vscode-textmate");

const wasm = fs.readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
const registry = new textmate.Registry({
  onigLib: oniguruma.loadWASM(wasm).then(() => oniguruma),
  loadGrammar: async () => require("./ispc.tmLanguage.json"),
});

/** The innermost scope of each token of `lines` that has one, by the token's text. */
async function scopesOf(...lines) {
  const grammar = await registry.loadGrammar("source.ispc");
  const scopes = {};
  let state = textmate.INITIAL;
  for (const line of lines) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, state);
    for (const token of tokens) {
      const text = line.slice(token.startIndex, token.endIndex).trim();
      scopes[text] = token.scopes.at(-1).replace(/\.ispc$/, "");
    }
    state = ruleStack;
  }
  return scopes;
}

test("keywords, names and comments", async () => {
  const scopes = await scopesOf("/* a", "int */ foreach (i = 0...n) { uniform float16 x = sqrt(programIndex); } // if");
  assert.equal(scopes.int, "comment.block");
  assert.equal(scopes.foreach, "keyword.control");
  assert.equal(scopes["0"], "constant.numeric.integer");
  assert.equal(scopes["..."], "keyword.operator");
  assert.equal(scopes.uniform, "storage.modifier.variability");
  assert.equal(scopes.float16, "storage.type");
  assert.equal(scopes.sqrt, "entity.name.function");
  assert.equal(scopes.programIndex, "variable.language");
  assert.equal(scopes.if, "comment.line.double-slash");
});

test("literals", async () => {
  const floats = ["1.5", "1.", ".5f", "2f16", "1e-3d", "1d3", "0x1.8p-2"];
  const integers = ["12", "0xfful", "0b101", "4k"];
  const scopes = await scopesOf([...floats, ...integers].join(", "));
  for (const text of floats) assert.equal(scopes[text], "constant.numeric.float", text);
  for (const text of integers) assert.equal(scopes[text], "constant.numeric.integer", text);
});

test("a directive ends with its last line", async () => {
  const scopes = await scopesOf("#include <amx.isph>", "#define TWICE \\", "inside", "outside");
  assert.equal(scopes["<amx.isph>"], "string.quoted.other.include");
  assert.equal(scopes.TWICE, "entity.name.function.preprocessor");
  assert.equal(scopes.inside, "meta.preprocessor");
  assert.equal(scopes.outside, "source");
});
