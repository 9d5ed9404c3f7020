import type { Side, Sides } from './change';
import { linkOf } from './conditions';
import type { Contract } from './contract';
import type { Filter } from './filters';
import { Numbering, rewriter, type Term } from './term';

/** A contract's terms, in words that the other side's can be compared with. */
export interface Aligned {
  readonly filters: readonly Filter[];
  readonly tables: ReadonlySet<string>;
  readonly definition: (column: string) => Term | undefined;
}

/** Models are seldom split into, or merged from, more layers than this at once. */
const MAX_LAYERS = 3;

/** Which parents are replaced by what they do: those that only one side reads, or all. */
export type Inlining = 'none' | 'unshared' | 'all';

/**
 * Gives parents' columns their present names. With parents inlined, moving a CTE into a model of
 * its own changes nothing.
 */
export function aligned(sides: Sides, inlining: Inlining): { before: Aligned; after: Aligned } {
  const renamed = rewriter(({ table, op }) => {
    const change = table === undefined ? [] : sides.changesOf(table);
    const name = change.find((each) => each.renamedTo && each.column?.toLowerCase() === op);
    return name?.renamedTo && table
      ? { op: name.renamedTo.toLowerCase(), parts: [], table }
      : undefined;
  });
  const layers = inlining === 'none' ? 0 : MAX_LAYERS;
  const kept = ({ contract }: Side) => (inlining === 'all' ? new Set<string>() : contract.tables);
  const later = [sides.before, sides.after].every(({ contract }) => contract.laterFilters);
  const top = ({ contract }: Side): Contract =>
    later
      ? { ...contract, filters: [...contract.filters, ...(contract.laterFilters ?? [])] }
      : contract;
  const { before, after } = sides;
  return {
    before: rewritten(inlined(top(before), before, kept(after), layers), renamed),
    after: inlined(top(after), after, kept(before), layers),
  };
}

/** Gives one number to the values that either side joins on. */
export function linkedNumbering(before: Aligned, after: Aligned): Numbering {
  const filters = [...before.filters, ...after.filters];
  return new Numbering().equate(filters.flatMap(({ condition }) => linkOf(condition)));
}

function inlined(
  { filters, tables, definitions }: Contract,
  side: Side,
  shared: ReadonlySet<string>,
  layers: number,
): Aligned {
  const parents = new Map<string, Aligned>();
  for (const table of layers > 0 ? tables : []) {
    const contract = shared.has(table) ? undefined : side.contractOf(table);
    if (contract) parents.set(table, inlined(contract, side, shared, layers - 1));
  }
  const own = { filters, tables, definition: (name: string) => definitions.get(name) };
  if (parents.size === 0) return own;
  const result = rewritten(
    own,
    rewriter(({ table, op }) => {
      const parent = table === undefined ? undefined : parents.get(table);
      const [only, another] = parent?.tables ?? [];
      const passed = only === undefined || another ? undefined : { op, parts: [], table: only };
      return parent?.definition(op) ?? passed;
    }),
  );
  return {
    definition: result.definition,
    filters: [...result.filters, ...[...parents.values()].flatMap((parent) => parent.filters)],
    tables: new Set([...tables].flatMap((table) => [...(parents.get(table)?.tables ?? [table])])),
  };
}

function rewritten(
  { filters, tables, definition }: Aligned,
  rewrite: (root: Term) => Term,
): Aligned {
  return {
    tables,
    filters: filters.map((filter) => ({ ...filter, condition: rewrite(filter.condition) })),
    definition(name) {
      const found = definition(name);
      return found && rewrite(found);
    },
  };
}
