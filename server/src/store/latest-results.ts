import fs from 'node:fs';
import path from 'node:path';
import { z } from 'zod';
import { STORE_FOLDER, StoreError } from './appender';
import { FORMAT_VERSION, readLog } from './log';

/** What `grainline history` last read of one model, as far as a hover tells it. */
export type LatestResults = Omit<z.infer<typeof latestResults>, 'v'>;

const latestResults = z.object({
  v: z.literal(FORMAT_VERSION),
  id: z.string(),
  /** Set if the results are of another relation than the target's. */
  elsewhere: z.string().optional(),
  checks: z.int(),
  failing: z.array(z.object({ name: z.string(), rows: z.number() })),
  /** Oldest first. The last is the run that `checks` and `failing` are of. */
  runs: z.array(z.object({ at: z.iso.datetime(), rows: z.number(), failed: z.int() })),
});

export function latestResultsFile(root: string): string {
  return `${root}/${STORE_FOLDER}/cache/history.jsonl`;
}

/** By node. A damaged line is passed over in silence: the next `grainline history` mends it. */
export function parseLatestResults(text: string | undefined): Map<string, LatestResults> {
  const { records } = readLog({ file: '', text }, latestResults);
  return new Map(records.map((record) => [record.id, record]));
}

export function saveLatestResults(root: string, results: Iterable<LatestResults>): void {
  const file = latestResultsFile(root);
  const text = [...results].map((each) => `${JSON.stringify({ v: FORMAT_VERSION, ...each })}\n`);
  if (text.length === 0 && !fs.existsSync(file)) return;
  const draft = `${file}.${process.pid}.tmp`;
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    // The folder ignores itself, so reading results gives git nothing new to show.
    fs.writeFileSync(path.join(path.dirname(file), '.gitignore'), '*\n');
    fs.writeFileSync(draft, text.join(''));
    fs.renameSync(draft, file);
  } catch (cause) {
    const reason = cause instanceof Error ? cause.message : String(cause);
    throw new StoreError(`Cannot write ${file}: ${reason}`, { cause });
  }
}
