import type { Summary } from '../../facts/facts';
import { keysOfSummary, proveKey } from '../../facts/keys';
import { columnFinder, isNamedAsId, isOwnId, unquoted } from '../../facts/names';
import type { Node } from '../../project/node';
import { keyIdentity } from '../../store/observations';
import type { Analysis } from '../../workspace/analysis';
import type { Findings } from '../../workspace/findings/findings';
import { judgedFactsOf } from '../../workspace/judged/facts';
import { testGapsOf } from '../../workspace/test-gaps/gaps';
import { namesOwnKey } from '../../workspace/test-gaps/lookups';
import { keysBehind, keysBehindSums } from './behind';
import { identityOf, keyOn, missingColumn, namesOf, type Key } from './key';

export interface Candidate extends Key {
  /** Why it is worth a count. */
  readonly because: Reason;
}

/** The most telling first. */
const REASONS = [
  'asked',
  'fan_out',
  'join',
  'counted_before',
  'declared',
  'judged',
  'grouping',
  'likely_grain',
  'name',
] as const;
export type Reason = (typeof REASONS)[number];

/** The keys of one relation, which one scan counts. */
export interface Scan {
  readonly node: Node;
  readonly keys: readonly Candidate[];
  /** The models and exposures that are built on it. */
  readonly reach: number;
}

/** The engine holds the groups of every key at once. */
const MAX_KEYS = 6;
/** More ids than this in a table are mostly other tables' keys. */
const MAX_IDS = 3;

/**
 * What to count for some models and the relations that they read: first the relations with a key
 * that was never tried, by reach; then the rest, longest ago first. A declared key is counted with
 * the others of its relation, and by itself only if `declared`.
 */
export function scansFor(
  findings: Findings,
  nodes: readonly Node[],
  { declared = false } = {},
): Scan[] {
  const { analysis } = findings;
  const { project } = analysis;
  const parents = nodes
    .flatMap(({ id }) => project.parents(id))
    .flatMap((id) => project.node(id) ?? []);
  const relations = [...new Map([...nodes, ...parents].map((node) => [node.id, node])).values()];
  const found = [
    ...nodes.flatMap((node) => reliedOnBy(node, findings)),
    ...relations.flatMap((node) => [...ownKeys(node, analysis), ...guesses(node, analysis)]),
  ].filter((key) => key.columns.length > 0 && missingColumn(analysis, key) === undefined);
  const scans = scansOf(analysis, found)
    .filter(({ keys }) => declared || keys.some(({ because }) => because !== 'declared'))
    .map((scan) => ({ ...scan, keys: scan.keys.slice(0, MAX_KEYS) }));
  const tried = new Map(scans.map((scan) => [scan, lastTried(scan, analysis)]));
  return scans.sort((a, b) => (tried.get(a) ?? 0) - (tried.get(b) ?? 0));
}

/** Groups keys by relation, most reach first. */
export function scansOf({ project, graph }: Analysis, keys: readonly Candidate[]): Scan[] {
  const rank = ({ because }: Candidate) => REASONS.indexOf(because);
  const byNode = new Map<string, { node: Node; keys: Candidate[] }>();
  for (const key of keys.toSorted((a, b) => rank(a) - rank(b))) {
    const scan = byNode.get(key.node.id) ?? { node: key.node, keys: [] };
    byNode.set(key.node.id, scan);
    if (!scan.keys.some((each) => identityOf(each) === identityOf(key))) scan.keys.push(key);
  }
  return [...byNode.values()]
    .map((scan) => {
      const reached = new Set([scan.node.id]);
      for (const id of reached) for (const child of graph.children(id)) reached.add(child);
      const exposures = project
        .exposures()
        .filter(({ dependsOn }) => dependsOn.some((id) => reached.has(id)));
      return { ...scan, reach: reached.size - 1 + exposures.length };
    })
    .sort((a, b) => b.reach - a.reach || a.node.label.localeCompare(b.node.label, 'en'));
}

/** In whole minutes, so that the relations of one run keep their order. 0 if a key was never tried. */
function lastTried({ node, keys }: Scan, { observations }: Analysis): number {
  const times = keys.map((key) => {
    const last = observations
      .of(node.id)
      .find(({ columns }) => keyIdentity(columns) === keyIdentity(namesOf(key)));
    return last?.definition === observations.definitionOf(node.id) ? Date.parse(last.at) : 0;
  });
  return Math.floor(Math.min(...times) / 60_000);
}

