import { listed, quoted, type Site } from '../../facts/evidence';
import type { Summary } from '../../facts/facts';
import { columnFinder } from '../../facts/names';
import type { Column } from '../../plan/expression';
import type { Expression, Relation, Scan } from '../../plan/plan';
import { expressionsOf, isOpen, outputOf, partsOf } from '../../plan/walk';
import type { NodeId } from '../../project/node';
import { defineRule, type Related, type Report, type RuleContext } from '../rule';
import { mayBeBuiltIn, mayBeKeywordArgument } from './bare-words';
import { likelyName } from './likely-name';
import { shapeOf } from './stars';

type Name = Extract<Expression, { kind: 'unresolved' }>;

export const missingColumn = defineRule({
  name: 'missing_column',
  severity: 'error',
  summary: 'A model, a test or a data contract names a column that its table does not have.',
  why:
    'The model or test fails when it is next run, usually because the column was renamed or ' +
    'dropped upstream. Use the new name, or bring the column back.',
  quiet:
    "The table's columns are not all known from its SQL or a seed's header: they are only " +
    'documented, come from the catalog, pass through a hole, or a hook may add to them. The word ' +
    'may be an alias, a field of a struct, a date part or something built into the engine.',
  example: {
    bad: `select order_id, totl from {{ ref('orders') }}`,
    good: `select order_id, total from {{ ref('orders') }}`,
  },
  *check(context) {
    const uses = new Map<string, [Name, ...Name[]]>();
    for (const name of unknownNames(context)) {
      const key = [name.name.toLowerCase(), ...(name.searched ?? []).map(({ id }) => id)].join(' ');
      uses.set(key, [...(uses.get(key) ?? []), name] as [Name, ...Name[]]);
    }
    for (const names of uses.values()) {
      names.sort((a, b) => a.span.start - b.span.start);
      if (names.every((name) => isSurelyMissing(name, context))) yield report(names, context);
    }
  },
});

/** Where a table's columns are listed, as the other end of a finding. */
export function columnListOf(node: NodeId, { columns }: Summary, nearest?: string): Site {
  const column = (nearest === undefined ? undefined : columnFinder(columns)(nearest)) ?? columns[0];
  const site = column?.site;
  return site?.node === node ? site : { node, kind: 'column', branch: 'full', id: 0 };
}

/** The names that no table in scope has or may have. */
function unknownNames({ relations }: RuleContext): Name[] {
  const names = new Map<number, Name>();
  const words = new Set<number>();
  // After GROUP BY, a name that was grouped by is read as that key.
  const keys = new Map<Column, Name>();
  for (const relation of relations) {
    for (const { column, expression } of relation.kind === 'aggregate' ? relation.keys : [])
      if (expression.kind === 'unresolved' && isUnknown(expression)) keys.set(column, expression);
    for (const expression of expressionsOf(relation)) {
      if (expression.kind === 'column' && keys.size === 0) continue;
      for (const part of partsOf(expression)) {
        if (part.kind === 'unresolved' && isUnknown(part)) names.set(part.span.start, part);
        const key = part.kind === 'column' ? keys.get(part.column) : undefined;
        if (key) names.set(part.span.start, { ...key, span: part.span });
        if (part.kind !== 'call') continue;
        for (const each of part.arguments) {
          const isBare = each.kind === 'unresolved' && each.qualifier === undefined;
          if (isBare && mayBeKeywordArgument(each.name, part.name)) words.add(each.span.start);
        }
      }
    }
  }
  return [...names].flatMap(([start, name]) => (words.has(start) ? [] : name));
}

function isUnknown({ candidates, searched = [] }: Name): boolean {
  return candidates.length === 0 && searched.length > 0;
}

function isSurelyMissing(name: Name, context: RuleContext): boolean {
  const { searched = [], qualifier } = name;
  if (mayBeBuiltIn(name.name)) return false;
  if (qualifier === undefined && mayMeanSomethingElse(name, context)) return false;
  return searched.every((table) => {
    const { scans, exact } = shapeOf(table);
    return exact && !isOpen(table) && scans.every((scan) => isDerived(scan, context));
  });
}

