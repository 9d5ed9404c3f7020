/** Far enough above the surrogates, and below the last code point, to count both ways. */
const MIDDLE_CODE_POINT = 600000;
/** One character that sorts as the number does. */
export function mark(number) {
  return `chr(CAST(${MIDDLE_CODE_POINT} + ${number} AS INTEGER))`;
}
export function select(items, rest) {
  return `SELECT ${items.join(', ')} ${rest}`;
}
/** What rows that are folded into one keep of their order and origins. */
export function folded(origins, order = "coalesce(min(o), '')") {
  return [`${order} AS o`, ...origins.map((name) => `flatten(list(${name})) AS ${name}`)];
}
export function withoutDuplicates(rows, context) {
  const names = rows.columns.map(context.nameOf);
  const sql = select(
    [...names, ...folded(rows.origins)],
    `FROM (${rows.sql}) ${names.length > 0 ? `GROUP BY ${names.join(', ')}` : 'HAVING count(*) > 0'}`,
  );
  return { ...rows, sql };
}
/** The live items, as select items and as columns. */
export function computed(items, context) {
  const live = items.filter(({ column }) => context.isLive(column));
  return {
    items: live.map(({ column, expression }) => context.define(column, context.value(expression))),
    columns: live.map(({ column }) => column),
  };
}
