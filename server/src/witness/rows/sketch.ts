import type { Cell } from '../../../../shared/src/witness';
import { verdictOf } from '../../facts/nullability';
import { membersOf, same, type Table, type TableColumn } from '../tables';
import type { Choices } from './choices';
import { scaleOf } from './scale';

/** A cell whose value is still open. Cells that must be equal share a representative. */
export interface Unknown {
  readonly column: TableColumn;
  parent: Unknown | undefined;
  /** Null for NULL. */
  pin: Cell | undefined;
  required: boolean;
  members: readonly Cell[] | undefined;
  excluded: readonly Cell[];
  /** What a cast or a function on the way needs its text to look like. */
  form: Form | undefined;
  /** A condition speaks of it. */
  touched: boolean;
}

export type Form = 'number' | 'date' | 'upper';

export interface SketchRow {
  readonly table: Table;
  readonly cells: readonly Unknown[];
  /** It is among the rows that do the damage. */
  blamed: boolean;
  /** The result's row is made of it. */
  needed: boolean;
}

/** `high` is at least `low` plus `gap`, which counts days for a date. */
export interface Bound {
  readonly low: Unknown | Cell;
  readonly high: Unknown | Cell;
  readonly gap: number;
}

/** Nested CASEs, and CTEs that read each other twice, unfold exponentially: this ends a sketch. */
const MAX_STEPS = 3000;

/** Input rows and what is demanded of their cells. A demand that cannot be met gives false. */
export class Sketch {
  readonly rows: SketchRow[] = [];
  readonly bounds: Bound[] = [];
  readonly differences: (readonly [Unknown, Unknown])[] = [];
  /** Cells that hold the concatenation of others. */
  readonly joined: { readonly whole: Unknown; readonly parts: readonly (Unknown | Cell)[] }[] = [];
  private readonly undo: (() => void)[] = [];
  /** The operators visited and the alternatives tried. */
  steps = 0;

  constructor(readonly choices: Choices) {}

  /** Whether there is room for one more step. */
  spend(): boolean {
    return ++this.steps <= MAX_STEPS;
  }

  /** Meets the first alternative that can be met, and leaves no trace of the others. */
  any(alternatives: readonly (() => boolean)[]): boolean {
    for (const alternative of alternatives) {
      if (!this.spend()) return false;
      const mark = this.undo.length;
      if (alternative()) return true;
      while (this.undo.length > mark) this.undo.pop()?.();
    }
    return false;
  }

  set<Target, Key extends keyof Target>(target: Target, key: Key, value: Target[Key]): true {
    const old = target[key];
    this.undo.push(() => (target[key] = old));
    target[key] = value;
    return true;
  }

  add<Item>(list: Item[], item: Item): true {
    this.undo.push(() => list.pop());
    list.push(item);
    return true;
  }

  addRow(table: Table): SketchRow {
    const guarded = table.facts.guards.flatMap(({ sets }) => sets);
    const cells = table.columns.map((column): Unknown => {
      const { facts } = column;
      const set = facts?.set ?? guarded.find(({ value }) => value === facts?.value)?.set;
      const members = set && membersOf(set);
      return {
        column,
        parent: undefined,
        pin: members?.length === 0 ? null : undefined,
        required: facts !== undefined && verdictOf(facts.nullability) === 'never',
        members: members ?? (column.type === 'BOOLEAN' ? [true, false] : undefined),
        excluded: [],
        form: undefined,
        touched: false,
      };
    });
    const row = { table, cells, blamed: false, needed: false };
    this.add(this.rows, row);
    return row;
  }

  require(cell: Unknown): boolean {
    const root = rootOf(cell);
    return root.pin !== null && this.set(root, 'required', true);
  }

  pin(cell: Unknown, value: Cell): boolean {
    const root = rootOf(cell);
    if (root.pin !== undefined) return same(root.pin, value);
    if (value === null) return !root.required && this.set(root, 'pin', null);
    return admits(root, value) && this.isWithinBounds(root, value) && this.set(root, 'pin', value);
  }

  exclude(cell: Unknown, value: Cell): boolean {
    const root = rootOf(cell);
    if (root.pin !== undefined) return !same(root.pin, value);
    this.set(root, 'excluded', [...root.excluded, value]);
    return root.members?.some((member) => admits(root, member)) ?? true;
  }

  unify(first: Unknown, second: Unknown): boolean {
    const [a, b] = [rootOf(first), rootOf(second)];
    if (a === b) return true;
    const isPair = (x: Unknown, y: Unknown) => rootOf(x) === a && rootOf(y) === b;
    if (this.differences.some(([x, y]) => isPair(x, y) || isPair(y, x))) return false;
    const members = a.members?.filter((member) => admits(b, member)) ?? b.members;
    if (members?.length === 0 && b.pin !== null) return false;
    this.set(b, 'parent', a);
    this.set(a, 'members', members);
    this.set(a, 'form', a.form ?? b.form);
    return (
      (!b.required || this.require(a)) &&
      (b.pin === undefined
        ? a.pin === undefined || a.pin === null || admits(b, a.pin)
        : this.pin(a, b.pin)) &&
      b.excluded.every((value) => this.exclude(a, value))
    );
  }

  separate(first: Unknown, second: Unknown): boolean {
    const [a, b] = [rootOf(first), rootOf(second)];
    if (a === b) return false;
    if (a.pin !== undefined) return this.exclude(b, a.pin);
    return b.pin === undefined ? this.add(this.differences, [a, b]) : this.exclude(a, b.pin);
  }

  bound(bound: Bound): boolean {
    const { low, high, gap } = bound;
    if (isUnknown(low) && isUnknown(high) && rootOf(low) === rootOf(high)) return gap <= 0;
    return mayHold(bound, (cell) => rootOf(cell).pin) && this.add(this.bounds, bound);
  }

  private isWithinBounds(root: Unknown, value: Cell): boolean {
    const valueOf = (cell: Unknown) => (rootOf(cell) === root ? value : rootOf(cell).pin);
    return this.bounds.every((bound) => mayHold(bound, valueOf));
  }
}

export function rootOf(cell: Unknown): Unknown {
  let root = cell;
  while (root.parent) root = root.parent;
  return root;
}

export function isUnknown(end: Unknown | Cell): end is Unknown {
  return typeof end === 'object' && end !== null;
}

export function admits({ members, excluded }: Unknown, value: Cell): boolean {
  const isIt = (each: Cell) => same(each, value);
  return !excluded.some(isIt) && (members?.some(isIt) ?? true);
}

function mayHold({ low, high, gap }: Bound, valueOf: (cell: Unknown) => Cell | undefined) {
  const [from, to] = [low, high].map((end) => scaleOf(isUnknown(end) ? valueOf(end) : end));
  return from === undefined || to === undefined || to >= from + gap;
}
