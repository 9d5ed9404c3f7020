import { familyOf } from '../facts/data-types';
import { DATE_PART_ARGUMENTS } from '../plan/binder/functions';
import type { Column } from '../plan/expression';
import { sourcesOf } from '../plan/live';
import type { Expression, Measure, Ordering, Plan, Relation, WindowCall } from '../plan/plan';
import { outputOf } from '../plan/walk';
import { compared, conjunctsIn, isLiteral, negated } from './conditions';
import { ANY_TABLE, joined, term, TRUE, UNKNOWN, unordered, type Term } from './term';
import { canonicalType } from './types';

/** Gives each column and expression of a plan its term. */
export class Terms {
  private readonly makers = new Map<Column, () => Term>();
  private readonly made = new Map<Column | Expression, Term>();

  constructor({ relations }: Plan) {
    for (const relation of relations) this.define(relation);
  }

  column(column: Column): Term {
    let made = this.made.get(column);
    if (!made) {
      // A recursive CTE may lead back here.
      this.made.set(column, UNKNOWN);
      made = this.makers.get(column)?.() ?? term(`#column ${column.name.toLowerCase()}`);
      this.made.set(column, made);
    }
    return made;
  }

  readonly of = (expression: Expression): Term => {
    const made = this.made.get(expression) ?? this.translate(expression);
    this.made.set(expression, made);
    return made;
  };

  /** `row_number() over (...)`, which DISTINCT ON also means. */
  rowNumber(partition: readonly Expression[], order: readonly Ordering[]): Term {
    return term('over row_number', ...this.window(partition, order));
  }

  order(order: readonly Ordering[]): Term {
    const items = order.map(({ expression, descending, nulls }) =>
      term(`${descending ? 'desc' : 'asc'} ${nulls ?? ''}`, this.of(expression)),
    );
    return term('order', ...items);
  }

  /** Ordering by what a window is partitioned by does nothing. */
  private window(partition: readonly Expression[], order: readonly Ordering[]): Term[] {
    const parts = [...new Set(partition.map(this.of))];
    const telling = order.filter(({ expression }) => !parts.includes(this.of(expression)));
    return [unordered('by', parts), this.order(telling)];
  }

  private define(relation: Relation): void {
    const make = (column: Column, maker: () => Term) => this.makers.set(column, maker);
    const copies = (items: readonly { column: Column; source: Column }[]) => {
      for (const { column, source } of items) make(column, () => this.column(source));
    };
    const computed = (items: readonly { column: Column; expression: Expression }[]) => {
      for (const { column, expression } of items) make(column, () => this.of(expression));
    };
    const calls = (items: readonly (Measure | WindowCall)[]) => {
      for (const call of items) make(call.column, () => this.call(call));
    };
    if (relation.kind === 'scan') {
      const table = relation.node ?? relation.name.toLowerCase();
      for (const column of relation.columns)
        make(column, () => ({ op: column.name.toLowerCase(), parts: [], table }));
    } else if (relation.kind === 'cte') copies(relation.items);
    else if (relation.kind === 'project') computed(relation.items);
    else if (relation.kind === 'join') computed(relation.merged);
    else if (relation.kind === 'window') calls(relation.calls);
    else if (relation.kind === 'unpivot') copies(relation.kept);
    else if (relation.kind === 'aggregate') {
      computed(relation.keys);
      calls(relation.measures);
    } else if (relation.kind === 'pivot') {
      copies(relation.groups);
      calls(relation.cells);
    } else if (relation.kind === 'expand') {
      for (const [index, { column }] of relation.items.entries())
        make(column, () => term(`#element ${index}`, ...relation.arguments.map(this.of)));
    } else if (relation.kind === 'set') {
      const arm = (source: Column | 'padded' | 'unknown') =>
        source === 'padded' ? term('null') : source === 'unknown' ? UNKNOWN : this.column(source);
      for (const { column, sources } of relation.items) {
        const arms = relation.operator === 'union' ? sources : sources.slice(0, 1);
        make(column, () => ({ ...unordered('either', arms.map(arm)), union: relation }));
      }
    }
  }

  private call(call: Measure | WindowCall): Term {
    const { name, filter, distinct, ignoreNulls } = call;
    const countsRows = name === 'count' && call.arguments[0]?.kind === 'literal';
    const parts = countsRows ? [] : call.arguments.map(this.of);
    if (filter) parts.push(term('filter', this.of(filter)));
    if (call.order.length > 0) parts.push(this.order(call.order));
    const label = `${name}${distinct ? ' distinct' : ''}${ignoreNulls ? ' ignore nulls' : ''}`;
    if (!('over' in call)) return term(`aggregate ${label}`, ...parts);
    const { partition, order, frame } = call.over;
    parts.push(...this.window(partition, order));
    if (frame) parts.push(term(`frame ${frame.unit} ${frame.from} ${frame.to}`));
    return term(`over ${label}`, ...parts);
  }

