import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State } from "vscode-languageclient/node";
import { installServer, wasInstalled } from "./install";
import { locateServer, type Server } from "./locate";
import { processOptions } from "./programs";
import { StatusBar, asText, type Status } from "./status";

/** The running server, and its restarts. */
export class Session {
  private readonly log = vscode.window.createOutputChannel("Upseam", { log: true });
  private readonly bar = new StatusBar();
  private client: LanguageClient | undefined;
  private steps = Promise.resolve();

  constructor(private readonly context: vscode.ExtensionContext) {
    context.subscriptions.push(this.log, this.bar);
  }

  restart(): Promise<void> {
    return this.inTurn(async () => {
      await this.stop();
      if (!locateServer(this.context) && wasInstalled(this.context)) {
        await installServer(this.context, this.log);
      }
      const server = locateServer(this.context);
      if (server) {
        await this.start(server);
      } else {
        void this.offerInstall();
      }
    });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    if (client?.isRunning()) {
      await client.dispose();
    }
  }

  /** Runs one of the server's commands. */
  async execute(command: string): Promise<unknown> {
    await this.steps;
    if (!this.client?.isRunning()) {
      throw new Error("The Upseam language server is not running. Run “Upseam: Restart the Server”.");
    }
    return this.client.sendRequest(ExecuteCommandRequest.type, { command });
  }

  private async start(server: Server): Promise<void> {
    this.log.info(`Starting ${server.command}, from ${server.origin}.`);
    const settings = vscode.workspace.getConfiguration("upseam");
    const client = new LanguageClient(
      "upseam",
      "Upseam",
      { command: server.command, options: processOptions(this.context) },
      {
        // Any file can be named by `include`, so the server decides what it reads.
        documentSelector: [{ scheme: "file" }],
        outputChannel: this.log,
        initializationOptions: {
          unopenedFiles: settings.get("unopenedFiles"),
          backgroundRefresh: settings.get("backgroundRefresh"),
          statusNotifications: true,
        },
      },
    );
    client.onNotification("upseam/status", (status: Status) => {
      this.bar.show(status);
    });
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Stopped && client === this.client) {
        this.bar.showStopped("The language server stopped.");
      }
    });
    this.client = client;
    await client.start();
  }

  /** Not part of a turn: the question may stay unanswered while a new setting or trust finds a server. */
  private async offerInstall(): Promise<void> {
    this.bar.showStopped("The language server is not installed.");
    const question =
      "Upseam found no upseam-lsp. Install the copy that comes with the extension? " +
      "It goes into the extension's own storage; pip downloads the libraries that it needs.";
    if (await vscode.window.showInformationMessage(question, "Install")) {
      await this.inTurn(async () => {
        await installServer(this.context, this.log);
        void this.restart();
      });
    }
  }

  /** Starts, stops and installs never overlap. */
  private inTurn(step: () => Promise<void>): Promise<void> {
    this.steps = this.steps.then(step).catch((error: unknown) => {
      void this.report(error instanceof Error ? error.message : String(error));
    });
    return this.steps;
  }

  private async report(problem: string): Promise<void> {
    this.log.error(problem);
    this.bar.showStopped("The language server could not start.");
    if (await vscode.window.showErrorMessage(`Upseam: ${asText(problem)}`, "Show Log")) {
      this.log.show();
    }
  }
}
