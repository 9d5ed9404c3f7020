import path from 'node:path';
import { buildDuckDb } from '../../build/duckdb.mjs';
import { Engine, type EngineOptions } from '../../server/src/witness/engine/engine';

const folder = path.resolve(`.cache/duckdb-${process.env.VITEST_POOL_ID ?? 0}`);
let built: Promise<unknown> | undefined;

/** The engine that users get, built from the working tree. */
export async function wasmDatabase(options: EngineOptions = {}): Promise<Engine> {
  await (built ??= buildDuckDb(folder));
  return new Engine({ folder, ...options });
}
