import type * as syntax from '../../sql/syntax';
import type { Relation } from '../plan';
import { expand, keepsEmptyRows } from './expand';
import { bindExpression } from './expressions';
import { joinSides } from './join';
import { spellingOf } from './names';
import { Namespace, type Source } from './namespace';
import { bindPivot, bindUnpivot } from './pivot';
import { findQualifier, isListed, resolveName } from './resolve';
import { type Environment, Scope } from './scope';
import { projectAll } from './select-list';
import { findCte, opaque, readTable, renamed } from './tables';

/** Binds a FROM clause and puts its tables in the scope, which has none yet. */
export function bindFrom(from: syntax.From, scope: Scope): Relation {
  // Joins lean left, so a long chain is taken apart here and not by recursion.
  const steps: Step[] = [];
  let first = from;
  for (;;) {
    if (first.kind === 'join') {
      steps.push(first);
      first = first.left;
    } else if (first.kind === 'hole' && first.input) {
      steps.push(first);
      first = first.input;
    } else break;
  }
  steps.reverse();

  const start = bindItem(first, scope);
  scope.tables.absorb(start.tables);
  let { relation } = start;
  for (const step of scope.environment.dialect.commaJoinsLast ? regrouped(steps) : steps) {
    if (step.kind === 'join') {
      relation = bindJoin(step, relation, scope);
    } else {
      const unknown = opaque('hole', step.span, scope.environment, relation);
      const alias = step.alias && spellingOf(step.alias);
      scope.tables.add({ ...unknown, alias, anyAlias: true });
      ({ relation } = unknown);
    }
  }
  return relation;
}

type Step = syntax.Join | Extract<syntax.From, { kind: 'hole' }>;

/** Makes `a, b RIGHT JOIN c` into `a, (b RIGHT JOIN c)`, for the joins where that matters. */
function regrouped(steps: readonly Step[]): Step[] {
  const runs: Step[][] = [];
  for (const step of steps) {
    const run = runs.at(-1);
    if (run && run[0]?.kind === 'join' && step.kind === 'join' && step.written !== 'comma') {
      run.push(step);
    } else runs.push([step]);
  }
  return runs.flatMap((run) => {
    const [comma, ...rest] = run.filter((step) => step.kind === 'join');
    if (comma?.written !== 'comma' || isLateral(comma.right)) return run;
    const matters = ({ type, written }: syntax.Join) =>
      type === 'right' || type === 'full' || written === 'using' || written === 'natural';
    if (!rest.some(matters)) return run;
    const right = rest.reduce<syntax.From>((left, join) => ({ ...join, left }), comma.right);
    return [{ ...comma, right, span: { start: comma.span.start, end: right.span.end } }];
  });
}

function isLateral(from: syntax.From): boolean {
  return from.kind === 'function' || (from.kind === 'subquery' && from.lateral);
}

function bindJoin(join: syntax.Join, left: Relation, scope: Scope): Relation {
  const correlations = scope.correlations.length;
  const { relation: right, tables } = bindItem(join.right, scope, join.method === 'apply');
  const lateral =
    isLateral(join.right) ||
    join.method === 'apply' ||
    right.kind === 'expand' ||
    scope.correlations.length > correlations;
  const pads =
    join.type === 'inner' &&
    (join.match !== undefined ||
      (join.right.kind === 'function' && !join.on && keepsEmptyRows(join.right.call)));
  const type = join.method === 'positional' ? 'full' : pads ? 'left' : join.type;
  return joinSides(
    type === join.type ? join : { ...join, type },
    { left, right, lateral },
    tables,
    scope,
  );
}

