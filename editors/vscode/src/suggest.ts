// To VS Code every word of YAML is a string, where it suggests nothing unasked. Its setting for that holds for all YAML
// files, so the extension opens the list itself, and only where the server has something to offer.
import * as vscode from "vscode";
import type { Server } from "./server";

export async function suggestWhileTyping(server: Server, event: vscode.TextDocumentChangeEvent): Promise<void> {
  const { document, contentChanges, reason } = event;
  const [change, ...others] = contentChanges;
  const editor = vscode.window.activeTextEditor;
  if (editor?.document !== document || change === undefined || others.length > 0 || reason !== undefined) {
    return;
  }
  const { start } = change.range;
  const startsWord = /^[a-z]$/i.test(change.text) && !/\w$/.test(document.lineAt(start).text.slice(0, start.character));
  if (!startsWord || !isWanted(document) || !(await server.hasCompletions(document.uri, start.translate(0, 1)))) {
    return;
  }

  const cursor = editor.selection.active;
  const isInThatWord = cursor.isAfter(start) && /^\w+$/.test(document.getText(new vscode.Range(start, cursor)));
  if (vscode.window.activeTextEditor === editor && isInThatWord) {
    await vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
  }
}

/** Not if the user has turned suggestions off, nor if VS Code makes them in strings already. */
function isWanted(document: vscode.TextDocument): boolean {
  const setting = vscode.workspace.getConfiguration("editor", document).get<Record<string, unknown> | boolean>("quickSuggestions");
  const isOff = (value: unknown): boolean => value === false || value === "off";
  return typeof setting === "object" && !isOff(setting["other"]) && isOff(setting["strings"] ?? false);
}
