import { DIALECTS, type DialectName } from '../../server/src/sql/dialects';
import { parseExpression, parseQuery } from '../../server/src/sql/parse';
import type * as Sql from '../../server/src/sql/syntax';
import { HOLE } from '../../server/src/text/span';

// Trees as short text. In both the SQL and the result, `§` is a hole.

export function treeOf(sql: string, dialect: DialectName = 'generic'): Sql.Query {
  const parsed = parseQuery(sql.replaceAll('§', HOLE), DIALECTS[dialect]);
  if ('fault' in parsed) throw new Error(`${parsed.fault.message} At ${parsed.fault.span.start}.`);
  return parsed.query;
}

export function showQuery(sql: string, dialect?: DialectName): string {
  return query(treeOf(sql, dialect));
}

export function showExpression(sql: string, dialect: DialectName = 'generic'): string {
  const parsed = parseExpression(sql.replaceAll('§', HOLE), DIALECTS[dialect]);
  if ('fault' in parsed) throw new Error(parsed.fault.message);
  return expression(parsed.expression);
}

type Part = string | false | undefined;

const spaced = (...parts: Part[]) => parts.filter(Boolean).join(' ');
const form = (...parts: Part[]) => `(${spaced(...parts)})`;
const name = ({ text, unknown }: Sql.Name) => (unknown ? '§' : text);
const path = (names: readonly Sql.Name[]) => names.map(name).join('.');
const names = (list?: readonly Sql.Name[]) => list && `[${list.map(name).join(' ')}]`;
const clause = (word: string, value?: Sql.Expression) => value && `${word} ${expression(value)}`;
const list = (word: string, parts: readonly string[]) => parts.length > 0 && form(word, ...parts);
const labelled = (each: Sql.Labelled) =>
  expression(each.expression) + (each.alias ? `:${name(each.alias)}` : '');

function query({ with: ctes, body: main, order, limit, hole }: Sql.Query): string {
  const defined = ctes?.ctes.map((cte) =>
    form(name(cte.name), names(cte.columns), query(cte.query)),
  );
  return spaced(
    ctes &&
      form('with', ctes.recursive && 'recursive', ...(defined ?? []), ...ctes.holes.map(() => '§')),
    body(main),
    order && form('order', order.all && 'all', ...order.items.map(ordering)),
    limit && limited(limit),
    hole && '+§',
  );
}

function limited({ count, offset, inexact }: Sql.Limit): string {
  return form('limit', count && expression(count), clause('offset', offset), inexact && 'inexact');
}

function body(node: Sql.QueryBody): string {
  switch (node.kind) {
    case 'hole':
      return node.input ? form(body(node.input), '+§') : '§';
    case 'nested':
      return `{${query(node.query)}}`;
    case 'values':
      return form('values', ...node.rows.map((row) => `[${row.map(expression).join(' ')}]`));
    case 'set': {
      const keeps = typeof node.keeps === 'string' ? node.keeps : names(node.keeps);
      return form(
        node.operator,
        node.all && 'all',
        node.byName && 'by-name',
        keeps,
        ...node.arms.map(body),
      );
    }
    case 'select':
      return form(
        'select',
        node.distinct && (list('distinct', node.distinct.on?.map(expression) ?? []) || 'distinct'),
        node.top && limited(node.top),
        node.as && `as-${node.as}`,
        ...node.items.map(item),
        node.from && `from ${from(node.from)}`,
        clause('where', node.where),
        node.group && spaced('group', node.group.all && 'ALL', ...node.group.items.map(grouping)),
        clause('having', node.having),
        ...node.windows.map((each) => `window ${name(each.name)} ${window(each.window)}`),
        clause('qualify', node.qualify),
        ...node.holes.map(({ after }) => `+§${after}`),
      );
  }
}

function item(node: Sql.SelectItem): string {
  if (node.kind === 'hole') return '§…';
  return node.kind === 'star' ? expression(node) : labelled(node) + (names(node.aliases) ?? '');
}

function grouping(node: Sql.Grouping): string {
  return node.kind === 'grouping' ? form(node.form, ...node.items.map(grouping)) : expression(node);
}

function ordering(node: Sql.Ordering): string {
  return spaced(expression(node.expression), node.descending && 'desc', node.nulls);
}

function window({ base, partition, order, frame }: Sql.WindowSpec): string {
  return form(
    base && name(base),
    list('partition', partition.map(expression)),
    list('order', order.map(ordering)),
    frame && `${frame.unit} ${frame.from} ${frame.to}`,
    frame?.excludes && 'excludes',
  );
}

