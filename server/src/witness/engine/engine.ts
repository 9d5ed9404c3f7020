import path from 'node:path';
import type { Database, Rows } from '../database';
import type { Thread } from './thread';

export interface EngineOptions {
  /** Where the build put the worker and its WebAssembly. */
  readonly folder?: string;
  readonly timeLimitMs?: number;
  readonly idleMs?: number;
}

/** A query on a handful of rows takes milliseconds. One that takes this long will not end. */
const TIME_LIMIT_MS = 10_000;
/** DuckDB holds about 250 MB, and takes a second or two to start again. */
const IDLE_MS = 120_000;

/**
 * DuckDB in a worker thread, which starts on the first query. It is replaced after a time-out, a
 * crash or a rest, and the tables that earlier queries made go with it.
 */
export class Engine implements Database {
  private thread: Thread | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly options: EngineOptions = {}) {}

  run(sql: string): Promise<Rows> {
    const rows = this.queue.then(() => this.runNow(sql));
    this.queue = rows.catch(() => undefined);
    return rows;
  }

  /** Ends the query under way too. A later query starts DuckDB again. */
  async close(): Promise<void> {
    clearTimeout(this.idle);
    await this.thread?.end('DuckDB was closed.');
  }

  private async runNow(sql: string): Promise<Rows> {
    const { timeLimitMs = TIME_LIMIT_MS, idleMs = IDLE_MS } = this.options;
    clearTimeout(this.idle);
    const thread = this.thread?.isAlive ? this.thread : await this.start();
    try {
      return await thread.run(sql, timeLimitMs);
    } finally {
      this.idle = setTimeout(() => void this.close(), idleMs).unref();
    }
  }

  private async start(): Promise<Thread> {
    const { Thread } = await import('./thread');
    const thread = new Thread(this.options.folder ?? path.join(__dirname, 'duckdb'));
    this.thread = thread;
    const fault = await thread.started();
    if (fault !== undefined) throw new Error(`DuckDB could not start: ${fault}`);
    return thread;
  }
}
