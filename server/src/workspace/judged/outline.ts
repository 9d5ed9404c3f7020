import { definitionOf } from '../../facts/definitions';
import type { SummaryColumn } from '../../facts/facts';
import { keysOfSummary } from '../../facts/keys';
import type { Column } from '../../plan/expression';
import type { Join, Plan } from '../../plan/plan';
import { conjunctsOf } from '../../plan/walk';
import type { Analysis } from '../analysis';
import { clipped, flowInto, nameOf } from './plain-sql';
import type { Reading } from './reading';

/** More joins or groupings than this would bury the question. */
const MAX_STEPS = 12;

/** It is not cut short: a condition that was left out would read as one that was forgotten. */
export function joinText(join: Join, { sql }: Pick<Reading, 'sql'>): string {
  const conditions = (join.condition ? conjunctsOf(join.condition) : []).map((part) => {
    if (part.kind === 'or') return sql.operand(part);
    if (part.kind !== 'compare' || part.operator !== '=') return sql.expression(part);
    const [left = '', right = ''] = [part.left, part.right].map((side) => sql.operand(side));
    const inOrder = part.left.kind !== 'literal' && (part.right.kind === 'literal' || left < right);
    return inOrder ? `${left} = ${right}` : `${right} = ${left}`;
  });
  const on = conditions.length > 0 ? ` on ${listedSteps(conditions).join(' and ')}` : '';
  const type = on || join.type !== 'inner' ? join.type : 'cross';
  return `${type} join ${tablesText(sql.tablesOf(join.right))}${on}`;
}

/** The conditions that rows must meet on their way to the output. */
export function filtersOf({ branch, sql }: Reading): string[] {
  const filters = flowInto(branch.plan.root).filter((each) => each.kind === 'filter');
  const conjuncts = filters.flatMap(({ condition }) => conjunctsOf(condition));
  return listedSteps(conjuncts.map((each) => sql.expression(each)));
}

/** The model's joins, in no order of the SQL's. */
export function joinsOf(reading: Reading): string[] {
  return listedSteps(
    flowInto(reading.branch.plan.root).flatMap((each) =>
      each.kind === 'join' ? [joinText(each, reading)] : [],
    ),
  );
}

/** Each step that merges or stacks rows, with the tables that it is done to. */
export function groupingsOf({ branch, sql }: Reading): string[] {
  const steps = flowInto(branch.plan.root).flatMap((each) => {
    const tables = () => tablesText(sql.tablesOf(each));
    if (each.kind === 'set') return [`${each.operator}${each.all ? ' all' : ''} of ${tables()}`];
    if (each.kind === 'distinct') return [`distinct rows of ${tables()}`];
    if (each.kind !== 'aggregate') return [];
    const keys = each.keys.map(({ expression }) => sql.expression(expression)).sort();
    return [keys.length > 0 ? `group by ${keys.join(', ')}` : `one total row of ${tables()}`];
  });
  return listedSteps(steps.map(clipped));
}

/** The first key of each table that the model reads, where one is known. */
export function parentKeysOf({ branch }: Reading, analysis: Analysis): Record<string, string[]> {
  const keyed = flowInto(branch.plan.root).flatMap((each) => {
    const parent = each.kind === 'scan' && each.node ? analysis.parent(each.node) : undefined;
    const [key] = parent ? keysOfSummary(parent.summary) : [];
    return parent && key ? [[parent.label.toLowerCase(), key.columns.map(nameOf)] as const] : [];
  });
  return Object.fromEntries(keyed.sort(([a], [b]) => (a < b ? -1 : 1)).slice(0, MAX_STEPS));
}

/** The columns that a model outputs under a name of their own, each with its definition. */
export function outputColumns({ model, branch, sql, placeOf }: Reading): OutputColumn[] {
  const seen = new Set(['']);
  return model.own.columns.flatMap((facts) => {
    const { site } = facts;
    const column = site?.kind === 'column' ? branch.plan.columns[site.id] : undefined;
    const name = nameOf(facts);
    if (!site || !column || seen.has(name)) return [];
    seen.add(name);
    return [
      { name, facts, expression: sql.definition(column), at: placeOf(named(column, branch.plan)) },
    ];
  });
}

/** The last place where a column is written by name, so that a finding is not put on a star. */
function named(output: Column, plan: Plan): Column {
  for (let column = output; ;) {
    const made = definitionOf(column, plan);
    const items = made?.by.kind === 'project' ? made.by.items : [];
    if (items.some((item) => item.column === column && item.written !== 'star')) return column;
    if (made?.kind !== 'copy') return output;
    column = made.source;
  }
}

export interface OutputColumn {
  readonly name: string;
  /** What the SQL alone says of it. */
  readonly facts: SummaryColumn;
  readonly expression: string;
  readonly at: ReturnType<Reading['placeOf']>;
}

function tablesText(tables: readonly string[]): string {
  return tables.length > 1 ? `(${tables.join(', ')})` : (tables[0] ?? 'a list of values');
}

/** In one order however the SQL is arranged, and each once. */
export function listedSteps(steps: readonly string[]): string[] {
  return [...new Set(steps)].sort().slice(0, MAX_STEPS);
}
