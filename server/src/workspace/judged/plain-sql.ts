import { definitionOf, originalOf } from '../../facts/definitions';
import type { Column } from '../../plan/expression';
import type { Expression, Measure, Ordering, Plan, Relation, WindowCall } from '../../plan/plan';
import { expressionsOf, inputsOf } from '../../plan/walk';

/** Longer text tells a judging model no more, and costs accuracy. */
const MAX_LENGTH = 300;
/** A definition longer than this is left as its column's name inside another expression. */
const MAX_INLINED = 120;
/** The start of a long list of values shows what kind they are. */
const MAX_LISTED = 8;
/** Deeper parts would be cut off by `MAX_LENGTH` anyway. */
const MAX_DEPTH = 40;

/**
 * Writes parts of a plan as SQL, in one spelling. Comments, layout, letter case, table aliases and
 * CTEs leave no trace, so a state that is made of it changes only when the meaning does.
 */
export class PlainSql {
  private readonly definitions = new Map<Column, string>();
  private readonly owners = new Map<Column, Relation>();
  private readonly written = new Map<Expression, string>();
  private depth = 0;

  /** `isFixed` says whether a day, such as `2026-01-31`, is the same on every run. */
  constructor(
    private readonly plan: Plan,
    private readonly isFixed: (day: string) => boolean = () => true,
  ) {
    for (const relation of plan.relations)
      for (const column of ownColumns(relation)) this.owners.set(column, relation);
  }

  expression(part: Expression): string {
    const known = this.written.get(part);
    if (known !== undefined) return known;
    if (this.depth > MAX_DEPTH) return '…';
    this.depth += 1;
    const text = clipped(this.write(part));
    this.depth -= 1;
    this.written.set(part, text);
    return text;
  }

  /** How a column is made from the parents' columns. */
  definition(column: Column): string {
    const original = originalOf(column, this.plan);
    const text = this.definitions.get(original) ?? clipped(this.define(original));
    this.definitions.set(original, text);
    return text;
  }

  /** A column as a part of something else: its definition if that is short, else its name. */
  mention(column: Column): string {
    const text = this.definition(column);
    const original = originalOf(column, this.plan);
    const name = nameOf(column) || nameOf(original);
    if (text.length > MAX_INLINED && name) return name;
    const made = definitionOf(original, this.plan);
    return made?.kind === 'expression' && isLoose(made.expression) ? `(${text})` : text;
  }

  /** The tables that a relation reads, in the order of their names. */
  tablesOf(relation: Relation): string[] {
    const names = flowInto(relation).flatMap((each) =>
      each.kind === 'scan' || each.kind === 'expand' ? [each.name.toLowerCase()] : [],
    );
    return [...new Set(names)].sort();
  }

  private define(column: Column): string {
    const made = definitionOf(column, this.plan);
    if (made?.kind === 'expression') return this.expression(made.expression);
    if (made?.kind === 'call') return this.call(made.call);
    const owner = this.owners.get(column);
    if (owner?.kind === 'scan') return `${owner.name.toLowerCase()}.${nameOf(column)}`;
    if (owner?.kind === 'expand') return `${owner.name}(${this.list(owner.arguments)})`;
    if (owner?.kind === 'join') {
      const merged = owner.merged.find((each) => each.column === column);
      if (merged) return this.expression(merged.expression);
    }
    if (owner?.kind !== 'set') return nameOf(column);
    const sources = owner.items.find((item) => item.column === column)?.sources ?? [];
    const arms = new Set(sources.map((it) => (typeof it === 'string' ? '?' : this.mention(it))));
    return arms.size === 1 ? [...arms].join() : `one_of(${[...arms].sort().join(', ')})`;
  }

  private call(call: Measure | WindowCall): string {
    const values = this.list(call.arguments) || (call.name === 'count' ? '*' : '');
    const filter = call.filter ? ` filter (where ${this.expression(call.filter)})` : '';
    const text = `${call.name}(${call.distinct ? 'distinct ' : ''}${values})${filter}`;
    if (!('over' in call)) return text;
    const { partition, order } = call.over;
    const clauses = [
      partition.length > 0 ? `partition by ${this.list(partition)}` : '',
      order.length > 0 ? `order by ${order.map((each) => this.ordering(each)).join(', ')}` : '',
    ];
    return `${text} over (${clauses.filter(Boolean).join(' ')})`;
  }

  /** The time of the run must stay out of a state, or every answer would be stale by tomorrow. */
  private string(value: string): string {
    const text = value.replaceAll(MOMENT, (moment, day: string) =>
      this.isFixed(day) ? moment : '<a computed date>',
    );
    return `'${text.replaceAll("'", "''")}'`;
  }

  private ordering({ expression, descending }: Ordering): string {
    return this.expression(expression) + (descending ? ' desc' : '');
  }

  private list(parts: readonly Expression[]): string {
    const shown = parts.slice(0, MAX_LISTED).map((part) => this.expression(part));
    return [...shown, ...(parts.length > MAX_LISTED ? ['…'] : [])].join(', ');
  }

