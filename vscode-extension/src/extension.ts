import * as vscode from "vscode";
import { Session } from "./session";
import { listServers, type Status } from "./status";

let running: Session | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const session = (running = new Session(context));
  context.subscriptions.push(
    vscode.commands.registerCommand("upseam.refresh", () => session.execute("upseam.refreshCatalog")),
    vscode.commands.registerCommand("upseam.fixAll", () => session.execute("upseam.fixWorkspace")),
    vscode.commands.registerCommand("upseam.showStatus", async () => {
      await listServers((await session.execute("upseam.status")) as Status);
    }),
    vscode.commands.registerCommand("upseam.restart", () => session.restart()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => session.restart()),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration("upseam")) {
        await session.restart();
      }
    }),
  );
  resolveSchemaUrl(context);
  await session.restart();
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}

/** TOML extensions read `tomlValidation` from the loaded manifest, and take only an absolute URL. */
function resolveSchemaUrl(context: vscode.ExtensionContext): void {
  const manifest = context.extension.packageJSON as { contributes: { tomlValidation: { url: string }[] } };
  for (const rule of manifest.contributes.tomlValidation) {
    rule.url = vscode.Uri.joinPath(context.extensionUri, rule.url).toString();
  }
}
