import { z } from 'zod';
import { withThousands } from '../../../../shared/src/counted';
import { listed, quoted } from '../../facts/evidence';
import { dig } from '../../project/data';
import type { RelationResource, ResourceColumn } from '../../project/resources/resource';
import { defineCheck, type Breach, type Check, type CheckContext, type Outcome } from '../check';
import { columnBreach } from '../shapes/column-places';
import { columnBreaches } from '../shapes/columns';
import { oneOf } from '../shapes/wording';
import { CATALOG, type CatalogColumn, type CatalogTable } from './catalog';

/** A resource with what the catalog says of it. */
export interface Built {
  readonly relation: RelationResource;
  readonly table: CatalogTable;
  readonly context: CheckContext;
}

interface CatalogShape<Parameters extends z.ZodObject> {
  readonly summary: string;
  readonly on: readonly RelationResource['kind'][];
  readonly parameters: Parameters;
  /** Default: every resource of its kinds. */
  readonly concerns?: (relation: RelationResource) => boolean;
  readonly check: (built: Built, parameters: z.output<Parameters>) => Iterable<Outcome>;
}

/** A check of each resource that makes a relation against its entry in the catalog. */
export function catalogRow<Parameters extends z.ZodObject>(
  code: string,
  name: string,
  { summary, on, parameters, concerns, check }: CatalogShape<Parameters>,
): Check {
  return defineCheck<RelationResource['kind'], Parameters>({
    ...{ code, name, summary, on, parameters },
    lacks: CATALOG.lacks,
    check(relation, values, context) {
      if (relation.config.materialized === 'ephemeral' || concerns?.(relation) === false) return [];
      const table = CATALOG.entry(relation.id, context);
      if (!table) return [{ undecided: CATALOG.omits(context) }];
      const then = context.present ? tableThen(table, relation, context) : table;
      return check({ relation, table: then, context }, values);
    },
  });
}

/** Today's catalog has columns that a baseline's SQL did not make, and their breaches are new. */
function tableThen(
  table: CatalogTable,
  { id }: RelationResource,
  { analysis }: CheckContext,
): CatalogTable {
  const summary = analysis.summary(id);
  if (!summary || summary.open) return table;
  const made = new Set(summary.columns.map(({ name }) => name.toLowerCase()));
  const wasMade = ({ name }: CatalogColumn) =>
    [name, name.split('.')[0]].some((each) => made.has(each?.toLowerCase() ?? ''));
  return { ...table, columns: table.columns.filter(wasMade) };
}

export const caseParameters = z.object({ case_sensitive: z.boolean().default(true) });

export function allDeclared(on: RelationResource['kind']): CatalogShape<typeof caseParameters> {
  return {
    summary: `Each column that a ${on} has in the warehouse is declared in YAML.`,
    on: [on],
    parameters: caseParameters,
    check: (built, { case_sensitive }) => entryBreaches(built, case_sensitive, () => undefined),
  };
}

/**
 * Marks each YAML entry that has a fault. Columns with no entry share one breach, since they have
 * only the resource's name to be marked at.
 */
export function* entryBreaches(
  built: Built,
  caseSensitive: boolean,
  fault: (entry: ResourceColumn) => string | undefined,
  columns = built.table.columns,
): Generator<Breach> {
  const { relation, context } = built;
  const spell = speller(caseSensitive, context);
  const entries = new Map(relation.columns.map((entry) => [spell(entry.name), entry]));
  const undeclared: string[] = [];
  for (const column of columns) {
    const entry = entries.get(spell(column.name));
    if (entry) yield* columnBreaches(relation, [entry], fault);
    else undeclared.push(column.name);
  }
  if (undeclared.length === 0) return;
  const inAnyCase = new Set(relation.columns.map(({ name }) => name.toLowerCase()));
  const isMiscased = undeclared.some((name) => inAnyCase.has(name.toLowerCase()));
  const message =
    `${quoted(relation.label)} has ${undeclared.length === 1 ? 'a column' : 'columns'} in the ` +
    `warehouse that YAML does not declare: ${listed(undeclared, MOST_NAMED)}.` +
    (isMiscased ? ' Names must match in case too.' : '');
  yield { message, inYaml: true };
}

/** Enough to write the entries from, for all but the widest tables. */
const MOST_NAMED = 30;

/** Marks each column that has a fault where it is best mended, or else in the other file. */
export function* breachesIn(
  mended: 'sql' | 'yaml',
  { relation, table, context }: Built,
  fault: (column: CatalogColumn) => string | undefined,
): Generator<Breach> {
  for (const column of table.columns) {
    const predicate = fault(column);
    if (predicate !== undefined)
      yield* columnBreach(mended, [relation, column.name], predicate, context);
  }
}

export function* statisticBreaches(
  { relation, table }: Built,
  { keys, parameter }: { readonly keys: readonly string[]; readonly parameter: string },
  most: number,
  unit: 'bytes' | 'rows',
): Generator<Outcome> {
  const value = keys.map((key) => dig(table.statistics, key)).find((each) => each !== undefined);
  if (typeof value !== 'number') {
    const advice = `If the adapter has another name for it, set \`${parameter}\``;
    yield { undecided: `the catalog has no statistic ${oneOf(keys)} for it. ${advice}` };
  } else if (value > most) {
    const [has, allowed] = [withThousands(value), withThousands(most)];
    yield { message: `${quoted(relation.label)} has ${has} ${unit}, and may have ${allowed}.` };
  }
}

/** Snowflake's catalog has in upper case the names that YAML has in lower. */
export function mindsCase(caseSensitive: boolean, { analysis }: CheckContext): boolean {
  return caseSensitive && analysis.project.engine().adapter !== 'snowflake';
}

export function speller(caseSensitive: boolean, context: CheckContext): (name: string) => string {
  return mindsCase(caseSensitive, context) ? (name) => name : (name) => name.toLowerCase();
}
