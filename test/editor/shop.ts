import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const LEFTOVERS = new Set(['target', 'logs', '.grainline', 'shop.duckdb']);

/** Copies the example project, as a fresh clone has it, into a new scratch folder. */
export function copyShop(): { readonly scratch: string; readonly shop: string } {
  const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-')));
  const shop = path.join(scratch, 'shop');
  fs.cpSync('examples/shop', shop, {
    recursive: true,
    filter: (file) => !LEFTOVERS.has(path.basename(file)),
  });
  return { scratch, shop };
}
