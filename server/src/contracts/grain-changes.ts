import { listed, quoted } from '../facts/evidence';
import type { Summary, SummaryColumn } from '../facts/facts';
import { keysOfSummary, proveKey, type Key } from '../facts/keys';
import { columnFinder } from '../facts/names';
import { verdictOf } from '../facts/nullability';
import type { Sides, TracedChange } from './change';
import { regrouping } from './regrouping';

type ModelKey = Key<SummaryColumn>;

/** `renames` gives the present name of each renamed column, by its old one in lower case. */
export function grainChanges(sides: Sides, renames: ReadonlyMap<string, string>): TracedChange[] {
  const [before, after] = [sides.before.contract, sides.after.contract];
  const undone = new Map([...renames].map(([was, now]) => [now.toLowerCase(), was]));
  const changeIn = (old: Summary, present: Summary, declared: boolean) => {
    const [oldKeys, keys] = [keysOfSummary(old), keysOfSummary(present)];
    const gained = sides.before.hazy ? [] : keys.filter((key) => !holds(key, old, undone));
    const kept = oldKeys.filter((key) => holds(key, present, renames));
    const lost = oldKeys.filter((key) => {
      if (kept.includes(key) || (sides.after.hazy && gained.length === 0)) return false;
      const columns = columnsIn(present, key, renames);
      // A second key went with its column, or only a `not_null` test did: the rows are as they were.
      if (!columns) return kept.length === 0;
      const nullable = columns.some(({ nullability }) => verdictOf(nullability) === 'maybe');
      const weakened = proveKey(present, columns, { ignoringNulls: true }) !== undefined;
      return !weakened || gained.length > 0 || (nullable && kept.length === 0);
    });
    const coarser = kept.filter((key) => gained.some((other) => isCoarser(other, key)));
    const was = lost[0] ?? coarser[0];
    const now = gained[0] ?? keys[0];
    if (was) return moved(was, now, { declared, stays: lost[0] && kept[0] });
    return oldKeys.length === 0 && gained[0] ? known(gained[0], declared) : undefined;
  };

  const inSql = changeIn(before.own, after.own, false);
  const inAll = changeIn(before.summary, after.summary, true);
  const confirmsTest = inSql?.level === 'none' && !inAll && !staleTest(after);
  const change = inSql?.level === 'major' || inAll?.level !== 'major' ? (inSql ?? inAll) : inAll;
  if (change?.level !== 'major') {
    const kept = keysOfSummary(before.summary).filter((key) => holds(key, after.summary, renames));
    const hidden = undermined(sides) ?? regrouping(sides, kept);
    if (hidden) return [hidden];
  }
  if (!change || confirmsTest) return [];
  const stale = change === inSql ? staleTest(after, change.level === 'major') : undefined;
  if (!stale) return [change];
  const message = `${change.message} T${stale.test.slice(1)} still claims ${stale.grain}.`;
  return [{ ...change, message, staleTest: stale.test }];
}

/** A key that still seems to hold only because a parent's test names a grain that the parent lost. */
function undermined({ before, after, changesOf }: Sides): TracedChange | undefined {
  const tests = [...after.contract.tables]
    .flatMap((table) => changesOf(table))
    .flatMap(({ level, staleTest: test }) => (level === 'major' && test ? [test] : []));
  if (tests.length === 0) return undefined;
  for (const key of keysOfSummary(after.contract.own)) {
    const test = key.proof.steps.find(({ says }) => tests.includes(says))?.says;
    if (test === undefined || !holds(key, before.contract.own, new Map())) continue;
    return {
      kind: 'grain_changed',
      level: 'major',
      message: `The grain moved: it was ${textOf(key)}, which now rests on nothing but ${test}.`,
      before: plain(textOf(key)),
      after: 'no known key',
      staleTest: test,
      clues: {},
    };
  }
  return undefined;
}

/** "one row per `order_id`". */
export function grainText(key: { columns: readonly string[]; ignoresNulls: boolean }): string {
  if (key.columns.length === 0) return 'at most one row';
  return `one row per ${listed(key.columns)}${key.ignoresNulls ? ' (NULLs aside)' : ''}`;
}

