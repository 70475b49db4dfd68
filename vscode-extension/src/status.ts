import * as vscode from "vscode";

/** The answer to `upseam.status`, and the body of the `upseam/status` notification. */
export interface Status {
  /** Epoch seconds of the oldest data in use; null when no watched server is in use. */
  checkedAt: number | null;
  servers: { key: string; title: string; watched: boolean; detail: string }[];
}

/** The status-bar item. */
export class StatusBar implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("upseam", vscode.StatusBarAlignment.Right);

  constructor() {
    this.item.name = "Upseam";
  }

  show(status: Status): void {
    const watched = [...new Set(status.servers.filter((server) => server.watched).map((server) => server.title))];
    const count = `${String(watched.length)} ${watched.length === 1 ? "server" : "servers"}`;
    const text = status.checkedAt === null ? "Upseam" : `Upseam: ${count}, ${age(status.checkedAt)}`;
    this.set(`$(plug) ${text}`, [summary(status), ...watched].join("\n"), "upseam.showStatus");
  }

  showStopped(reason: string): void {
    this.set("$(warning) Upseam", `${reason} Click to try again.`, "upseam.restart");
  }

  dispose(): void {
    this.item.dispose();
  }

  private set(text: string, tooltip: string, command: string): void {
    Object.assign(this.item, { text, tooltip, command });
    this.item.show();
  }
}

export async function listServers(status: Status): Promise<void> {
  const items = status.servers.map((server) => ({
    label: `$(${server.watched ? "eye" : "eye-closed"}) ${asText(server.key)}`,
    description: asText(server.title) + (server.watched ? "" : " (not watched)"),
    detail: asText(server.detail),
  }));
  await vscode.window.showQuickPick(items, { title: "Upseam", placeHolder: summary(status), matchOnDescription: true });
}

/** Keeps VS Code from drawing `$(name)` as an icon or `[label](target)` as a link. */
export function asText(text: string): string {
  return text.replaceAll("$(", "$ (").replaceAll("](", "] (");
}

function summary(status: Status): string {
  return status.checkedAt === null
    ? "No watched MCP server is in use here."
    : `The catalog is ${age(status.checkedAt)}.`;
}

function age(since: number): string {
  const hours = Math.max(0, Math.floor((Date.now() / 1000 - since) / 3600));
  if (hours < 1) {
    return "up to date";
  }
  return hours < 48 ? `${String(hours)} h old` : `${String(Math.floor(hours / 24))} days old`;
}
