import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { expect, vi } from 'vitest';
import * as lsp from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import {
  NOTIFICATIONS,
  REQUESTS,
  statusSchema,
  type EditorSettings,
  type Finding,
  type ParamsOf,
  type ProjectStatus,
  type RequestName,
  type ResultOf,
} from '../../shared/src/protocol';

export type Files = Readonly<Record<string, string>>;

export interface EditorOptions {
  readonly settings?: Partial<EditorSettings>;
  /** Relative to the root. Default: the root itself. */
  readonly folders?: readonly string[];
  /** A client with no Markdown and no location links. */
  readonly plain?: boolean;
  /** Default: the client does not say. */
  readonly trusted?: boolean;
}

export const CLI = process.env.GRAINLINE_CLI ?? path.resolve('dist/cli.js');
/** A developer's own key or address would come before a test's, and be used. */
export const NO_JUDGE = { TYPESAFE_API_KEY: '', OPENROUTER_API_KEY: '', TYPESAFE_BASE_URL: '' };
/** Only a failing test waits this long. */
const PATIENCE = { timeout: 20_000, interval: 10 };

/** Starting or stopping a server on a busy machine can outlast the default for hooks. */
export const HOOK_MS = 60_000;

const running = new Set<Editor>();
const folders: string[] = [];

/** Writes files into a temporary folder, and starts a server on it. */
export async function edit(files: Files, options: EditorOptions = {}): Promise<Editor> {
  const home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-lsp-')));
  folders.push(home);
  for (const [file, text] of Object.entries(files)) write(path.join(home, 'root', file), text);
  return new Editor(home, options).start();
}

export async function cleanUp(): Promise<void> {
  await Promise.all([...running].map((editor) => editor.stop()));
  for (const folder of folders.splice(0)) fs.rmSync(folder, { recursive: true, force: true });
}

/** Asks again until the expectation is met. */
export function soon<Value>(ask: () => Value | Promise<Value>) {
  return expect.poll(ask, PATIENCE);
}

/** A client of a real server over stdio. Files are named relative to the root. */
export class Editor {
  readonly root: string;
  readonly connection: lsp.MessageConnection;
  projects: readonly ProjectStatus[] = [];
  /** What the server showed or logged as a warning or an error. */
  readonly complaints: string[] = [];
  private readonly server: ChildProcessWithoutNullStreams;
  private readonly published = new Map<string, lsp.Diagnostic[]>();
  private readonly buffers = new Map<string, string>();
  private version = 0;
  private sweeps = 0;

  constructor(
    private readonly home: string,
    private readonly options: EditorOptions,
  ) {
    this.root = path.join(home, 'root');
    const env = { ...process.env, XDG_CACHE_HOME: `${home}/cache`, DBT_PROFILES_DIR: home };
    this.server = spawn(process.execPath, [CLI, 'lsp', '--stdio'], {
      env: { ...env, ...NO_JUDGE },
    });
    this.connection = lsp.createMessageConnection(this.server.stdout, this.server.stdin);
    running.add(this);
    this.listen();
  }

  async start(): Promise<this> {
    const { settings, folders: open = ['.'], plain = false, trusted } = this.options;
    const formats = [plain ? lsp.MarkupKind.PlainText : lsp.MarkupKind.Markdown];
    const capabilities: lsp.ClientCapabilities = {
      workspace: {
        workspaceFolders: true,
        codeLens: { refreshSupport: true },
        workspaceEdit: { resourceOperations: ['create'] },
      },
      window: { showDocument: { support: true } },
      textDocument: {
        hover: { contentFormat: formats },
        definition: { linkSupport: !plain },
        completion: { completionItem: { documentationFormat: formats } },
      },
    };
    await this.connection.sendRequest('initialize', {
      processId: process.pid,
      rootUri: null,
      workspaceFolders: open.map((name) => ({ name, uri: this.uri(name) })),
      initializationOptions: trusted === undefined ? settings : { ...settings, trusted },
      capabilities,
    });
    await this.settling(() => this.notify('initialized', {}));
    return this;
  }

  async stop(): Promise<void> {
    running.delete(this);
    const exited = once(this.server, 'exit');
    await this.connection.sendRequest('shutdown');
    await this.connection.sendNotification('exit');
    await exited;
    this.connection.dispose();
  }

  async restart(options = this.options): Promise<Editor> {
    await this.stop();
    return new Editor(this.home, options).start();
  }

  /** Does something, and waits until the server has been over the whole project again. */
  async settling(act: () => unknown): Promise<void> {
    // Messages are answered in order, so a pass that ends before this answer is an earlier one.
    const answered = () => this.connection.sendRequest(REQUESTS.findings.method, {});
    const [before] = await Promise.all([answered().then(() => this.sweeps), act()]);
    await vi.waitUntil(() => this.sweeps > before, PATIENCE);
    await answered();
  }

