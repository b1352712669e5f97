import * as vscode from "vscode";
import type { Location } from "vscode-languageclient";
import type { Project } from "./protocol";
import type { Server } from "./server";

/** The file of each project that was active last. A project's views ask about it, and so follow an open stack file. */
export class Projects {
  private readonly lastActive = new Map<string, vscode.Uri>();

  constructor(private readonly server: Server) {}

  /** The file's project, if it has one. */
  async follow(file: vscode.Uri): Promise<Project | null> {
    const project = await this.server.ask<Project>("project", file);
    if (project !== null) {
      this.lastActive.set(project.uri, file);
    }
    return project;
  }

  fileOf(project: string): vscode.Uri {
    return this.lastActive.get(project) ?? vscode.Uri.parse(project);
  }

  async ask<T>(command: string, project: string): Promise<T | null> {
    // The last file may have been deleted since.
    return (await this.server.ask<T>(command, this.fileOf(project))) ?? this.server.ask<T>(command, vscode.Uri.parse(project));
  }
}

/** Shows a place where its file is open already, or else among the sources, so that it does not cover the view. */
export async function reveal({ uri, range }: Location): Promise<void> {
  const file = vscode.Uri.parse(uri);
  const editors = vscode.window.visibleTextEditors.filter(({ document }) => document.uri.scheme === "file");
  const editor = editors.find(({ document }) => document.uri.fsPath === file.fsPath) ?? editors[0];
  const start = new vscode.Position(range.start.line, range.start.character);
  const viewColumn = editor?.viewColumn ?? vscode.ViewColumn.One;
  await vscode.window.showTextDocument(file, { viewColumn, selection: new vscode.Range(start, start) });
}
