import type { Cell } from '../../../../shared/src/witness';
import type { Layout } from '../layout';
import { isAllowed, type Data, type Table } from '../tables';
import type { Aim } from './aim';
import { chase } from './chase';
import { Choices } from './choices';
import { rootOf, Sketch, type SketchRow } from './sketch';
import { Tracer } from './tracer';
import { valuesOf } from './values';

/** Input rows that respect every fact, and may do the damage. */
export interface Candidate {
  readonly data: Data;
  readonly blamed: ReadonlySet<readonly Cell[]>;
  /** The rows that the damage may not need. */
  readonly spare: readonly (readonly Cell[])[];
  /** The columns that a condition on the way speaks of. */
  readonly touched: ReadonlySet<Table['columns'][number]>;
}

/** Sketching runs no SQL, so many can be drawn for each one that is tried. */
const SEEDS = 120;
/** Fewer are drawn of a large query, since nothing else can run meanwhile. */
const MAX_WORK = 10_000;
/** More rows than this would take too long to compare in pairs, and to shrink. */
const MAX_SKETCHED_ROWS = 60;

/** The likeliest first: those that meet every demand, then those that miss the fewest. */
export function* candidatesFor(
  tables: readonly Table[],
  aims: readonly (readonly [Layout, Aim])[],
): Generator<Candidate> {
  const seen = new Set<string>();
  const doubtful: { sketch: Sketch; conflicts: number }[] = [];
  function* finished(sketch: Sketch): Generator<Candidate> {
    const candidate = candidateOf(sketch, tables);
    const text = candidate && JSON.stringify([...candidate.data.values()]);
    if (!candidate || !text || seen.has(text)) return;
    seen.add(text);
    yield candidate;
  }
  for (let seed = 0, work = 0; seed < SEEDS && work < MAX_WORK; seed++) {
    const sketch = new Sketch(new Choices(seed));
    let conflicts = 0;
    for (const [layout, aim] of aims) {
      const tracer = new Tracer(sketch, layout, aim);
      tracer.trace(layout.root);
      conflicts += tracer.conflicts.length;
    }
    work += sketch.steps + sketch.rows.length ** 2;
    if (sketch.rows.length > MAX_SKETCHED_ROWS) continue;
    if (conflicts === 0) yield* finished(sketch);
    else doubtful.push({ sketch, conflicts });
  }
  for (const { sketch } of doubtful.sort((a, b) => a.conflicts - b.conflicts))
    yield* finished(sketch);
}

function candidateOf(sketch: Sketch, tables: readonly Table[]): Candidate | undefined {
  const rows = chase(sketch, tables);
  if (!rows) return undefined;
  const values = valuesOf(sketch, rows);
  const where = (test: (row: SketchRow) => boolean) =>
    values.filter((_, index) => rows[index] && test(rows[index]));
  const data = new Map(tables.map((table) => [table, where((row) => row.table === table)]));
  if (!isAllowed(data)) return undefined;
  const nulled = where(
    ({ blamed, cells }) => blamed && cells.some((it) => it.touched && rootOf(it).pin === null),
  );
  // A table's only row cannot be spared, nor can the one pair that tells two result rows apart.
  const needed = tables.map((table) => where((row) => row.table === table && row.needed));
  const isOnePair = needed.filter(({ length }) => length > 1).flat().length === 2;
  const kept = needed.filter(({ length }) => length === 1 || isOnePair).flat();
  const touched = rows.flatMap(({ cells }) => cells.filter((cell) => cell.touched));
  return {
    data,
    blamed: new Set(nulled.length > 0 ? nulled : where(({ blamed }) => blamed)),
    spare: values.filter((row) => !kept.includes(row)),
    touched: new Set(touched.map(({ column }) => column)),
  };
}
