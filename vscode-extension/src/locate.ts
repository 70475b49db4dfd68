import { homedir } from "node:os";
import * as path from "node:path";
import * as vscode from "vscode";
import { installedServer } from "./install";
import { SERVER, isProgram, onPath, programIn, programInEnvironment, workspaceFolders } from "./programs";

export interface Server {
  command: string;
  origin: string;
}

interface PythonExtension {
  environments: { getActiveEnvironmentPath(): { path: string } };
}

/** The first of: the setting, the workspace's environment, PATH, the extension's own copy. */
export function locateServer(context: vscode.ExtensionContext): Server | undefined {
  const from = (origin: string, commands: string[]) => commands.map((command) => ({ command, origin }));
  const candidates = [
    ...from("the upseam.serverPath setting", configured()),
    ...from("the workspace's environment", vscode.workspace.isTrusted ? inEnvironments() : []),
    ...from("PATH", onPath(SERVER)),
    ...from("the extension's storage", installedServer(context)),
  ];
  return candidates.find(({ command }) => isProgram(command));
}

/** VS Code itself withholds the workspace's value while it is untrusted: see `restrictedConfigurations`. */
function configured(): string[] {
  const setting = vscode.workspace.getConfiguration("upseam").get("serverPath", "");
  const value = setting.replace(/^~(?=[\\/])/, homedir);
  if (!value || (!path.isAbsolute(value) && !vscode.workspace.isTrusted)) {
    return [];
  }
  const command = path.resolve(workspaceFolders()[0] ?? homedir(), value);
  if (!isProgram(command)) {
    throw new Error(`upseam.serverPath names ${command}, which is not a program.`);
  }
  return [command];
}

function inEnvironments(): string[] {
  const python = vscode.extensions.getExtension<PythonExtension>("ms-python.python");
  const interpreter = python?.isActive ? python.exports.environments.getActiveEnvironmentPath().path : "";
  const selected = path.isAbsolute(interpreter) ? [programIn(path.dirname(interpreter), SERVER)] : [];
  const local = workspaceFolders().flatMap((folder) =>
    [".venv", "venv"].map((name) => programInEnvironment(path.join(folder, name), SERVER)),
  );
  return [...selected, ...local];
}
