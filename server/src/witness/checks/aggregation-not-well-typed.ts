import type { Cell } from '../../../../shared/src/witness';
import { subjectOf } from '../../facts/domains/expressions';
import { quoted } from '../../facts/evidence';
import type { ColumnFacts, DomainField, RelationFacts } from '../../facts/facts';
import { columnFinder } from '../../facts/names';
import type { Column } from '../../plan/expression';
import type { Relation } from '../../plan/plan';
import type { Claims } from '../claim';
import { alike, indexesIn } from '../differences';
import { referenceTo } from '../emit/steps';
import { Routes } from '../layout';
import type { Arrange } from '../rows/aim';
import { cellText, rowsText } from '../wording';
import { feedsWhere } from './feeds';
import { callAt } from './grouped-call';
import { intoOneGroup } from './overcount';

/** Each is a search of its own, and all share one time limit. */
const MAX_VARIED_SOURCES = 2;

/** Where a scan's rows say what unit their values are in: in a column, or once for all. */
interface Source {
  readonly scan: Relation;
  readonly unit: Column | string;
}

/** Wrong: one group takes in values whose field, such as the currency, differs. */
export const aggregationNotWellTyped: Claims = function* (suspect) {
  const { report, context, subject } = suspect;
  const grouped = callAt(report.at, context);
  const value = grouped && subjectOf(grouped.call);
  if (!grouped || !value) return;
  const { operator, input, call, keys, columns } = grouped;
  const [, name = '', field = ''] = report.about;
  const fieldOf = ({ domain }: ColumnFacts) => domain?.fields.find((each) => each.name === field);
  // A parent that no longer shows the field is run, back to where it is shown.
  const feeds = feedsWhere(suspect, (column, node) => {
    const own = fieldOf(column);
    const shown = context.parent(node)?.summary.columns ?? [];
    return (
      !!own && own.members?.length !== 1 && !shown.some((it) => own.holders.includes(it.value))
    );
  });
  if (!feeds) return;
  const routes = new Routes(subject, feeds);
  const parts = [...context.facts.over(input).of(value).lineage.sources];
  for (const { node, column } of parts) {
    const columns = node !== undefined && feeds.has(node) && context.parent(node)?.summary.columns;
    parts.push(...(columnFinder(columns || [])(column)?.lineage.sources ?? []));
  }
  const sources = [...routes.under(operator)].flatMap((scan): Source[] => {
    if (scan.kind !== 'scan' || routes.feedOf(scan)) return [];
    const facts = routes.subjectOf(scan).facts.at(scan);
    const [unit] = [...facts.columns]
      .filter(([it]) => parts.some(({ node, column }) => node === scan.node && column === it.name))
      .flatMap(([, each]) => unitOf(fieldOf(each), facts) ?? []);
    return unit ? [{ scan, unit }] : [];
  });
  const inAnother =
    ({ unit }: Source): Arrange =>
    (demands, row, [first]) =>
      typeof unit === 'string' || !first || demands.compare(row.get(unit), '<>', first.get(unit));
  const held = sources.flatMap(({ unit }) => (typeof unit === 'string' ? [] : [unit]));
  const extras = [value, ...keys];
  const origins = sources.map(({ scan }) => scan);
  const perRow = sources.filter(({ unit }) => typeof unit !== 'string');
  for (const source of [
    ...perRow.slice(0, MAX_VARIED_SOURCES),
    ...(sources.length > 1 ? [undefined] : []),
  ]) {
    const at = new Map([[operator, intoOneGroup(grouped)]]);
    if (source) at.set(source.scan, inAnother(source));
    const through = source ? [operator, source.scan] : [operator];
    yield {
      aim: { through, count: 2, varied: input, blamed: source?.scan ?? input, at },
      last: operator,
      columns,
      extras: [...extras, ...held.map(referenceTo)],
      keep: held,
      feeds,
      async check(trial) {
        const coming = await trial.rowsOf(input, { origins, extras });
        const units: Cell[][] = [];
        for (const { scan, unit } of sources) {
          const { rows } = await trial.rowsOf(scan, {
            extras: typeof unit === 'string' ? [] : [referenceTo(unit)],
          });
          units.push(
            rows.map((row) => (typeof unit === 'string' ? unit : (row.extras[0] ?? null))),
          );
        }
        const valued = coming.rows.flatMap((row, index) => {
          const own = new Set(
            row.origins.flatMap((list, it) => list.map((each) => units[it]?.[each])),
          );
          const [unit] = own;
          return own.size === 1 && unit && row.extras[0] !== null ? [{ row, index, unit }] : [];
        });
        for (const [first, ...rest] of alike(valued, ({ row }) => row.extras.slice(1))) {
          const other = rest.find(({ unit }) => unit !== first.unit);
          if (!other) continue;
          const result = await trial.result({ origins: [input] });
          const marked = indexesIn(result, (row) => row.origins[0]?.includes(other.index) ?? false);
          const combined = await trial.rowsOf(operator, { origins: [input] });
          const total = combined.rows.find((row) => row.origins[0]?.includes(other.index));
          if (marked.length === 0 || !total) continue;
          const told = [first, other].map(
            (it) => `${cellText(it.row.extras[0])} in ${cellText(it.unit)}`,
          );
          const more = rest.length > 1 ? `with ${rowsText(rest.length - 1)} more, ` : '';
          const explanation =
            `${quoted(name)} is ${told.join(' on one row and ')} on another: ${more}${call.name.toUpperCase()} gives ` +
            `${cellText(total.cells[combined.columns.indexOf(call.column)])}, which is in no one ${quoted(field)}.`;
          return { explanation, result, marked, columns: [] };
        }
        return undefined;
      },
    };
  }
};

function unitOf(field: DomainField | undefined, { columns }: RelationFacts) {
  if (field?.members?.length === 1) return field.members[0];
  return [...columns].find(([, { value }]) => field?.holders.includes(value))?.[0];
}
