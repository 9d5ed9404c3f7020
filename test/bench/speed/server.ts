import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import * as lsp from 'vscode-languageserver/node';
import { CLI, environment, scratchFolder, usageOf, type Usage } from './processes';

/** Loaded before the server, so that the product needs no way to be asked about its heap. */
const PROBE = `process.on('message', () => { gc(); gc(); process.send(process.memoryUsage().heapUsed); });
process.channel.unref();`;
/** A server that used no CPU for this long has nothing left to do. */
const QUIET_MS = 400;
/** Only a fault makes the benchmark wait this long. */
const PATIENCE_MS = 600_000;

/** The built language server as a process of its own, driven as an editor drives it. Linux only. */
export class Server {
  readonly startedAt = performance.now();
  /** How often it has been over every project. */
  sweeps = 0;
  private readonly child: ChildProcess;
  private readonly connection: lsp.MessageConnection;
  private readonly published = new Map<string, readonly lsp.Diagnostic[]>();
  private readonly waiting = new Set<() => void>();
  private version = 0;

  static async start(folders: readonly string[]): Promise<Server> {
    const server = new Server();
    await server.connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: null,
      workspaceFolders: folders.map((folder) => ({ name: folder, uri: uriOf(folder) })),
      capabilities: {
        workspace: { codeLens: { refreshSupport: true } },
        window: { workDoneProgress: true },
        textDocument: { hover: { contentFormat: ['markdown'] } },
      },
    });
    await server.connection.sendNotification('initialized', {});
    return server;
  }

  private constructor() {
    const home = scratchFolder();
    const probe = path.join(home, 'probe.cjs');
    fs.writeFileSync(probe, PROBE);
    this.child = spawn(process.execPath, ['--expose-gc', '-r', probe, CLI, 'lsp', '--stdio'], {
      env: environment(home),
      stdio: ['pipe', 'pipe', 'inherit', 'ipc'],
    });
    const { stdin, stdout } = this.child;
    if (!stdin || !stdout) throw new Error('The server has no pipes.');
    this.connection = lsp.createMessageConnection(stdout, stdin);
    this.listen();
  }

  open(file: string, text: string): void {
    const textDocument = { uri: uriOf(file), languageId: 'sql', version: ++this.version, text };
    void this.connection.sendNotification('textDocument/didOpen', { textDocument });
  }

  change(file: string, change: lsp.TextDocumentContentChangeEvent): void {
    void this.connection.sendNotification('textDocument/didChange', {
      textDocument: { uri: uriOf(file), version: ++this.version },
      contentChanges: [change],
    });
  }

  save(file: string, text: string): void {
    fs.writeFileSync(file, text);
    void this.connection.sendNotification('textDocument/didSave', documentOf(file));
  }

  close(file: string): void {
    void this.connection.sendNotification('textDocument/didClose', documentOf(file));
  }

  hover(file: string, position: lsp.Position): Promise<lsp.Hover | null> {
    return this.connection.sendRequest('textDocument/hover', { ...documentOf(file), position });
  }

  /** Code actions rest on a file's findings, so the answer comes once those are up to date. */
  async caughtUp(file: string): Promise<void> {
    const start = { line: 0, character: 0 };
    await this.connection.sendRequest('textDocument/codeAction', {
      ...documentOf(file),
      range: { start, end: start },
      context: { diagnostics: [] },
    });
  }

  diagnostics(file: string): readonly lsp.Diagnostic[] {
    return this.published.get(uriOf(file)) ?? [];
  }

  /** Resolves on the very message that makes a condition true. */
  until(what: string, holds: () => boolean): Promise<void> {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => reject(new Error(`Gave up on ${what}.`)), PATIENCE_MS);
      const look = () => {
        if (!holds() && this.child.exitCode === null && this.child.signalCode === null) return;
        this.waiting.delete(look);
        clearTimeout(timer);
        if (holds()) resolve();
        else reject(new Error(`The server stopped before ${what}.`));
      };
      this.waiting.add(look);
      look();
    });
  }

  /** Waits until it has been over every project, and has then gone quiet. */
  async settled(): Promise<void> {
    await this.until('the first pass', () => this.sweeps > 0);
    const deadline = performance.now() + PATIENCE_MS;
    for (let before = -1; before !== this.usage().cpuSeconds; await sleep(QUIET_MS)) {
      if (performance.now() > deadline) throw new Error('The server never went quiet.');
      before = this.usage().cpuSeconds;
    }
  }

  usage(): Usage {
    return usageOf(this.child.pid ?? 0);
  }

  /** After a full collection. */
  async heapMegabytes(): Promise<number> {
    this.child.send('heap');
    const [bytes] = (await once(this.child, 'message')) as [number];
    return bytes / 2 ** 20;
  }

  async stop(): Promise<void> {
    const exited = once(this.child, 'exit');
    await this.connection.sendRequest('shutdown');
    await this.connection.sendNotification('exit');
    await exited;
    this.connection.dispose();
  }

  private listen(): void {
    const { connection } = this;
    const wake = () => this.waiting.forEach((look) => look());
    connection.onNotification(
      'textDocument/publishDiagnostics',
      ({ uri, diagnostics }: lsp.PublishDiagnosticsParams) => {
        this.published.set(uri, diagnostics);
        wake();
      },
    );
    connection.onRequest('workspace/codeLens/refresh', () => {
      this.sweeps += 1;
      wake();
    });
    const complain = ({ type, message }: lsp.LogMessageParams) => {
      if (type <= lsp.MessageType.Warning) console.error(`server: ${message}`);
    };
    connection.onNotification('window/logMessage', complain);
    connection.onNotification('window/showMessage', complain);
    connection.onRequest(() => null);
    this.child.on('exit', wake);
    connection.listen();
  }
}

function uriOf(file: string): string {
  return pathToFileURL(file).href;
}

function documentOf(file: string) {
  return { textDocument: { uri: uriOf(file) } };
}
