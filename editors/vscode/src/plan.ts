import * as vscode from "vscode";
import type { Server } from "./server";

export const PLAN_SCHEME = "pulint-plan";

/** The dry run, as a read-only document beside the program. */
export class PlanView implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly server: Server) {}

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const plan = await this.server.ask<string>("plan", vscode.Uri.parse(uri.query));
    return plan ?? "There is no dry run: this file is not part of a Pulumi YAML project, or the server is not running.";
  }

  async show(file: vscode.Uri): Promise<void> {
    const uri = vscode.Uri.from({ scheme: PLAN_SCHEME, path: "/Dry run", query: file.toString() });
    this.changed.fire(uri);
    const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument(uri), options);
  }

  refresh(): void {
    for (const document of vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === PLAN_SCHEME)) {
      this.changed.fire(document.uri);
    }
  }
}
