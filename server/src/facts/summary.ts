import type { Column } from '../plan/expression';
import { valuesOfDomain } from './domains';
import { projectDependencies } from './elimination';
import {
  NONE,
  type ColumnFacts,
  type Inference,
  type RelationFacts,
  type RowFacts,
  type Summary,
  type SummaryColumn,
  type Value,
} from './facts';
import { renumberColumn, renumberRows } from './renumber';
import { liveRepetitions } from './repetition';
import { newRelation } from './scope';

/** Keeps what a reader could use, and numbers it so that equal facts give an equal summary. */
export function summarise(
  facts: RowFacts,
  shown: readonly SummaryColumn[],
  shape: Pick<Summary, 'open' | 'passesOn'>,
): Summary {
  const columns = withLiveRepetitions(facts, shown);
  const kept = new Set<Value>([...columns.map((column) => column.value), facts.row]);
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
  const numbers = new Map([...kept].map((value, index) => [value, index]));
  const number = (value: Value) => numbers.get(value);
  const dependencies = projectDependencies(facts.dependencies, kept);
  return {
    ...renumberRows({ ...facts, guards, dependencies }, number(facts.row) ?? 0, number),
    columns: columns.map((column) => renumberColumn(column, number)),
    ...shape,
    valueCount: kept.size,
  };
}

/** A summary's facts with values of their own, so that two reads of one relation stay apart. */
export function instantiate(
  summary: Summary,
  inference: Inference,
  /** Gives each column its facts, from the summary's column at an index. */
  name: (facts: (index: number) => ColumnFacts | undefined) => Map<Column, ColumnFacts>,
): RelationFacts {
  const base = inference.fresh(summary.valueCount);
  const number = (value: Value) => base + value;
  const columns = name(
    (index) => summary.columns[index] && renumberColumn(summary.columns[index], number),
  );
  const rows = renumberRows(summary, number(summary.row), number);
  return {
    ...newRelation(rows.row, columns, rows.dependencies, rows.obscured),
    guards: rows.guards,
  };
}

/** Columns that came from the same side of the same joins share one answer. */
function withLiveRepetitions(
  facts: RowFacts,
  columns: readonly SummaryColumn[],
): readonly SummaryColumn[] {
  const answers = new Map<string, ColumnFacts['repetitions']>();
  return columns.map((column) => {
    if (column.repetitions.length === 0) return column;
    const flags = column.nullability.causes.map(({ flag }) => flag);
    const question = `${column.repetitions.map(({ stated, by }) => `${stated}/${by}`).join()}|${flags.join()}`;
    const repetitions = answers.get(question) ?? liveRepetitions(facts, column);
    answers.set(question, repetitions);
    return { ...column, repetitions: repetitions.length === 0 ? NONE : repetitions };
  });
}
