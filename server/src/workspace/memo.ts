import type { MemoOptions } from '../project/host';

/**
 * Memoised steps that know what they read. A changed input marks every step after it as suspect;
 * a suspect step runs again only when it is asked for and something that it read really differs.
 */
export class Memos {
  private revision = 0;
  private reads: Set<Cell> | undefined;

  step<Key, Value>(
    compute: (key: Key) => Value,
    options: MemoOptions<Key, Value> = {},
  ): Step<Key, Value> {
    const cells = new Map<Key, Cell>();
    const equal = (options.equal ?? Object.is) as Cell['equal'];
    const step = (key: Key): Value => {
      let cell = cells.get(key);
      if (!cell) {
        cell = newCell(() => compute(key), equal);
        cells.set(key, cell);
      }
      this.reads?.add(cell);
      if (cell.state === 'running') {
        if (!options.reentered) throw new Error(`the step for ${String(key)} needs its own result`);
        return options.reentered(key);
      }
      this.refresh(cell);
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
    const outer = this.reads;
    this.reads = undefined;
    try {
      return work();
    } finally {
      this.reads = outer;
    }
  }

  private forget(cell: Cell | undefined): void {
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
    const outer = this.reads;
    const reads = new Set<Cell>();
    this.reads = reads;
    let value: unknown;
    let threw = false;
    try {
      value = cell.compute();
    } catch (error) {
      value = error;
      threw = true;
    }
    this.reads = outer;
    for (const read of cell.reads) if (!reads.has(read)) read.readers?.delete(cell);
    for (const read of reads) (read.readers ??= new Set()).add(cell);
    cell.reads = [...reads];
    if (cell.changedAt >= 0 && !threw && !cell.threw && cell.equal(cell.value, value)) return;
    cell.value = value;
    cell.threw = threw;
    cell.changedAt = this.revision;
  }
}

export interface Step<Key, Value> {
  (key: Key): Value;
  /** Says that the world outside changed for this key. Never call it from within a step. */
  forget(key: Key): void;
  keys(): Key[];
  isCurrent(key: Key): boolean;
}

interface Cell {
  readonly compute: () => unknown;
  readonly equal: (before: unknown, after: unknown) => boolean;
  state: 'stale' | 'suspect' | 'running' | 'current';
  value: unknown;
  threw: boolean;
  changedAt: number;
  checkedAt: number;
  reads: readonly Cell[];
  readers: Set<Cell> | undefined;
}

function newCell(compute: Cell['compute'], equal: Cell['equal']): Cell {
  return {
    compute,
    equal,
    state: 'stale',
    value: undefined,
    threw: false,
    changedAt: -1,
    checkedAt: -1,
    reads: [],
    readers: undefined,
  };
}
