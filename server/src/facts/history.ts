import type { Expression } from '../plan/plan';
import { partsOf } from '../plan/walk';
import { sameSite, type Site } from './evidence';
import type { ColumnFacts, History, Scope, SummaryColumn } from './facts';
import { pinnedBy } from './pins';

/** What marks the columns of a relation that holds several versions of each thing. */
export interface Versioning {
  readonly site: Site;
  readonly key: readonly ColumnFacts[];
  readonly validity: readonly ColumnFacts[];
  /** The end of a version's validity, if it is the start of the next one's. */
  readonly adjoiningEnd?: ColumnFacts | undefined;
}

/** Such a column says which version applies, though no test names it. */
const NAMED_AS_VALIDITY = /(?:^|_)(?:current|latest|valid|effective|version|rn)(?:_|$)/i;

export function asVersions(
  columns: readonly SummaryColumn[],
  { site, key, validity, adjoiningEnd }: Versioning,
): SummaryColumn[] {
  const among = (list: readonly ColumnFacts[], { value }: ColumnFacts) =>
    list.some((each) => each.value === value);
  return columns.map((column) => {
    const isValidity =
      among(validity, column) ||
      column.traits.history?.role === 'validity' ||
      (site.kind === 'yaml' && NAMED_AS_VALIDITY.test(column.name));
    const role = among(key, column) ? 'key' : isValidity ? 'validity' : 'attribute';
    const ends = column.value === adjoiningEnd?.value;
    return {
      ...column,
      traits: { ...column.traits, history: { site, role }, ...(ends && { nextStart: site }) },
    };
  });
}

/** The history whose versions these rows still are. */
export function historyOf(columns: Iterable<ColumnFacts>): History | undefined {
  for (const { traits } of columns)
    if (traits.history && traits.history.role !== 'validity') return traits.history;
  return undefined;
}

/** Of a value computed from these columns. */
export function historyOfParts(parts: readonly ColumnFacts[]): History | undefined {
  const validity = parts.find(tellsVersionsApart)?.traits.history;
  const history = validity ? undefined : historyOf(parts);
  return validity ?? (history && { site: history.site, role: 'attribute' });
}

export function tellsVersionsApart({ traits }: ColumnFacts): boolean {
  return traits.history?.role === 'validity';
}

/** Whether a conjunct may choose among the versions of a history. */
export function choosesVersions(conjunct: Expression, site: Site, scope: Scope): boolean {
  const pinned = pinnedBy(conjunct, scope);
  if (pinned && scope.of(pinned).traits.rank) return true;
  const parts = partsOf(conjunct);
  const read = parts.flatMap((part) => (part.kind === 'column' ? [scope.of(part)] : []));
  const own = read.filter(({ traits }) => traits.history && sameSite(traits.history.site, site));
  if (own.some(tellsVersionsApart)) return true;
  if (read.some(({ lineage }) => lineage.provenance === 'ranked')) return true;
  // `updated_at = max(updated_at)` picks a version by a column of the user's own.
  const againstSummary =
    parts.some((part) => part.kind === 'subquery' && part.form === 'scalar') ||
    read.some(({ lineage }) => lineage.provenance === 'aggregated');
  return againstSummary && own.some(({ traits }) => traits.history?.role === 'attribute');
}

/** The columns of the rows that meet some conjuncts. */
export function afterChoosing<Name>(
  columns: Map<Name, ColumnFacts>,
  conjuncts: readonly Expression[],
  scope: Scope,
): Map<Name, ColumnFacts> {
  const answers = new Map<Site, boolean>();
  return withoutHistories(columns, (site) => {
    const chosen =
      answers.get(site) ?? conjuncts.some((each) => choosesVersions(each, site, scope));
    answers.set(site, chosen);
    return chosen;
  });
}

/** The columns that rows are grouped by: without a validity column, versions are merged. */
export function afterMerging<Name>(columns: Map<Name, ColumnFacts>): Map<Name, ColumnFacts> {
  if (!historyOf(columns.values()) || [...columns.values()].some(tellsVersionsApart))
    return columns;
  return withoutHistories(columns, () => true);
}

export function withoutHistory<Facts extends ColumnFacts>(column: Facts): Facts {
  return column.traits.history
    ? { ...column, traits: { ...column.traits, history: undefined } }
    : column;
}

function withoutHistories<Name>(
  columns: Map<Name, ColumnFacts>,
  isEnded: (site: Site) => boolean,
): Map<Name, ColumnFacts> {
  let changed: Map<Name, ColumnFacts> | undefined;
  columns.forEach((column, name) => {
    const { history } = column.traits;
    if (history && isEnded(history.site))
      (changed ??= new Map(columns)).set(name, withoutHistory(column));
  });
  return changed ?? columns;
}
