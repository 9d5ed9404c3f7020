import type { MemoOptions } from '../../project/host';

/**
 * Memoised steps that know what they read. A changed input marks every step after it as suspect;
 * a suspect step runs again only when it is asked for and something that it read really differs.
 */
export class Memos {
  private revision = 0;
  /** What the running steps have read so far, the innermost last. */
  private readonly trail: Cell[] = [];
  /** The mark of the innermost running step, or `UNTRACKED`. */
  private reader = UNTRACKED;
  private marks = UNTRACKED;
  private readonly tables: ReadonlyMap<unknown, Cell>[] = [];
  /** Whether cells know their readers. Most commands change nothing, and so never need that. */
  private isLinked = false;
  /** The cells that lost their last reader, and the revision in which they did, oldest first. */
  private readonly orphans = new Map<Cell, number>();

  step<Key, Value>(
    compute: (key: Key) => Value,
    options: MemoOptions<Key, Value> = {},
  ): Step<Key, Value> {
    const cells = new Map<Key, Cell>();
    this.tables.push(cells);
    const recipe = { compute, equal: options.equal ?? Object.is, cells } as Recipe;
    const step = (key: Key): Value => {
      let cell = cells.get(key);
      if (!cell) {
        cell = newCell(recipe, key);
        cells.set(key, cell);
      }
      if (this.reader === UNTRACKED) cell.isAsked = true;
      else if (cell.mark !== this.reader) {
        cell.mark = this.reader;
        this.trail.push(cell);
      }
      if (cell.state === 'running') {
        if (!options.reentered) throw new Error(`the step for ${String(key)} needs its own result`);
        return options.reentered(key);
      }
      if (cell.state !== 'current') this.refresh(cell);
      if (cell.threw) throw cell.value;
      return cell.value as Value;
    };
    return Object.assign(step, {
      forget: (key: Key) => this.forget(cells.get(key)),
      keys: () => [...cells.keys()],
      isCurrent: (key: Key) => cells.get(key)?.state === 'current',
    });
  }

  /** Runs steps without making the present one depend on them. */
  untracked<Result>(work: () => Result): Result {
    const outer = this.reader;
    this.reader = UNTRACKED;
    try {
      return work();
    } finally {
      this.reader = outer;
    }
  }

  private forget(cell: Cell | undefined): void {
    if (!this.isLinked) this.linkAll();
    if (!cell) return;
    this.revision += 1;
    cell.state = 'stale';
    const queue = [cell];
    for (const each of queue) {
      for (const reader of each.readers ?? []) {
        if (reader.state !== 'current') continue;
        reader.state = 'suspect';
        queue.push(reader);
      }
    }
    this.dropOrphans();
  }

  /** Or else each name that was ever typed would keep its look-up. No step is running now. */
  private dropOrphans(): void {
    for (const [cell, since] of this.orphans) {
      if (this.revision - since < KEPT_REVISIONS) return;
      this.orphans.delete(cell);
      if (!isOrphan(cell)) continue;
      cell.recipe.cells.delete(cell.key);
      for (const read of cell.reads) this.removeReader(read, cell);
    }
  }

  private refresh(cell: Cell): void {
    if (cell.state === 'current') return;
    const suspect = cell.state === 'suspect';
    cell.state = 'running';
    try {
      if (!suspect || this.readsDiffer(cell)) this.run(cell);
      cell.checkedAt = this.revision;
      cell.state = 'current';
    } finally {
      if (cell.state === 'running') cell.state = 'stale';
    }
  }

  // In the order they were read: a later read may make sense only if the earlier ones still hold.
  private readsDiffer(cell: Cell): boolean {
    for (const read of cell.reads) {
      if (read.state === 'running') return true;
      this.refresh(read);
      if (read.changedAt > cell.checkedAt) return true;
    }
    return false;
  }

