import type { Column } from '../../plan/expression';
import type { Expression, Ordering, Relation } from '../../plan/plan';
import { columnsIn, outputOf } from '../../plan/walk';
import { translate, tupleOf } from './expressions';
import type { Source } from './inputs';
import type { Manner } from './manners';
import type { SelectOptions, SqlType } from './program';
import type { Context, Rows } from './rows';
import { madeUp } from './stand-ins';
import { writeStep } from './statements';
import type { Survey } from './survey';
import { applyTranslation, textsOf } from './translation';
import { coerce, commonTypeOf, elementOf, listOf, NULL, type Sql } from './types';

/** Select aliases are written out in full, so a chain of them can double in length at each link. */
const LONGEST_EXPRESSION = 1_000_000;

/** Writes one statement. Types are worked out on the way up, so an override may change them. */
export class Writer implements Context {
  readonly manner: Manner;
  readonly types = new Map<Column, SqlType | undefined>();
  private readonly shared = new Map<Relation, Rows>();
  private readonly aliases = new Map<Expression, Sql>();
  private readonly definitions: string[] = [];
  /** Inside its own replacement, a part means itself. */
  private readonly replacing = new Set<Expression | Relation>();

  constructor(
    readonly survey: Survey,
    readonly sources: readonly Source[],
    readonly nameOf: (column: Column) => string,
    readonly options: SelectOptions,
  ) {
    this.manner = survey.manner;
  }

  /** What must stand before a SELECT that reads the rows written so far. */
  withClause(): string {
    return this.definitions.length > 0 ? `WITH ${this.definitions.join(',\n')}\n` : '';
  }

  rows(relation: Relation): Rows {
    const step = this.survey.steps.get(relation);
    if (!step)
      throw new Error(
        'The operator is no part of the program, or its overrides are not among the variants.',
      );
    const replacement =
      step.kind === 'input' ? undefined : this.options.overrides?.relations?.get(relation);
    if (replacement && this.replacing.has(relation)) return writeStep(relation, step, this);
    const rows = replacement
      ? this.instead(relation, () => this.rows(replacement))
      : writeStep(relation, step, this);
    const added = (this.options.origins ?? []).flatMap((origin, index) =>
      origin === relation ? `g${index}` : [],
    );
    if (added.length === 0) return rows;
    const numbers = added.map((name) => `[row_number() OVER (ORDER BY o) - 1] AS ${name}`);
    return {
      ...rows,
      sql: `SELECT *, ${numbers.join(', ')} FROM (${rows.sql})`,
      origins: [...rows.origins, ...added],
    };
  }

  sharedRows(relation: Relation): Rows {
    let rows = this.shared.get(relation);
    if (!rows) {
      const body = this.rows(relation);
      const name = `shared_${this.definitions.length}`;
      this.definitions.push(`${name} AS (${body.sql})`);
      rows = { ...body, sql: `SELECT * FROM ${name}` };
      this.shared.set(relation, rows);
    }
    return rows;
  }

  isLive(column: Column): boolean {
    return this.survey.live.has(column);
  }

  column(column: Column): Sql {
    return { text: this.nameOf(column), type: this.types.get(column) };
  }

  define(column: Column, value: Sql): string {
    // A column of NULLs alone takes the type that its uses suggest.
    const type = value.type ?? this.survey.live.get(column)?.result() ?? 'VARCHAR';
    this.types.set(column, type);
    return `${coerce(value, type).text} AS ${this.nameOf(column)}`;
  }

  value(expression: Expression): Sql {
    const value = this.write(expression);
    if (value.text.length > LONGEST_EXPRESSION)
      throw new Error('An expression is too long to run.');
    return value;
  }

  private write(expression: Expression): Sql {
    const replacement = this.options.overrides?.expressions?.get(expression);
    if (replacement && !this.replacing.has(expression))
      return this.instead(expression, () => this.value(replacement));
    if (expression.kind === 'column') return this.column(expression.column);
    if (expression.kind === 'alias') return this.aliased(expression.operand);
    if (expression.kind === 'subquery' && expression.form !== 'quantified')
      return this.subquery(expression);
    const given = this.survey.given.get(expression);
    if (given) return this.column(given);
    const translation = translate(expression, this.manner);
    if (translation)
      return applyTranslation(
        translation,
        translation.operands.map((each) => this.value(each)),
      );
    const operands = [...new Set(columnsIn(expression))].map((column) => this.column(column));
    return madeUp(operands, this.survey.ballots.get(expression)?.result() ?? 'VARCHAR');
  }

  condition(expression: Expression): string {
    return coerce(this.value(expression), 'BOOLEAN').text;
  }

  ordering({ expression, descending, nulls }: Ordering): string {
    const { nullOrder } = this.manner;
    const isFirst = nulls ? nulls === 'first' : nullOrder === (descending ? 'largest' : 'smallest');
    const value = this.value(expression);
    // DuckDB refuses to sort by a bare literal.
    const key = /^c\d+$/.test(value.text)
      ? value.text
      : `CAST(${value.text} AS ${value.type ?? 'VARCHAR'})`;
    return `${key} ${descending ? 'DESC' : 'ASC'} NULLS ${isFirst ? 'FIRST' : 'LAST'}`;
  }

  private aliased(expression: Expression): Sql {
    if (this.replacing.size > 0) return this.value(expression);
    const value = this.aliases.get(expression) ?? this.value(expression);
    this.aliases.set(expression, value);
    return value;
  }

  private instead<Result>(part: Expression | Relation, write: () => Result): Result {
    this.replacing.add(part);
    const result = write();
    this.replacing.delete(part);
    return result;
  }

  private subquery({
    query,
    form,
    operand,
    negated,
  }: Extract<Expression, { kind: 'subquery' }>): Sql {
    const { sql } = this.rows(query);
    const not = negated ? 'NOT ' : '';
    if (form === 'exists') return { text: `(${not}EXISTS (${sql}))`, type: 'BOOLEAN' };
    const outputs = outputOf(query).map((column) => this.column(column));
    const [first = NULL] = outputs;
    if (form === 'array') {
      const type = listOf(first.type);
      return {
        text: `(SELECT coalesce(list(${coerce(first, elementOf(type)).text} ORDER BY o), []) FROM (${sql}))`,
        type,
      };
    }
    if (!operand) return { text: `(SELECT ${first.text} FROM (${sql}))`, type: first.type };
    const pairs = tupleOf(operand).map((part, index) => {
      const pair = [this.value(part), outputs[index] ?? NULL];
      return textsOf(pair.map((each) => coerce(each, commonTypeOf(pair))));
    });
    if (pairs.length === 1) {
      const [value, member] = pairs.flat();
      return { text: `(${value} ${not}IN (SELECT ${member} FROM (${sql})))`, type: 'BOOLEAN' };
    }
    // DuckDB's own comparison of rows takes NULL to equal NULL.
    const equal = pairs.map((pair) => pair.join(' = ')).join(' AND ');
    const some = (test: string) => `EXISTS (SELECT 1 FROM (${sql}) WHERE (${equal}) IS ${test})`;
    return {
      text: `(${not}CASE WHEN ${some('TRUE')} THEN TRUE WHEN ${some('NULL')} THEN NULL ELSE FALSE END)`,
      type: 'BOOLEAN',
    };
  }
}
