import { z } from 'zod';
import { asFlag, asList, asMap, asText, below, dig, isMap } from '../../project/data';
import type { Data, DataMap, YamlPath } from '../../project/node';
import { validate, type Complaint } from '../../project/settings';
import type { Severity } from '../../rules/rule';
import { didYouMean } from '../../text/nearest';
import { checkCalled, CHECKS } from '../catalogue';
import { CATEGORIES, categoryOf, type Category, type Check } from '../check';
import { patterns, type Pattern } from '../pattern';
import { selectorSchema } from '../selector';
import { MATERIALIZATIONS } from '../shapes/config';
import type { ConfigFile } from './file';

/** A team's configuration once it is understood. */
export interface Config {
  readonly packageName: string | undefined;
  readonly entries: readonly Entry[];
  readonly complaints: readonly Complaint[];
}

export type Entry = ReadyEntry | SkippedEntry;

interface Listed {
  readonly name: string;
  /** The key that names the check. */
  readonly path: YamlPath['path'];
}

export interface SkippedEntry extends Listed {
  readonly check?: undefined;
  readonly reason: string;
  /** A complaint gives the reason too. */
  readonly isMistaken: boolean;
}

/** A check with its parameters, under the settings that it inherits. */
export interface ReadyEntry extends Listed {
  readonly check: Check;
  readonly parameters: Record<string, unknown>;
  readonly description: string | undefined;
  readonly severity: Severity;
  readonly include: readonly Pattern[];
  readonly exclude: readonly Pattern[];
  readonly selector: string | undefined;
  readonly materialization: string | undefined;
  readonly language: string | undefined;
}

const text = z.string().optional();

const inherited = {
  include: patterns,
  exclude: patterns,
  selector: selectorSchema.optional(),
  severity: z.enum(['error', 'warn']).optional(),
};

const topSchema = z.strictObject({
  ...inherited,
  custom_checks_dir: text,
  dbt_artifacts_dir: text,
  package_name: text,
  ...Object.fromEntries(CATEGORIES.map((each) => [each, z.array(z.unknown()).optional()])),
});
type Top = z.output<typeof topSchema>;

const commonSchema = z.object({
  ...inherited,
  name: text,
  code: text,
  description: text,
  index: z.int().optional(),
  language: z.enum(['sql', 'python']).optional(),
  materialization: z.enum(MATERIALIZATIONS).optional(),
});

/** A mistake in one entry costs that entry. One at the top level costs them all. */
export function understand({ file, data }: ConfigFile): Config {
  const top = validate(topSchema, withoutNulls(data), { file, path: [] });
  const read = CATEGORIES.flatMap((category) =>
    asList(data[category]).map((entry, index) =>
      entryOf(entry, category, { file, path: [category, index] }, { data, top: top.value }),
    ),
  );
  return {
    packageName: top.value?.package_name,
    entries: read.map(({ entry }) => entry),
    complaints: [...top.complaints, ...read.flatMap(({ complaints }) => complaints)],
  };
}

function entryOf(
  given: Data,
  category: Category,
  at: YamlPath,
  { data, top }: { data: DataMap; top: Top | undefined },
): { entry: Entry; complaints: readonly Complaint[] } {
  const written = withoutNulls(asMap(given));
  const key = written.name === undefined ? 'code' : 'name';
  const called = asText(written[key]);
  const check = called === undefined ? undefined : checkCalled(called);
  const named = below(at, key);
  const listed = { name: check?.name ?? called ?? category, path: named.path };
  const skipped = (reason: string, complaints: readonly Complaint[] = []) => ({
    entry: { ...listed, reason, isMistaken: !top || complaints.length > 0 },
    complaints,
  });
  const refused = (message: string) => skipped(message, [{ at: named, part: 'value', message }]);

  if (!isMap(given) || called === undefined) return refused('An entry needs a name or a code.');
  if (!check) return skipped(unknownCheck(called, data.custom_checks_dir !== undefined));
  if (categoryOf(check) !== category)
    return refused(`${check.name} belongs under ${categoryOf(check)}.`);

  const common = validate(commonSchema, written, at);
  const schema = check.parameters.strict();
  const own = validate(schema, unquoted(ownParameters(written, check, data), schema), at);
  const complaints = [...common.complaints, ...own.complaints];
  if (!common.value || !own.value) return skipped(complaints[0]?.message ?? '', complaints);
  if (!top) return skipped('The settings at the top of the configuration are not valid.');
  const { description, include, exclude, selector, severity, materialization, language } =
    common.value;
  const entry: ReadyEntry = {
    ...{ ...listed, check, parameters: own.value, materialization, language },
    description: description?.trim() ? description.trim().replace(/\s+/g, ' ') : undefined,
    severity: (top.severity ?? severity) === 'warn' ? 'warning' : 'error',
    include: include.length > 0 ? include : top.include,
    exclude: exclude.length > 0 ? exclude : top.exclude,
    selector: selector ?? top.selector,
  };
  return { entry, complaints };
}

/** A few checks take a common key, such as `include`, as a parameter too. */
function ownParameters(written: DataMap, { parameters }: Check, top: DataMap): DataMap {
  const isOwn = (key: string) =>
    Object.hasOwn(parameters.shape, key) || !Object.hasOwn(commonSchema.shape, key);
  const filters = { include: dig(top, 'include'), exclude: dig(top, 'exclude') };
  return Object.fromEntries(
    Object.entries({ ...withoutNulls(filters), ...written }).filter(([key]) => isOwn(key)),
  );
}

/** dbt-bouncer takes a number or a flag that is written as a text. */
function unquoted(given: DataMap, schema: z.ZodType): DataMap {
  const mended = (schema.safeParse(given).error?.issues ?? []).flatMap((issue) => {
    const key = issue.path.join('.');
    const value = given[key];
    if (issue.code !== 'invalid_type' || typeof value !== 'string') return [];
    const number = /^\s*\d+(?:\.\d+)?\s*$/.test(value) ? Number(value) : undefined;
    const meant = issue.expected === 'boolean' ? asFlag(value) : number;
    return meant === undefined ? [] : [[key, meant] as const];
  });
  return { ...given, ...Object.fromEntries(mended) };
}

function unknownCheck(called: string, hasCustomChecks: boolean): string {
  const names = CHECKS.map(({ name }) => name);
  const hint = didYouMean(called, names);
  return hasCustomChecks
    ? `It is not built in, and custom checks are Python, which Grainline does not run.${hint}`
    : `Grainline does not know this check.${hint}`;
}

/** A key with no value, or an empty filter, means the same as no key. */
function withoutNulls(data: DataMap): DataMap {
  const isSet = ([key, value]: [string, Data | undefined]) =>
    value !== null && value !== undefined && !(value === '' && Object.hasOwn(inherited, key));
  return Object.fromEntries(Object.entries(data).filter(isSet));
}