/** Binds one operand of a join. `scope` holds the tables before it. */
function bindItem(
  from: syntax.From,
  scope: Scope,
  applied = false,
): { relation: Relation; tables: Namespace } {
  const { environment } = scope;
  const { builder } = environment;
  const single = (source: Source, alias: syntax.Name | undefined) => {
    const tables = new Namespace(environment.dialect);
    if (alias && !alias.unknown) builder.mentionRelation(alias, source.relation);
    const { relation, listing, value, unlikely } = source;
    tables.add({
      relation,
      listing,
      value,
      unlikely,
      alias: alias ? spellingOf(alias) : source.alias,
      anyAlias: alias?.unknown === true || source.anyAlias,
    });
    return { relation, tables };
  };
  const aliased = (source: Source, node: Exclude<syntax.From, syntax.Join | { kind: 'sample' }>) =>
    single(node.columns ? renamed(source, node.columns, node, environment) : source, node.alias);
  const inner = (input: syntax.From) => {
    const own = new Scope(beside(scope, true), scope.select);
    return { relation: bindFrom(input, own), scope: own };
  };

  switch (from.kind) {
    case 'table':
      if (isArrayPath(from.path, scope)) {
        const operands = [resolveName(from.path, from.span, scope, bindExpression)];
        const alias = from.alias ?? from.path.at(-1);
        const node = { name: 'unnest', span: from.span, operands, alias, columns: from.columns };
        return single(expand(node, environment), from.alias);
      }
      return aliased(readTable(from, environment), from);
    case 'subquery': {
      const explicit = from.lateral || applied;
      const sees = explicit || environment.dialect.implicitLateral;
      const around = sees ? beside(scope, !explicit) : environment;
      const use = from.columns ? {} : { alias: from.alias?.text };
      return aliased(environment.bindQuery(from.query, around, use), from);
    }
    case 'function': {
      const operands = from.call.arguments.map((argument) => bindTableArgument(argument, scope));
      const node = { ...from, name: from.call.name, operands };
      return single(expand(node, environment), from.alias);
    }
    case 'join': {
      const nested = inner(from);
      return { relation: nested.relation, tables: nested.scope.tables };
    }
    case 'nested': {
      const nested = inner(from.input);
      if (!from.alias) return { relation: nested.relation, tables: nested.scope.tables };
      return aliased(projectAll(nested.relation, nested.scope, from.span, from.alias.text), from);
    }
    case 'sample': {
      const { relation: input, tables } = bindItem(from.input, scope, applied);
      const { span } = from;
      const condition = { kind: 'word', word: 'sample', varies: true, span } as const;
      const relation = builder.add({ kind: 'filter', clause: 'sample', span, input, condition });
      return { relation, tables };
    }
    case 'pivot':
    case 'unpivot': {
      const nested = inner(from.input);
      const bound =
        from.kind === 'pivot'
          ? bindPivot(from, nested.relation, nested.scope)
          : bindUnpivot(from, nested.relation, nested.scope);
      return aliased({ ...bound, alias: nested.scope.tables.sources[0]?.alias }, from);
    }
    case 'opaque':
    case 'hole': {
      const cause = from.kind === 'hole' ? 'hole' : 'unsupported';
      if (!from.input) {
        const unknown = opaque(cause, from.span, environment);
        return aliased({ ...unknown, anyAlias: from.kind === 'hole' }, from);
      }
      const nested = inner(from.input);
      const unknown = opaque(cause, from.span, environment, nested.relation);
      if (from.alias) return aliased(unknown, from);
      nested.scope.tables.add({ ...unknown, anyAlias: from.kind === 'hole' });
      return { relation: unknown.relation, tables: nested.scope.tables };
    }
  }
}

/** The environment of something that may read the tables before it. */
function beside(scope: Scope, lastResort: boolean): Environment {
  if (scope.tables.sources.length === 0) return scope.environment;
  return { ...scope.environment, outer: { scope, lastResort } };
}

/** `from t, t.items`: a name that starts with a table's alias or a column, and is no table. */
function isArrayPath(path: readonly syntax.Name[], scope: Scope): boolean {
  const [first] = path;
  const { environment } = scope;
  if (!first || !environment.dialect.dottedFields) return false;
  const inScope = (path.length > 1 && findQualifier([first], scope)) || isListed(first, scope);
  if (!inScope || (path.length === 1 && findCte(first, environment))) return false;
  return environment.catalog.table(path.map((part) => part.text)) === undefined;
}

/** With no table in scope, a name can only be a table's or an option's. */
function bindTableArgument(argument: syntax.Expression, scope: Scope) {
  const bound = bindExpression(argument, scope);
  const alone = scope.tables.sources.length === 0 && !scope.environment.outer;
  return alone && argument.kind === 'name' && bound.kind === 'unresolved'
    ? ({ kind: 'word', word: bound.name.toLowerCase(), varies: false, span: bound.span } as const)
    : bound;
}
