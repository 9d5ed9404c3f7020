import { quoted } from '../../facts/evidence';
import { wordsOf } from '../../facts/names';
import { usageOf } from '../../facts/usage';
import type { Column } from '../../plan/expression';
import type { Expression, Project } from '../../plan/plan';
import { defineRule, relationsOf, type RuleContext } from '../rule';
import { withoutCasts } from './parts';

export const swappedAliases = defineRule({
  name: 'swapped_aliases',
  severity: 'warning',
  summary: "Two columns are selected under each other's names.",
  why:
    'In `a as b, b as a`, each column holds what the other is named for. Casts are seen through, ' +
    'and so are longer names, as in `raw_start_date as end_date, raw_end_date as start_date`. ' +
    'Exchange the two values. It is only a hint when one of them goes through several casts, as ' +
    'when a source with wrong headers is repaired.',
  quiet: 'The select is one branch of a UNION whose other branch has the two the other way round.',
  example: {
    bad: `select order_id, line_no, price as quantity, quantity as price
from {{ ref('order_items') }}`,
    good: `select order_id, line_no, quantity as quantity, price as price
from {{ ref('order_items') }}`,
  },
  *check(context) {
    for (const project of relationsOf(context, 'project')) {
      const renames = renamesIn(project);
      if (renames.length < 2) continue;
      const reading = byWordRead(renames);
      const reported = new Set<Rename>();
      for (const one of renames) {
        const foreign = one.to.find((word) => !one.from.includes(word)) ?? one.to[0] ?? '';
        const other =
          reading.get(foreign)?.find((each) => each !== one && areCrossed(one, each)) ??
          one.to
            .flatMap((word) => reading.get(word) ?? [])
            .find((each) => areCrossedInLongerNames(one, each));
        if (!other || reported.has(one) || reported.has(other)) continue;
        reported.add(one).add(other);
        if (isMirrored(one, other, context)) continue;
        const [first, second] = one.column.id < other.column.id ? [one, other] : [other, one];
        yield {
          at: first.column,
          about: [first.column.name, second.column.name].sort(),
          ...([one, other].some(isReparsed) && { severity: 'info' }),
          message:
            `${quoted(first.column.name)} gets the value of ${quoted(first.source.name)}, and ` +
            `${quoted(second.column.name)} that of ${quoted(second.source.name)}: the two look exchanged.`,
          related: [{ at: second.column, message: 'The other half of the exchange' }],
          fixes: [
            {
              title: 'Exchange the two values',
              edits: [
                { span: first.expression.span, parts: [second.expression.span] },
                { span: second.expression.span, parts: [first.expression.span] },
              ],
            },
          ],
        };
      }
    }
  },
});

/** A column that is selected under another name. `from` and `to` are the words of the names. */
interface Rename {
  readonly column: Column;
  readonly expression: Expression;
  readonly source: Column;
  readonly from: readonly string[];
  readonly to: readonly string[];
}

function renamesIn({ items }: Project): Rename[] {
  const renames: Rename[] = [];
  for (const { column, expression, written } of items) {
    const read = written === 'aliased' ? withoutCasts(expression) : undefined;
    if (read?.kind !== 'column' || read.column.name.toLowerCase() === column.name.toLowerCase())
      continue;
    const source = read.column;
    renames.push({
      column,
      expression,
      source,
      from: wordsOf(source.name),
      to: wordsOf(column.name),
    });
  }
  return renames;
}

function byWordRead(renames: readonly Rename[]): ReadonlyMap<string, readonly Rename[]> {
  const reading = new Map<string, Rename[]>();
  for (const rename of renames) {
    for (const word of rename.from) {
      const others = reading.get(word);
      if (others) others.push(rename);
      else reading.set(word, [rename]);
    }
  }
  return reading;
}

/** Whoever converts a value in steps has looked at what the column holds. */
function isReparsed({ expression }: Rename): boolean {
  return expression.kind === 'cast' && expression.operand.kind === 'cast';
}

function areCrossed(one: Rename, other: Rename): boolean {
  if (!within(one.to, other.from) || one.source === other.source) return false;
  if (one.to.join() === other.from.join() && other.to.join() === one.from.join()) return true;
  if (within(one.to, one.from) || within(other.to, other.from)) return false;
  if (within(other.to, one.from)) return true;
  // One source is the plain form of the other, and the word that marks that one went astray.
  const marks = other.from.filter((word) => !one.from.includes(word));
  const unmarked = one.to.filter((word) => !marks.includes(word));
  return (
    within(one.from, other.from) &&
    within(marks, one.to) &&
    !marks.some((word) => other.to.includes(word)) &&
    unmarked.length > 0 &&
    within(unmarked, other.to)
  );
}

/** `price as item_quantity, quantity as item_price`. */
function areCrossedInLongerNames(one: Rename, other: Rename): boolean {
  const takesName = (taker: Rename, owner: Rename) =>
    within(owner.from, taker.to) && !within(taker.from, taker.to);
  return takesName(one, other) && takesName(other, one);
}

/** Whether the two go into a union, where another branch fills them the other way round. */
function isMirrored(one: Rename, other: Rename, context: RuleContext): boolean {
  const usage = usageOf(context);
  const copies = usage.flowOf(one.column, ({ role }) => role === 'value' || role === 'group');
  return relationsOf(context, 'set').some(({ items, arms }) =>
    items.some(({ column, sources }) => {
      if (!copies.has(column)) return false;
      return sources.some((source, index) => {
        const arm = arms[index];
        if (!arm || typeof source === 'string' || copies.has(source)) return false;
        const read = context.facts.at(arm).columns.get(source)?.lineage.sources ?? [];
        const names = [source.name, ...read.map((each) => each.column)];
        return names.some((name) => name.toLowerCase() === other.source.name.toLowerCase());
      });
    }),
  );
}

function within(words: readonly string[], others: readonly string[]): boolean {
  return words.every((word) => others.includes(word));
}
