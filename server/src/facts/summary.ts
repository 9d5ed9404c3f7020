import type { Column } from '../plan/expression';
import { revised, summaryColumn } from './copies';
import { valuesOfDomain } from './domains';
import { projectDependencies } from './elimination';
import {
  NONE,
  type ColumnFacts,
  type Inference,
  type Lineage,
  type Nullability,
  type RelationFacts,
  type RowFacts,
  type Summary,
  type SummaryColumn,
  type Value,
} from './facts';
import { once } from './once';
import { columnRenumbering, renumberRows } from './renumber';
import { liveRepetitions } from './repetition';
import { newRelation } from './scope';

/** Keeps what a reader could use, and numbers it so that equal facts give an equal summary. */
export function summarise(
  facts: RowFacts,
  shown: readonly SummaryColumn[],
  { open, passesOn }: Pick<Summary, 'open' | 'passesOn'>,
): Summary {
  const columns = withLiveRepetitions(facts, shown);
  const kept = new Set(columns.map((column) => column.value)).add(facts.row);
  const guards = facts.guards.filter(({ needs }) =>
    needs.every(({ values }) => values.every((value) => kept.has(value))),
  );
  for (const { flag } of guards) kept.add(flag);
  for (const { nullability, repetitions } of columns) {
    for (const { flag } of nullability.causes) if (flag !== undefined) kept.add(flag);
    for (const { stated, by } of repetitions) kept.add(stated).add(by);
  }
  for (const { domain } of columns)
    if (domain) for (const value of valuesOfDomain(domain)) kept.add(value);
  const numbers = new Map<Value, Value>();
  for (const value of kept) numbers.set(value, numbers.size);
  const number = (value: Value) => numbers.get(value);
  const dependencies = projectDependencies(facts.dependencies, kept);
  const { row, obscured } = facts;
  const rows = renumberRows({ row, dependencies, guards, obscured }, number(row) ?? 0, number);
  const renumber = columnRenumbering(number);
  return {
    row: rows.row,
    dependencies: rows.dependencies,
    guards: rows.guards,
    obscured,
    columns: columns.map((column) => summaryColumn(renumber(column), column)),
    open,
    passesOn,
    valueCount: kept.size,
  };
}

export type FactsAt = (index: number, lineage?: Lineage) => ColumnFacts | undefined;

/** A summary's facts with values of their own, so that two reads of one relation stay apart. */
export function instantiate(
  summary: Summary,
  inference: Inference,
  /** Gives each column its facts, from the summary's column at an index. */
  name: (factsAt: FactsAt) => Map<Column, ColumnFacts>,
): RelationFacts {
  const base = inference.fresh(summary.valueCount);
  const number = (value: Value) => base + value;
  const renumber = columnRenumbering(number);
  const columns = name(
    (index, lineage) => summary.columns[index] && renumber(summary.columns[index], lineage),
  );
  const rows = renumberRows(summary, number(summary.row), number);
  return newRelation(rows.row, columns, rows.dependencies, rows.obscured, rows.guards);
}

/** Columns that came from the same side of the same joins share one answer. */
function withLiveRepetitions(
  facts: RowFacts,
  columns: readonly SummaryColumn[],
): readonly SummaryColumn[] {
  const answers = new Map<string, ColumnFacts['repetitions']>();
  const joinsOf = once((repetitions: ColumnFacts['repetitions']) =>
    repetitions.map(({ stated, by }) => `${stated}/${by}`).join(),
  );
  const flagsOf = once(({ causes }: Nullability) => causes.map(({ flag }) => flag).join());
  return columns.map((column) => {
    if (column.repetitions.length === 0) return column;
    const question = `${joinsOf(column.repetitions)}|${flagsOf(column.nullability)}`;
    let live = answers.get(question);
    if (!live) answers.set(question, (live = liveRepetitions(facts, column)));
    const repetitions = live.length === 0 ? NONE : live;
    return summaryColumn(revised(column, { repetitions }), column);
  });
}
