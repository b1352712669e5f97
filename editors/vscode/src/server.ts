import * as fs from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";
import {
  CompletionRequest,
  DidChangeConfigurationNotification,
  type ExecutableOptions,
  ExecuteCommandRequest,
  LanguageClient,
  type StaticFeature,
} from "vscode-languageclient/node";
import { findServer } from "./locate";
import type { Status } from "./protocol";

// Matched by name and not by language, since other extensions may give these files a language of their own.
const SELECTOR = ["**/*.{yaml,yml}", "**/{Pulumi,Pulumi.*,Main}.json"].map((pattern) => ({ scheme: "file", pattern }));

// The settings that the server takes only as it starts.
const START_SETTINGS = ["pulint.path", "pulint.schemas", "pulint.offline", "pulint.runPlugins"];

const STATUS_FEATURE: StaticFeature = {
  fillClientCapabilities: (capabilities) => (capabilities.experimental = { pulintStatus: true }),
  initialize: () => undefined,
  getState: () => ({ kind: "static" }),
  clear: () => undefined,
};

/** The language server's process. */
export class Server {
  /** What it last said of its schemas. */
  status: Status | undefined;
  /** Why it cannot be started. */
  trouble: string | undefined;
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private client: LanguageClient | undefined;
  private restarting: Promise<void> = Promise.resolve();
  private readonly log = vscode.window.createOutputChannel("pulint", { log: true });

  constructor(private readonly extensionFolder: string) {}

  restart(): Promise<void> {
    const start = (): Promise<void> => this.start().finally(() => this.changed.fire());
    this.restarting = this.restarting.then(start, start);
    return this.restarting;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = this.status = this.trouble = undefined;
    if (client?.isRunning()) {
      await client.dispose();
    }
  }

  /** Runs one of the server's commands on a file. The answer is null if the file is not Pulumi's. */
  ask<T>(command: string, file: vscode.Uri, ...rest: string[]): Promise<T | null> {
    return this.execute(command, file.toString(), ...rest);
  }

  async execute<T>(command: string, ...given: string[]): Promise<T | null> {
    if (!this.client?.isRunning()) {
      return null;
    }
    const parameters = { command: `pulint.server.${command}`, arguments: given };
    return (await this.client.sendRequest(ExecuteCommandRequest.type, parameters)) as T | null;
  }

  async hasCompletions(file: vscode.Uri, { line, character }: vscode.Position): Promise<boolean> {
    if (!this.client?.isRunning()) {
      return false;
    }
    const place = { textDocument: { uri: file.toString() }, position: { line, character } };
    const answer = await this.client.sendRequest(CompletionRequest.type, place);
    return answer !== null && (Array.isArray(answer) ? answer : answer.items).length > 0;
  }

  async reconfigure(event: vscode.ConfigurationChangeEvent): Promise<void> {
    if (START_SETTINGS.some((name) => event.affectsConfiguration(name))) {
      await this.restart();
    } else if (event.affectsConfiguration("pulint") && this.client?.isRunning()) {
      await this.client.sendNotification(DidChangeConfigurationNotification.type, { settings: { pulint: liveSettings() } });
    }
  }

  async explainTrouble(): Promise<void> {
    if (this.trouble !== undefined && (await vscode.window.showErrorMessage(this.trouble, "Open Settings")) !== undefined) {
      await vscode.commands.executeCommand("workbench.action.openSettings", "pulint.path");
    }
  }

  private async start(): Promise<void> {
    await this.stop();
    const settings = vscode.workspace.getConfiguration("pulint");
    const setting = settings.get("path", "");
    const command = findServer(setting, this.extensionFolder);
    if (command === undefined) {
      this.trouble = await describeMissingServer(setting);
      void this.explainTrouble();
      return;
    }
    const options = { documentSelector: SELECTOR, outputChannel: this.log, initializationOptions: liveSettings };
    const executable = { command, args: serverArguments(settings), options: processOptions(this.extensionFolder) };
    this.client = new LanguageClient("pulint", "pulint", executable, options);
    this.client.registerFeature(STATUS_FEATURE);
    this.client.onNotification("pulint/stackChanged", () => this.changed.fire());
    this.client.onNotification("pulint/status", (status: Status) => {
      this.status = status;
      this.changed.fire();
    });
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

function liveSettings(): Record<string, boolean> {
  const settings = vscode.workspace.getConfiguration("pulint");
  return { inlayHints: settings.get("inlayHints", true), checkWorkspace: settings.get("checkWorkspace", true) };
}

/** Why there is no server, and how to get one. */
async function describeMissingServer(setting: string): Promise<string | undefined> {
  // Any YAML file activates the extension, but only Pulumi's are worth a message.
  const isOpen = vscode.workspace.textDocuments.some(({ fileName }) => path.basename(fileName).startsWith("Pulumi"));
  if (!isOpen && (await vscode.workspace.findFiles("**/Pulumi*.{yaml,yml,json}", "**/node_modules/**", 1)).length === 0) {
    return undefined;
  }
  const cause = setting === "" ? "pulint is not on PATH." : `The pulint.path setting is ${setting}, which is not an executable file.`;
  return `${cause} Install pulint with \`cargo install --locked --path .\` in a clone of its repository, or set pulint.path.`;
}
