import { columnsIn, expressionsOfCall } from '../../plan/walk';
import { writeJoin } from './joins';
import { quoteText } from './literals';
import { writeMeasure } from './measures';
import { computed, folded, mark, select, withoutDuplicates } from './rows';
import { writeStack } from './stacks';
import { coerce, commonTypeOf, elementOf, isList, NULL } from './types';
/** The SELECT of one operator. */
export function writeStep(relation, step, context) {
  switch (step.kind) {
    case 'input':
      return writeInput(relation, context);
    case 'skip':
      return context.rows(step.input);
    case 'project': {
      const input = step.shared ? context.sharedRows(step.input) : context.rows(step.input);
      const { items, columns } = computed(
        [...step.items, ...(context.survey.carried.get(relation) ?? [])],
        context,
      );
      return {
        ...input,
        columns,
        sql: select([...items, 'o', ...input.origins], `FROM (${input.sql})`),
      };
    }
    case 'filter': {
      const input = context.rows(step.input);
      return {
        ...input,
        sql: `SELECT * FROM (${input.sql}) WHERE ${context.condition(step.condition)}`,
      };
    }
    case 'values':
      return writeValues(step, context);
    case 'elements':
      return writeElements(step, context);
    case 'join':
      return writeJoin(step, context);
    case 'aggregate':
      return writeAggregate(step, context);
    case 'window':
      return writeWindow(step, context);
    case 'distinct':
      return writeDistinct(step, context);
    case 'sort':
      return writeSort(step, context);
    case 'set':
      return writeStack(step, context);
    case 'unpivot':
      return writeUnpivot(step, context);
  }
}
function writeInput(relation, context) {
  const source = context.sources.find(({ input }) => input.relations.includes(relation));
  if (!source) throw new Error('The operator has no input table.');
  const { input } = source;
  const reads = source.reads.filter((read) => read.relation === relation);
  const origins = (context.options.origins ?? []).flatMap((origin, index) =>
    origin === input ? `g${index}` : [],
  );
  const items = [
    ...reads.map(({ column, place }) =>
      context.define(column, { text: `v${place}`, type: input.columns[place]?.type }),
    ),
    `${mark(context.options.ties === 'last' ? '-r' : 'r')} AS o`,
    ...origins.map((name) => `[r] AS ${name}`),
  ];
  return {
    sql: select(items, `FROM ${input.table}`),
    columns: reads.map(({ column }) => column),
    origins,
  };
}
/** The value of the alternative that `n` numbers. */
function numbered(alternatives) {
  const [only = NULL] = alternatives;
  if (alternatives.length <= 1 || alternatives.every(({ type }) => !type)) return only;
  const type = commonTypeOf(alternatives);
  const branches = alternatives.map(
    (each, index) => `WHEN ${index} THEN ${coerce(each, type).text}`,
  );
  return { text: `CASE n ${branches.join(' ')} END`, type };
}
function counting(count) {
  return `(SELECT unnest(range(${count})) AS n)`;
}
function writeValues({ columns: all, rows }, context) {
  const columns = all.filter((column) => context.isLive(column));
  const items = columns.map((column) => {
    const cells = rows.map((row) => row[all.indexOf(column)]);
    return context.define(
      column,
      numbered(cells.map((cell) => (cell ? context.value(cell) : NULL))),
    );
  });
  return {
    sql: select([...items, `${mark('n')} AS o`], `FROM ${counting(rows.length)}`),
    columns,
    origins: [],
  };
}
function writeElements({ list, element, positions, others }, context) {
  const given = context.value(list);
  const { text, type } = isList(given.type) ? given : coerce(given, 'VARCHAR[]');
  const values = [
    [element, { text: 'e', type: elementOf(type) }],
    ...positions.map(({ column, first }) => [column, { text: `n + ${first}`, type: 'BIGINT' }]),
    ...others.map((column) => [column, NULL]),
  ];
  const live = values.filter(([column]) => context.isLive(column));
  const items = [
    ...live.map(([column, value]) => context.define(column, value)),
    `${mark('n')} AS o`,
  ];
  const from = `FROM (SELECT unnest(l) AS e, unnest(range(len(l))) AS n FROM (SELECT ${text} AS l))`;
  return { sql: select(items, from), columns: live.map(([column]) => column), origins: [] };
}
function writeAggregate(step, context) {
  const input = context.rows(step.input);
  const keys = computed(step.keys, context);
  const names = keys.columns.map(context.nameOf);
  const measures = step.measures.filter(({ column }) => context.isLive(column));
  const items = measures.map((call) =>
    context.define(call.column, groupingOf(call, step, context) ?? writeMeasure(call, context)),
  );
  const sets = step.sets?.map((set) => `(${set.map((index) => names[index]).join(', ')})`);
  const grouping = sets
    ? `GROUP BY GROUPING SETS (${sets.join(', ')})`
    : names.length > 0
      ? `GROUP BY ${names.join(', ')}`
      : '';
  const order =
    sets && `concat(min(o), ${names.map((name) => `grouping(${name})`).join(', ') || "''"})`;
  const from = `FROM (${select(['*', ...keys.items], `FROM (${input.sql})`)}) ${grouping}`;
  return {
    sql: select([...names, ...items, ...folded(input.origins, order)], from),
    columns: [...keys.columns, ...measures.map(({ column }) => column)],
    origins: input.origins,
  };
}
function groupingOf({ name, arguments: operands }, { keys, sets }, context) {
  if (name !== 'grouping' && name !== 'grouping_id') return undefined;
  const keyOf = (operand) => {
    const { text } = context.value(operand);
    return keys.find((key) => context.value(key.expression).text === text);
  };
  const names = operands.flatMap((operand) => keyOf(operand)?.column ?? []).map(context.nameOf);
  return {
    text: `CAST(${sets && names.length > 0 ? `grouping(${names.join(', ')})` : 0} AS BIGINT)`,
    type: 'BIGINT',
  };
}
function writeWindow(step, context) {
  // One call may read another, through a select alias.
  let rows = context.rows(step.input);
  let waiting = step.calls.filter(({ column }) => context.isLive(column));
  while (waiting.length > 0) {
    const pending = new Set(waiting.map(({ column }) => column));
    const ready = waiting.filter(
      (call, index) =>
        index === 0 ||
        !expressionsOfCall(call)
          .flatMap(columnsIn)
          .some((column) => pending.has(column)),
    );
    const items = ready.map((call) => context.define(call.column, writeMeasure(call, context)));
    rows = {
      ...rows,
      sql: select(['*', ...items], `FROM (${rows.sql})`),
      columns: [...rows.columns, ...ready.map(({ column }) => column)],
    };
    waiting = waiting.filter((call) => !ready.includes(call));
  }
  return rows;
}
function writeDistinct({ input, on }, context) {
  const rows = context.rows(input);
  if (!on) return withoutDuplicates(rows, context);
  const partition = on.expressions.map((each) => context.value(each).text).join(', ');
  const order = [...on.order.map((item) => context.ordering(item)), 'o'].join(', ');
  return {
    ...rows,
    sql: `SELECT * FROM (${rows.sql}) QUALIFY row_number() OVER (PARTITION BY ${partition} ORDER BY ${order}) = 1`,
  };
}
function writeSort({ input, order, limit, offset }, context) {
  const rows = context.rows(input);
  const keys = [...order.map((item) => context.ordering(item)), 'o'].join(', ');
  const items = [...rows.columns.map(context.nameOf), `${mark('n')} AS o`, ...rows.origins];
  const kept =
    limit?.count === undefined ? '' : ` WHERE n > ${offset} AND n <= ${offset + limit.count}`;
  return {
    ...rows,
    sql: select(
      items,
      `FROM (SELECT *, row_number() OVER (ORDER BY ${keys}) AS n FROM (${rows.sql}))${kept}`,
    ),
  };
}
function writeUnpivot({ input, kept, label, labels = [], cells, includeNulls }, context) {
  const rows = context.rows(input);
  const live = kept.filter(({ column }) => context.isLive(column));
  const items = [
    ...live.map(({ column, source }) => context.define(column, context.column(source))),
    context.define(
      label,
      numbered(labels.map((text) => ({ text: quoteText(text), type: 'VARCHAR' }))),
    ),
    ...cells.map(({ column, sources }) =>
      context.define(column, numbered(sources.map((source) => context.column(source)))),
    ),
    `o || ${mark('n')} AS o`,
    ...rows.origins,
  ];
  const sql = select(items, `FROM (${rows.sql}), ${counting(labels.length)}`);
  const present = cells.map(({ column }) => `${context.nameOf(column)} IS NOT NULL`).join(' OR ');
  return {
    sql: includeNulls ? sql : `SELECT * FROM (${sql}) WHERE ${present}`,
    columns: [...live.map(({ column }) => column), label, ...cells.map(({ column }) => column)],
    origins: rows.origins,
  };
}
