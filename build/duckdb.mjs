import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const PACKAGE = 'node_modules/@duckdb/duckdb-wasm';
/** Of the three builds, this one suits every Node that Grainline runs on, and needs no threads. */
const WASM = 'duckdb-eh.wasm';

/**
 * Writes the worker that runs witnesses, with its WebAssembly and licence. The result lists the
 * other packages that were bundled, for their notices.
 */
export async function buildDuckDb(outdir = 'dist/duckdb') {
  const { metafile } = await build({
    entryPoints: ['server/src/witness/engine/worker.ts'],
    outdir,
    bundle: true,
    minify: true,
    metafile: true,
    logLevel: 'warning',
    platform: 'node',
    target: 'node20',
    // Optional parts of a WebSocket client that is never used.
    external: ['bufferutil', 'utf-8-validate'],
  });
  const [from, to] = [path.join(PACKAGE, 'dist', WASM), path.join(outdir, WASM)];
  const [source, copy] = [from, to].map((file) => fs.statSync(file, { throwIfNoEntry: false }));
  if (source.size !== copy?.size || source.ctimeMs > copy.ctimeMs) fs.copyFileSync(from, to);
  // The package holds no licence file of its own.
  fs.copyFileSync('build/duckdb-licence.txt', path.join(outdir, 'LICENSE.txt'));
  const others = Object.entries(metafile.inputs).filter(([input]) => !input.includes(PACKAGE));
  return { metafile: { inputs: Object.fromEntries(others) } };
}
