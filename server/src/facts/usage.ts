import type { Column } from '../plan/expression';
import type { Expression, Measure, Plan, Relation, WindowCall } from '../plan/plan';
import { inputsOf, isOpen, outputOf, partsOf, withoutAlias } from '../plan/walk';
import { attached } from './attached';

/** How each column of a model is used later in that model. */
export interface Usage {
  /** What reads the column directly. */
  usesOf(column: Column): readonly Use[];
  /** Whether it can change the result: it, or something made from it, is output or picks rows. */
  matters(column: Column): boolean;
  /** Whether a use of it can. */
  counts(use: Use): boolean;
  /** The column, and all that are made from it by a chain of uses that `follows` accepts. */
  flowOf(column: Column, follows: (use: Use, of: Column) => boolean): ReadonlySet<Column>;
  /** The column, and all that hold its value unchanged. */
  copiesOf(column: Column): ReadonlySet<Column>;
  /** Whether the model's output shows the column's value unchanged. */
  isOutput(column: Column): boolean;
  /** Whether a star passes the columns that the relation does not list on to the output. */
  keepsUnlisted(relation: Relation): boolean;
}

export interface Use {
  readonly by: Relation;
  readonly role: Role;
  /** The whole expression that reads it; absent where an operator passes it on or compares it. */
  readonly within?: Expression | undefined;
  /** The column that it helps to make. */
  readonly into?: Column | undefined;
  /** The aggregate or window call that it is part of. */
  readonly call?: Measure | WindowCall | undefined;
}

/** `compared`: DISTINCT or a set operation tells rows apart by it. */
export type Role =
  | 'output'
  | 'value'
  | 'argument'
  | 'filter'
  | 'join'
  | 'group'
  | 'partition'
  | 'order'
  | 'expand'
  | 'compared';

const usageIn = attached(findUsage);

/** `relations` are the operators that the result depends on. */
export function usageOf({
  plan,
  relations,
}: {
  plan: Plan;
  relations: readonly Relation[];
}): Usage {
  return usageIn(plan, relations);
}

/** Whether a use passes a value on unchanged. */
export function isCopy({ role, within, into }: Use): boolean {
  if (!into || (role !== 'value' && role !== 'group')) return false;
  return !within || withoutAlias(within).kind === 'column';
}

function findUsage(plan: Plan, relations: readonly Relation[]): Usage {
  const uses = new Map<Column, Use[]>();
  const madeFrom = new Map<Column, Column[]>();
  const mattering = new Set<Column>();
  const note = (column: Column, use: Use): void => {
    append(uses, column, use);
    if (use.into && use.role !== 'group') append(madeFrom, use.into, column);
    else mattering.add(column);
  };
  for (const relation of relations) noteUses(relation, note);
  for (const column of outputOf(plan.root)) note(column, plainUse(plan.root, 'output'));
  for (const column of mattering)
    for (const each of madeFrom.get(column) ?? []) mattering.add(each);

  const usesOf = (column: Column) => uses.get(column) ?? [];
  const flowOf: Usage['flowOf'] = (start, follows) => {
    const flow = new Set([start]);
    for (const column of flow)
      for (const use of usesOf(column)) if (use.into && follows(use, column)) flow.add(use.into);
    return flow;
  };
  const starred = starredRelations(plan.root);
  return {
    usesOf,
    flowOf,
    matters: (column) => mattering.has(column),
    counts: ({ into, role }) => !into || role === 'group' || mattering.has(into),
    copiesOf: (column) => flowOf(column, isCopy),
    isOutput: (column) =>
      [...flowOf(column, isCopy)].some((copy) =>
        usesOf(copy).some(({ role }) => role === 'output'),
      ),
    keepsUnlisted: (relation) => starred.has(relation),
  };
}

function noteUses(by: Relation, note: (column: Column, use: Use) => void): void {
  const read = (within: Expression, role: Role, into?: Column, call?: Measure): void => {
    const use = { by, role, within, into, call };
    for (const part of partsOf(within)) {
      if (part.kind === 'column') note(part.column, use);
      else if (part.kind === 'subquery' && part.form !== 'exists')
        for (const column of outputOf(part.query)) note(column, use);
    }
  };
  const readCall = (call: Measure | WindowCall): void => {
    const over = 'over' in call ? call.over : undefined;
    for (const each of call.arguments) read(each, 'argument', call.column, call);
    if (call.filter) read(call.filter, 'filter', call.column, call);
    for (const each of over?.partition ?? []) read(each, 'partition', call.column, call);
    for (const { expression } of [...call.order, ...(over?.order ?? [])])
      read(expression, 'order', call.column, call);
  };
  const pass = (source: Column, into: Column, role: Role = 'value'): void => {
    note(source, plainUse(by, role, into));
  };
  switch (by.kind) {
    case 'scan':
    case 'opaque':
      return;
    case 'cte':
      for (const { source, column } of by.items) pass(source, column);
      return;
    case 'values':
      for (const row of by.rows)
        for (const [index, cell] of row.entries()) read(cell, 'value', by.columns[index]);
      return;
    case 'expand':
      for (const each of by.arguments) read(each, 'expand');
      return;
    case 'filter':
      read(by.condition, 'filter');
      return;
    case 'project':
      for (const { expression, column } of by.items) read(expression, 'value', column);
      return;
    case 'join':
      if (by.condition) read(by.condition, 'join');
      for (const { expression, column } of by.merged) read(expression, 'value', column);
      return;
    case 'aggregate':
      for (const { expression, column } of by.keys) read(expression, 'group', column);
      by.measures.forEach(readCall);
      return;
    case 'window':
      by.calls.forEach(readCall);
      return;
    case 'distinct':
      if (!by.on) for (const column of outputOf(by)) note(column, plainUse(by, 'compared'));
      for (const each of by.on?.expressions ?? []) read(each, 'partition');
      for (const { expression } of by.on?.order ?? []) read(expression, 'order');
      return;
    case 'sort':
      for (const { expression } of by.order) read(expression, 'order');
      return;
    case 'set':
      for (const { column, sources } of by.items) {
        for (const source of sources.filter((each) => typeof each !== 'string')) {
          pass(source, column);
          if (!by.all || by.operator !== 'union') note(source, plainUse(by, 'compared'));
        }
      }
      return;
    case 'pivot':
      for (const { source, column } of by.groups) pass(source, column, 'group');
      by.cells.forEach(readCall);
      return;
    case 'unpivot':
      for (const { source, column } of by.kept) pass(source, column);
      for (const { sources, column } of by.cells) for (const each of sources) pass(each, column);
  }
}

function plainUse(by: Relation, role: Role, into?: Column): Use {
  return { by, role, within: undefined, into, call: undefined };
}

function starredRelations(root: Relation): ReadonlySet<Relation> {
  const found = new Set(isOpen(root) ? [root] : []);
  for (const relation of found) {
    if (relation.kind === 'cte') found.add(relation.cte.body);
    else if (relation.kind === 'project') {
      if (relation.open) found.add(relation.input);
    } else for (const input of inputsOf(relation)) if (isOpen(input)) found.add(input);
  }
  return found;
}

function append<Item>(lists: Map<Column, Item[]>, column: Column, item: Item): void {
  const list = lists.get(column);
  if (list) list.push(item);
  else lists.set(column, [item]);
}
