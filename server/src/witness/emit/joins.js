import { partsOf } from '../../plan/walk';
import { computed, select } from './rows';
export function writeJoin(join, context) {
  const left = context.rows(join.left);
  const right = context.rows(join.right);
  const condition = join.condition ? context.condition(join.condition) : 'TRUE';
  const matches = `SELECT * FROM (${right.sql}) WHERE ${condition}`;
  if (join.type === 'semi' || join.type === 'anti') {
    const not = join.type === 'anti' ? 'NOT ' : '';
    return { ...left, sql: `SELECT * FROM (${left.sql}) WHERE ${not}EXISTS (${matches})` };
  }
  const origins = [...new Set([...left.origins, ...right.origins])];
  const originOf = (name) => {
    const sides = [
      ...(left.origins.includes(name) ? [`a.${name}`] : []),
      ...(right.origins.includes(name) ? [`b.${name}`] : []),
    ];
    return `${sides.length > 1 ? `list_concat(${sides.join(', ')})` : sides.join()} AS ${name}`;
  };
  const merged = computed(join.merged, context);
  const passed = [...left.columns, ...right.columns];
  const items = [
    ...passed.map(context.nameOf),
    ...merged.items,
    "coalesce(a.o, '~') || coalesce(b.o, '~') AS o",
    ...origins.map(originOf),
  ];
  // DuckDB's outer joins take no subquery in their condition, and its lateral ones only a comparison.
  const hasSubquery =
    join.condition !== undefined && partsOf(join.condition).some(({ kind }) => kind === 'subquery');
  const isLateral =
    (join.lateral || hasSubquery) &&
    (join.type === 'inner' || join.type === 'left') &&
    !join.nearest;
  const keywords = `${join.nearest ? 'ASOF ' : ''}${join.type.toUpperCase()} JOIN`;
  const joined = isLateral ? `LATERAL (${matches}) b ON TRUE` : `(${right.sql}) b ON ${condition}`;
  return {
    sql: select(items, `FROM (${left.sql}) a ${keywords} ${joined}`),
    columns: [...passed, ...merged.columns],
    origins,
  };
}
