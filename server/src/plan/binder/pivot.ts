import type { Dialect } from '../../sql/dialects';
import type * as syntax from '../../sql/syntax';
import type { Span } from '../../text/span';
import type { Column } from '../expression';
import type { Copy, Expression, Measure, Relation, Unpivot } from '../plan';
import { columnsIn, expressionsOfCall, partsOf } from '../walk';
import { allOf, BindFault, equality, hole, text } from './builder';
import { bindExpression } from './expressions';
import { type Bound, Listing, type Reach } from './listing';
import { type Spelling, spellingOf, storedName } from './names';
import { meaningOf } from './resolve';
import type { Scope } from './scope';
import { bindStar } from './star';

/** Several ON lists multiply. No warehouse allows a table this wide. */
const MAX_PIVOT_COLUMNS = 20_000;

export function bindPivot(pivot: syntax.Pivot, input: Relation, scope: Scope): Bound {
  const { builder, dialect } = scope.environment;
  const { span } = pivot;
  const aggregates = bindAggregates(pivot, input, scope);
  const on = pivot.on.map(({ expression, values }) => ({
    expression: bindExpression(expression, scope),
    values: values?.map((value) => bindValue(value, scope)),
  }));
  const read = [
    ...aggregates.flatMap(({ measure }) => expressionsOfCall(measure)),
    ...on.map((each) => each.expression),
  ];
  const named = pivot.groups?.flatMap((group) => columnsIn(bindExpression(group, scope)));
  const kept = new Kept(scope, new Set(read.flatMap(columnsIn)), span);
  // With a hole in what it reads, any column may be one that it uses up.
  const vague = read.some((each) => partsOf(each).some(({ kind }) => kind === 'hole'));
  const openGroups = !named && (scope.tables.open.length > 0 || vague);
  for (const column of named ?? (vague ? [] : kept.listed())) kept.copy(column);

  const cells: Measure[] = [];
  const addCell = (name: Spelling, measure: Measure, conditions: Expression[]): Column => {
    const column = builder.column(name, measure.column.span);
    const filter = allOf(measure.filter ? [...conditions, measure.filter] : conditions, span);
    cells.push({ ...measure, column, filter });
    return column;
  };
  let combinations: { labels: Label[]; conditions: Expression[] }[] = [
    { labels: [], conditions: [] },
  ];
  for (const { expression, values = [] } of on) {
    const known = values.filter((value) => value !== undefined);
    if (combinations.length * known.length * aggregates.length > MAX_PIVOT_COLUMNS) {
      throw new BindFault(span, `PIVOT makes more than ${MAX_PIVOT_COLUMNS} columns.`);
    }
    combinations = combinations.flatMap(({ labels, conditions }) =>
      known.map(({ label, value }) => ({
        labels: [...labels, label],
        conditions: [...conditions, matching(expression, value)],
      })),
    );
  }
  for (const { labels, conditions } of combinations) {
    for (const { measure, alias } of aggregates) {
      addCell(cellName(labels, alias, aggregates.length, dialect), measure, conditions);
    }
  }

  const openCells = on.some(({ values }) => !values || values.includes(undefined));
  const open = openCells || openGroups;
  const otherwise = pivot.otherwise && bindExpression(pivot.otherwise, scope);
  const groups = kept.copies;
  const fields = { span, input, groups, openGroups, cells, open, otherwise };
  const relation = builder.add({ kind: 'pivot', ...fields });
  const supplier = {
    reach: (name: Spelling): Reach => (openCells ? 'unclear' : kept.reach(name)),
    supply(name: Spelling) {
      const isGroup = !named && scope.tables.listed(name) && kept.reach(name) !== 'none';
      if (!openCells || isGroup) return kept.supply(name);
      const only = aggregates.length === 1 && !openGroups ? aggregates[0]?.measure : undefined;
      const measure = only ?? unknownMeasure([hole(span)], span, scope);
      return addCell(name, measure, [{ kind: 'word', word: 'pivot', varies: true, span }]);
    },
  };
  const columns = [...groups, ...cells].map((item) => item.column);
  return { relation, listing: new Listing(dialect, columns, open ? supplier : undefined) };
}

export function bindUnpivot(unpivot: syntax.Unpivot, input: Relation, scope: Scope): Bound {
  const { builder, dialect } = scope.environment;
  const { span, includeNulls } = unpivot;
  const rows = unpivot.sources.flatMap((source) => bindRows(source, scope));
  const certain = rows.every((row) => row !== undefined);
  const known = rows.filter((row) => row !== undefined);
  const kept = new Kept(scope, new Set(known.flatMap((row) => row.columns.flat())), span);
  if (certain) for (const column of kept.listed()) kept.copy(column);

  const label = builder.column(spellingOf(unpivot.label), unpivot.label.span);
  const cells: Unpivot['cells'] = unpivot.values.map((name, index) => ({
    column: builder.column(spellingOf(name), name.span),
    sources: known.flatMap((row) => row.columns[index] ?? []),
  }));
  const open = !certain || scope.tables.open.length > 0;
  const labels = certain ? known.map((row) => row.label) : undefined;
  const fields = { span, input, kept: kept.copies, label, labels, cells, includeNulls, open };
  const relation = builder.add({ kind: 'unpivot', ...fields });
  const values = cells.map((cell) => cell.column);
  const made = dialect.unpivotLabelLast ? [...values, label] : [label, ...values];
  for (const column of made) builder.mentionColumn(column.span, column, relation);
  const columns = [...kept.copies.map((copy) => copy.column), ...made];
  return { relation, listing: new Listing(dialect, columns, open ? kept : undefined) };
}

