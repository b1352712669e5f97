import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import { ExecuteCommandRequest, type ExecutableOptions, LanguageClient } from "vscode-languageclient/node";
import { findServer } from "./locate";

// Matched by name and not by language, since other extensions may give these files a language of their own.
const SELECTOR = ["**/*.{yaml,yml}", "**/{Pulumi,Pulumi.*,Main}.json"].map((pattern) => ({ scheme: "file", pattern }));

/** The language server's process. */
export class Server {
  private client: LanguageClient | undefined;
  private restarting: Promise<void> = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("pulint", { log: true });

  constructor(private readonly extensionFolder: string) {}

  restart(): Promise<void> {
    const start = (): Promise<void> => this.start();
    this.restarting = this.restarting.then(start, start);
    return this.restarting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.dispose();
    }
  }

  /** Runs one of the server's commands on a file. The answer is null if the file is not Pulumi's. */
  async ask<T>(command: string, file: vscode.Uri, ...rest: string[]): Promise<T | null> {
    if (!this.client?.isRunning()) {
      return null;
    }
    const parameters = { command: `pulint.server.${command}`, arguments: [file.toString(), ...rest] };
    return (await this.client.sendRequest(ExecuteCommandRequest.type, parameters)) as T | null;
  }

  private async start(): Promise<void> {
    await this.stop();
    const settings = vscode.workspace.getConfiguration("pulint");
    const setting = settings.get("path", "");
    const command = findServer(setting, this.extensionFolder);
    if (command === undefined) {
      void explainMissingServer(setting);
      return;
    }
    const options = { documentSelector: SELECTOR, outputChannel: this.log };
    const executable = { command, args: serverArguments(settings), options: processOptions(this.extensionFolder) };
    this.client = new LanguageClient("pulint", "pulint", executable, options);
    await this.client.start();
  }
}

function processOptions(extensionFolder: string): ExecutableOptions {
  if (vscode.workspace.isTrusted) {
    return {};
  }
  // Not in the workspace, where a relative entry of PATH or of the library path would find its files.
  return { cwd: extensionFolder, env: { ...process.env, PULINT_RUN_PLUGINS: "0" } };
}

function serverArguments(settings: vscode.WorkspaceConfiguration): string[] {
  const root = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
  const folders = settings.get<string[]>("schemas", []).map((folder) => path.resolve(root, folder));
  for (const missing of folders.filter((folder) => !fs.existsSync(folder))) {
    void vscode.window.showWarningMessage(`pulint.schemas: there is no folder ${missing}`);
  }
  const isTrusted = vscode.workspace.isTrusted;
  return [
    "serve",
    ...folders.filter((folder) => fs.existsSync(folder)).map((folder) => `--schemas=${folder}`),
    ...(settings.get("offline", false) || !isTrusted ? ["--offline"] : []),
    ...(settings.get("runPlugins", false) && isTrusted ? ["--run-plugins"] : []),
  ];
}

async function explainMissingServer(setting: string): Promise<void> {
  // Any YAML file activates the extension, but only Pulumi's are worth a message.
  if ((await vscode.workspace.findFiles("**/Pulumi*.{yaml,yml,json}", "**/node_modules/**", 1)).length === 0) {
    return;
  }
  const message =
    setting === ""
      ? "pulint is not on PATH. Install it with `cargo install --locked --path .` in a clone of its repository, or set pulint.path."
      : `The pulint.path setting is ${setting}, which is not an executable file.`;
  if ((await vscode.window.showErrorMessage(message, "Open Settings")) !== undefined) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "pulint.path");
  }
}