function reliedOnBy(node: Node, findings: Findings): Candidate[] {
  const { analysis } = findings;
  const fanOuts = findings
    .of(node.id)
    .flatMap((finding) => (finding.suppressedBy ? [] : keysBehind(analysis, finding)))
    .map((key): Candidate => ({ ...key, because: 'fan_out' }));
  const gaps = testGapsOf(node, analysis).map(({ kind, tested, columns }): Candidate => ({
    ...keyOn(analysis, tested, columns),
    because: kind === 'join' ? 'join' : 'likely_grain',
  }));
  const summed = keysBehindSums(analysis, node).map((key): Candidate => ({
    ...key,
    because: 'join',
  }));
  return [
    ...fanOuts,
    ...summed,
    ...gaps.filter((key) => !isSettled(analysis.summary(key.node.id), key)),
  ];
}

/** Those that are taken to hold, or that a count refuted, and that only another count can check. */
function ownKeys(node: Node, analysis: Analysis): Candidate[] {
  const { observations, project } = analysis;
  const counted = observations
    .of(node.id)
    .filter((each) => each.result === 'unique' || each.result === 'has_nulls')
    .concat(observations.inForce(node.id))
    .map(({ columns, quoted }): Candidate => {
      const spelled = columns.map((name) => ({ name, quoted: quoted?.includes(name) ?? false }));
      return { ...keyOn(analysis, node, spelled), because: 'counted_before' };
    });
  const declared = project.properties(node.id).assertions.flatMap((each): Candidate[] => {
    if (each.kind !== 'unique' || each.where !== undefined) return [];
    const columns = each.columns.map((name) => ({
      name: unquoted(name),
      quoted: unquoted(name) !== name.trim(),
    }));
    // A test may be on an expression.
    if (columns.some(({ name, quoted }) => !quoted && /[^\p{L}\p{N}_$]/u.test(name))) return [];
    return [{ ...keyOn(analysis, node, columns), because: 'declared' }];
  });
  return [...counted, ...declared];
}

/** For a relation with no known key. */
function guesses(node: Node, analysis: Analysis): Candidate[] {
  const summary = analysis.summary(node.id);
  if (!summary || !node.own || keysOfSummary(summary).length > 0) return [];
  const as = (because: Reason) => (names: readonly string[]) => ({
    ...keyOn(analysis, node, names),
    because,
  });
  const judged = node.language === 'sql' ? judgedFactsOf(analysis, node) : [];
  return [
    ...judged.flatMap(({ kind, about }) => (kind === 'grain' ? [about] : [])).map(as('judged')),
    ...groupings(node, summary, analysis).map(as('grouping')),
    ...idLike(node, summary, analysis).map(as('name')),
  ];
}

/** What a GROUP BY inside the model groups by, where the output shows all of it. */
function groupings(node: Node, { columns }: Summary, analysis: Analysis): string[][] {
  const find = columnFinder(columns);
  const relations = node.language === 'sql' ? analysis.model(node.id)?.branches[0].relations : [];
  return (relations ?? [])
    .flatMap((each) => (each.kind === 'aggregate' && !each.openKeys ? [each.keys] : []))
    .map((keys) => keys.map(({ column }) => column.name))
    .filter((names) => names.every(find));
}

function idLike(node: Node, { columns, open }: Summary, analysis: Analysis): string[][] {
  // Of a source that YAML does not describe, only its readers name columns.
  const read = (open ? analysis.graph.children(node.id) : [])
    .flatMap((child) => analysis.summary(child)?.columns ?? [])
    .flatMap(({ lineage }) => lineage.sources)
    .flatMap((source) => (source.node === node.id ? [source.column] : []));
  const names = [...columns.map(({ name }) => name), ...read].filter(isNamedAsId);
  const ids = [...new Map(names.map((name) => [name.toLowerCase(), name])).values()];
  const own = ids.filter((name) => namesOwnKey(node, name) || isOwnId(name, node.name));
  const singles = (own.length > 0 ? own : ids).slice(0, MAX_IDS).map((name) => [name]);
  return own.length === 0 && ids.length > 1 && ids.length <= MAX_IDS ? [...singles, ids] : singles;
}

function isSettled(summary: Summary | undefined, key: Key): boolean {
  const columns = namesOf(key).map(columnFinder(summary?.columns ?? []));
  if (!summary || !columns.every((column) => column !== undefined)) return false;
  return proveKey(summary, columns, { ignoringNulls: true }) !== undefined;
}
