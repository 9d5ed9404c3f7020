import { z } from 'zod';
import { newId, STORE_FOLDER } from './appender';
import { FORMAT_VERSION, type Log } from './log';

export type Observation = Readonly<z.infer<typeof observationSchema>>;
export type NewObservation = Omit<Observation, 'v' | 'type' | 'id' | 'at'>;
export type Counts = Readonly<z.infer<typeof countsSchema>>;
/** An observation that is not `unknown`. */
export type Counted = Observation & {
  readonly result: Exclude<Observation['result'], 'unknown'>;
  readonly counts: Counts;
};

const name = z.string().min(1);
const count = z.int().nonnegative();

export const countsSchema = z
  .object({
    rows: count,
    /** The rows in which no column of the key is NULL, and the distinct keys among those. */
    nonNull: count,
    distinct: count,
    /** How many of them share the commonest key. */
    mostCopies: count,
  })
  .refine(
    ({ rows, nonNull, distinct, mostCopies }) =>
      nonNull <= rows &&
      distinct + mostCopies - 1 <= nonNull &&
      distinct <= nonNull &&
      nonNull <= distinct * mostCopies,
    'the counts contradict each other',
  );

export const observationSchema = z
  .object({
    v: z.literal(FORMAT_VERSION),
    type: z.literal('observation'),
    id: name,
    at: z.iso.datetime({ offset: true }),
    /** dbt's unique id, and the label for a reader of the diff. */
    node: name,
    model: name,
    columns: z.array(name).min(1),
    /** Those of them whose case is exact. */
    quoted: z.array(name).optional(),
    target: name,
    /** A hash of the SQL of the node and of all that it is built from. */
    definition: name,
    result: z.enum(['unique', 'has_duplicates', 'has_nulls', 'unknown']),
    counts: countsSchema.optional(),
    /** Why it is `unknown`. The warehouse's own words can quote a row, and are not kept. */
    reason: z.enum(['empty', 'failed', 'timed_out']).optional(),
  })
  .refine(({ result, counts }) => result === resultOf(counts), '`result` does not fit `counts`');

export function resultOf(counts: Counts | undefined) {
  if (!counts || counts.rows === 0) return 'unknown';
  if (counts.distinct < counts.nonNull) return 'has_duplicates';
  return counts.nonNull < counts.rows ? 'has_nulls' : 'unique';
}

export function isCounted(observation: Observation): observation is Counted {
  return observation.result !== 'unknown';
}

/** By node id, the latest first. The result does not depend on the order of files or lines. */
export function indexObservations(
  logs: readonly Log<Observation>[],
): ReadonlyMap<string, readonly Observation[]> {
  const records = new Map(logs.flatMap((log) => log.records).map((each) => [each.id, each]));
  const byNode = new Map<string, Observation[]>();
  for (const record of records.values()) {
    const group = byNode.get(record.node) ?? [];
    byNode.set(record.node, group);
    group.push(record);
  }
  for (const group of byNode.values())
    group.sort((a, b) => Date.parse(b.at) - Date.parse(a.at) || (a.id < b.id ? 1 : -1));
  return byNode;
}

/** Equal for the same columns in any order and case. */
export function keyIdentity(columns: readonly string[]): string {
  return JSON.stringify(columns.map((column) => column.toLowerCase()).sort());
}

export function observationsFolder(root: string): string {
  return `${root}/${STORE_FOLDER}/observations`;
}

export function stampedObservation(observation: NewObservation): Observation {
  const at = new Date().toISOString();
  const head = { v: FORMAT_VERSION, type: 'observation', id: newId(), at };
  return observationSchema.parse({ ...head, ...observation });
}
