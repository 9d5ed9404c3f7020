import { typeText } from '../../../facts/data-types';
import { keysOfSummary } from '../../../facts/keys';
import { columnFinder } from '../../../facts/names';
import { verdictOf } from '../../../facts/nullability';
import type { Column } from '../../../plan/expression';
import type { Relation } from '../../../plan/plan';
import { conjunctsOf, outputOf } from '../../../plan/walk';
import type { DataMap } from '../../../project/node';
import { joinText } from '../outline';
import { flowInto, nameOf, type PlainSql } from '../plain-sql';
import type { Reading } from '../reading';

/** With more, the few that bear on a statement are drowned. */
const MAX_STEPS = 20;
const MAX_COLUMNS = 30;
const MAX_LIST_LENGTH = 2500;
const MAX_TABLES = 2;
const MAX_KEYS = 3;
const MAX_VALUES = 12;

/** Part of every question that shows evidence, since a cut-off expression proves nothing. */
export const ABOUT_GAPS =
  'A `…` or `?` stands for SQL that is not shown, and the code of other tables is not shown either; what is not shown contradicts nothing.';

/** What a model's code says, in the fields of a state. */
export class Evidence {
  private readonly steps: readonly string[];
  private readonly outputs: readonly Column[];
  readonly output: (name: string) => Column | undefined;

  constructor(readonly reading: Reading) {
    const { branch, sql } = reading;
    this.outputs = outputOf(branch.plan.root).filter(({ name }) => name !== '');
    this.output = columnFinder(this.outputs);
    this.steps = [...new Set(flowInto(branch.plan.root).flatMap((it) => stepText(it, sql)))].sort();
  }

  /** For a statement about the whole table. Columns that are only passed on say little of it. */
  ofTable(): DataMap {
    const { branch, sql, model } = this.reading;
    const facts = columnFinder(model.summary.columns);
    const made = this.outputs.filter(({ name }) => facts(name)?.lineage.change);
    const lines = made.map((column) => `${nameOf(column)} = ${sql.definition(column)}`);
    return {
      reads: sql.tablesOf(branch.plan.root),
      ...this.rows([]),
      ...(lines.length > 0 && { computed_columns: shortened(lines, MAX_COLUMNS) }),
    };
  }

  ofColumns(columns: readonly Column[]): DataMap {
    return { columns: columns.map((each) => this.column(each)), ...this.rows(columns) };
  }

  /** Whether a filter, a join or a grouping reads a parent's column of this name. */
  shapesRows(name: string): boolean {
    return this.steps.some((step) => step.split(/[^\p{L}\p{N}_]+/u).includes(name.toLowerCase()));
  }

  private column(column: Column): DataMap {
    const { sql, model } = this.reading;
    const head = { name: nameOf(column), expression: sql.definition(column) };
    if (!this.outputs.includes(column)) return { ...head, in_result: false };
    const facts = columnFinder(model.summary.columns)(column.name);
    if (!facts) return head;
    const { nullability, type, set } = facts;
    const [cause] = nullability.causes.filter(({ unlikely }) => !unlikely);
    return {
      ...head,
      ...(type && { type: typeText(type) }),
      ...(verdictOf(nullability) === 'never' && { null: 'never' }),
      ...(cause && { null: `possible, because of ${CAUSES[cause.kind]}` }),
      ...(set && set.members.length <= MAX_VALUES && { only_values: set.members.toSorted() }),
    };
  }

  private rows(columns: readonly Column[]): DataMap {
    const { model } = this.reading;
    const keys = keysOfSummary(model.summary)
      .filter(({ proof }) => proof.origin !== 'judged')
      .map((key) => key.columns.map(nameOf).sort().join(', ') || 'the whole table')
      .slice(0, MAX_KEYS);
    const bears = (step: string) => columns.some((column) => step.includes(nameOf(column)));
    const steps = this.steps.toSorted((a, b) => Number(bears(b)) - Number(bears(a)));
    const unread = model.gap ? ['…'] : [];
    const shown = [...shortened(steps, MAX_STEPS), ...unread];
    return {
      ...(keys.length > 0 && { one_row_per: keys }),
      row_steps: shown.length > 0 ? shown : 'none: no filter, join or grouping',
    };
  }
}

/** A cause's own words hold aliases, which would change a state when they are renamed. */
const CAUSES = {
  padding: 'an outer join that finds no match',
  literal: 'a NULL literal',
  nullif: 'NULLIF',
  case: 'a CASE with no value for some rows',
  offset: 'LAG or LEAD at the end of a partition',
  safe_cast: 'a cast that gives NULL on failure',
  snapshot: "a snapshot's current version",
  rollup: 'a total row of a rollup',
  by_name: 'an arm of a union that lacks the column',
  subquery: 'a subquery that finds no row',
  no_rows: 'an aggregate over no rows',
} as const;

function shortened(lines: readonly string[], most: number): readonly string[] {
  let room = MAX_LIST_LENGTH;
  const kept = lines.slice(0, most).filter((line) => (room -= line.length) >= 0);
  return kept.length < lines.length ? [...kept, '…'] : lines;
}

function stepText(relation: Relation, sql: PlainSql): string[] {
  const tables = (of: Relation) => {
    const names = sql.tablesOf(of);
    return names.length > MAX_TABLES ? 'several tables' : names.join(', ') || 'literal rows';
  };
  const on = (text: string) => `on ${tables(relation)}: ${text}`;
  switch (relation.kind) {
    case 'filter':
      return conjunctsOf(relation.condition).map((it) => on(`keep where ${sql.expression(it)}`));
    case 'join':
      return [`on ${tables(relation.left)}: ${joinText(relation, { sql })}`];
    case 'aggregate': {
      const keys = relation.keys.map(({ expression }) => sql.expression(expression)).sort();
      const listed = shortened(keys, MAX_VALUES).join(', ');
      return [on(listed ? `group by ${listed}` : 'aggregate all rows')];
    }
    case 'distinct': {
      const keys = relation.on?.expressions.map((it) => sql.expression(it)).join(', ');
      return [on(keys ? `keep one row per ${keys}` : 'remove duplicate rows')];
    }
    case 'sort':
      return relation.limit ? [on(`limit ${relation.limit.count ?? '?'}`)] : [];
    case 'set':
      return [
        `${relation.operator}${relation.all ? ' all' : ''} of ${shortened(sql.tablesOf(relation), MAX_VALUES).join(', ')}`,
      ];
    case 'pivot':
    case 'unpivot':
      return [on(relation.kind)];
    case 'opaque':
      return ['…'];
    default:
      return [];
  }
}
