import { setFlagsFromString } from 'node:v8';

/**
 * Fits V8 to work that is spread thinly over a lot of code. Call it once the imports have loaded:
 * after a flag changes, Node compiles its own modules afresh.
 */
export function tuneEngine(): void {
  const flags = FLAGS.get(Number.parseInt(process.versions.v8, 10)) ?? [];
  for (const flag of flags) setFlagsFromString(flag);
}

/** By V8's major version, since it complains on standard error of a flag that it lacks. */
const FLAGS = new Map([
  [
    11,
    [
      // By default, optimising takes almost as much CPU as the check itself.
      '--no-turbo-inlining',
      '--interrupt-budget=300000',
      // A model's plan outlives a few collections and then dies, which misleads this guess.
      '--no-allocation-site-pretenuring',
      '--no-parallel-scavenge',
    ],
  ],
]);
