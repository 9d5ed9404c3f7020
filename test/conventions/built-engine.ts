import path from 'node:path';
import { buildDuckDb } from '../../build/duckdb.mjs';
import type { Engine, EngineOptions } from '../../server/src/witness/engine/engine';

const started: Engine[] = [];

/** For `vi.mock`: the real engine, told where its WebAssembly is, since tests run unbundled. */
export async function builtEngine(original: () => Promise<unknown>) {
  const folder = path.resolve(`.cache/duckdb-${process.env.VITEST_POOL_ID ?? 0}`);
  await buildDuckDb(folder);
  const real = (await original()) as { Engine: typeof Engine };
  return {
    Engine: class extends real.Engine {
      constructor(options: EngineOptions) {
        super({ ...options, folder });
        started.push(this);
      }
    },
  };
}

export async function closeEngines(): Promise<void> {
  await Promise.all(started.map((engine) => engine.close()));
}
