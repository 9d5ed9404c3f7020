import { fill, templated, textsOf } from './translation';
import { coerce, commonTypeOf, isList, isMoment, isNumber } from './types';
/** Calls whose meaning depends on their operands' types, or on the dialect's treatment of NULL. */
export function translateOperator(name, operands, manner) {
  const [first, second] = operands;
  if (!first) return undefined;
  const chain = (takes, gives, symbol) => ({
    operands,
    takes: [takes],
    gives,
    write: (values) => textsOf(values).join(` ${symbol} `),
  });
  const strictly = (kind) => ({
    operands,
    takes: [kind],
    gives: kind,
    write(values) {
      const call = fill(`${name}($*)`, values);
      if (manner.skipsNulls.includes(name)) return call;
      return `CASE WHEN ${values.map(({ text }) => `${text} IS NOT NULL`).join(' AND ')} THEN ${call} END`;
    },
  });
  switch (name) {
    case '+':
    case '-':
      return sum(name, operands);
    case '*':
      return operands.some(isInterval)
        ? {
            ...chain('BIGINT', 'INTERVAL', '*'),
            takes: operands.map((each) => (isInterval(each) ? 'INTERVAL' : 'BIGINT')),
          }
        : chain('number', 'number', '*');
    case '/':
      return quotient(operands, manner);
    case '%':
    case '//':
      return chain('number', 'number', name);
    case '||':
      return {
        operands,
        takes: ['any'],
        gives: 'VARCHAR',
        suggests: 'VARCHAR',
        write: concatenation,
      };
    case 'concat':
      return manner.skipsNulls.includes(name)
        ? strictly('VARCHAR')
        : chain('VARCHAR', 'VARCHAR', '||');
    case 'concat_ws':
      return second && strictly('VARCHAR');
    case 'greatest':
    case 'least':
      return strictly('same');
    case 'like':
    case 'ilike':
      return templated(
        operands,
        ['VARCHAR'],
        'BOOLEAN',
        like(name, '$2', operands[2] ? '$3' : undefined, manner),
      );
    case 'like any':
    case 'like all':
    case 'ilike any':
    case 'ilike all':
      return likeSeveral(name, operands, manner);
    case 'similar to':
      return manner.tildeMatchesWhole ? translateOperator('~', operands, manner) : undefined;
    case '~':
    case '!~': {
      const matches = manner.tildeMatchesWhole ? 'regexp_full_match' : 'regexp_matches';
      return (
        second &&
        templated(
          operands,
          ['VARCHAR'],
          'BOOLEAN',
          `${name === '~' ? '' : 'NOT '}${matches}($1, $2)`,
        )
      );
    }
    case 'in unnest':
    case '= any':
      return operands.length === 2
        ? templated(operands, ['same', 'list'], 'BOOLEAN', '$1 IN (SELECT unnest($2))')
        : undefined;
    case 'index':
      return second && subscript(first, second, manner);
    case 'generate_series':
    case 'sequence':
    case 'range':
      return series(name === 'range' ? name : 'generate_series', operands);
    default:
      return undefined;
  }
}
function isInterval(expression) {
  if (expression.kind === 'cast') return expression.type.name === 'interval';
  if (expression.kind !== 'call') return false;
  return (
    expression.name === 'interval' ||
    (expression.name === '*' && expression.arguments.some(isInterval))
  );
}
function sum(sign, operands) {
  const write = (values) => values.reduce((left, right) => add(left, sign, right));
  if (operands.some(isInterval)) {
    const takes = operands.map((each, index) =>
      isInterval(each) ? 'INTERVAL' : index === 0 ? 'moment' : 'addend',
    );
    return { operands, takes, gives: 'moment', write };
  }
  // The difference of two dates is no date.
  const keepsType = sign === '+' || operands.slice(1).every(({ kind }) => kind === 'literal');
  return {
    operands,
    takes: [keepsType ? 'base' : 'addend', 'addend'],
    gives: keepsType ? 'base' : 'number',
    write,
  };
}
function add(left, sign, right) {
  const as = (type, one, other) => ({
    text: `CAST(${one.text} ${sign} ${other} AS ${type})`,
    type,
  });
  if (sign === '+' && isMoment(right.type) && !isMoment(left.type)) return add(right, sign, left);
  if (right.type === 'INTERVAL') {
    const type = left.type === 'INTERVAL' || left.type === 'TIME' ? left.type : 'TIMESTAMP';
    return as(type, coerce(left, type), right.text);
  }
  if (isMoment(right.type) && sign === '-') {
    if (left.type === 'DATE' && right.type === 'DATE') return as('BIGINT', left, right.text);
    return as('INTERVAL', coerce(left, 'TIMESTAMP'), coerce(right, 'TIMESTAMP').text);
  }
  if (left.type === 'DATE' && right.type === 'TIME' && sign === '+')
    return as('TIMESTAMP', left, right.text);
  if (isMoment(left.type))
    return as(left.type, left, `${coerce(right, 'BIGINT').text} * INTERVAL 1 DAY`);
  const common = commonTypeOf([left, right]);
  const type = isNumber(common) ? common : 'DOUBLE';
  return as(type, coerce(left, type), coerce(right, type).text);
}
/** Where dividing by zero is an error, rows that do so must not pass for a witness. A bad
 * cast raises it, since TRY does not accept a call of `error`. */