function from(node: Sql.From): string {
  if (node.kind === 'sample') return form('sample', from(node.input));
  if (node.kind !== 'join') {
    return (
      relation(node) + (node.alias ? `:${name(node.alias)}` : '') + (names(node.columns) ?? '')
    );
  }
  const { type, written, method, left, right, on, using, match } = node;
  const condition = [on && expression(on), names(using), clause('match', match)];
  return form(`${type}/${written}`, method, from(left), from(right), ...condition);
}

function relation(node: Exclude<Sql.From, { kind: 'join' | 'sample' }>): string {
  switch (node.kind) {
    case 'table':
      return path(node.path);
    case 'subquery':
      return `${node.lateral ? 'lateral' : ''}{${query(node.query)}}`;
    case 'function': {
      const { position } = node;
      const counted =
        position && `+${position.form}${position.alias ? `=${name(position.alias)}` : ''}`;
      return expression(node.call) + (counted ?? '');
    }
    case 'nested':
      return `{${from(node.input)}}`;
    case 'opaque':
      return form(node.construct, node.input && from(node.input));
    case 'hole':
      return node.input ? form(from(node.input), '+§') : '§';
    case 'pivot': {
      const keys = node.on.map((key) =>
        form('for', expression(key.expression), ...(key.values?.map(labelled) ?? ['?'])),
      );
      const groups = list('group', node.groups?.map(expression) ?? []);
      return form('pivot', from(node.input), ...node.aggregates.map(labelled), ...keys, groups);
    }
    case 'unpivot': {
      const sources = node.sources.map(
        (each) =>
          each.expressions.map(expression).join('+') + (each.label ? `:${name(each.label)}` : ''),
      );
      return form(
        'unpivot',
        node.includeNulls && 'nulls',
        from(node.input),
        names(node.values),
        name(node.label),
        ...sources,
      );
    }
  }
}

function expression(node: Sql.Expression): string {
  switch (node.kind) {
    case 'name':
      return path(node.path);
    case 'literal':
      return node.type === 'string'
        ? `'${node.value}'`
        : node.type === 'binary'
          ? `x'${node.value}'`
          : node.value;
    case 'parameter':
      return node.text;
    case 'hole':
      return node.constant ? "'§'" : '§';
    case 'spliced':
      return form('splice', ...node.parts.map(expression));
    case 'bracket':
      return `{${expression(node.operand)}}`;
    case 'operation':
      return form((node.negated ? '!' : '') + node.operator, ...node.operands.map(expression));
    case 'field':
      return form('field', expression(node.operand), name(node.name));
    case 'cast':
      return form(
        node.safe ? 'try' : 'cast',
        expression(node.operand),
        node.type.name || '§',
        ...node.type.parameters.map(String),
      );
    case 'case': {
      const branches = node.branches.map(
        ({ when, then }) => `${expression(when)}→${expression(then)}`,
      );
      return form(
        'case',
        node.operand && expression(node.operand),
        ...branches,
        clause('else', node.otherwise),
      );
    }
    case 'subquery':
      return form(
        (node.negated ? '!' : '') + node.form,
        node.operand && expression(node.operand),
        query(node.query),
      );
    case 'lambda':
      return form('lambda', names(node.parameters), expression(node.body));
    case 'star':
      return (
        [...(node.operand ? [expression(node.operand)] : node.qualifier.map(name)), '*'].join('.') +
        [
          list('except', node.except.map(name)),
          list(
            'replace',
            node.replace.map((each) => `${expression(each.expression)}:${name(each.name)}`),
          ),
          list(
            'rename',
            node.rename.map((each) => `${name(each.from)}:${name(each.to)}`),
          ),
          node.pattern && form(node.pattern.operator, expression(node.pattern.pattern)),
        ]
          .filter(Boolean)
          .join('')
      );
    case 'call': {
      const given = node.arguments.map(
        (each, i) => (node.names?.[i] ? `${name(node.names[i])}=` : '') + expression(each),
      );
      return (
        node.name.replaceAll(HOLE, '§') +
        form(
          node.distinct && 'distinct',
          ...given,
          node.ignoreNulls && 'ignore-nulls',
          list('order', node.order.map(ordering)),
          clause('limit', node.limit),
          clause('filter', node.filter),
          node.over && `over${window(node.over)}`,
        )
      );
    }
  }
}
