import * as vscode from "vscode";
import { NODE_COMMAND, page } from "./drawing";
import { type Projects, reveal } from "./projects";
import type { Graph, Project } from "./protocol";

interface View {
  panel: vscode.WebviewPanel;
  graph: Graph | null;
  /** What the page was drawn from. */
  drawn?: string;
}

/** Each project's dependency graph, as a picture beside the program. */
export class Graphs implements vscode.Disposable {
  private readonly views = new Map<string, View>();
  private readonly command = vscode.commands.registerCommand(NODE_COMMAND, async (project: string, node: number) => {
    const location = this.views.get(project)?.graph?.nodes[node]?.location;
    if (location) {
      await reveal(location);
    }
  });

  constructor(private readonly projects: Projects) {}

  async show({ name, uri }: Project): Promise<void> {
    const open = this.views.get(uri);
    if (open !== undefined) {
      open.panel.reveal(undefined, true);
      return;
    }
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    const options = { enableCommandUris: [NODE_COMMAND], localResourceRoots: [], enableFindWidget: true };
    const panel = vscode.window.createWebviewPanel("pulint.graph", `Graph (${name})`, place, options);
    const view = { panel, graph: null };
    this.views.set(uri, view);
    panel.onDidDispose(() => this.views.delete(uri));
    panel.onDidChangeViewState(() => this.draw(uri, view));
    await this.draw(uri, view);
  }

  refresh(): void {
    this.views.forEach((view, project) => void this.draw(project, view));
  }

  /** The project whose graph has the focus. */
  active(): string | undefined {
    return [...this.views].find(([, { panel }]) => panel.active)?.[0];
  }

  dispose(): void {
    this.command.dispose();
    this.views.forEach(({ panel }) => panel.dispose());
  }

  private async draw(project: string, view: View): Promise<void> {
    if (!view.panel.visible) {
      return;
    }
    view.graph = await this.projects.ask<Graph>("graph", project);
    // Most edits only move the places, and need no new layout.
    const shape = JSON.stringify(view.graph, (key, value: unknown) => (key === "location" ? undefined : value));
    if (shape !== view.drawn && this.views.get(project) === view) {
      view.drawn = shape;
      view.panel.webview.html = page(view.graph, project);
    }
  }
}
