import * as vscode from "vscode";
import type { Status } from "./protocol";
import type { Server } from "./server";

/** In the status bar, what keeps pulint from checking everything: no server, a download, or a missing schema. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("pulint.status", vscode.StatusBarAlignment.Right, 101);

  constructor(private readonly server: Server) {
    this.item.name = "pulint status";
  }

  refresh(): void {
    const { trouble, status } = this.server;
    if (trouble !== undefined) {
      this.show("$(error) pulint not found", trouble, "pulint.restart", "statusBarItem.errorBackground");
    } else if (status !== undefined && status.downloading.length > 0) {
      this.show(`$(sync~spin) Schema: ${brief(status.downloading)}`, `pulint is downloading ${status.downloading.join(", ")}.`);
    } else if (status !== undefined && status.missing.length > 0) {
      const text = `$(warning) No schema: ${brief(status.missing.map((each) => each.package))}`;
      this.show(text, `${reasons(status)}\nTheir resources are not checked. Click to fetch them.`, "pulint.fetchSchemas", "statusBarItem.warningBackground");
    } else {
      this.item.hide();
    }
  }

  /** Tries the missing schemas again, and says what forbids a download. */
  async fetch(): Promise<void> {
    // Offline too, since a schema may have come into a folder or the cache.
    await this.server.execute("fetchSchemas");
    if (!this.server.status?.offline) {
      return;
    }
    if (!vscode.workspace.isTrusted) {
      void offer("pulint downloads nothing in an untrusted workspace.", "Manage Trust", "workbench.trust.manage");
    } else {
      const cause = vscode.workspace.getConfiguration("pulint").get("offline") ? "the pulint.offline setting" : "PULINT_OFFLINE";
      const message = `pulint is offline because of ${cause}. Turn that off, or name a folder of schemas in pulint.schemas.`;
      void offer(message, "Open Settings", "workbench.action.openSettings", "pulint");
    }
  }

  dispose(): void {
    this.item.dispose();
  }

  private show(text: string, tooltip: string, command?: string, background?: string): void {
    const backgroundColor = background === undefined ? undefined : new vscode.ThemeColor(background);
    Object.assign(this.item, { text, tooltip, command, backgroundColor });
    this.item.show();
  }
}

function brief(names: string[]): string {
  // The status bar would take `$(name)` for an icon.
  return names.length === 1 ? names.join().replaceAll("$(", "\\$(") : `${names.length} packages`;
}

function reasons(status: Status): string {
  return status.missing.map((each) => `${each.package}: ${each.reason}`).join("\n");
}

async function offer(message: string, button: string, command: string, ...rest: string[]): Promise<void> {
  if ((await vscode.window.showWarningMessage(message, button)) !== undefined) {
    await vscode.commands.executeCommand(command, ...rest);
  }
}
