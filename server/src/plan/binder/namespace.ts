import type { Dialect } from '../../sql/dialects';
import type { Column } from '../expression';
import type { Relation } from '../plan';
import type { Bound } from './listing';
import { NameMap, sameName, type Spelling } from './names';

/** One item of FROM. */
export interface Source extends Bound {
  readonly alias?: Spelling;
  /** The column that the alias stands for, and whose fields it qualifies: `unnest(a) as x`. */
  readonly value?: Column;
  /** It could have more columns, but any other open table is far more likely to have them. */
  readonly unlikely?: boolean;
  /** A hole, which may bring aliases of its own. */
  readonly anyAlias?: boolean;
}

export type Meaning =
  | { readonly column: Column; readonly relation: Relation }
  | { readonly column?: undefined; readonly candidates: readonly Relation[] };

/** The one column that USING makes of two. */
export interface Shared {
  readonly name: Spelling;
  meaning: Meaning;
}

/** The tables of one FROM clause, and the columns that can be named in them. */
export class Namespace {
  readonly sources: Source[] = [];
  readonly open: Source[] = [];
  /** What `*` stands for, in order. */
  order: (Source | Shared)[] = [];
  /** Columns that USING took: each is left out of `*`, or its place is taken by the shared one. */
  readonly taken = new Map<Column, Shared | undefined>();
  private readonly aliases: NameMap<Source>;
  private readonly shared: NameMap<Shared>;
  private readonly allShared: Shared[] = [];
  private readonly closed: Source[] = [];
  private closedColumns: NameMap<{ column: Column; relation: Relation }> | undefined;
  private indexed = 0;

  constructor(private readonly dialect: Dialect) {
    this.aliases = new NameMap(dialect);
    this.shared = new NameMap(dialect);
  }

  add(source: Source): void {
    this.register(source);
    this.order.push(source);
  }

  /** Adds the other side of a join. */
  absorb(other: Namespace): void {
    for (const source of other.sources) this.register(source);
    for (const entry of other.order) this.order.push(entry);
    for (const [column, shared] of other.taken) this.taken.set(column, shared);
    for (const shared of other.allShared) this.registerShared(shared);
  }

  /** Makes each name mean one column, in place of the `left` and `right` ones. */
  share(pairs: readonly { name: Spelling; left: Meaning; right: Meaning; kept: Meaning }[]): void {
    const front: Shared[] = [];
    const superseded = new Set<Source | Shared>();
    for (const { name, left, right, kept } of pairs) {
      const earlier = this.shared.all(name);
      const shared = earlier[0] ?? { name, meaning: kept };
      for (const each of earlier) {
        each.meaning = kept;
        if (each !== shared || !this.dialect.usingKeepsPosition) superseded.add(each);
      }
      const inPlace = this.dialect.usingKeepsPosition && (earlier.length > 0 || !!left.column);
      if (earlier.length === 0) this.registerShared(shared);
      if (left.column && !this.taken.has(left.column)) {
        this.taken.set(left.column, inPlace && earlier.length === 0 ? shared : undefined);
      }
      if (right.column) this.taken.set(right.column, undefined);
      if (!inPlace) front.push(shared);
    }
    this.order = [...front, ...this.order.filter((entry) => !superseded.has(entry))];
  }

  /** Some engines let tables share an alias, and then the `member` that is read tells them apart. */
  named(alias: Spelling, member?: Spelling): Source | undefined {
    const last = this.aliases.last(alias);
    if (!last || !member || last.listing.find(member)) return last;
    const all = this.aliases.all(alias);
    return (
      all.find(({ listing }) => listing.find(member)) ??
      all.findLast(({ listing }) => listing.open) ??
      last
    );
  }

  /** The listed column of that name, or the tables that list one if there are several. */
  listed(name: Spelling): Meaning | undefined {
    const shared = this.shared.first(name);
    if (shared) return shared.meaning;
    let found = this.listedInClosed(name);
    for (const { listing, relation } of this.open) {
      const column = listing.find(name);
      if (column) found = [...found, { column, relation }];
    }
    if (found.length <= 1) return found[0];
    const exact = found.filter(({ column }) => sameName(column, name, this.dialect));
    const candidates = [...new Set((exact.length > 0 ? exact : found).map((f) => f.relation))];
    return candidates.length === 1 ? (exact[0] ?? found[0]) : { candidates };
  }

  /** The open tables that may have a name. */
  suppliers(name: Spelling): readonly Source[] {
    return likeliest(this.open.filter((source) => source.listing.reach(name) !== 'none'));
  }

  private listedInClosed(name: Spelling): readonly { column: Column; relation: Relation }[] {
    if (this.closed.length <= FEW_TABLES) {
      const found = [];
      for (const { listing, relation } of this.closed) {
        const column = listing.find(name);
        if (column) found.push({ column, relation });
      }
      return found;
    }
    this.closedColumns ??= new NameMap(this.dialect);
    for (const { listing, relation } of this.closed.slice(this.indexed)) {
      for (const column of listing.columns) this.closedColumns.add(column, { column, relation });
    }
    this.indexed = this.closed.length;
    return this.closedColumns.all(name);
  }

  private register(source: Source): void {
    this.sources.push(source);
    (source.listing.open ? this.open : this.closed).push(source);
    if (source.alias) this.aliases.add(source.alias, source);
  }

  private registerShared(shared: Shared): void {
    this.shared.add(shared.name, shared);
    this.allShared.push(shared);
  }
}

/** Up to this many, asking each table is quicker than building one index of them all. */
const FEW_TABLES = 4;

export function likeliest<Each extends { readonly unlikely?: boolean }>(
  sources: readonly Each[],
): readonly Each[] {
  if (sources.length <= 1) return sources;
  const likely = sources.filter((source) => !source.unlikely);
  return likely.length > 0 ? likely : sources;
}

/** Lists the name in the only table that may have it; with several, says which they are. */
export function meaningAmong(sources: readonly Source[], name: Spelling): Meaning {
  const [only] = sources;
  const column = sources.length === 1 ? only?.listing.demand(name) : undefined;
  if (only && column) return { column, relation: only.relation };
  return { candidates: sources.map((source) => source.relation) };
}
