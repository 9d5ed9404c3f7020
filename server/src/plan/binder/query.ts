import type * as syntax from '../../sql/syntax';
import type { Column } from '../expression';
import { bindOrdering } from './calls';
import { reference } from './builder';
import { bindExpression } from './expressions';
import { ordinalOf } from './grouping';
import { type Bound, Listing, supplierOfAnything } from './listing';
import { NameMap, type Spelling, spellingOf } from './names';
import { orderByAll, sorted, unknownPosition } from './ordering';
import { type CteScope, type Environment, Scope, type Use } from './scope';
import { bindSelect } from './select';
import { combineArms } from './set-operation';
import { findCte, holeOver, opaque, renamed } from './tables';

/** Binds a query, with its CTEs, in the environment of whatever holds it. */
export function bindSubquery(query: syntax.Query, around: Environment, use: Use = {}): Bound {
  const environment = query.with ? bindCtes(query.with, around) : around;
  const { body } = query;
  let bound =
    body.kind === 'select'
      ? bindSelect(body, query, environment, use)
      : sortResult(bindBody(body, environment, use), query, environment);
  if (query.hole) {
    bound = { ...bound, relation: holeOver(bound.relation, query.hole, false, environment) };
  }
  if (use.alias === undefined || body.kind === 'select') return bound;
  return renamed(bound, [], { span: query.span, alias: { text: use.alias } }, environment);
}

function bindCtes(clause: syntax.With, around: Environment): Environment {
  const { builder, dialect, catalog } = around;
  const open = clause.holes.length > 0 || clause.ctes.some(({ name }) => name.unknown);
  const ctes: CteScope = { parent: around.ctes, defined: new NameMap(dialect), open };
  const environment = { ...around, ctes };
  for (const { name, columns, query } of clause.ctes) {
    const spelling = spellingOf(name);
    const given = columns?.map(spellingOf);
    // Some engines do not need the word RECURSIVE.
    const onAnchor = (anchor: Listing) => {
      if (!clause.recursive && (findCte(name, environment) ?? catalog.table([name.text]))) return;
      const names = [...(given ?? []), ...anchor.columns.slice(given?.length)];
      ctes.recursion = { name: spelling, columns: names, open: anchor.open };
    };
    let bound = bindSubquery(query, environment, { onAnchor });
    ctes.recursion = undefined;
    if (columns) bound = renamed(bound, columns, query, environment);
    const cte = { name: name.text, nameSpan: name.span, body: bound.relation };
    builder.ctes.push(cte);
    if (name.unknown) continue;
    builder.mentionRelation(name, cte.body);
    ctes.defined.add(spelling, { cte, listing: bound.listing });
  }
  return environment;
}

function bindBody(body: syntax.QueryBody, environment: Environment, use: Use): Bound {
  const { asValue, onAnchor } = use;
  switch (body.kind) {
    case 'select':
      return bindSelect(body, {}, environment, { asValue });
    case 'nested':
      return bindSubquery(body.query, environment, { asValue, onAnchor });
    case 'values':
      return bindValues(body, environment);
    case 'hole': {
      if (!body.input) return opaque('hole', body.span, environment);
      const { relation, listing } = bindBody(body.input, environment, { asValue, onAnchor });
      return { relation: holeOver(relation, body.span, true, environment), listing };
    }
    case 'set': {
      const arms = body.arms.map((arm, index) => {
        const bound = bindBody(arm, environment, index === 0 ? { asValue, onAnchor } : { asValue });
        if (index === 0) onAnchor?.(bound.listing);
        return bound;
      });
      return combineArms(body, arms, environment);
    }
  }
}

function bindValues({ span, rows: written }: syntax.Values, environment: Environment): Bound {
  const { builder, dialect } = environment;
  const scope = new Scope(environment);
  const rows = written.map((row) => row.map((value) => bindExpression(value, scope)));
  const width = rows.reduce((widest, row) => Math.max(widest, row.length), 0);
  const open = rows.every((row) => row.some((value) => value.kind === 'hole' && !value.constant));
  const columns: Column[] = [];
  const add = (name: Spelling) => {
    const column = builder.column(name, span);
    columns.push(column);
    return column;
  };
  const { prefix, first } = dialect.valuesColumns;
  for (let index = 0; index < width; index++) add({ name: `${prefix}${first + index}` });
  const values = builder.add({ kind: 'values', span, columns, rows, open });
  const supplier = open ? supplierOfAnything(add, { head: [...columns] }) : undefined;
  // A row that is one hole may be any number of rows.
  const unknown = rows.find(
    (row) => row.length === 1 && row[0]?.kind === 'hole' && !row[0].constant,
  );
  const relation = unknown ? holeOver(values, unknown[0]?.span ?? span, true, environment) : values;
  return { relation, listing: new Listing(dialect, columns, supplier) };
}

/** ORDER BY and LIMIT after anything but a plain SELECT, where only the result can be named. */
function sortResult(bound: Bound, query: syntax.Query, environment: Environment): Bound {
  if (!query.order && !query.limit) return bound;
  const { listing } = bound;
  const scope = new Scope(environment);
  scope.tables.add(bound);
  const valueOf = (value: syntax.Expression) => {
    const position = ordinalOf(value);
    if (position !== undefined) {
      const column = listing.head[position];
      return column ? reference(column, value.span) : unknownPosition(value);
    }
    // The arms' aliases are out of scope, but some engines let them qualify a result column.
    const qualified = value.kind === 'name' && value.path.length === 2;
    const [head] = qualified ? value.path : [];
    const bare = qualified && head && !listing.find(spellingOf(head));
    return bindExpression(bare ? { ...value, path: value.path.slice(1) } : value, scope);
  };
  const order = query.order?.all
    ? orderByAll(query.order.all, listing)
    : (query.order?.items ?? []).map((item) => bindOrdering(item, valueOf(item.expression)));
  return { relation: sorted(bound.relation, order, query, environment), listing };
}
