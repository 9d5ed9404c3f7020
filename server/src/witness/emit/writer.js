import { columnsIn, outputOf } from '../../plan/walk';
import { translate } from './expressions';
import { madeUp } from './stand-ins';
import { writeStep } from './statements';
import { tupleOf } from './survey';
import { applyTranslation, textsOf } from './translation';
import { coerce, commonTypeOf, elementOf, listOf, NULL } from './types';
/** Writes one statement. Types are worked out on the way up, so an override may change them. */
export class Writer {
  survey;
  sources;
  nameOf;
  options;
  manner;
  types = new Map();
  shared = new Map();
  definitions = [];
  /** Inside its own replacement, a part means itself. */
  replacing = new Set();
  constructor(survey, sources, nameOf, options) {
    this.survey = survey;
    this.sources = sources;
    this.nameOf = nameOf;
    this.options = options;
    this.manner = survey.manner;
  }
  /** What must stand before a SELECT that reads the rows written so far. */
  withClause() {
    return this.definitions.length > 0 ? `WITH ${this.definitions.join(',\n')}\n` : '';
  }
  rows(relation) {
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
  sharedRows(relation) {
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
  isLive(column) {
    return this.survey.live.has(column);
  }
  column(column) {
    return { text: this.nameOf(column), type: this.types.get(column) };
  }
  define(column, value) {
    // A column of NULLs alone takes the type that its uses suggest.
    const type = value.type ?? this.survey.live.get(column)?.result() ?? 'VARCHAR';
    this.types.set(column, type);
    return `${coerce(value, type).text} AS ${this.nameOf(column)}`;
  }
  value(expression) {
    const replacement = this.options.overrides?.expressions?.get(expression);
    if (replacement && !this.replacing.has(expression))
      return this.instead(expression, () => this.value(replacement));
    if (expression.kind === 'column') return this.column(expression.column);
    if (expression.kind === 'alias') return this.value(expression.operand);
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
  condition(expression) {
    return coerce(this.value(expression), 'BOOLEAN').text;
  }
  ordering({ expression, descending, nulls }) {
    const { nullOrder } = this.manner;
    const isFirst = nulls ? nulls === 'first' : nullOrder === (descending ? 'largest' : 'smallest');
    const value = this.value(expression);
    // DuckDB refuses to sort by a bare literal.
    const key = /^c\d+$/.test(value.text)
      ? value.text
      : `CAST(${value.text} AS ${value.type ?? 'VARCHAR'})`;
    return `${key} ${descending ? 'DESC' : 'ASC'} NULLS ${isFirst ? 'FIRST' : 'LAST'}`;
  }
  instead(part, write) {
    this.replacing.add(part);
    const result = write();
    this.replacing.delete(part);
    return result;
  }
  subquery({ query, form, operand, negated }) {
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
    const some = (test) => `EXISTS (SELECT 1 FROM (${sql}) WHERE (${equal}) IS ${test})`;
    return {
      text: `(${not}CASE WHEN ${some('TRUE')} THEN TRUE WHEN ${some('NULL')} THEN NULL ELSE FALSE END)`,
      type: 'BOOLEAN',
    };
  }
}