function moved(
  was: ModelKey,
  now: ModelKey | undefined,
  { declared, stays }: { declared: boolean; stays: ModelKey | undefined },
): TracedChange {
  const [before, after] = [textOf(was), now && textOf(now)];
  const old = new Set(was.proof.steps.map(({ says }) => says));
  const present = after ? `is now ${after}` : 'now no key is known';
  const [step] = was.proof.steps;
  let message = `The grain moved: it was ${before}, and ${present}.${now ? differenceOf(was, now) : ''}`;
  if (stays) message = `It is no longer known to be ${before}; it is still ${textOf(stays)}.`;
  else if (declared && !after && step?.site.kind === 'yaml')
    message = `Nothing says any more that it is ${before}: that rested on ${step.says}.`;
  return {
    kind: 'grain_changed',
    level: 'major',
    message,
    before: plain(before),
    after: plain(after ?? 'no known key'),
    clues: {
      now: now?.proof.steps.find(({ says }) => !old.has(says))?.site,
      was: step?.site,
      declared,
    },
  };
}

/** A long key is cut short, and what differs may be in the part that is not shown. */
function differenceOf(was: ModelKey, now: ModelKey): string {
  const only = (key: ModelKey, other: ModelKey) =>
    namesOf(key).filter((name) => !columnFinder(other.columns)(name));
  const [lost, gained] = [only(was, now), only(now, was)];
  const shown = textOf(was) + textOf(now);
  if ([...lost, ...gained].every((name) => shown.includes(quoted(name)))) return '';
  const parts = [
    ...(lost.length > 0 ? [`lost ${listed(lost)}`] : []),
    ...(gained.length > 0 ? [`gained ${listed(gained)}`] : []),
  ];
  return ` The key ${parts.join(', and ')}.`;
}

function known(key: ModelKey, declared: boolean): TracedChange {
  return {
    kind: 'grain_changed',
    level: 'none',
    message: `The grain is now known: ${textOf(key)}.`,
    before: 'no known key',
    after: plain(textOf(key)),
    clues: { now: key.proof.steps[0]?.site, declared },
  };
}

/** Names a test of the model that claims a key which its SQL does not give. */
function staleTest(
  { own, summary }: Sides['after']['contract'],
  moved = false,
): { test: string; grain: string } | undefined {
  const wider = (key: ModelKey) =>
    keysOfSummary(own).some(({ columns }) => columns.length > key.columns.length);
  const key = keysOfSummary(summary).find(
    (each) => !holds({ ...each, ignoresNulls: true }, own, new Map()) && (moved || wider(each)),
  );
  const step = key?.proof.steps.find(({ site }) => site.kind === 'yaml');
  if (!key || !step) return undefined;
  return { test: step.says, grain: textOf({ ...key, ignoresNulls: false }) };
}

/** Fewer columns now tell rows apart, and by the SQL's doing, not because a test was added. */
function isCoarser(key: ModelKey, old: ModelKey): boolean {
  const names = new Set(namesOf(old).map((name) => name.toLowerCase()));
  const said = new Set(old.proof.steps.map(({ says }) => says));
  const steps = key.proof.steps.filter(({ says }) => !said.has(says));
  return (
    key.columns.length < old.columns.length &&
    namesOf(key).every((name) => names.has(name.toLowerCase())) &&
    steps.some(({ site }) => site.kind !== 'yaml') &&
    steps.every(({ site, supporting }) => site.kind !== 'yaml' || supporting)
  );
}

function holds(
  key: Omit<ModelKey, 'proof'>,
  summary: Summary,
  renames: ReadonlyMap<string, string>,
): boolean {
  const columns = columnsIn(summary, key, renames);
  return !!columns && !!proveKey(summary, columns, { ignoringNulls: key.ignoresNulls });
}

function columnsIn(
  summary: Summary,
  key: Pick<ModelKey, 'columns'>,
  renames: ReadonlyMap<string, string>,
): SummaryColumn[] | undefined {
  const find = columnFinder(summary.columns);
  const columns = namesOf(key).map((name) => find(renames.get(name.toLowerCase()) ?? name));
  return columns.every((column) => column !== undefined) ? columns : undefined;
}

const namesOf = ({ columns }: Pick<ModelKey, 'columns'>) => columns.map(({ name }) => name);
const textOf = (key: Omit<ModelKey, 'proof'>) =>
  grainText({ columns: namesOf(key), ignoresNulls: key.ignoresNulls });
const plain = (text: string) => text.replaceAll('`', '');
