import type { Dialect } from '../../sql/dialects';
import type { Span } from '../../text/span';
import type { Column } from '../expression';
import type { Copy, Relation } from '../plan';
import type { PlanBuilder } from './builder';
import { keyOf, NameMap, type Spelling } from './names';

/** An operator, and the columns that a query can name in its output. */
export interface Bound {
  readonly relation: Relation;
  readonly listing: Listing;
}

/** If a name exists, whether it is `certain` which relation it starts in. */
export type Reach = 'none' | 'certain' | 'unclear';

/** How an open relation comes by a column that it does not list yet. */
export interface Supplier {
  reach(name: Spelling): Reach;
  /** Adds the column to the operator, and to those that it comes through. */
  supply(name: Spelling): Column | undefined;
  /** The columns that are certainly the first and the last. */
  readonly head?: readonly Column[];
  readonly tail?: readonly Column[];
  /** Equal for relations that have the same columns, in the same order, between head and tail. */
  readonly layout?: string;
}

/** The columns of a relation. With a supplier it is open, and grows as names are demanded. */
export class Listing {
  readonly columns: Column[];
  private index: NameMap<Column> | undefined;
  private reaches: Map<string, Reach> | undefined;

  constructor(
    private readonly dialect: Dialect,
    columns: readonly Column[],
    private readonly supplier?: Supplier,
  ) {
    this.columns = [...columns];
  }

  get open(): boolean {
    return this.supplier !== undefined;
  }

  get head(): readonly Column[] {
    return this.supplier ? (this.supplier.head ?? []) : this.columns;
  }

  get tail(): readonly Column[] {
    return this.supplier ? (this.supplier.tail ?? []) : this.columns;
  }

  get layout(): string | undefined {
    return this.supplier?.layout;
  }

  find(name: Spelling): Column | undefined {
    if (!this.index) {
      this.index = new NameMap(this.dialect);
      for (const column of this.columns) this.index.add(column, column);
    }
    return this.index.first(name);
  }

  reach(name: Spelling): Reach {
    if (this.find(name)) return 'certain';
    if (!this.supplier) return 'none';
    // Remembered, because CTEs that each read the last one twice have exponentially many paths.
    this.reaches ??= new Map();
    const key = keyOf(name);
    const reach = this.reaches.get(key) ?? this.supplier.reach(name);
    this.reaches.set(key, reach);
    return reach;
  }

  demand(name: Spelling): Column | undefined {
    const listed = this.find(name);
    if (listed || this.reach(name) === 'none') return listed;
    const column = this.supplier?.supply(name);
    if (column) {
      this.columns.push(column);
      this.index?.add(column, column);
    }
    return column;
  }
}

/** For a relation where unlisted columns start: any name is taken to be one of its own. */
export function supplierOfAnything(
  supply: (name: Spelling) => Column,
  known: Pick<Supplier, 'head' | 'layout'> = {},
): Supplier {
  return { reach: () => 'certain', supply, ...known };
}

/** Copies each column of `source`, and later each one that is demanded of the copy. */
export function copyOf(
  source: Listing,
  span: Span,
  { builder, dialect }: { builder: PlanBuilder; dialect: Dialect },
  onCopy: (copy: Copy) => void,
): Listing {
  const copy = (original: Column): Column => {
    const column = builder.column(original, span);
    onCopy({ column, source: original });
    return column;
  };
  const columns = source.columns.map(copy);
  if (!source.open) return new Listing(dialect, columns);
  const ends = new Set([...source.head, ...source.tail]);
  const copies = new Map<Column, Column | undefined>();
  source.columns.forEach((original, index) => {
    if (ends.has(original)) copies.set(original, columns[index]);
  });
  const copied = (originals: readonly Column[]) => originals.flatMap((c) => copies.get(c) ?? []);
  return new Listing(dialect, columns, {
    reach: (name) => source.reach(name),
    supply(name) {
      const original = source.demand(name);
      return original && copy(original);
    },
    head: copied(source.head),
    tail: copied(source.tail),
    layout: source.layout,
  });
}
