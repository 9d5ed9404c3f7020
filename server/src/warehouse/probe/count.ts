import type { Node } from '../../project/node';
import {
  keyIdentity,
  resultOf,
  type NewObservation,
  type Observation,
} from '../../store/observations';
import type { Analysis } from '../../workspace/analysis';
import type { Finding } from '../../workspace/findings/findings';
import { WarehouseError } from '../error';
import { loadRows } from '../load';
import type { Outcome, Query, Results } from '../query';
import { runQueries, type RunOptions } from '../run';
import { keysBehind } from './behind';
import { scansOf, type Scan } from './candidates';
import { identityOf, namesOf, type Key } from './key';
import { readScanRow, scanQuery } from './scan';

/** A count that is now in the store. */
export interface Probed {
  readonly node: Node;
  readonly observation: Observation;
  /** Why it is `unknown`, or why it is not in force. */
  readonly note?: string | undefined;
}

export interface ProbeRun {
  readonly probed: readonly Probed[];
  readonly results: Results;
}

export function queriesOf({ observations }: Analysis, scans: readonly Scan[]): Query[] {
  return scans.map(({ node, keys }) => scanQuery(node, keys, observations.definitionOf(node.id)));
}

/** Counts through dbt and stores the results. What a cancelled run did not reach is not stored. */
export async function countKeys(
  analysis: Analysis,
  scans: readonly Scan[],
  options: RunOptions,
): Promise<ProbeRun> {
  const { project, observations } = analysis;
  // In an editor the files can change while dbt runs.
  const definitions = new Map(
    scans.map(({ node }) => [node.id, observations.definitionOf(node.id)]),
  );
  const first = await runQueries(project, queriesOf(analysis, scans), options);
  const retried = first.cancelled ? [] : scans.flatMap((scan) => withoutBlamed(scan, first));
  const second = await runQueries(project, queriesOf(analysis, retried), options).catch(
    (error: unknown) => {
      if (error instanceof WarehouseError) return undefined;
      throw error;
    },
  );
  const again = new Set(retried.flatMap(({ keys }) => keys).map(identityOf));
  const target = first.target ?? project.target().name;

  const found = scans
    .flatMap(({ keys }) => keys)
    .flatMap((key) => {
      const outcome = (again.has(identityOf(key)) ? (second ?? first) : first).outcomes.get(
        key.node.id,
      );
      const seen = outcome && seenIn(outcome, key);
      if (!seen) return [];
      const { note, ...result } = seen;
      const definition = definitions.get(key.node.id) ?? '';
      return { node: key.node, note, record: { ...about(key), target, definition, ...result } };
    });
  const outcomes = new Map([...first.outcomes, ...(second?.outcomes ?? [])]);
  const cancelled = first.cancelled || second?.cancelled === true;
  return { probed: stored(analysis, found), results: { outcomes, cancelled, target } };
}

/** Counts what would settle one fan-out. */
export function countKeysBehind(
  analysis: Analysis,
  finding: Finding,
  options: RunOptions,
): Promise<ProbeRun> {
  const keys = keysBehind(analysis, finding).map((key) => ({
    ...key,
    because: 'fan_out' as const,
  }));
  if (keys.length === 0)
    throw new WarehouseError('No table holds the rows that this join matches.');
  return countKeys(analysis, scansOf(analysis, keys), options);
}

/** Stores the results of emitted scans. If any row is unsound, nothing is stored. */
export function loadCounts(analysis: Analysis, files: readonly string[]): Probed[] {
  const { project, observations } = analysis;
  const found = new Map<string, Found>();
  for (const { query, row, at } of files.flatMap((file) => loadRows(file))) {
    const node = project.node(query);
    if (!node)
      throw new WarehouseError(
        `${at}: "${query}" is not a model, seed, snapshot or source of this project.`,
      );
    const { columns, definition, counts } = readScanRow(row, at);
    const key = { node, columns };
    const earlier = found.get(identityOf(key))?.record.counts;
    if (earlier && JSON.stringify(earlier) !== JSON.stringify(counts))
      throw new WarehouseError(
        `${at}: an earlier row gives other counts for this key. Load only the latest.`,
      );
    const hasLapsed = definition !== observations.definitionOf(node.id);
    found.set(identityOf(key), {
      node,
      note: hasLapsed ? 'not in force: its SQL has changed since --emit' : undefined,
      record: {
        ...about(key),
        target: project.target().name,
        definition,
        result: resultOf(counts),
        counts,
      },
    });
  }
  if (found.size === 0) throw new WarehouseError(`${files.join(', ')}: there is no row to load.`);
  return stored(analysis, [...found.values()]);
}

type Found = Omit<Probed, 'observation'> & { readonly record: NewObservation };

function stored({ observations }: Analysis, found: readonly Found[]): Probed[] {
  const records = observations.record(found.map(({ record }) => record));
  return found.flatMap(({ node, note }, index) => {
    const observation = records[index];
    return observation ? [{ node, note, observation }] : [];
  });
}

function about(key: Key): Pick<NewObservation, 'node' | 'model' | 'columns' | 'quoted'> {
  const quoted = namesOf({ columns: key.columns.filter((column) => column.quoted) });
  return {
    node: key.node.id,
    model: key.node.label,
    columns: namesOf(key),
    ...(quoted.length > 0 && { quoted }),
  };
}

type Seen = Pick<NewObservation, 'result' | 'counts' | 'reason'> & Pick<Probed, 'note'>;

function seenIn(outcome: Outcome, key: Key): Seen | undefined {
  if (outcome.kind === 'not_run' && outcome.message === 'cancelled') return undefined;
  if (outcome.kind !== 'rows')
    return {
      result: 'unknown',
      reason: outcome.kind === 'timed_out' ? 'timed_out' : 'failed',
      note: outcome.message,
    };
  if (outcome.rows.length === 0)
    return { result: 'unknown', reason: 'empty', note: 'it has no rows' };
  try {
    const { counts } =
      outcome.rows
        .map((row) => readScanRow(row, "dbt's answer"))
        .find((row) => keyIdentity(namesOf(row)) === keyIdentity(namesOf(key))) ?? {};
    if (counts) return { result: resultOf(counts), counts };
    return { result: 'unknown', reason: 'failed', note: "dbt's answer has no row for it" };
  } catch (error) {
    if (!(error instanceof WarehouseError)) throw error;
    return { result: 'unknown', reason: 'failed', note: error.message };
  }
}

/** A column that the table lacks should not cost the other keys of its scan. */
function withoutBlamed(scan: Scan, { outcomes }: Results): Scan[] {
  const outcome = outcomes.get(scan.node.id);
  if (outcome?.kind !== 'failed') return [];
  // Engines go on to suggest the columns that do exist.
  const [cause = ''] = outcome.message.toLowerCase().split(/hint:|candidate|did you mean/);
  const words = new Set(cause.split(/[^\p{L}\p{N}_$]+/u));
  const keys = scan.keys.filter(
    (key) => !namesOf(key).some((name) => words.has(name.toLowerCase())),
  );
  return keys.length > 0 && keys.length < scan.keys.length ? [{ ...scan, keys }] : [];
}
