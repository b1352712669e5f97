import * as vscode from "vscode";
import { type Projects, reveal } from "./projects";
import type { Line, PartKind, Project, Report } from "./protocol";

export const REPORT_SCHEME = "pulint-plan";

// It only carries editor settings, such as wrapping. No file has it.
const LANGUAGE = "pulint-plan";
const TITLES = { dryRun: "Dry run", changes: "Changes" };
const NO_ANSWER = "There is nothing to show: this is no Pulumi YAML project, or the server is not running.";

const colour = (id: string): vscode.DecorationRenderOptions => ({ color: new vscode.ThemeColor(id) });
const STYLES: Record<PartKind, vscode.DecorationRenderOptions> = {
  plain: {},
  title: { fontWeight: "bold" },
  create: colour("gitDecoration.untrackedResourceForeground"),
  read: colour("charts.blue"),
  update: colour("gitDecoration.modifiedResourceForeground"),
  replace: colour("charts.purple"),
  delete: colour("gitDecoration.deletedResourceForeground"),
  warning: colour("editorWarning.foreground"),
  error: colour("editorError.foreground"),
  name: {},
  value: colour("symbolIcon.variableForeground"),
  unknown: { ...colour("editorCodeLens.foreground"), fontStyle: "italic" },
  secret: colour("charts.purple"),
};

const textOf = (line: Line): string => line.indent + line.parts.map(({ text }) => text).join("");

/** A project's dry run and its changes, each a read-only document beside the program. */
export class Reports implements vscode.TextDocumentContentProvider, vscode.DocumentLinkProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly lines = new Map<string, Line[]>();
  private readonly decorations = new Map(
    Object.entries(STYLES).map(([kind, style]) => [kind, vscode.window.createTextEditorDecorationType(style)]),
  );
  private readonly subscriptions = vscode.Disposable.from(
    ...this.decorations.values(),
    vscode.workspace.registerTextDocumentContentProvider(REPORT_SCHEME, this),
    vscode.languages.registerDocumentLinkProvider({ scheme: REPORT_SCHEME }, this),
    vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === REPORT_SCHEME && this.paint()),
    vscode.workspace.onDidCloseTextDocument(({ uri, isClosed }) => isClosed && this.lines.delete(uri.toString())),
    vscode.window.onDidChangeVisibleTextEditors(() => this.paint()),
    vscode.commands.registerCommand("pulint.revealLine", (uri?: string, line?: number) => this.revealLine(uri, line)),
  );

  constructor(private readonly projects: Projects) {}

  async show(kind: keyof typeof TITLES, project: Project): Promise<void> {
    const isIt = ({ document: { uri } }: vscode.TextEditor): boolean =>
      uri.scheme === REPORT_SCHEME && uri.fragment === kind && uri.query === project.uri;
    const open = vscode.window.visibleTextEditors.find(isIt);
    const path = `/${TITLES[kind]} (${project.name.replaceAll("/", " ")})`;
    const uri = open?.document.uri ?? vscode.Uri.from({ scheme: REPORT_SCHEME, path, query: project.uri, fragment: kind });
    const options = { viewColumn: open?.viewColumn ?? vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, LANGUAGE), options);
  }

  /** Those out of sight wait until they are seen. */
  refresh(): void {
    this.editors().forEach(({ document }) => this.changed.fire(document.uri));
  }

  async provideTextDocumentContent(uri: vscode.Uri): Promise<string> {
    const report = await this.ask(uri);
    const lines = typeof report === "string" ? [{ indent: "", parts: [{ kind: "plain" as const, text: report }] }] : report.lines;
    this.lines.set(uri.toString(), lines);
    return lines.map(textOf).join("\n");
  }

  /** Fields get no link, or all would be underlined. Enter follows any line. */
  provideDocumentLinks({ uri }: vscode.TextDocument): vscode.DocumentLink[] {
    return (this.lines.get(uri.toString()) ?? []).flatMap(({ indent, parts: [first], location }, line) => {
      if (location === undefined || first === undefined || first.kind === "name") {
        return [];
      }
      // By its number, since the place moves with edits that leave the report as it is.
      const query = encodeURIComponent(JSON.stringify([uri.toString(), line]));
      const target = vscode.Uri.from({ scheme: "command", path: "pulint.revealLine", query });
      const range = new vscode.Range(line, indent.length, line, indent.length + first.text.length);
      return [{ range, target, tooltip: "Go to the source" }];
    });
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async ask(uri: vscode.Uri): Promise<Report | string> {
    const command = uri.fragment === "changes" ? "changes" : "dryRun";
    if (command === "changes" && !vscode.workspace.isTrusted) {
      return "To compare, pulint runs git. Trust this workspace to allow that.";
    }
    return (await this.projects.ask<Report>(command, uri.query)) ?? NO_ANSWER;
  }

  private async revealLine(uri: string | undefined, line: number | undefined): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const lines = this.lines.get(uri ?? editor?.document.uri.toString() ?? "");
    const location = lines?.[line ?? editor?.selection.active.line ?? 0]?.location;
    if (location !== undefined) {
      await reveal(location);
    }
  }

  private editors(): vscode.TextEditor[] {
    return vscode.window.visibleTextEditors.filter(({ document }) => document.uri.scheme === REPORT_SCHEME);
  }

  private paint(): void {
    for (const editor of this.editors()) {
      const ranges = new Map([...this.decorations.keys()].map((kind) => [kind, [] as vscode.Range[]]));
      for (const [line, { indent, parts }] of (this.lines.get(editor.document.uri.toString()) ?? []).entries()) {
        let column = indent.length;
        for (const { kind, text } of parts) {
          ranges.get(kind)?.push(new vscode.Range(line, column, line, column + text.length));
          column += text.length;
        }
      }
      this.decorations.forEach((decoration, kind) => editor.setDecorations(decoration, ranges.get(kind) ?? []));
    }
  }
}
