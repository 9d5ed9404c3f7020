import { setTimeout as sleep } from 'node:timers/promises';
import { Random } from '../../facts/generate/random';
import type { Row } from '../table';
import { coldCheck } from './cold';
import { figure, median, percentile } from './figures';
import { Server } from './server';
import type { Subject } from './subject';
import { Typist } from './typist';

export interface TypingOptions {
  readonly seed: number;
  /** How many models are typed in. */
  readonly sample: number;
  readonly runs: number;
}

export interface Latencies {
  readonly keystrokes: number[];
  readonly hovers: number[];
}

const KEYSTROKES_A_MODEL = 10;
/** A fast typist's gap between keys, in which the server may go back to other work. */
const PAUSE_MS = 60;

export async function measureTyping(subject: Subject, options: TypingOptions): Promise<Row[]> {
  const { busy, settled, skipped } = await typeIn(subject, options);
  return Object.entries({ 'during the first pass': busy, settled }).map(([when, each]) => ({
    project: subject.name,
    when,
    keystrokes: each.keystrokes.length,
    'p50 ms': figure(median(each.keystrokes)),
    'p95 ms': figure(percentile(each.keystrokes, 0.95)),
    'worst ms': figure(percentile(each.keystrokes, 1)),
    'hover p50 ms': figure(median(each.hovers)),
    'hover p95 ms': figure(percentile(each.hovers, 0.95)),
    'worst hover ms': figure(percentile(each.hovers, 1)),
    'models passed over': each === settled ? skipped : '-',
  }));
}

/** Types in a seeded sample of models while the project is first read, and again afterwards. */
export async function typeIn({ root, models }: Subject, { seed, sample }: TypingOptions) {
  const random = new Random(seed);
  const files = random.shuffled(models.map(({ file }) => file));
  const server = await Server.start([root]);
  const busy: Latencies = { keystrokes: [], hovers: [] };
  const settled: Latencies = { keystrokes: [], hovers: [] };
  const burst = async (typist: Typist, into: Latencies, goesOn = () => true) => {
    for (let count = 0; count < KEYSTROKES_A_MODEL && goesOn(); count++) {
      into.keystrokes.push(await typist.type());
      await sleep(PAUSE_MS / 2);
      into.hovers.push(await typist.hover(random));
      await sleep(PAUSE_MS / 2);
    }
  };
  const isBusy = () => server.sweeps === 0;
  const early: Typist[] = [];
  for (const file of files.toReversed().slice(0, sample)) {
    if (!isBusy()) break;
    const typist = new Typist(server, file);
    early.push(typist);
    if (await typist.isAnswered()) await burst(typist, busy, isBusy);
  }
  for (const { file } of early) server.close(file);
  await server.settled();
  let skipped = 0;
  for (const file of files.slice(0, sample)) {
    // The files stay open, since closing one starts another pass.
    const typist = new Typist(server, file);
    if (await typist.isAnswered()) await burst(typist, settled);
    else skipped += 1;
  }
  await server.stop();
  return { busy, settled, skipped };
}

/** From starting the server to the first squiggle in the one open model, a new server each time. */
export async function measureOpening(subject: Subject, options: TypingOptions): Promise<Row> {
  const files = new Random(options.seed).shuffled(subject.models.map(({ file }) => file));
  const times: number[] = [];
  for (const file of files) {
    if (times.length >= 2 * options.runs + 1) break;
    const server = await Server.start([subject.root]);
    const typist = new Typist(server, file);
    // Asking would hurry the server, so only its own pass says that nothing is coming.
    await server.until('the first squiggle', () => typist.isShown() || server.sweeps > 0);
    if (typist.isShown()) times.push((performance.now() - server.startedAt) / 1000);
    await server.stop();
  }
  const cold = coldCheck(subject.root, options.runs).wallSeconds;
  return {
    project: subject.name,
    openings: times.length,
    'median s': figure(median(times)),
    'worst s': figure(percentile(times, 1)),
    'cold check s': figure(cold),
    'median over cold': figure(median(times) / cold),
  };
}
