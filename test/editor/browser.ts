import fs from 'node:fs';
import path from 'node:path';
import { chromium, type Browser } from 'playwright-core';

/** A headless Chromium that can reach this machine only. */
export function launchBrowser(): Promise<Browser> {
  const executablePath = process.env.GRAINLINE_CHROMIUM ?? onPath('chromium', 'google-chrome');
  if (!executablePath) throw new Error('Put chromium on PATH, or name it in GRAINLINE_CHROMIUM.');
  return chromium.launch({
    executablePath,
    args: [
      '--disable-gpu',
      '--disable-quic',
      '--no-first-run',
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
}

function onPath(...names: string[]): string | undefined {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  return names
    .flatMap((name) => folders.map((folder) => path.join(folder, name)))
    .find((file) => fs.existsSync(file));
}
