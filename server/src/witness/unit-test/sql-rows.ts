import type { Cell, WitnessTable } from '../../../../shared/src/witness';
import { familyOf, typeText } from '../../facts/data-types';
import type { Summary } from '../../facts/facts';
import { columnFinder } from '../../facts/names';
import { columnName } from '../../project/statements';
import type { Dialect } from '../../sql/dialects';

/** A parent's rows as a query. It has all the parent's columns, since the model may name any. */
export function rowsAsSql(
  table: WitnessTable | undefined,
  parent: Summary | undefined,
  dialect: Dialect,
): string {
  const given = (table?.columns ?? []).map((name, index) => ({ name, quoted: false, index }));
  const known = parent?.columns ?? [];
  const [findGiven, findKnown] = [columnFinder(given), columnFinder(known)];
  const names = [...known, ...given.filter(({ name }) => !findKnown(name))].map(({ name }) => name);
  const select = (row: readonly Cell[]) => {
    const items = names.map((name) => {
      const column = findKnown(name);
      const cell = row[findGiven(name)?.index ?? -1] ?? null;
      const value = literalOf(cell, dialect);
      // A cast to a text type of no length would cut the text short on some warehouses.
      const isText = typeof cell === 'string' && familyOf(column?.type) === 'text';
      const type = column?.type ? typeText(column.type) : timeTypeOf(cell);
      const isQuoted = column?.quoted === true || columnName(name) === undefined;
      const { quote } = dialect;
      const alias = isQuoted ? quote + name.replaceAll(quote, quote + quote) + quote : name;
      return `${type === undefined || isText ? value : `cast(${value} as ${type})`} as ${alias}`;
    });
    return `select ${items.join(', ') || '1 as one'}`;
  };
  return table?.rows.map(select).join(' union all ') || `${select([])} limit 0`;
}

function literalOf(cell: Cell, { backslashEscapes }: Dialect): string {
  if (typeof cell !== 'string') return String(cell);
  return `'${backslashEscapes ? cell.replace(/['\\]/g, '\\$&') : cell.replaceAll("'", "''")}'`;
}

function timeTypeOf(cell: Cell): string | undefined {
  const match = typeof cell === 'string' && /^\d{4}-\d\d-\d\d([ T]\d\d:[\d:.]+)?$/.exec(cell);
  return match ? (match[1] ? 'timestamp' : 'date') : undefined;
}
