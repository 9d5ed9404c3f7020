// npm's `prepare` step: builds after `npm ci`, before `npm pack`, and in an install from git.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';

// To install from git, npm clones to a temporary folder and runs `npm install` there. Under `-g`
// that inner run is global too: it fetches no build tools, and it turns the folder that the
// package is about to be unpacked in into a link to the clone, which is then deleted.
const { npm_config_global, npm_config_global_prefix, npm_execpath, _PACOTE_NO_PREPARE_ } =
  process.env;
if (npm_config_global === 'true' && _PACOTE_NO_PREPARE_) {
  const lib = process.platform === 'win32' ? '' : 'lib';
  const home = path.join(npm_config_global_prefix, lib, 'node_modules', 'grainline');
  const isLink = fs.lstatSync(home, { throwIfNoEntry: false })?.isSymbolicLink();
  if (isLink && fs.realpathSync(home) === fs.realpathSync('.')) {
    fs.unlinkSync(home);
    fs.mkdirSync(home);
  }
  const local = ['--global=false', '--prefix=.', '--include=dev', '--ignore-scripts'];
  execFileSync(process.execPath, [npm_execpath, 'ci', ...local], { stdio: 'inherit' });
}

await import('./build.mjs');