function quotient(operands, manner) {
  const divide = (left, right) => {
    const truncates =
      manner.integerDivision === 'truncates' && left.type === 'BIGINT' && right.type === 'BIGINT';
    const divisor = {
      infinity: right.text,
      null: `nullif(${right.text}, 0)`,
      error: `coalesce(nullif(${right.text}, 0), CAST(CASE WHEN ${right.text} = 0 AND ${left.text} IS NOT NULL THEN 'division by zero' END AS BIGINT))`,
    }[/^CAST\('[\d.]*[1-9][\d.]*' AS \w+\)$/.test(right.text) ? 'infinity' : manner.byZero];
    return {
      text: `(${left.text} ${truncates ? '//' : '/'} ${divisor})`,
      type: truncates ? 'BIGINT' : 'DOUBLE',
    };
  };
  return {
    operands,
    takes: ['number'],
    gives: 'DOUBLE',
    // A column of unknown type that is divided is not taken for one that truncates.
    ...(manner.integerDivision === 'truncates' && { suggests: 'DOUBLE' }),
    write: (values) => values.reduce(divide),
  };
}
function concatenation(values) {
  const type = values.find((value) => isList(value.type))?.type ?? 'VARCHAR';
  return { text: `(${values.map((value) => coerce(value, type).text).join(' || ')})`, type };
}
function like(operator, pattern, escape, manner) {
  const character = escape ?? (manner.likeEscapesWithBackslash ? "'\\'" : undefined);
  return `$1 ${operator.toUpperCase()} ${pattern}${character ? ` ESCAPE ${character}` : ''}`;
}
function likeSeveral(name, [value, ...listed], manner) {
  const patterns = listed.flatMap((each) =>
    each.kind === 'call' && each.name === 'array' ? each.arguments : each,
  );
  if (!value || patterns.length === 0) return undefined;
  const test = like(name.slice(0, -' any'.length), '$2', undefined, manner);
  return {
    operands: [value, ...patterns],
    takes: ['VARCHAR'],
    gives: 'BOOLEAN',
    write: (values) =>
      values
        .slice(1)
        .map((pattern) => fill(test, [...values.slice(0, 1), pattern]))
        .join(name.endsWith('any') ? ' OR ' : ' AND '),
  };
}
/** Only of what is surely a list: a column's subscript may as well be a map's or a variant's. */
function subscript(list, index, manner) {
  const [, wrapper] =
    (index.kind === 'call' && /^(?:safe_)?(offset|ordinal)$/.exec(index.name)) || [];
  const place = wrapper && index.kind === 'call' ? index.arguments[0] : index;
  const isMade = list.kind === 'call' && !['field', 'index'].includes(list.name);
  const isLifted = list.kind === 'column' && list.column.name === '';
  if (!place || (place.kind === 'literal' && place.type !== 'number') || !(isMade || isLifted))
    return undefined;
  const first = wrapper ? Number(wrapper === 'ordinal') : manner.firstIndex;
  return templated([list, place], ['list', 'BIGINT'], 'same', `$1[$2 + ${1 - first}]`);
}
function series(callee, operands) {
  const [, , step] = operands;
  if (step && (isInterval(step) || (step.kind === 'literal' && step.type === 'string'))) {
    return {
      operands,
      takes: ['moment', 'moment', 'INTERVAL'],
      gives: 'TIMESTAMP[]',
      write: (values) => fill(`${callee}($1::TIMESTAMP, $2::TIMESTAMP, $3)`, values),
    };
  }
  return {
    operands,
    takes: ['base'],
    gives: 'any',
    write: (values) =>
      isMoment(values[0]?.type)
        ? {
            text: fill(`${callee}($1::TIMESTAMP, $2::TIMESTAMP, INTERVAL 1 DAY)::DATE[]`, values),
            type: 'DATE[]',
          }
        : {
            text: fill(
              `${callee}($*)`,
              values.map((each) => coerce(each, 'BIGINT')),
            ),
            type: 'BIGINT[]',
          },
  };
}
