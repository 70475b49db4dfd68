import { accessSync, constants, statSync } from "node:fs";
import * as path from "node:path";
import * as vscode from "vscode";

const WINDOWS = process.platform === "win32";

export const SERVER = "upseam-lsp";

export function workspaceFolders(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).map((folder) => folder.uri.fsPath);
}

export function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

export function programIn(folder: string, name: string): string {
  return path.join(folder, WINDOWS ? `${name}.exe` : name);
}

export function programInEnvironment(environment: string, name: string): string {
  return programIn(path.join(environment, WINDOWS ? "Scripts" : "bin"), name);
}

/** The folders on PATH, without those that an untrusted workspace could fill. */
export function searchPath(): string[] {
  const untrusted = vscode.workspace.isTrusted ? [] : workspaceFolders();
  return (process.env.PATH ?? "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder) && !untrusted.some((top) => contains(top, folder)));
}

export function onPath(name: string): string[] {
  return searchPath()
    .map((folder) => programIn(folder, name))
    .filter(isProgram);
}

/** How to start a process so that neither its folder nor PATH hands control to the workspace. */
export function processOptions(context: vscode.ExtensionContext): { cwd: string; env: NodeJS.ProcessEnv } {
  return { cwd: context.extensionPath, env: { ...process.env, PATH: searchPath().join(path.delimiter) } };
}

function contains(top: string, file: string): boolean {
  const relative = path.relative(top, file);
  return relative.split(path.sep)[0] !== ".." && !path.isAbsolute(relative);
}
