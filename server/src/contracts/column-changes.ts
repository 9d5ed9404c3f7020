import { quoted } from '../facts/evidence';
import type { SummaryColumn } from '../facts/facts';
import { columnFinder } from '../facts/names';
import { aligned } from './alignment';
import type { ChangeKind, Side, Sides, TracedChange } from './change';
import { Numbering, termsIn, UNKNOWN } from './term';

/** The columns that were removed, renamed or added. */
export function columnListChanges(sides: Sides): TracedChange[] {
  const removed = lacking(sides.after, sides.before, sides, 'column_removed');
  const added = lacking(sides.before, sides.after, sides, 'column_added');
  const renames = renamesAmong(removed, added, sides);
  const newNames = new Set(renames.values());
  const [was, now] = [sides.before, sides.after].map(({ contract }) =>
    columnFinder(contract.own.columns),
  );
  return [
    ...removed.map((column): TracedChange => {
      const { name, site, lineage } = column;
      const successor = renames.get(column);
      const declared = now?.(name) !== undefined || was?.(name) === undefined;
      let what = declared ? 'was removed from its contract' : 'was removed';
      if (successor) what = `was renamed to ${quoted(successor.name)}`;
      return {
        kind: 'column_removed',
        level: 'major',
        column: name,
        message: `${quoted(name)} ${what}.`,
        before: name,
        after: successor?.name,
        renamedTo: successor?.name,
        clues: { was: site, now: successor?.site, declared, sources: lineage.sources },
      };
    }),
    ...lostFromStar(sides),
    ...added
      .filter((column) => !newNames.has(column))
      .map(({ name, site, lineage }): TracedChange => {
        const declared = was?.(name) !== undefined;
        return {
          kind: 'column_added',
          level: 'minor',
          column: name,
          message: `${quoted(name)} was added${declared ? ' to its contract' : ''}.`,
          after: name,
          clues: { now: site, declared, sources: lineage.sources },
        };
      }),
  ];
}

/** A star over unknown columns gave way to a list. What was read through it shows what it held. */
function lostFromStar({ before, after, columnsRead }: Sides): TracedChange[] {
  const [was, now] = [before.contract.summary, after.contract.summary];
  if (!was.open || now.open || after.hazy) return [];
  const find = columnFinder([...was.columns, ...now.columns]);
  return columnsRead()
    .filter((name) => !find(name))
    .map((name) => ({
      kind: 'column_removed',
      level: 'major',
      column: name,
      message: `${quoted(name)} was removed: it came through a \`*\`, and is not in the list that replaced it.`,
      before: name,
      clues: { sources: was.passesOn.map((table) => ({ ...table, column: name })) },
    }));
}

/** The columns of `side` that `other` surely does not have. */
function lacking(other: Side, side: Side, sides: Sides, kind: ChangeKind): SummaryColumn[] {
  const { summary, promised } = other.contract;
  const find = columnFinder(summary.columns);
  const findOwn = columnFinder(other.contract.own.columns);
  const starsOf = ({ contract }: Side) =>
    contract.own.passesOn.map((each) => each.node ?? each.relation);
  const sameStars = starsOf(other).every((table) => starsOf(side).includes(table));
  return side.contract.summary.columns.filter((column) => {
    const name = column.name.toLowerCase();
    if (name === '') return false;
    if (promised && side.contract.promised?.has(name) && !promised.has(name)) return true;
    if (!summary.open) return !find(name) && !(other.hazy && findOwn(''));
    // A star may pass on any name, but not one that stood beside that same star.
    if (find(name) || other.hazy || other.contract.unknowns > 0 || !sameStars) return false;
    const definition = side.contract.definitions.get(name);
    if (!definition || termsIn(definition).includes(UNKNOWN)) return false;
    const copied =
      column.lineage.change === undefined &&
      column.lineage.sources.some((each) => each.column.toLowerCase() === name);
    if (!copied) return column.lineage.complete;
    return column.lineage.sources.some(({ node }) => {
      if (node === undefined) return false;
      const isIt = (text: string | undefined) => text?.toLowerCase() === name;
      const told = sides
        .changesOf(node)
        .some(
          (each) =>
            (each.kind === kind && isIt(each.column)) ||
            (kind === 'column_added' && isIt(each.renamedTo)),
        );
      return told || !starsOf(side).includes(node);
    });
  });
}

/** A rename is evident where one column went and one came with the very same definition. */
function renamesAmong(
  removed: readonly SummaryColumn[],
  added: readonly SummaryColumn[],
  sides: Sides,
): Map<SummaryColumn, SummaryColumn> {
  const renames = new Map<SummaryColumn, SummaryColumn>();
  if (removed.length === 0 || added.length === 0) return renames;
  const { before, after } = aligned(sides, 'none');
  const numbering = new Numbering();
  const grouped = (columns: readonly SummaryColumn[], { definition }: typeof before) => {
    const groups = new Map<number, SummaryColumn[]>();
    for (const column of columns) {
      const made = definition(column.name.toLowerCase());
      if (!made || termsIn(made).includes(UNKNOWN) || made.op === 'null') continue;
      groups.set(numbering.of(made), [...(groups.get(numbering.of(made)) ?? []), column]);
    }
    return groups;
  };
  const successors = grouped(added, after);
  for (const [number, [column, ...others]] of grouped(removed, before)) {
    const [successor, ...rivals] = successors.get(number) ?? [];
    if (column && successor && others.length + rivals.length === 0) renames.set(column, successor);
  }
  return renames;
}
