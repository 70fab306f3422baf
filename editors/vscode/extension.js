// Starts `record lsp` for a record's entries and for the manuscripts that cite it.
const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const DOCUMENTS = [{ scheme: "file", pattern: "**/*.{yaml,yml,tex,typ,md,qmd}" }];

let client;

function activate() {
  const command = workspace.getConfiguration("record").get("command");
  const server = { command, args: ["lsp"] };
  client = new LanguageClient("record", server, { documentSelector: DOCUMENTS });
  return client.start();
}

function deactivate() {
  return client?.stop();
}

module.exports = { activate, deactivate };