  /** Waits until the server sees changes on disk, after which it does nothing unasked. */
  async watching(): Promise<void> {
    const count = () => this.projects[0]?.models;
    await soon(count).toBeDefined();
    const before = count() ?? 0;
    this.write('models/probe.sql', 'select 1 as one');
    await soon(count).toBe(before + 1);
    fs.rmSync(this.path('models/probe.sql'));
    await soon(count).toBe(before);
  }

  path(file: string): string {
    return path.join(this.root, file);
  }

  uri(file: string): string {
    return pathToFileURL(this.path(file)).href;
  }

  text(file: string): string {
    return this.buffers.get(file) ?? fs.readFileSync(this.path(file), 'utf8');
  }

  write(file: string, text: string): void {
    write(this.path(file), text);
  }

  notify(method: string, params: object): Promise<void> {
    return this.connection.sendNotification(method, params);
  }

  ask<Result>(method: string, file: string, params: object = {}): Promise<Result> {
    const textDocument = { uri: this.uri(file) };
    return this.connection.sendRequest(`textDocument/${method}`, { textDocument, ...params });
  }

  /** `marked` is a piece of the file with `^` at the cursor. */
  askAt<Result>(method: string, file: string, marked: string, params = {}): Promise<Result> {
    const start = this.text(file).indexOf(marked.replace('^', ''));
    if (start < 0) throw new Error(`${file} does not hold ${marked}`);
    const position = this.document(file).positionAt(start + marked.indexOf('^'));
    return this.ask(method, file, { position, ...params });
  }

  /** Opens the file if need be, and resolves once its diagnostics for this text have come. */
  async type(file: string, text = this.text(file)): Promise<void> {
    const textDocument = { uri: this.uri(file), version: ++this.version };
    const isOpen = this.buffers.has(file);
    this.buffers.set(file, text);
    await (isOpen
      ? this.notify('textDocument/didChange', { textDocument, contentChanges: [{ text }] })
      : this.notify('textDocument/didOpen', {
          textDocument: { ...textDocument, languageId: 'sql', text },
        }));
    const start = { line: 0, character: 0 };
    await this.actions(file, { start, end: start });
  }

  async save(file: string, text = this.text(file)): Promise<void> {
    if (!this.buffers.has(file)) await this.type(file);
    await this.type(file, text);
    this.write(file, text);
    await this.settling(() =>
      this.notify('textDocument/didSave', { textDocument: { uri: this.uri(file) } }),
    );
  }

  close(file: string): Promise<void> {
    this.buffers.delete(file);
    return this.settling(() =>
      this.notify('textDocument/didClose', { textDocument: { uri: this.uri(file) } }),
    );
  }

  configure(settings: Partial<EditorSettings>): Promise<void> {
    return this.settling(() =>
      this.notify('workspace/didChangeConfiguration', { settings: { grainline: settings } }),
    );
  }

  diagnostics(file: string, code?: string): lsp.Diagnostic[] {
    const all = this.published.get(this.path(file)) ?? [];
    return all.filter((each) => code === undefined || each.code === code);
  }

  /** The text under each squiggle with this code. */
  squiggles(file: string, code: string): string[] {
    return this.diagnostics(file, code).map(({ range }) => this.document(file).getText(range));
  }

  actions(file: string, range: lsp.Range): Promise<lsp.CodeAction[]> {
    return this.ask('codeAction', file, { range, context: { diagnostics: [] } });
  }

  async request<Name extends RequestName>(name: Name, params: ParamsOf<Name>) {
    const { method, result } = REQUESTS[name];
    return result.parse(await this.connection.sendRequest(method, params)) as ResultOf<Name>;
  }

  async findings(rule: string): Promise<Finding[]> {
    const { findings } = await this.request('findings', {});
    return findings.filter((finding) => finding.rule === rule);
  }

  /** "models/a.sql:3 order_id". */
  describe({ uri, range }: lsp.Location): string {
    const file = path.relative(this.root, fileURLToPath(uri)).replaceAll(path.sep, '/');
    return `${file}:${range.start.line + 1} ${this.document(file).getText(range)}`.trim();
  }

  /** As an editor holds it: with no byte order mark. */
  document(file: string): TextDocument {
    return TextDocument.create(this.uri(file), 'sql', 0, this.text(file).replace(/^\uFEFF/, ''));
  }

  private listen(): void {
    const { connection } = this;
    connection.onNotification(
      'textDocument/publishDiagnostics',
      ({ uri, diagnostics }: lsp.PublishDiagnosticsParams) => {
        this.published.set(fileURLToPath(uri), diagnostics);
      },
    );
    connection.onNotification(NOTIFICATIONS.status.method, (status: unknown) => {
      this.projects = statusSchema.parse(status).projects;
    });
    const complain = ({ message }: lsp.ShowMessageParams) => void this.complaints.push(message);
    connection.onNotification('window/logMessage', complain);
    connection.onNotification('window/showMessage', complain);
    connection.onRequest('client/registerCapability', () => null);
    connection.onRequest('workspace/codeLens/refresh', () => void (this.sweeps += 1));
    connection.listen();
  }
}

export function write(file: string, text: string): void {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, text);
}
