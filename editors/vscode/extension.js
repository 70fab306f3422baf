const { workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const command = workspace.getConfiguration("record").get("command");
  const documentSelector = [{ scheme: "file", pattern: "**/*.{yaml,yml,tex,typ,md,qmd}" }];
  client = new LanguageClient("record", { command, args: ["lsp"] }, { documentSelector });
  return client.start();
};

exports.deactivate = () => client?.stop();
