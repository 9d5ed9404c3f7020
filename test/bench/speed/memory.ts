import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../facts/generate/random';
import type { Row } from '../table';
import { figure, median } from './figures';
import { Server } from './server';
import { textOf, type Subject } from './subject';
import { Typist } from './typist';

const IDLE_SECONDS = 5;
const READINGS = 5;
/** A soak goes round this many models, with a save and a close after each burst of keystrokes. */
const SOAKED_MODELS = 20;
const BURST = 100;

/** One server over all the projects, as in one editor window. */
export async function measureWindow(roots: readonly string[]): Promise<Row> {
  const server = await Server.start(roots);
  await server.until('the first pass', () => server.sweeps > 0);
  const seconds = (performance.now() - server.startedAt) / 1000;
  await server.settled();
  const before = server.usage();
  await sleep(IDLE_SECONDS * 1000);
  const after = server.usage();
  const heap = await server.heapMegabytes();
  await server.stop();
  return {
    projects: roots.map((root) => path.basename(root)).join(', '),
    'first pass s': figure(seconds),
    'CPU s': figure(before.cpuSeconds),
    'peak MB': figure(after.peakMegabytes),
    'heap after GC MB': figure(heap),
    [`CPU ms in ${IDLE_SECONDS} s idle`]: Math.round((after.cpuSeconds - before.cpuSeconds) * 1000),
  };
}

export async function measureSoak(subject: Subject, edits: number, seed: number): Promise<Row[]> {
  const files = new Random(seed)
    .shuffled(subject.models.map(({ file }) => file))
    .slice(0, SOAKED_MODELS);
  const originals = new Map(files.map((file) => [file, textOf(file)]));
  const server = await Server.start([subject.root]);
  const rows: Row[] = [];
  let done = 0;
  let latest: number[] = [];
  const read = async () => {
    await server.settled();
    rows.push({
      project: subject.name,
      edits: done,
      'heap after GC MB': figure(await server.heapMegabytes()),
      'peak MB': figure(server.usage().peakMegabytes),
      'keystroke p50 ms': figure(median(latest)),
    });
    latest = [];
  };
  await read();
  for (let turn = 0; done < edits; turn++) {
    if (done === 0 && turn === files.length) throw new Error('No sampled model can be typed in.');
    const file = files[turn % files.length];
    const typist = new Typist(server, file, originals.get(file));
    if (await typist.isAnswered()) {
      for (let count = 0; count < BURST; count++) latest.push(await typist.type());
      done += BURST;
      server.save(file, typist.text());
    }
    server.close(file);
    if (done >= (edits * rows.length) / READINGS) await read();
  }
  await server.stop();
  return rows;
}
