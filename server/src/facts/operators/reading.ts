import type { Column } from '../../plan/expression';
import type { CteRead, Expand, Opaque, Project, Scan } from '../../plan/plan';
import { revisedRelation } from '../copies';
import { dependency } from '../dependencies';
import { derived } from '../evidence';
import {
  NONE,
  type ColumnFacts,
  type Inference,
  type Lineage,
  type Parent,
  type RelationFacts,
  type Summary,
} from '../facts';
import { historyOf } from '../history';
import { NEVER_NULL } from '../nullability';
import { perhapsFiltered } from '../null-sources';
import { combined } from '../provenance';
import { newRelation, RowScope, unknownColumn } from '../scope';
import { instantiate, type FactsAt } from '../summary';
import { unrepeated } from './grouping';

export function factsOfScan(
  scan: Scan,
  parent: Parent | undefined,
  inference: Inference,
): RelationFacts {
  const lineageOf = (column: Column): Lineage => ({
    provenance: !scan.node || parent?.raw ? 'from_source' : 'carried',
    sources: [{ node: scan.node, relation: parent?.label ?? scan.name, column: column.name }],
    change: undefined,
    complete: true,
  });
  const history = parent?.summary.open ? historyOf(parent.summary.columns) : undefined;
  const unlisted = (lineage: Lineage): ColumnFacts => {
    const facts = unknownColumn(inference.fresh(), lineage);
    return history ? { ...facts, traits: { history: { ...history, role: 'attribute' } } } : facts;
  };
  const name = (factsAt: FactsAt) => {
    const columns = new Map<Column, ColumnFacts>();
    scan.columns.forEach((column, index) => {
      const lineage = lineageOf(column);
      columns.set(column, factsAt(index, lineage) ?? unlisted(lineage));
    });
    return columns;
  };
  return parent
    ? instantiate(parent.summary, inference, name)
    : newRelation(
        inference.fresh(),
        name(() => undefined),
      );
}

/** `shared` is the CTE's summary, where it has other readers. */
export function factsOfCteRead(
  read: CteRead,
  body: RelationFacts,
  shared: Summary | undefined,
  inference: Inference,
): RelationFacts {
  const copy = (factsOf: (source: Column) => ColumnFacts | undefined) => {
    const columns = new Map<Column, ColumnFacts>();
    for (const { column, source } of read.items)
      columns.set(column, factsOf(source) ?? unknownColumn(inference.fresh()));
    return columns;
  };
  if (!shared)
    return revisedRelation(body, { columns: copy((source) => body.columns.get(source)) });
  const positions = new Map<Column, number>();
  for (const column of body.columns.keys()) positions.set(column, positions.size);
  return instantiate(shared, inference, (factsAt) =>
    copy((source) => factsAt(positions.get(source) ?? -1)),
  );
}

export function factsOfProject(project: Project, inference: Inference): RelationFacts {
  const scope = new RowScope(
    inference,
    inference.factsOf(project.input),
    inference.siteOf(project),
  );
  const columns = new Map<Column, ColumnFacts>();
  for (const { column, expression } of project.items)
    columns.set(column, scope.define(column, expression));
  return revisedRelation(scope.facts, { columns });
}

export function factsOfExpand(expand: Expand, inference: Inference): RelationFacts {
  const site = inference.siteOf(expand);
  const row = inference.fresh();
  const scope = new RowScope(inference, newRelation(row, new Map()), site);
  const by = expand.name.toUpperCase();
  const lineage = combined(
    expand.arguments.map((operand) => scope.of(operand).lineage),
    'computed',
    by,
    site,
  );
  const series = ['generate_series', 'range'].includes(expand.name) && expand.items.length === 1;
  const columns = new Map<Column, ColumnFacts>();
  const dependencies = expand.items.flatMap(({ column, role }) => {
    const facts = unknownColumn(inference.fresh(), lineage);
    const counts = series || role === 'position';
    columns.set(column, counts ? { ...facts, nullability: NEVER_NULL } : facts);
    if (!counts && !isLookupList(expand)) return [];
    const says = counts ? `${by} numbers its rows` : `the elements given to ${by} all differ`;
    return [dependency([facts.value], [row], derived(says, site))];
  });
  return newRelation(row, columns, dependencies);
}

/** `unnest(['a', 'b']) with offset`. With the position as its only key, a word would seem to repeat. */
function isLookupList({ name, arguments: [list, another], items }: Expand): boolean {
  if (name !== 'unnest' || another || list?.kind !== 'call' || list.name !== 'array') return false;
  if (items.map(({ role }) => role).join() !== 'element,position') return false;
  // A collation may ignore case and padding.
  const words = list.arguments.flatMap((each) =>
    each.kind === 'literal' && each.type === 'string' ? each.value.trim().toLowerCase() : [],
  );
  return new Set(words).size === list.arguments.length;
}

export function factsOfOpaque(opaque: Opaque, inference: Inference): RelationFacts {
  const added = opaque.columns.map((column) => [column, unknownColumn(inference.fresh())] as const);
  const input = opaque.input && inference.factsOf(opaque.input);
  if (input && !opaque.mayRepeat) {
    const dependencies = [
      ...input.dependencies,
      dependency(
        [input.row],
        added.map(([, facts]) => facts.value),
      ),
    ];
    return {
      ...input,
      columns: new Map([...perhapsFiltered(unrepeated(input.columns)), ...added]),
      dependencies,
      obscured: true,
    };
  }
  // It may be an outer join or a further arm of a union, so only lineage and types survive.
  const passed = [...(input?.columns ?? NONE)].map(
    ([column, { lineage, type }]) =>
      [column, { ...unknownColumn(inference.fresh()), lineage, type }] as const,
  );
  return newRelation(inference.fresh(), new Map([...passed, ...added]), NONE, true);
}