  private translate(part: Expression): Term {
    const { of } = this;
    const unless = (isNegated: boolean, made: Term) => (isNegated ? negated(made) : made);
    switch (part.kind) {
      case 'column':
        return this.column(part.column);
      case 'alias':
        return of(part.operand);
      case 'hole':
        return UNKNOWN;
      case 'unresolved':
        return { op: part.name.toLowerCase(), parts: [], table: ANY_TABLE };
      case 'word':
        // A date part means the same with and without quotes.
        return term(`'${part.word.toLowerCase()}`);
      case 'literal':
        if (part.type === 'string') return term(`'${part.value}`);
        if (part.type === 'number') return term(part.value.replace(/\.0*$|(?<=\.\d+?)0+$/, ''));
        return part.value === 'true' ? TRUE : term(part.value);
      case 'and':
      case 'or':
        return joined(part.kind, part.operands.map(of));
      case 'not':
        return negated(of(part.operand));
      case 'compare':
        return compared(part.operator, of(part.left), of(part.right));
      case 'is':
        return unless(part.negated, term(`is ${part.test}`, of(part.operand)));
      case 'between': {
        const low = compared('<=', of(part.low), of(part.operand));
        const high = compared('<=', of(part.operand), of(part.high));
        return unless(part.negated, joined('and', [low, high]));
      }
      case 'in': {
        const tests = part.list.map((item) => compared('=', of(part.operand), of(item)));
        return unless(part.negated, joined('or', tests));
      }
      case 'case':
        return choice(
          part.branches.flatMap(({ when, then }) => [of(when), of(then)]),
          part.otherwise ? of(part.otherwise) : term('null'),
        );
      case 'cast': {
        const family = familyOf(part.type);
        // Engines read a string as a date wherever it is compared with one.
        if (part.operand.kind === 'literal' && (family === 'date' || family === 'timestamp'))
          return of(part.operand);
        return term(`cast ${part.safe} ${canonicalType(part.type)}`, of(part.operand));
      }
      case 'call': {
        const units = DATE_PART_ARGUMENTS.get(part.name)?.positions ?? [];
        const parts = part.arguments.map((each, index) =>
          each.kind === 'literal' && units.includes(index)
            ? term(of(each).op.toLowerCase())
            : of(each),
        );
        return applied(SYNONYMS.get(part.name) ?? part.name, parts);
      }
      case 'subquery': {
        const shown = part.form === 'exists' ? [] : outputOf(part.query);
        const rows = this.rowsOf(part.query);
        // One value of a whole table may as well be joined on.
        if (part.form === 'scalar' && rows.op === '*' && shown[0]) return this.column(shown[0]);
        const parts = [...(part.operand ? [of(part.operand)] : []), rows];
        const made = term(`#${part.form}`, ...parts, ...shown.map((each) => this.column(each)));
        return unless(part.negated, made);
      }
    }
  }

  /** The tables of a subquery, and its conditions. */
  private rowsOf(query: Relation): Term {
    const parts = reachedFrom(query).flatMap((each): readonly Term[] => {
      if (each.kind === 'scan') return [{ op: '*', parts: [], table: each.node ?? each.name }];
      const condition = 'condition' in each ? each.condition : undefined;
      return condition ? conjunctsIn(this.of(condition)) : [];
    });
    return joined('and', parts);
  }
}

/** A relation and all that it reads. */
export function reachedFrom(relation: Relation): Relation[] {
  const reached = new Set([relation]);
  for (const each of reached) for (const source of sourcesOf(each)) reached.add(source);
  return [...reached];
}

const SYNONYMS = new Map([
  ['now', 'current_timestamp'],
  ['substr', 'substring'],
  ['len', 'length'],
  ['char_length', 'length'],
  ['ceiling', 'ceil'],
  ['pow', 'power'],
  ['mod', '%'],
  ['lcase', 'lower'],
  ['ucase', 'upper'],
]);

const COMMUTATIVE = ['+', '*', 'greatest', 'least'];

function applied(name: string, parts: readonly Term[]): Term {
  const op = `call ${name}`;
  if (name === 'interval' && parts.every(isLiteral)) {
    // '7 days', '7' DAY and 7 DAY are one length.
    const words = parts.map((part) => part.op.replace(/^'/, '')).join(' ');
    return term(op, term(`'${words.toLowerCase().replace(/(?<=[a-z]{3})s\b/g, '')}`));
  }
  if (!COMMUTATIVE.includes(name) && name !== 'coalesce' && name !== '||') return { op, parts };
  const flat = parts.flatMap((part) => (part.op === op ? part.parts : [part]));
  return COMMUTATIVE.includes(name) ? unordered(op, flat) : { op, parts: flat };
}

/** A CASE. One that only stands in for NULL is a COALESCE. */
function choice(branches: readonly Term[], otherwise: Term): Term {
  const [when, then, more] = branches;
  const tested = when?.parts[0];
  if (when && then && tested && !more) {
    if (when.op === 'is null' && tested === otherwise) return applied('coalesce', [tested, then]);
    if (when.op === 'is not null' && tested === then) return applied('coalesce', [then, otherwise]);
  }
  return term('case', ...branches, otherwise);
}
