import * as vscode from "vscode";
import { Graphs } from "./graphs";
import { Projects } from "./projects";
import type { Project } from "./protocol";
import { REPORT_SCHEME, Reports } from "./reports";
import { Server } from "./server";
import { StackPicker } from "./stack";
import { StatusItem } from "./status";
import { suggestWhileTyping } from "./suggest";

const REFRESH_DELAY_MS = 200;

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const running = (server = new Server(context.extensionPath));
  const projects = new Projects(running);
  const reports = new Reports(projects);
  const graphs = new Graphs(projects);
  const picker = new StackPicker(running);
  const status = new StatusItem(running);
  const commits = vscode.workspace.createFileSystemWatcher("**/.git/logs/HEAD");

  /** The file that the active editor shows, or that the active view follows. */
  const activeFile = (): vscode.Uri | undefined => {
    const uri = vscode.window.activeTextEditor?.document.uri;
    const project = uri?.scheme === REPORT_SCHEME ? uri.query : graphs.active();
    return project === undefined ? uri : projects.fileOf(project);
  };

  let timer: NodeJS.Timeout | undefined;
  let isProjectFile = false;
  const refresh = (): void => {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      status.refresh();
      const file = activeFile();
      isProjectFile = file !== undefined && (await projects.follow(file)) !== null;
      reports.refresh();
      graphs.refresh();
      await picker.refresh(file);
    }, REFRESH_DELAY_MS);
  };

  const onProject = (name: string, action: (project: Project) => Promise<void>): vscode.Disposable =>
    vscode.commands.registerCommand(name, async () => {
      const file = activeFile();
      const project = file === undefined ? null : await projects.follow(file);
      if (project !== null) {
        await action(project);
        refresh();
      } else if (running.trouble !== undefined) {
        void running.explainTrouble();
      } else {
        void vscode.window.showInformationMessage("Open a file of a Pulumi YAML project first.");
      }
    });

  context.subscriptions.push(
    reports,
    graphs,
    picker,
    status,
    onProject("pulint.showPlan", (project) => reports.show("dryRun", project)),
    onProject("pulint.showChanges", (project) => reports.show("changes", project)),
    onProject("pulint.showGraph", (project) => graphs.show(project)),
    onProject("pulint.selectStack", (project) => picker.pick(projects.fileOf(project.uri))),
    vscode.commands.registerCommand("pulint.fetchSchemas", () => status.fetch()),
    vscode.commands.registerCommand("pulint.restart", () => running.restart()),
    running.onDidChange(refresh),
    vscode.workspace.onDidGrantWorkspaceTrust(() => running.restart()),
    vscode.workspace.onDidChangeConfiguration((event) => running.reconfigure(event)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && refresh()),
    vscode.workspace.onDidChangeTextDocument((event) => isProjectFile && suggestWhileTyping(running, event)),
    vscode.languages.onDidChangeDiagnostics(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
    vscode.window.onDidChangeVisibleTextEditors(refresh),
    commits,
    commits.onDidChange(refresh),
    // For a repository whose top is outside the workspace.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refresh()),
  );
  await running.restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
