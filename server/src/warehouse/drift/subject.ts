import path from 'node:path';
import type { Node } from '../../project/node';
import { settingsNames } from '../../project/node-settings';
import { didYouMean } from '../../text/nearest';
import type { Analysis } from '../../workspace/analysis';
import { WarehouseError } from '../error';
import { columnKey } from './profile';
import type { Snapshot } from './snapshot';

/** The source, seed or model that `--model` names. */
export function namedSubject({ project }: Analysis, name: string): Node {
  const nodes = project.nodes();
  const labelled = nodes.filter(({ label }) => label === name);
  const [only, ...others] =
    labelled.length > 0
      ? labelled
      : nodes.filter((node) => node.name === name || settingsNames(node).includes(name));
  if (!only) {
    const labels = nodes.map(({ label }) => label);
    throw new WarehouseError(
      `--model: no source, seed or model is named "${name}".${didYouMean(name, labels)}`,
    );
  }
  if (others.length === 0) return only;
  const labels = [only, ...others].map(({ label }) => label).join(', ');
  throw new WarehouseError(`--model: "${name}" may be any of ${labels}. Name one.`);
}

/**
 * The nodes that the snapshots are likeliest to be of: by the longest name within a file's name, or
 * else its folder's, and then by columns. More than one is a tie.
 */
export function likelySubjects(analysis: Analysis, snapshots: readonly Snapshot[]): Node[] {
  const columns = new Set(
    snapshots.flatMap(({ profile }) => profile.columns.map(({ name }) => columnKey(name))),
  );
  const likeness = ({ id }: Node) => {
    const summary = analysis.summary(id);
    const known = summary?.columns.map(({ name }) => columnKey(name)) ?? [];
    const shared = known.filter((name) => columns.has(name)).length;
    if (summary?.open === false) return shared / (known.length + columns.size - shared);
    return known.length === 0 ? UNKNOWN_LIKENESS : (LISTED_LIKENESS * shared) / known.length;
  };
  const nodes = analysis.project.nodes();
  const files = snapshots.flatMap(({ file, profile }) => [path.basename(file), profile.source]);
  const folders = snapshots.map(({ file }) => path.basename(path.dirname(file)));
  for (const names of [files, folders]) {
    const written = names.map(wordsOf);
    const length = (name: string) =>
      written.some((each) => each.includes(wordsOf(name))) ? name.length : 0;
    const named = best(nodes, ({ name, label }) => Math.max(length(name), length(label)));
    const alike = best(named, likeness).filter((node) => likeness(node) >= UNKNOWN_LIKENESS);
    if (alike.length > 0) return alike;
  }
  const raw = nodes.filter(({ kind }) => kind === 'source' || kind === 'seed');
  const same = raw.filter((node) => likeness(node) === 1);
  if (same.length > 0) return same;
  return best(raw, (node) => {
    const used = usedColumns(analysis, node);
    const fits = used.every((name) => columns.has(name));
    return fits && (used.length >= MIN_USED_SHARE * columns.size || raw.length === 1)
      ? used.length
      : 0;
  });
}

/** Those that are listed, and those that its readers carry on. A source often lists none. */
function usedColumns(analysis: Analysis, { id }: Node): string[] {
  const listed = analysis.summary(id)?.columns.map(({ name }) => name) ?? [];
  const read = [...analysis.graph.children(id)]
    .flatMap((child) => analysis.summary(child)?.columns ?? [])
    .flatMap(({ lineage }) => lineage.sources)
    .flatMap(({ node, column }) => (node === id ? column : []));
  return [...new Set([...listed, ...read].map(columnKey))];
}

/** A table that shares fewer of a snapshot's columns than this may do so by chance. */
const MIN_USED_SHARE = 0.5;

/** A node of which no column is known, or only some, ranks below one whose columns all match. */
const UNKNOWN_LIKENESS = 0.4;
const LISTED_LIKENESS = 0.9;

function wordsOf(name: string): string {
  return `_${name.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '_')}_`;
}

function best(nodes: readonly Node[], score: (node: Node) => number): Node[] {
  const scores = nodes.map(score);
  const top = scores.reduce((a, b) => Math.max(a, b), 0);
  return top === 0 ? [] : nodes.filter((_, index) => scores[index] === top);
}
