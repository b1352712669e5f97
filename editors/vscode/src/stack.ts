import * as vscode from "vscode";
import type { Server } from "./server";

interface Stacks {
  stacks: string[];
  current: string | null;
}

/** The current stack: shown in the status bar, and chosen from a list. */
export class StackPicker implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("pulint.stack", vscode.StatusBarAlignment.Right, 100);

  constructor(private readonly server: Server) {
    this.item.name = "pulint stack";
    this.item.command = "pulint.selectStack";
    this.item.tooltip = "The stack for pulint's hovers, hints and dry run";
  }

  async refresh(file: vscode.Uri | undefined): Promise<void> {
    const answer = file === undefined ? null : await this.server.ask<Stacks>("stacks", file);
    await vscode.commands.executeCommand("setContext", "pulint.isProjectFile", answer !== null);
    if (answer === null) {
      this.item.hide();
      return;
    }
    this.item.text = `$(layers) ${answer.current === null ? "No stack" : `Stack: ${answer.current}`}`;
    this.item.show();
  }

  async pick(file: vscode.Uri): Promise<void> {
    const stacks = (await this.server.ask<Stacks>("stacks", file))?.stacks ?? [];
    if (stacks.length === 0) {
      void vscode.window.showInformationMessage("This file's project has no stack file, such as Pulumi.dev.yaml.");
      return;
    }
    const chosen = await vscode.window.showQuickPick(stacks, { placeHolder: "The stack whose values are shown" });
    if (chosen !== undefined) {
      await this.server.ask("selectStack", file, chosen);
    }
  }

  dispose(): void {
    this.item.dispose();
  }
}
