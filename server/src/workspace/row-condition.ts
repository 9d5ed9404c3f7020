import { bindCondition, bindQuery } from '../plan/bind';
import type { Relation } from '../plan/plan';
import { inputsOf, partsOf } from '../plan/walk';
import type { Dialect } from '../sql/dialects';
import { parseExpression, parseQuery } from '../sql/parse';
import { tokenize } from '../sql/tokenize';
import { didYouMean } from '../text/nearest';

/** The relation that a condition is about. */
export interface Columns {
  readonly label: string;
  readonly names: readonly string[];
  /** It may have more columns than are listed. */
  readonly open: boolean;
}

/** `fault` is a sentence. `text` has no comment or line break between tokens, so brackets can hold it. */
export type Condition =
  { readonly text: string; readonly readsRow: boolean } | { readonly fault: string };

/** Accepts one expression over one row, and nothing that could end the statement it is put in. */
export function readCondition(written: string, columns: Columns, dialect: Dialect): Condition {
  const tokens = tokenize(written, dialect);
  const isJinja = tokens.some(
    ({ key, start }) => key === '{' && /^\{[{%#]/.test(written.slice(start)),
  );
  if (isJinja) return { fault: 'It holds Jinja, and the scripts are plain SQL.' };
  const parameter = tokens.find(({ kind }) => kind === 'parameter');
  if (parameter) return { fault: `It holds the parameter ${parameter.text}, which nothing sets.` };

  // Another dialect's reading may put the ends of strings elsewhere than these tokens do.
  const parsed = parseExpression(written, { ...dialect, fallbacks: [] });
  if ('fault' in parsed) return { fault: `It is not one SQL expression. ${parsed.fault.message}` };
  const parts = partsOf(bindCondition(parsed.expression, columns.names, dialect).condition);
  if (readsOtherRows(written, dialect))
    return { fault: 'It is not a condition on one row: aggregates and windows cannot be used.' };
  const unknown = parts.find((part) => part.kind === 'unresolved');
  if (unknown && !columns.open) {
    const { name, qualifier } = unknown;
    return {
      fault:
        qualifier === undefined
          ? `"${columns.label}" has no column "${name}".${didYouMean(name, columns.names)}`
          : `"${columns.label}" has no column "${qualifier}". Write columns without a table's name.`,
    };
  }
  const spaced = tokens.map(({ start, end }, index) => {
    const gap = start > (tokens[index - 1]?.end ?? start) ? ' ' : '';
    return gap + written.slice(start, end);
  });
  return {
    text: spaced.join(''),
    readsRow: parts.some(({ kind }) => ['column', 'unresolved', 'subquery'].includes(kind)),
  };
}

/** An `assert` of the settings. Its `fault` is a whole message. */
export function readAssert(written: string, columns: Columns, dialect: Dialect): Condition {
  const read = readCondition(written, columns, dialect);
  if ('text' in read && read.readsRow) return read;
  const cause = 'fault' in read ? read.fault : `It names no column of "${columns.label}".`;
  return { fault: `This assert cannot be used. ${cause}` };
}

/** As a select item, an aggregate or a window adds an operator. One in a subquery does not. */
function readsOtherRows(expression: string, dialect: Dialect): boolean {
  const parsed = parseQuery(`select (${expression}\n) from t`, dialect);
  const bound = 'query' in parsed && bindQuery(parsed.query, { table: () => undefined }, dialect);
  const gathers = (relation: Relation): boolean =>
    relation.kind === 'aggregate' || relation.kind === 'window' || inputsOf(relation).some(gathers);
  return bound && 'plan' in bound && gathers(bound.plan.root);
}
