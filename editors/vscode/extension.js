// Starts `weft --lsp` once an ISPC file is open.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

exports.activate = () => {
  const settings = vscode.workspace.getConfiguration("weft");
  const watched = "**/{compile_commands.json,compile_flags.txt,*.isph,*.ih}";
  client = new LanguageClient(
    "weft",
    { command: settings.get("path", "weft"), args: ["--lsp", ...settings.get("options", [])] },
    {
      documentSelector: [{ scheme: "file", language: "ispc" }],
      synchronize: { fileEvents: vscode.workspace.createFileSystemWatcher(watched) },
    },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
