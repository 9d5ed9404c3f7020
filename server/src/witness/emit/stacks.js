import { mark, select, withoutDuplicates } from './rows';
import { coerce, commonTypeOf, NULL } from './types';
/** UNION, INTERSECT and EXCEPT. */
export function writeStack({ operator, all, arms, items }, context) {
  const inputs = arms.map((arm) => context.rows(arm));
  const live = items.filter(({ column }) => context.isLive(column));
  const columns = live.map(({ column }) => column);
  const cells = live.map(({ column, values }) => {
    const written = values.map((value) => context.value(value));
    return { column, written, type: commonTypeOf(written) };
  });
  const origins = [
    ...new Set(
      (operator === 'union' ? inputs : inputs.slice(0, 1)).flatMap((input) => input.origins),
    ),
  ];
  const selects = inputs.map((input, index) =>
    select(
      [
        ...cells.map(({ column, written, type }) =>
          context.define(column, coerce(written[index] ?? NULL, type)),
        ),
        `${mark(String(index))} || o AS o`,
        ...origins.map((name) =>
          input.origins.includes(name) ? name : `CAST(NULL AS BIGINT[]) AS ${name}`,
        ),
      ],
      `FROM (${input.sql})`,
    ),
  );
  const names = columns.map(context.nameOf);
  const sql =
    operator === 'union'
      ? selects.join('\nUNION ALL ')
      : selects.reduce((kept, other) => sifted(kept, other, names, operator === 'except', all));
  const rows = { sql, columns, origins };
  return all ? rows : withoutDuplicates(rows, context);
}
/** The rows of `kept` that are, or are not, in `other`. With `all`, each there answers for one here. */
function sifted(kept, other, names, excepts, all) {
  const partition = names.length > 0 ? `PARTITION BY ${names.join(', ')} ` : '';
  const counted = (sql) =>
    `(SELECT *, ${all ? `row_number() OVER (${partition}ORDER BY o)` : '1'} AS n FROM (${sql}))`;
  const equal = ['n', ...names]
    .map((name) => `a.${name} IS NOT DISTINCT FROM b.${name}`)
    .join(' AND ');
  return `SELECT a.* EXCLUDE (n) FROM ${counted(kept)} a ${excepts ? 'ANTI' : 'SEMI'} JOIN ${counted(other)} b ON ${equal}`;
}