  operand(part: Expression): string {
    return isLoose(part) ? `(${this.expression(part)})` : this.expression(part);
  }

  /** An operand of AND, OR or WHEN, where only another AND or OR needs brackets. */
  private condition(part: Expression): string {
    return part.kind === 'and' || part.kind === 'or' ? this.operand(part) : this.expression(part);
  }

  private write(part: Expression): string {
    const not = 'negated' in part && part.negated ? 'not ' : '';
    switch (part.kind) {
      case 'column':
        return this.mention(part.column);
      case 'alias':
        return this.operand(part.operand);
      case 'literal':
        return part.type === 'string' ? this.string(part.value) : part.value;
      case 'hole':
        return '?';
      case 'unresolved':
        return part.name.toLowerCase();
      case 'word':
        return part.word.toLowerCase();
      case 'and':
      case 'or':
        return part.operands.map((each) => this.condition(each)).join(` ${part.kind} `);
      case 'not':
        return `not ${this.operand(part.operand)}`;
      case 'compare': {
        const operator = part.operator.replace(/^.*distinct$/, 'is $& from');
        return `${this.operand(part.left)} ${operator} ${this.operand(part.right)}`;
      }
      case 'is':
        return `${this.operand(part.operand)} is ${not}${part.test}`;
      case 'between':
        return `${this.operand(part.operand)} ${not}between ${this.operand(part.low)} and ${this.operand(part.high)}`;
      case 'in':
        return `${this.operand(part.operand)} ${not}in (${this.list(part.list)})`;
      case 'case': {
        const branches = part.branches.map(
          ({ when, then }) => `when ${this.expression(when)} then ${this.expression(then)}`,
        );
        const otherwise = part.otherwise ? ` else ${this.expression(part.otherwise)}` : '';
        return `case ${branches.join(' ')}${otherwise} end`;
      }
      case 'cast':
        return `${part.safe ? 'try_cast' : 'cast'}(${this.expression(part.operand)} as ${part.type.name})`;
      case 'call':
        return isInfix(part)
          ? part.arguments.map((each) => this.operand(each)).join(` ${part.name} `)
          : `${part.name}(${this.list(part.arguments)})`;
      case 'subquery': {
        const test = { scalar: '', array: 'array ', exists: 'exists ', in: 'in ' };
        const lead = part.operand ? `${this.operand(part.operand)} ` : '';
        const word = part.form === 'quantified' ? 'compared with ' : test[part.form];
        return `${lead}${not}${word}(${this.query(part.query)})`;
      }
    }
  }

  /** A subquery in outline: its first value, its tables and its own WHERE. */
  private query(query: Relation): string {
    const steps = [query];
    for (const step of steps) if ('input' in step && step.input) steps.push(step.input);
    const [first] = steps.find((step) => step.kind === 'project')?.items ?? [];
    const tables = this.tablesOf(query).join(', ');
    const conditions = steps.filter(({ kind }) => kind === 'filter').flatMap(expressionsOf);
    return [
      `select ${first ? this.expression(first.expression) : '…'}`,
      tables && `from ${tables}`,
      conditions.length > 0 && `where ${conditions.map((it) => this.condition(it)).join(' and ')}`,
    ]
      .filter(Boolean)
      .join(' ');
  }
}

/** The operators whose rows flow into a relation, itself included. Subqueries only give values. */
export function flowInto(relation: Relation): Relation[] {
  const reached = new Set([relation]);
  for (const each of reached)
    for (const input of each.kind === 'cte' ? [each.cte.body] : inputsOf(each)) reached.add(input);
  return [...reached];
}

/** A column's name, in the one case that an unquoted name has. */
export function nameOf({ name, quoted }: { name: string; quoted?: boolean }): string {
  return quoted ? name : name.toLowerCase();
}

export function clipped(text: string): string {
  if (text.length <= MAX_LENGTH) return text;
  return `${text.slice(0, MAX_LENGTH).replace(/[\uD800-\uDBFF]$/, '')}…`;
}

function ownColumns(relation: Relation): readonly Column[] {
  if (relation.kind === 'scan') return relation.columns;
  if (relation.kind === 'join') return relation.merged.map(({ column }) => column);
  const defines = relation.kind === 'set' || relation.kind === 'expand';
  return defines ? relation.items.map(({ column }) => column) : [];
}

const MOMENT = /\b(\d{4}-\d\d-\d\d|20\d{6})(?:[ T][\d:.]+(?:Z|[+-][\d:]+)?)?(?!\d)/g;
const INFIX = /^(?:[^\p{L}\p{N}_]+|i?like|rlike|similar to|at time zone)$/u;

function isInfix(part: Expression): boolean {
  return part.kind === 'call' && part.arguments.length > 1 && INFIX.test(part.name);
}

/** Whether it needs brackets to be an operand. */
function isLoose(part: Expression): boolean {
  const operators = ['and', 'or', 'not', 'compare', 'is', 'between', 'in'];
  return operators.includes(part.kind) || isInfix(part);
}
