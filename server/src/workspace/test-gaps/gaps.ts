import { listed, quoted } from '../../facts/evidence';
import type { Summary, SummaryColumn } from '../../facts/facts';
import { keysOfSummary, proveKey } from '../../facts/keys';
import { columnFinder } from '../../facts/names';
import type { Node } from '../../project/node';
import { keyNames } from '../../rules/grain/merge-key';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import type { ReadModel } from '../model';
import { lookupsIn, namesOwnKey } from './lookups';

/** Something that a model relies on, and that no test asserts. */
export interface TestGap {
  readonly kind: 'grain' | 'join';
  /** The model that relies on it. */
  readonly exposed: Node;
  /** The model's start, or the join. */
  readonly place: Place;
  readonly message: string;
  /** The node that the test belongs on. */
  readonly tested: Node;
  /** The columns that should be unique. None if the model's grain is unknown. */
  readonly columns: readonly string[];
}

export function testGapsOf(node: Node, analysis: Analysis): TestGap[] {
  const model = analysis.model(node.id);
  return model ? [...grainGap(node, model, analysis), ...joinGaps(node, model, analysis)] : [];
}

function grainGap(node: Node, model: ReadModel, analysis: Analysis): TestGap[] {
  const { assertions } = analysis.project.properties(node.id);
  const isTested = assertions.some(({ kind, by }) => kind === 'unique' && by !== 'setting');
  // dbt itself keeps a snapshot's versions apart.
  if (isTested || node.kind !== 'model') return [];
  if (keysOfSummary(model.own).some(({ columns }) => cannotFail(model.own, columns))) return [];

  const grain = likelyGrain(node, model);
  const columns = grain?.columns.map(({ name }) => name) ?? [];
  if (grain && columns.length === 0) return [];
  const message = grain
    ? `${quoted(node.label)} should have one row per ${listed(columns)}, ${grain.because}, but no test says so.`
    : `Nothing says what one row of ${quoted(node.label)} is.`;
  const place = { file: node.file, start: 0, end: 0 };
  return [{ kind: 'grain', exposed: node, tested: node, place, message, columns }];
}

/** The SQL makes them unique whatever the data, so a test of them would be no test. */
function cannotFail(table: Summary, columns: readonly SummaryColumn[]): boolean {
  return proveKey(table, columns, { ignoringNulls: columns.length === 1 })?.origin === 'derived';
}

/** The columns that a model's rows should be unique on, and why. */
export function likelyGrain(node: Node, { own, summary, storage, branches }: ReadModel) {
  const find = columnFinder(summary.columns);
  const named = (names: readonly string[], because: string) => {
    const columns = names.map(find);
    return columns.every((column) => column !== undefined) ? { columns, because } : undefined;
  };
  const firstKey = (of: Summary, because: string) => {
    const [key] = keysOfSummary(of).toSorted((a, b) => a.columns.length - b.columns.length);
    const names = key?.columns.map(({ name }) => name);
    return names && named(names, because);
  };
  const merged = storage.kind === 'incremental' && storage.strategy === 'merge';
  const mergeKey = merged ? keyNames(storage) : [];
  const isCounted = keysOfSummary(summary).every(({ proof }) => proof.origin === 'observed');
  const id = summary.columns.find(({ name }) => namesOwnKey(node, name));
  return (
    (mergeKey.length > 0 ? named(mergeKey, 'as its `unique_key` assumes') : undefined) ??
    firstKey(own, 'if the keys of its parents hold') ??
    firstKey(summary, isCounted ? 'as a count found' : 'as its settings say') ??
    firstKey(branches[0].summary, 'as a full refresh gives') ??
    (id && { columns: [id], because: 'to judge by the name' })
  );
}

function joinGaps(node: Node, { branches }: ReadModel, analysis: Analysis): TestGap[] {
  const gaps = new Map<string, TestGap>();
  for (const branch of branches) {
    for (const { join, parent, columns } of lookupsIn(branch, analysis.project)) {
      if (!parent.own || parent.id === node.id) continue;
      const place = { file: node.file, ...branch.rendered.map.toSource(join.span) };
      const message =
        `${quoted(node.label)} joins ${quoted(parent.label)} on ${listed(columns)}, which no test ` +
        'shows to be unique. A duplicate there would repeat rows here.';
      const gap = { kind: 'join', exposed: node, tested: parent, place, message, columns } as const;
      gaps.set(JSON.stringify([place.start, parent.id, columns]), gap);
    }
  }
  return [...gaps.values()];
}