  private run(cell: Cell): void {
    const outer = this.reader;
    const from = this.trail.length;
    this.reader = ++this.marks;
    let value: unknown;
    let threw = false;
    try {
      value = cell.recipe.compute(cell.key);
    } catch (error) {
      value = error;
      threw = true;
    }
    this.reader = outer;
    const reads = this.takeReads(from);
    if (this.isLinked) this.relink(cell, reads);
    cell.reads = reads;
    const isComparable = cell.changedAt >= 0 && !threw && !cell.threw;
    if (isComparable && cell.recipe.equal(cell.value, value)) return;
    cell.value = value;
    cell.threw = threw;
    cell.changedAt = this.revision;
  }

  /** An inner step overwrites marks, so the trail may hold a cell more than once. */
  private takeReads(from: number): readonly Cell[] {
    const { trail } = this;
    if (trail.length === from) return NO_CELLS;
    const seen = ++this.marks;
    let end = from;
    for (let index = from; index < trail.length; index++) {
      const read = trail[index];
      if (!read || read.mark === seen) continue;
      read.mark = seen;
      trail[end++] = read;
    }
    const reads = trail.slice(from, end);
    while (trail.length > from) trail.pop();
    return reads;
  }

  private linkAll(): void {
    this.isLinked = true;
    for (const cells of this.tables) {
      for (const cell of cells.values()) for (const read of cell.reads) addReader(read, cell);
    }
  }

  /** Makes a cell a reader of just these cells. */
  private relink(cell: Cell, reads: readonly Cell[]): void {
    const earlier = ++this.marks;
    for (const read of cell.reads) read.mark = earlier;
    for (const read of reads) {
      if (read.mark === earlier) read.mark = UNTRACKED;
      else addReader(read, cell);
    }
    for (const read of cell.reads) if (read.mark === earlier) this.removeReader(read, cell);
  }

  private removeReader(cell: Cell, reader: Cell): void {
    cell.readers?.splice(cell.readers.lastIndexOf(reader), 1);
    if (!isOrphan(cell)) return;
    this.orphans.delete(cell);
    this.orphans.set(cell, this.revision);
  }
}

export interface Step<Key, Value> {
  (key: Key): Value;
  /** Says that the world outside changed for this key. Never call it from within a step. */
  forget(key: Key): void;
  keys(): Key[];
  isCurrent(key: Key): boolean;
}

/** A half-typed file reads little for a while. What it read before is there when it is whole. */
export const KEPT_REVISIONS = 100;

const UNTRACKED = 0;
const NO_CELLS: readonly Cell[] = [];

interface Recipe {
  readonly compute: (key: unknown) => unknown;
  readonly equal: (before: unknown, after: unknown) => boolean;
  readonly cells: Map<unknown, Cell>;
}

/** A large project has hundreds of thousands, so a cell holds no set and no closure. */
interface Cell {
  readonly recipe: Recipe;
  readonly key: unknown;
  state: 'stale' | 'suspect' | 'running' | 'current';
  value: unknown;
  threw: boolean;
  changedAt: number;
  checkedAt: number;
  reads: readonly Cell[];
  readers: Cell[] | undefined;
  /** From outside any step, by a caller that may ask again. */
  isAsked: boolean;
  /** The last pass that met this cell. Marking cells stands in for a set of them. */
  mark: number;
}

/** A cell that reads nothing is an input: it alone knows what a file held before it changed. */
function isOrphan({ readers, isAsked, reads }: Cell): boolean {
  return !readers?.length && !isAsked && reads.length > 0;
}

/** `push` reserves room for this many more, and most cells have only two or three readers. */
const SPARE_ROOM = 16;

function addReader(cell: Cell, reader: Cell): void {
  if (cell.readers && cell.readers.length >= SPARE_ROOM) cell.readers.push(reader);
  else cell.readers = cell.readers ? cell.readers.concat([reader]) : [reader];
}

function newCell(recipe: Recipe, key: unknown): Cell {
  return {
    recipe,
    key,
    state: 'stale',
    value: undefined,
    threw: false,
    changedAt: -1,
    checkedAt: -1,
    reads: NO_CELLS,
    readers: undefined,
    isAsked: false,
    mark: UNTRACKED,
  };
}
