import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Column } from '../expression';
import type { Copy, Expression, Opaque, ProjectItem, Relation } from '../plan';
import { reference } from './builder';
import { type Bound, copyOf, Listing, supplierOfAnything } from './listing';
import { keyOf, type Spelling, spellingOf } from './names';
import type { Source } from './namespace';
import type { Environment } from './scope';

/** Reads a CTE or a table by name. */
export function readTable(
  table: Extract<syntax.From, { kind: 'table' }>,
  environment: Environment,
): Source {
  const { builder, catalog, dialect } = environment;
  const { path, span } = table;
  const last = path.at(-1);
  if (!last || path.some((part) => part.unknown)) {
    return { ...opaque('hole', span, environment), alias: last && spellingOf(last) };
  }
  const nameSpan = { start: path[0]?.span.start ?? span.start, end: last.span.end };
  const alias = (table.alias ?? last).text;
  const parts = path.map((part) => part.text);
  const named = (bound: Bound): Source => {
    builder.mentionRelation({ span: nameSpan, text: last.text }, bound.relation);
    return { relation: bound.relation, listing: bound.listing, alias: spellingOf(last) };
  };

  const found = path.length === 1 ? findCte(last, environment) : undefined;
  if (found && 'cte' in found) {
    const items: Copy[] = [];
    const listing = copyOf(found.listing, nameSpan, environment, (item) => items.push(item));
    const { cte } = found;
    const relation = builder.add({ kind: 'cte', span, cte, alias, items, open: listing.open });
    return named({ relation, listing });
  }
  if (found) return named(opaque('recursion', span, environment, undefined, found));

  const known = catalog.table(parts);
  if (!known && path.length === 1 && mayDefineMore(environment)) {
    return named(opaque('hole', span, environment));
  }
  const name = known?.label ?? parts.join('.');
  const columns = known?.columns.map((column) => builder.column(column, nameSpan)) ?? [];
  const open = known?.open ?? true;
  const relation = builder.add({
    kind: 'scan',
    span,
    node: known?.node,
    name,
    alias,
    columns,
    open,
  });
  const supply = appender(columns, nameSpan, environment);
  const supplier = open ? supplierOfAnything(supply, { layout: known?.node ?? name }) : undefined;
  return named({ relation, listing: new Listing(dialect, columns, supplier) });
}

export function findCte(written: syntax.Name, environment: Environment) {
  const name = spellingOf(written);
  for (let ctes = environment.ctes; ctes; ctes = ctes.parent) {
    if (ctes.recursion && keyOf(ctes.recursion.name) === keyOf(name)) return ctes.recursion;
    const defined = ctes.defined.last(name);
    if (defined) return defined;
  }
  return undefined;
}

function mayDefineMore(environment: Environment): boolean {
  for (let ctes = environment.ctes; ctes; ctes = ctes.parent) if (ctes.open) return true;
  return false;
}

/** Unknown rows. The listing holds the operator's own columns, and not those of its input. */
export function opaque(
  cause: Opaque['cause'],
  span: Span,
  environment: Environment,
  input?: Relation,
  known: { columns: readonly Spelling[]; open: boolean } = { columns: [], open: true },
): Bound {
  const { builder, dialect } = environment;
  const { open } = known;
  const columns = known.columns.map((name) => builder.column(name, span));
  const relation = builder.add({
    kind: 'opaque',
    span,
    cause,
    input,
    mayRepeat: true,
    columns,
    open,
  });
  const supplier = open ? supplierOfAnything(appender(columns, span, environment)) : undefined;
  return { relation, listing: new Listing(dialect, columns, supplier) };
}

/** A hole that may change the rows of its input, and adds no columns. */
export function holeOver(
  input: Relation,
  span: Span,
  mayRepeat: boolean,
  { builder }: Environment,
): Relation {
  return builder.add({
    kind: 'opaque',
    span,
    cause: 'hole',
    input,
    mayRepeat,
    columns: [],
    open: false,
  });
}

/** Gives a relation an alias, and new names for its first columns: `AS t (a, b)`. */
export function renamed(
  { relation: input, listing: source }: Bound,
  names: readonly syntax.Name[],
  { span, alias }: { readonly span: Span; readonly alias?: { readonly text: string } },
  environment: Environment,
): Bound {
  const { builder, dialect } = environment;
  const items: ProjectItem[] = [];
  const onCopy = ({ column, source }: Copy) =>
    items.push({ column, expression: reference(source, span), written: 'star' });
  const head = names.map((name, index) => {
    const original = source.head[index];
    const candidates = source.open ? [input] : [];
    const expression: Expression = original
      ? reference(original, name.span)
      : { kind: 'unresolved', name: name.text, candidates, span: name.span };
    const column = builder.column(spellingOf(name), name.span);
    items.push({ column, expression, written: 'aliased' });
    return column;
  });
  const copy = (original: Column) => {
    const column = builder.column(original, span);
    onCopy({ column, source: original });
    return column;
  };

  let listing: Listing;
  if (names.length === 0) {
    listing = copyOf(source, span, environment, onCopy);
  } else {
    const columns = [...head, ...source.head.slice(names.length).map(copy)];
    const gone = new Set(source.head.slice(0, names.length).map(keyOf));
    const supplier = {
      reach: (name: Spelling) => (gone.has(keyOf(name)) ? 'none' : source.reach(name)),
      supply(name: Spelling) {
        const original = source.demand(name);
        return original && copy(original);
      },
      head: columns,
    };
    listing = new Listing(dialect, columns, source.open ? supplier : undefined);
  }
  const { open } = listing;
  const passesOn = open ? [input] : [];
  const fields = { span, input, items, open, passesOn, alias: alias?.text };
  const relation = builder.add({ kind: 'project', ...fields });
  for (const column of head) builder.mentionColumn(column.span, column, relation);
  return { relation, listing };
}

function appender(columns: Column[], span: Span, { builder }: Environment) {
  return (name: Spelling): Column => {
    const column = builder.column(name, span);
    columns.push(column);
    return column;
  };
}
