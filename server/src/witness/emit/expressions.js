import { familyOf } from '../../facts/data-types';
import { operandsOf } from '../../plan/walk';
import { translateDateCall } from './dates';
import { functionOf } from './functions';
import { literalOf } from './literals';
import { translateOperator } from './operators';
import { fill, templated, textsOf } from './translation';
import { isMoment, scaleOf, sqlTypeOf } from './types';
/** Undefined if something must stand in. Columns and subqueries are the caller's to write. */
export function translate(expression, manner) {
  const operands = operandsOf(expression);
  const test = (takes, write) => ({
    operands,
    takes: [takes],
    gives: 'BOOLEAN',
    write: (values) => ({ text: `(${write(textsOf(values))})`, type: 'BOOLEAN' }),
  });
  const not = 'negated' in expression && expression.negated ? 'NOT ' : '';
  switch (expression.kind) {
    case 'literal': {
      const value = literalOf(expression, manner);
      return {
        operands,
        takes: [],
        gives: isMoment(value.readsAs) ? 'moment' : (value.type ?? 'any'),
        write: () => value,
      };
    }
    case 'and':
    case 'or':
      return test('BOOLEAN', (texts) => texts.join(` ${expression.kind.toUpperCase()} `));
    case 'not':
      return test('BOOLEAN', ([value]) => `NOT ${value}`);
    case 'compare':
      return test('same', (texts) =>
        texts.join(` ${SYMBOLS[expression.operator] ?? expression.operator} `));
    case 'is':
      return test(
        expression.test === 'null' ? 'any' : 'BOOLEAN',
        ([value]) => `${value} IS ${not}${expression.test.toUpperCase()}`,
      );
    case 'between':
      return test('same', ([value, low, high]) => `${value} ${not}BETWEEN ${low} AND ${high}`);
    case 'in':
      return test('same', ([value, ...list]) => `${value} ${not}IN (${list.join(', ')})`);
    case 'case':
      return choice(operands, expression.branches.length);
    case 'cast':
      return conversion(expression, manner);
    case 'call':
      return call(expression.name, operands, manner);
    default:
      return undefined;
  }
}
const SYMBOLS = {
  distinct: 'IS DISTINCT FROM',
  'not distinct': 'IS NOT DISTINCT FROM',
};
function choice(operands, branches) {
  const keywordAt = (index) => (index === branches * 2 ? 'ELSE' : index % 2 ? 'THEN' : 'WHEN');
  return {
    operands,
    takes: operands.map((_, index) => (keywordAt(index) === 'WHEN' ? 'BOOLEAN' : 'same')),
    gives: 'same',
    write: (values, type) => ({
      text: `(CASE ${values.map(({ text }, index) => `${keywordAt(index)} ${text}`).join(' ')} END)`,
      type,
    }),
  };
}
function conversion({ operand, type: target, safe }, manner) {
  const type = sqlTypeOf(target);
  if (!type) {
    const keeps = templated([operand], ['same'], 'same', '$1');
    const isNull = operand.kind === 'literal' && operand.type === 'null';
    if (isNull) return { ...keeps, gives: 'any', write: () => ({ text: 'NULL', type: undefined }) };
    return ['variant', 'array'].includes(target.name)
      ? keeps
      : { ...keeps, differs: 'is not converted' };
  }
  const cast = safe || manner.failedCastIsNull ? 'TRY_CAST' : 'CAST';
  const family = familyOf(target);
  const scale = family === 'decimal' ? scaleOf(target) : undefined;
  return {
    operands: [operand],
    takes: ['any'],
    gives: type,
    suggests: type,
    write(values) {
      const from = values[0]?.type;
      const rounds = type === 'BIGINT' && from === 'DOUBLE';
      const rounding = manner.castToIntegerTruncates && family === 'integer' ? 'trunc' : 'round';
      // A whole number that was inferred to be a fraction must not gain a `.0`.
      const source = rounds
        ? `${rounding}($1)`
        : type === 'VARCHAR' && from === 'DOUBLE'
          ? "regexp_replace($1::VARCHAR, '\\.0$', '')"
          : '$1';
      const converted = `${cast}(${source} AS ${type})`;
      return {
        text: fill(scale ? `round(${converted}, ${Math.trunc(scale)})` : converted, values),
        type,
      };
    },
  };
}
function call(name, operands, manner) {
  const special = translateOperator(name, operands, manner);
  if (special) return special;
  const dated = translateDateCall(name, operands, manner);
  // BigQuery's `datetime(day, time)` names no zone.
  const isZone = operands.at(-1)?.kind === 'literal' || name !== 'datetime';
  if (dated && isZone) return dated;
  const found = functionOf(name, operands.length, manner.name);
  if (found) return templated(operands, found.takes, found.gives, found.template);
  const plain = name.startsWith('safe.')
    ? call(name.slice('safe.'.length), operands, manner)
    : undefined;
  return (
    plain && {
      ...plain,
      write: (values, type) => {
        const written = plain.write(values, type);
        return typeof written === 'string' ? `TRY(${written})` : written;
      },
    }
  );
}
