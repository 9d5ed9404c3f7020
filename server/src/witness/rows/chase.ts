import { agreedBy, nullWith, referencesOf, same, type Table } from '../tables';
import { rootOf, type Sketch, type SketchRow, type Unknown } from './sketch';

/** Each round can add a referenced row, and a table that refers to itself could go on for ever. */
const MAX_ROUNDS = 8;

/**
 * Makes a sketch respect its tables' facts: rows that share a key become one, dependent columns
 * agree, and every reference gets its row. Undefined if that contradicts the sketch.
 */
export function chase(sketch: Sketch, tables: readonly Table[]): SketchRow[] | undefined {
  const merged = new Set<SketchRow>();
  const live = () => sketch.rows.filter((row) => !merged.has(row));
  const state = { changed: true, broken: false };
  const unify = (a: Unknown | undefined, b: Unknown | undefined): void => {
    if (!a || !b || agree(a, b)) return;
    state.changed = true;
    if (!sketch.unify(a, b)) state.broken = true;
  };
  for (let round = 0; state.changed && !state.broken && round < MAX_ROUNDS; round++) {
    state.changed = false;
    for (const row of live()) {
      const { table, cells } = row;
      const byValue = new Map<number | undefined, Unknown>();
      cells.forEach((cell, position) => {
        const value = cell.column.facts?.value;
        if (value !== undefined) unify(byValue.get(value), cell);
        byValue.set(value, cell);
        if (rootOf(cell).pin !== null) return;
        for (const other of nullWith(table, position).flatMap((at) => cells[at] ?? []))
          if (!sketch.pin(other, null)) state.broken = true;
      });
      for (const earlier of live()) {
        if (earlier === row) break;
        if (earlier.table !== table) continue;
        const agreed = agreedBy(table, [pinsOf(earlier), pinsOf(row)], (at) =>
          agree(earlier.cells[at], cells[at]),
        );
        const isSameRow = agreed.has(table.facts.row);
        cells.forEach((cell, at) => {
          if (isSameRow || agreed.has(cell.column.facts?.value ?? -1))
            unify(earlier.cells[at], cell);
        });
        if (!isSameRow) continue;
        earlier.blamed ||= row.blamed;
        earlier.needed ||= row.needed;
        earlier.cells.forEach((cell, at) => (cell.touched ||= cells[at]?.touched ?? false));
        merged.add(row);
        break;
      }
      for (const { from, target, to } of merged.has(row) ? [] : referencesOf(table, tables)) {
        const cell = cells[from];
        if (!cell || rootOf(cell).pin === null) continue;
        const rows = live().filter((each) => each.table === target);
        if (rows.some((each) => agree(each.cells[to], cell))) continue;
        // A cell that no condition speaks of may as well point at a row that is there.
        const isIdle = !cell.touched && rootOf(cell) === cell && !sketch.choices.sometimes(0.3);
        const there = isIdle ? rows[0]?.cells[to] : undefined;
        if (there && sketch.any([() => sketch.unify(there, cell)])) state.changed = true;
        else unify(sketch.addRow(target).cells[to], cell);
      }
    }
  }
  return state.broken ? undefined : live();
}

function pinsOf({ cells }: SketchRow) {
  return cells.map((cell) => rootOf(cell).pin);
}

function agree(first: Unknown | undefined, second: Unknown | undefined): boolean {
  if (!first || !second) return false;
  const [a, b] = [rootOf(first), rootOf(second)];
  return a === b || (a.pin !== undefined && same(a.pin, b.pin));
}