/** The input columns that pass through a PIVOT or UNPIVOT. */
class Kept {
  readonly copies: Copy[] = [];

  constructor(
    private readonly scope: Scope,
    private readonly used: ReadonlySet<Column>,
    private readonly span: Span,
  ) {}

  listed(): Column[] {
    const { sources, taken } = this.scope.tables;
    const isKept = (column: Column) => {
      const shared = taken.has(column) && this.scope.tables.listed(column)?.column !== column;
      return !shared && !this.used.has(column);
    };
    return sources.flatMap(({ listing }) => listing.columns.filter(isKept));
  }

  copy(source: Column): Column {
    const column = this.scope.environment.builder.column(source, this.span);
    this.copies.push({ column, source });
    return column;
  }

  reach(name: Spelling): Reach {
    const listed = this.scope.tables.listed(name)?.column;
    if (listed) return this.used.has(listed) ? 'none' : 'certain';
    const [first, second] = this.scope.tables.suppliers(name);
    return second ? 'unclear' : (first?.listing.reach(name) ?? 'none');
  }

  supply(name: Spelling): Column | undefined {
    const { column } = meaningOf(name, this.scope);
    return column && this.copy(column);
  }
}

function bindAggregates(pivot: syntax.Pivot, input: Relation, scope: Scope) {
  scope.clause = 'select';
  const aggregates = pivot.aggregates.map(({ expression, alias }) => {
    const bound = bindExpression(expression, scope);
    const lifted = scope.measures.splice(0);
    const whole = lifted.find(({ column }) => bound.kind === 'column' && bound.column === column);
    const operands = lifted.length > 0 ? lifted.flatMap(expressionsOfCall) : [bound];
    return { measure: whole ?? unknownMeasure(operands, expression.span, scope), alias };
  });
  scope.clause = 'from';
  for (const { span, reference } of scope.reads) {
    scope.environment.builder.mentionColumn(span, reference.column, input);
  }
  if (aggregates.length > 0) return aggregates;
  return [
    { measure: { ...unknownMeasure([], pivot.span, scope), name: 'count' }, alias: undefined },
  ];
}

/** An aggregate of which only the inputs are known. */
function unknownMeasure(operands: readonly Expression[], span: Span, scope: Scope): Measure {
  const column = scope.environment.builder.column({ name: '' }, span);
  return { column, name: '', arguments: operands, distinct: false, ignoreNulls: false, order: [] };
}

interface Label extends Spelling {
  readonly from: 'alias' | 'string' | 'other';
}

/** One value of a PIVOT's IN list; undefined if its column's name is not known. */
function bindValue({ expression, alias }: syntax.Labelled, scope: Scope) {
  const word = expression.kind === 'name' ? expression.path.at(-1) : undefined;
  if (word?.unknown || alias?.unknown) return undefined;
  const value = word ? text(word.text, expression.span) : bindExpression(expression, scope);
  const literal = value.kind === 'cast' ? value.operand : value;
  let label: Label | undefined = alias && { ...spellingOf(alias), from: 'alias' };
  if (literal.kind === 'literal') {
    label ??= {
      name: literal.value,
      quoted: true,
      from: literal.type === 'string' ? 'string' : 'other',
    };
  }
  return label && { label, value };
}

function matching(left: Expression, right: Expression): Expression {
  return right.kind === 'literal' && right.type === 'null'
    ? { kind: 'is', test: 'null', negated: false, operand: left, span: right.span }
    : equality(left, right, right.span);
}

function cellName(
  labels: readonly Label[],
  alias: syntax.Name | undefined,
  aggregates: number,
  { pivotNames }: Dialect,
): Spelling {
  const parts = labels.map(({ name, from }) => {
    if (pivotNames === 'quoted' && from === 'string') return `'${name}'`;
    const needsPrefix = pivotNames === 'prefixed' && !alias && from === 'other';
    return needsPrefix && !Number.isNaN(Number(name)) ? `_${name}` : name;
  });
  if (alias && pivotNames === 'prefixed') parts.unshift(alias.text);
  else if (alias && (aggregates > 1 || pivotNames !== 'suffixed if several'))
    parts.push(alias.text);
  return { name: parts.join('_'), quoted: pivotNames === 'quoted' && labels.some((l) => l.quoted) };
}

/** The rows that one entry of an UNPIVOT's IN list makes; undefined stands for unknown ones. */
function bindRows(source: syntax.Unpivot['sources'][number], scope: Scope) {
  const { dialect } = scope.environment;
  const [first] = source.expressions;
  const star = first?.kind === 'call' && first.name === 'columns' ? first.arguments[0] : undefined;
  if (star || first?.kind === 'star') {
    const written = star ?? first;
    const spread = written?.kind === 'star' ? bindStar(written, scope) : undefined;
    if (!spread || spread.openings.length > 0) return [undefined];
    return spread.items().map(({ column, expression }) => {
      return { label: storedName(column, dialect), columns: [columnsIn(expression)] };
    });
  }
  const values = source.expressions.map((expression) => bindExpression(expression, scope));
  if (values.some(({ kind }) => kind === 'hole') || source.label?.unknown) return [undefined];
  const columns = values.map(columnsIn);
  const names = values.map((value, index) => {
    const name = value.kind === 'unresolved' ? value : columns[index]?.[0];
    return name ? storedName(name, dialect) : '';
  });
  return [{ label: source.label?.text ?? names.join('_'), columns }];
}
