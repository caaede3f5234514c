// Starts `jvouch lsp` for Java files and sidecars, and again whenever its settings change.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");
const { executable } = require("./executable");

let client;
let extensionFolder;
// Restarts take turns, so that no two servers run at once.
let restarting = Promise.resolve();

async function start() {
  const settings = vscode.workspace.getConfiguration("jvouch");
  const command = executable(settings.get("executable"), extensionFolder);
  const javaHome = settings.get("javaHome");
  const env = javaHome ? { ...process.env, JAVA_HOME: javaHome } : process.env;
  client = new LanguageClient(
    "jvouch",
    { command, args: ["lsp"], options: { env } },
    {
      documentSelector: ["java", "jml"].map((language) => ({ scheme: "file", language })),
      initializationOptions: { javaErrors: settings.get("javaErrors") },
    },
  );
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(`Cannot start ${command}. Put jvouch on the PATH, or set jvouch.executable.`);
  }
}

async function deactivate() {
  if (client?.isRunning()) {
    await client.dispose();
  }
}

function restart() {
  restarting = restarting.then(deactivate).then(start, start);
  return restarting;
}

function activate(context) {
  extensionFolder = context.extensionPath;
  context.subscriptions.push(
    vscode.commands.registerCommand("jvouch.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("jvouch") && restart()),
  );
  return restart();
}

module.exports = { activate, deactivate };
