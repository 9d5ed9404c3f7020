// A process that writes so many records once it is told to start, and names each that is stored.
import fs from 'node:fs';
import { KINDS } from './kinds';

const [kind, root = '', prefix, count] = process.argv.slice(2);
const store = KINDS[kind as keyof typeof KINDS](root);
fs.writeSync(1, 'ready\n');
process.stdin.once('data', () => {
  for (let index = 0; index < Number(count); index++) {
    store.write(`${prefix}${index}`);
    fs.writeSync(1, `${prefix}${index}\n`);
  }
});
