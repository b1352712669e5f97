import * as vscode from "vscode";
import { PLAN_SCHEME, PlanView } from "./plan";
import { Server } from "./server";
import { StackPicker } from "./stack";

const REFRESH_DELAY_MS = 200;

let server: Server | undefined;

/** The file that the active editor shows, or whose plan it shows. */
function activeFile(): vscode.Uri | undefined {
  const uri = vscode.window.activeTextEditor?.document.uri;
  return uri?.scheme === PLAN_SCHEME ? vscode.Uri.parse(uri.query) : uri;
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const running = (server = new Server(context.extensionPath));
  const plans = new PlanView(running);
  const picker = new StackPicker(running);

  let timer: NodeJS.Timeout | undefined;
  const refresh = (): void => {
    clearTimeout(timer);
    timer = setTimeout(() => {
      plans.refresh();
      void picker.refresh(activeFile());
    }, REFRESH_DELAY_MS);
  };
  const restart = (): Promise<void> => running.restart().then(refresh);
  const onFile = (name: string, action: (file: vscode.Uri) => Promise<void>): vscode.Disposable =>
    vscode.commands.registerCommand(name, async () => {
      const file = activeFile();
      if (file === undefined) {
        void vscode.window.showInformationMessage("Open a file of a Pulumi YAML project first.");
        return;
      }
      await action(file);
      refresh();
    });

  context.subscriptions.push(
    picker,
    onFile("pulint.showPlan", (file) => plans.show(file)),
    onFile("pulint.selectStack", (file) => picker.pick(file)),
    vscode.commands.registerCommand("pulint.restart", restart),
    vscode.workspace.registerTextDocumentContentProvider(PLAN_SCHEME, plans),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("pulint") && restart()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && refresh()),
    vscode.languages.onDidChangeDiagnostics(refresh),
    vscode.window.onDidChangeActiveTextEditor(refresh),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
