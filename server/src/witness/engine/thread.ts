import path from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { Worker } from 'node:worker_threads';
import type { Rows } from '../database';
import type { Reply } from './replies';

/** Starting takes a second or two of CPU, and much longer on a machine that is busy. */
const START_LIMIT_MS = 120_000;
/** For the rows on their way out. DuckDB's own memory has its limit in the worker. */
const HEAP_LIMIT_MB = 256;

/** One life of the worker. It takes one query at a time, and keeps no process alive between them. */
export class Thread {
  isAlive = true;
  private readonly worker: Worker;
  private settle: ((reply: Reply) => void) | undefined;

  constructor(folder: string) {
    skipOptimising();
    this.worker = new Worker(path.join(folder, 'worker.js'), {
      // Standard output may be carrying JSON or the language server's protocol.
      stdout: true,
      stderr: true,
      env: {},
      execArgv: [],
      resourceLimits: { maxOldGenerationSizeMb: HEAP_LIMIT_MB },
    });
    this.worker.on('message', (reply: Reply) => {
      if (reply.kind === 'error' && reply.fatal) void this.end(reply.message);
      else this.settle?.(reply);
    });
    this.worker.on('error', (error) => void this.end(error.message));
    this.worker.on('exit', () => void this.end('DuckDB stopped.'));
    this.worker.unref();
  }

  /** Gives what went wrong, if anything did. */
  async started(): Promise<string | undefined> {
    const reply = await this.reply(START_LIMIT_MS);
    return reply.kind === 'error' ? reply.message : undefined;
  }

  async run(sql: string, timeLimitMs: number): Promise<Rows> {
    this.worker.postMessage(sql);
    const reply = await this.reply(timeLimitMs);
    if (reply.kind === 'error') throw new Error(reply.message);
    return reply.rows;
  }

  async end(message: string): Promise<void> {
    this.isAlive = false;
    this.settle?.({ kind: 'error', message, fatal: true });
    await this.worker.terminate();
  }

  private reply(limitMs: number): Promise<Reply> {
    return new Promise((resolve) => {
      const late = `DuckDB was stopped at its time limit of ${limitMs / 1000} s.`;
      const timer = setTimeout(() => void this.end(late), limitMs);
      this.settle = (reply) => {
        clearTimeout(timer);
        this.settle = undefined;
        resolve(reply);
      };
    });
  }
}

/**
 * Optimising DuckDB's WebAssembly costs several times what small queries do. V8 complains of a flag
 * that it lacks, and Electron may refuse any, so the flags are set only where they are known.
 */
function skipOptimising(): void {
  if ('electron' in process.versions || Number.parseInt(process.versions.v8, 10) > 12) return;
  setFlagsFromString('--no-wasm-dynamic-tiering');
  setFlagsFromString('--no-wasm-tier-up');
  setFlagsFromString('--wasm-lazy-validation');
}
