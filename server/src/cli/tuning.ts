import { setFlagsFromString } from 'node:v8';

/**
 * Fits V8 to work that is spread thinly over a lot of code. Call it once the imports have loaded:
 * after a flag changes, Node compiles its own modules afresh.
 */
export function tuneEngine(): void {
  const flags = FLAGS.get(Number.parseInt(process.versions.v8, 10)) ?? [];
  for (const flag of flags) setFlagsFromString(flag);
}

const COLLECTOR = [
  // A model's plan outlives a few collections and then dies, which misleads this guess.
  '--no-allocation-site-pretenuring',
  '--no-parallel-scavenge',
  // By default the heap may grow to four times what is live before it is collected.
  '--heap-growing-percent=25',
];

/**
 * By default, optimising takes almost as much CPU as the check itself. The table is by V8's major
 * version (Node 20, 22 and 24), since V8 complains on standard error of a flag that it lacks.
 */
const FLAGS = new Map([
  [11, [...COLLECTOR, '--no-turbo-inlining', '--interrupt-budget=300000']],
  [12, [...COLLECTOR, '--no-turbo-inlining', '--invocation-count-for-turbofan=10000']],
  [13, [...COLLECTOR, '--invocation-count-for-turbofan=100000']],
]);
