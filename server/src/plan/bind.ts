import type { Dialect } from '../sql/dialects';
import type * as syntax from '../sql/syntax';
import { BindFault, PlanBuilder } from './binder/builder';
import { bindExpression } from './binder/expressions';
import { Listing } from './binder/listing';
import { bindSubquery } from './binder/query';
import { type Environment, Scope } from './binder/scope';
import type { Catalog } from './catalog';
import type { Column } from './expression';
import type { Expression, Plan } from './plan';

/**
 * Resolves every name of a query. `wanted` are names that the result is said to have: each is
 * listed if a star can supply it from exactly one open relation.
 */
export function bindQuery(
  query: syntax.Query,
  catalog: Catalog,
  dialect: Dialect,
  wanted: readonly string[] = [],
): { plan: Plan } | { fault: syntax.Fault } {
  const environment = environmentOf(catalog, dialect);
  try {
    const { relation, listing } = bindSubquery(query, environment);
    for (const name of wanted) {
      if (listing.reach({ name }) === 'certain') listing.demand({ name });
    }
    return { plan: environment.builder.finish(relation) };
  } catch (error) {
    if (error instanceof BindFault) return { fault: { span: error.span, message: error.message } };
    // A name is followed through stars by recursion, and only thousands of CTEs exhaust the stack.
    if (error instanceof RangeError) {
      return { fault: { span: query.span, message: 'The query is nested too deeply.' } };
    }
    throw error;
  }
}

/** Binds a condition over one table, such as a test's `where`. `columns[i]` is `columnNames[i]`. */
export function bindCondition(
  expression: syntax.Expression,
  columnNames: readonly string[],
  dialect: Dialect,
): { condition: Expression; columns: readonly Column[] } {
  const environment = environmentOf({ table: () => undefined }, dialect);
  const { builder } = environment;
  const { span } = expression;
  const columns = columnNames.map((name) => builder.column({ name }, span));
  const relation = builder.add({ kind: 'scan', span, name: '', alias: '', open: false, columns });
  const scope = new Scope(environment);
  scope.tables.add({ relation, listing: new Listing(dialect, columns) });
  scope.clause = 'where';
  try {
    return { condition: bindExpression(expression, scope), columns };
  } catch (error) {
    if (!(error instanceof BindFault)) throw error;
    return { condition: { kind: 'hole', constant: false, span }, columns };
  }
}

function environmentOf(catalog: Catalog, dialect: Dialect): Environment {
  const builder = new PlanBuilder();
  return { builder, catalog, dialect, ctes: undefined, outer: undefined, bindQuery: bindSubquery };
}
