import { listed } from '../facts/evidence';
import { aligned, type Aligned, type Inlining } from './alignment';
import type { Sides, TracedChange } from './change';
import { linkOf, requiredBy } from './conditions';
import type { Filter } from './filters';
import { ANY_TABLE, Numbering, termsIn, UNKNOWN, type Term } from './term';

/** A longer condition is cut short: the finding's line shows the rest. */
const MAX_TEXT = 120;

export function filterChanges(sides: Sides): TracedChange[] {
  const { removed, added } = difference(sides, 'none');
  if (removed.length + added.length === 0) return [];
  const through = difference(sides, 'unshared');
  if (through.removed.length + through.added.length === 0) return [];

  const [was, now] = [textsOf(removed), textsOf(added)];
  const [lost, gained] = [listed(was), listed(now)];
  const lookUp = [...removed, ...added].every((filter) => filter.lookUp);
  const rows = lookUp ? 'The rows that it looks up' : 'Its rows';
  let message = `${rows} must now meet ${gained}, in place of ${lost}.`;
  if (was.length === 0) message = `${rows} must now meet ${gained}.`;
  else if (now.length === 0) message = `${rows} no longer have to meet ${lost}.`;
  else if (lost === gained && removed[0]?.lookUp !== added[0]?.lookUp) {
    message = added[0]?.lookUp
      ? `Rows that fail ${lost} are now kept: it only picks what is looked up.`
      : `Rows that fail ${lost} are now dropped: it used to pick only what is looked up.`;
  } else if (lost === gained)
    message = `${rows} must still meet ${lost}, but what that tests is now worked out differently.`;
  return [
    {
      kind: 'filter_changed',
      level: 'minor',
      message,
      before: was.join(' and ') || undefined,
      after: now.join(' and ') || undefined,
      clues: { now: added[0]?.written, was: removed[0]?.written },
    },
  ];
}

function difference(sides: Sides, inlining: Inlining) {
  const { before, after } = aligned(sides, inlining);
  // A model's filters are its own, so only its own holes can hide one.
  const newHoles = sides.after.contract.unknowns - sides.before.contract.unknowns;
  const { uses } = sides.after.contract;
  const shared = new Set([...sides.before.contract.uses].filter((use) => uses.has(use)));
  const lacking = (other: Aligned, side: Aligned) => [
    ...missingFrom(other, side),
    ...onOtherUse(other, side, shared),
  ];
  return {
    removed: newHoles > 0 ? [] : lacking(after, before),
    added: newHoles < 0 ? [] : lacking(before, after),
  };
}

/** The filters of `side` that `other` does not apply. */
function missingFrom(other: Aligned, side: Aligned): Filter[] {
  const appliedBy = (ignoresTables: boolean, among: readonly Filter[]) => {
    const [rows, lookUps] = [false, true].map((lookUp) => {
      // Where two columns are equal, a condition on one is a condition on the other.
      const holding = other.filters.filter((filter) => lookUp || !filter.lookUp);
      const numbering = new Numbering(ignoresTables).equate(linksIn(holding));
      const conditions = among
        .filter((filter) => filter.lookUp === lookUp)
        .map((each) => each.condition);
      const known = new Set(conditions.map((each) => numbering.of(each)));
      const required = new Set(conditions.flatMap(requiredBy).map((each) => numbering.of(each)));
      const linked = new Numbering(ignoresTables).equate(
        linksIn(other.filters.filter((filter) => filter.lookUp === lookUp)),
      );
      const plain = new Numbering(ignoresTables);
      return (filter: Filter): boolean => {
        const { condition } = filter;
        const [a, b] = linkOf(condition)[0] ?? [];
        if (a && b && plain.of(a) !== plain.of(b)) {
          if (linked.of(a) === linked.of(b)) return true;
          if (numbering.of(a) === numbering.of(b)) return false;
        }
        const [tested] = condition.op === 'is not null' ? condition.parts : [];
        return (
          known.has(numbering.of(condition)) || (!!tested && required.has(numbering.of(tested)))
        );
      };
    });
    return (filter: Filter) => (filter.lookUp ? lookUps : rows)?.(filter) ?? false;
  };
  const exactly = appliedBy(false, other.filters);
  const left = side.filters.filter((filter) => !filter.idle && !exactly(filter));
  if (left.length === 0) return left;
  const byName = appliedBy(true, other.filters);
  const byVagueName = appliedBy(true, other.filters.filter(isVague));
  return left.filter((filter) => {
    const parts = termsIn(filter.condition);
    if (parts.includes(UNKNOWN) || (isVague(filter) ? byName : byVagueName)(filter)) return false;
    // Looking up another table adds columns, and that is told of them.
    const isNew = ({ table }: Term) =>
      !!table && side.tables.has(table) && !other.tables.has(table);
    return !filter.lookUp || !parts.some(isNew);
  });
}

function isVague({ condition }: Filter): boolean {
  return termsIn(condition).some(({ table }) => table === ANY_TABLE);
}

function linksIn(filters: readonly Filter[]): (readonly Term[])[] {
  return filters.flatMap(({ condition }) => linkOf(condition));
}

/** The conditions that `other` has too, but only on another use of a table that is joined in twice. */
function onOtherUse(other: Aligned, side: Aligned, shared: ReadonlySet<string>): Filter[] {
  const numbering = new Numbering();
  return side.filters.filter(({ use, condition, idle }) => {
    if (use === undefined || idle || !shared.has(use)) return false;
    const same = other.filters.filter(
      (it) => numbering.of(it.condition) === numbering.of(condition),
    );
    return (
      same.length > 0 &&
      same.every((it) => it.use !== undefined && it.use !== use && shared.has(it.use))
    );
  });
}

function textsOf(filters: readonly Filter[]): string[] {
  const texts = filters
    .toSorted((a, b) => a.written.span.start - b.written.span.start)
    .map(({ text }) => {
      const line = text
        .replace(/('[^']*')|--.*|\/\*[^]*?\*\//g, (_, string?: string) => string ?? ' ')
        .replace(/(?:["`][^"`]*["`]\.){2}["`]([^"`]*)["`]/g, '$1')
        .replace(/\s+/g, ' ')
        .trim();
      return line.length > MAX_TEXT ? `${line.slice(0, MAX_TEXT)}…` : line;
    });
  return [...new Set(texts)];
}