/** `this` keeps the columns of earlier runs. */
function isDerived({ node }: Scan, context: RuleContext): boolean {
  return node !== undefined && node !== context.node.id && context.hasDerivedColumns(node);
}

function mayMeanSomethingElse({ name, span }: Name, context: RuleContext): boolean {
  const { plan, engine, model, relations } = context;
  if (!model.complete) return true;
  // An engine that we do not know has its own words, and may take double quotes for a string.
  const isQuoted = span.end - span.start !== name.length;
  if (engine.dialect.name === 'generic' && (engine.from !== undefined || isQuoted)) return true;

  const isNamed = (other: string) => other.toLowerCase() === name.toLowerCase();
  const holds = (outer: typeof span) => outer.start <= span.start && span.end <= outer.end;
  const around = plan.selects.filter((select) => holds(select.span));
  const tables = around.flatMap((select) => select.tables);
  if (tables.some(({ alias }) => isNamed(alias))) return true;
  // A subquery can read the tables of the selects around it.
  const isDoubtful = (scan: Scan) => !scan.open && !isDerived(scan, context);
  if (around.length > 1 && tables.some(({ relation }) => shapeOf(relation).scans.some(isDoubtful)))
    return true;
  // Engines differ in where an alias of the same select can be read.
  return relations.some(
    (relation) =>
      relation.kind === 'project' &&
      holds(relation.span) &&
      relation.items.some(
        ({ column, written }) =>
          written === 'aliased' && isNamed(column.name) && !holds(column.span),
      ),
  );
}

function report(names: readonly [Name, ...Name[]], context: RuleContext): Report {
  const [first, ...others] = names;
  const { name, searched = [] } = first;
  const columns = searched.flatMap(outputOf);
  const nearest = likelyName(
    name,
    columns.map((column) => column.name),
  );
  const ends = searched.map((table) => endOf(table, name, nearest, context));
  const tables = [...new Set(ends.map(({ table }) => table))];
  const lacks = tables.length === 1 ? 'has no column' : 'have no column';
  const isPlain = (each: Name) => each.span.end - each.span.start === spelt(each, each.name).length;
  const canFix = names.every(isPlain) && !columns.some((it) => it.name === nearest && it.quoted);
  return {
    at: first,
    about: [name],
    message:
      `${listed(tables)} ${lacks} ${quoted(name)}, so this model cannot be built.` +
      (nearest ? ` The nearest is ${quoted(nearest)}.` : ''),
    related: [
      ...ends.map(({ related }) => related),
      ...others.map((at) => ({ at, message: 'It is read here too' })),
    ],
    fixes:
      nearest && canFix && /^\w+$/.test(nearest)
        ? [
            {
              title: `Change to ${nearest}`,
              edits: names.map((each) => ({ span: each.span, parts: [spelt(each, nearest)] })),
            },
          ]
        : [],
  };
}

function spelt({ qualifier }: Name, name: string): string {
  return qualifier === undefined ? name : `${qualifier}.${name}`;
}

/** The parent that lacks the column, seen through import CTEs; or else the CTE that does. */
function endOf(
  table: Relation,
  name: string,
  nearest: string | undefined,
  { parent }: RuleContext,
): { table: string; related: Related } {
  const [scan, ...others] = shapeOf(table).scans;
  const summary = scan?.node === undefined ? undefined : parent(scan.node)?.summary;
  if (scan?.node && summary && others.length === 0 && !columnFinder(summary.columns)(name)) {
    const at = columnListOf(scan.node, summary, nearest);
    return { table: scan.name, related: { at, message: `The columns of ${quoted(scan.name)}` } };
  }
  const label = table.kind === 'cte' ? table.cte.name : 'alias' in table ? table.alias : undefined;
  const at = table.kind === 'cte' ? { span: table.cte.nameSpan } : table;
  return {
    table: label || 'the subquery',
    related: { at, message: `${quoted(name)} is not selected here` },
  };
}
