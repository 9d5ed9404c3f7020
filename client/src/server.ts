import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import {
  CancellationToken,
  DidChangeConfigurationNotification,
  LanguageClient,
  RevealOutputChannelOn,
  State,
  TransportKind,
  WorkDoneProgress,
} from 'vscode-languageclient/node';
import {
  CLIENT_NOTIFICATIONS,
  editorSettingsSchema,
  NOTIFICATIONS,
  REQUESTS,
  SETTINGS_SECTION,
  type EditorSettings,
  type ParamsOf,
  type ProjectStatus,
  type RequestName,
  type ResultOf,
} from '../../shared/src/protocol';
import { SHOW_WITNESS } from '../../shared/src/witness-requests';
import { WITNESS_COMMAND } from './commands';
import { messageOf } from './plain-text';
import type { Phase } from './status-summary';

/** By glob, since other dbt extensions give these files language ids of their own. */
const DOCUMENTS = ['**/*.{sql,jinja,jinja2,j2,yml,yaml}', '**/{dbt-bouncer,pyproject}.toml'];

/** The language server's process, and what it last said of the open projects. */
export class Server {
  readonly log = vscode.window.createOutputChannel('Grainline', { log: true });
  phase: Phase = 'starting';
  projects: readonly ProjectStatus[] = [];

  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the phase, a project's status, a finding or a fact has changed. */
  readonly onDidChange = this.changed.event;

  private client: LanguageClient | undefined;
  private readonly listeners: vscode.Disposable;
  private restarting: Promise<void> | undefined;

  constructor(private readonly module: string) {
    const settings = vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (!event.affectsConfiguration(SETTINGS_SECTION) || !this.client?.isRunning()) return;
      await this.client.sendNotification(DidChangeConfigurationNotification.type, {
        settings: { [SETTINGS_SECTION]: readSettings() },
      });
    });
    const trust = vscode.workspace.onDidGrantWorkspaceTrust(() => this.sendTrust());
    this.listeners = vscode.Disposable.from(settings, trust);
  }

  async request<Name extends RequestName>(
    name: Name,
    params: ParamsOf<Name>,
    token: vscode.CancellationToken = CancellationToken.None,
  ): Promise<ResultOf<Name>> {
    if (!this.client) throw new Error('The language server is not running.');
    const { method, result } = REQUESTS[name];
    return result.parse(await this.client.sendRequest(method, params, token)) as ResultOf<Name>;
  }

  /** Runs `grainline/judge`, and passes on its progress. */
  async judge(
    params: ParamsOf<'judge'>,
    progress: vscode.Progress<{ message?: string; increment?: number }>,
    token: vscode.CancellationToken,
  ): Promise<ResultOf<'judge'>> {
    const workDoneToken = randomUUID();
    let shown = 0;
    const listener = this.client?.onProgress(WorkDoneProgress.type, workDoneToken, (report) => {
      if (report.kind !== 'report') return;
      // The total grows as answers lead to more questions, and the bar cannot go back.
      const increment = Math.max(0, (report.percentage ?? 0) - shown);
      shown += increment;
      progress.report({ message: report.message, increment });
    });
    try {
      return await this.request('judge', { ...params, workDoneToken }, token);
    } finally {
      listener?.dispose();
    }
  }

  /** Starts the server, stopping it first if it runs. */
  restart(): Promise<void> {
    this.restarting ??= this.stopThenStart().finally(() => (this.restarting = undefined));
    return this.restarting;
  }

  async shutDown(): Promise<void> {
    this.listeners.dispose();
    await this.restarting;
    await this.stop();
    this.changed.dispose();
    this.log.dispose();
  }

  private async stopThenStart(): Promise<void> {
    this.update('starting', []);
    await this.stop();
    // A client whose start has failed cannot be started again.
    this.client = this.createClient();
    try {
      await this.client.start();
      // It may have been granted while the server was starting.
      await this.sendTrust();
    } catch (error) {
      this.log.error(`The server did not start: ${messageOf(error)}`);
      this.update('stopped', []);
    }
  }

  private async sendTrust(): Promise<void> {
    if (!this.client?.isRunning()) return;
    await this.client.sendNotification(CLIENT_NOTIFICATIONS.trust.method, {
      trusted: vscode.workspace.isTrusted,
    });
  }

  private async stop(): Promise<void> {
    const { client } = this;
    this.client = undefined;
    // This rejects if the server never started, or is stuck. Its process is ended all the same.
    await client?.dispose().catch((error: unknown) => this.log.warn(messageOf(error)));
  }

  private createClient(): LanguageClient {
    const run = { module: this.module, args: ['lsp'], transport: TransportKind.ipc };
    const client = new LanguageClient(
      'grainline',
      'Grainline',
      { run, debug: { ...run, options: { execArgv: ['--inspect=127.0.0.1:6009'] } } },
      {
        documentSelector: DOCUMENTS.map((pattern) => ({ scheme: 'file', pattern })),
        initializationOptions: () => ({ ...readSettings(), trusted: vscode.workspace.isTrusted }),
        outputChannel: this.log,
        middleware: {
          // The server would answer with a text file.
          executeCommand: (command, sent: unknown[], next): unknown =>
            command === SHOW_WITNESS
              ? vscode.commands.executeCommand(WITNESS_COMMAND, ...sent)
              : next(command, sent),
        },
        revealOutputChannelOn: RevealOutputChannelOn.Never,
      },
    );
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running || client !== this.client) return;
      this.update(newState === State.Starting ? 'starting' : 'stopped', []);
    });
    client.onNotification(NOTIFICATIONS.status.method, (params: unknown) => {
      this.update('running', NOTIFICATIONS.status.params.parse(params).projects);
    });
    client.onNotification(NOTIFICATIONS.changed.method, () => this.changed.fire());
    return client;
  }

  private update(phase: Phase, projects: readonly ProjectStatus[]): void {
    this.phase = phase;
    this.projects = projects;
    this.changed.fire();
  }
}

/** A bad value is reported and gets its default; the other settings stand. */
export function readSettings(): EditorSettings {
  const section = vscode.workspace.getConfiguration(SETTINGS_SECTION);
  const valid = Object.entries(editorSettingsSchema.shape).flatMap(([key, schema]) => {
    const { data, error } = schema.safeParse(section.get(key));
    if (!error) return [[key, data] as const];
    const cause = error.issues.map(({ message }) => message).join('; ');
    void vscode.window.showWarningMessage(`${SETTINGS_SECTION}.${key} is ignored. ${cause}`);
    return [];
  });
  return editorSettingsSchema.parse(Object.fromEntries(valid));
}
