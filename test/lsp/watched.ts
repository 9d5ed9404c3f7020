import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { vi } from 'vitest';
import {
  ShowMessageNotification,
  type Connection,
  type PublishDiagnosticsParams,
  type ShowMessageParams,
} from 'vscode-languageserver';
import { Session } from '../../server/src/lsp/session';
import { Trust } from '../../server/src/lsp/trust';
import { uriOf } from '../../server/src/lsp/uris';
import { editorSettingsSchema } from '../../shared/src/protocol';
import { write, type Files } from './editor';

const PATIENCE = { timeout: 30_000, interval: 5 };
const running: Watched[] = [];

export async function stopSessions(): Promise<void> {
  for (const { session, home } of running.splice(0)) {
    await session.stop();
    fs.rmSync(home, { recursive: true, force: true });
  }
  vi.restoreAllMocks();
  vi.unstubAllEnvs();
}

/** A session in this process, so that a test can count its work and its messages. */
export class Watched {
  readonly home = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-session-')));
  readonly session: Session;
  /** In the order in which they were sent. */
  readonly published: PublishDiagnosticsParams[] = [];
  readonly progress: string[] = [];
  readonly complaints: string[] = [];

  constructor(files: Files) {
    for (const [file, text] of Object.entries(files)) write(this.path(file), text);
    vi.stubEnv('XDG_CACHE_HOME', `${this.home}/cache`);
    vi.stubEnv('DBT_PROFILES_DIR', this.home);
    const complain = (message: string) => this.complaints.push(message);
    const bar = {
      begin: () => this.progress.push('begin'),
      report: (percentage: number, message: string) =>
        this.progress.push(`${percentage}% ${message}`),
      done: () => this.progress.push('end'),
    };
    const connection = {
      sendDiagnostics: (params: PublishDiagnosticsParams) => this.published.push(params),
      sendNotification: (type: unknown, params: ShowMessageParams) => {
        if (type === ShowMessageNotification.type) complain(params.message);
        return Promise.resolve();
      },
      console: { error: complain },
      window: { createWorkDoneProgress: () => Promise.resolve(bar) },
    } as unknown as Connection;
    const settings = editorSettingsSchema.parse({});
    this.session = new Session(connection, [this.path('')], settings, new Trust(), () => undefined);
    running.push(this);
  }

  get analysis() {
    return this.session.workspace.projects()[0].analysis;
  }

  path(file: string): string {
    return path.join(this.home, 'root', file);
  }

  uri(file: string): string {
    return uriOf(this.path(file));
  }

  type(file: string, text = fs.readFileSync(this.path(file), 'utf8')): void {
    if (!this.session.documents.has(this.path(file))) this.session.opened(this.path(file));
    this.session.edited(this.path(file), this.uri(file), text);
  }

  save(file: string, text: string): void {
    this.type(file, text);
    write(this.path(file), text);
    this.session.diskChanged([this.path(file)]);
  }

  /** Does something, and waits for the end of a sweep. */
  async swept(act: () => unknown = () => this.session.recheck()): Promise<void> {
    const { sweeps } = this.session;
    act();
    await vi.waitUntil(() => this.session.sweeps > sweeps, PATIENCE);
  }

  /** Waits until the watcher tells of a new model, and so of all that was written before it. */
  async heard(name: string): Promise<void> {
    const make = () =>
      write(this.path(`models/${name}.sql`), 'select 1 as n from t where t.a = t.a');
    make();
    // The watcher may still be starting, which these tests are not about.
    const again = setInterval(make, 3000);
    try {
      await vi.waitUntil(() => this.codes(`models/${name}.sql`).length > 0, PATIENCE);
    } finally {
      clearInterval(again);
    }
  }

  /** Looks after each turn of the event loop, so that no slice of work goes by unseen. */
  async until(holds: () => boolean): Promise<void> {
    while (!holds()) await nextTurn();
  }

  codes(file: string): unknown[] {
    const last = this.published.findLast(({ uri }) => uri === this.uri(file));
    return last?.diagnostics.map(({ code }) => code) ?? [];
  }
}
