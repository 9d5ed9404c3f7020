import { z } from 'zod';
import { determines } from '../../facts/dependencies';
import { listed, quoted } from '../../facts/evidence';
import { keysOfSummary } from '../../facts/keys';
import { columnFinder, unquoted } from '../../facts/names';
import { asTexts } from '../../project/data';
import type { NodeId, YamlPath } from '../../project/node';
import type { Resource } from '../../project/resources/resource';
import type { CheckContext } from '../check';
import { shape } from '../shapes/shape';
import { gapOf, storedNode, unknown } from './shape';

export const hasGrain = shape({
  summary: 'Something says what one row of a model is: its SQL, a test, a constraint or a key.',
  on: 'model',
  parameters: z.object({}),
  breachRestsOn: ['config'],
  *check(model, _, context) {
    if (grainOf(model, context)) return;
    yield (
      hidden(model, context) ?? {
        message:
          `Nothing says what one row of ${quoted(model.label)} is. ` +
          'Add a uniqueness test on the columns that tell its rows apart.',
      }
    );
  },
});

export const grainIsTested = shape({
  summary: 'A uniqueness test covers the grain of a model.',
  on: 'model',
  parameters: z.object({}),
  passRestsOn: ['properties'],
  breachRestsOn: ['config'],
  *check(model, _, context) {
    const grain = grainOf(model, context);
    const doubt = grain ? undefined : hidden(model, context);
    if (doubt) yield doubt;
    // A model with one row has no columns to test.
    if (!grain || grain.columns.length === 0) return;
    const { columns, at } = grain;
    const tested = testedKeysOf(model, context);
    if (tested.some((key) => implies(key, columns, model.id, context))) return;
    const others = tested[0] ? `its uniqueness test covers ${listed(tested[0], Infinity)}` : '';
    const test = columns.length === 1 ? 'unique' : 'dbt_utils.unique_combination_of_columns';
    yield {
      message:
        `${quoted(model.label)} has one row per ${listed(columns, Infinity)}, but ` +
        `${others || 'no test says so'}. Add a ${quoted(test)} test.`,
      at,
      inYaml: true,
    };
  },
});

export interface Grain {
  readonly columns: readonly string[];
  /** The constraint or setting that declares it. */
  readonly at?: YamlPath;
}

/** In dbt's order: what is declared, then what is tested, then what follows from the SQL. */
export function grainOf(resource: Resource, context: CheckContext): Grain | undefined {
  const declared = declaredGrainOf(resource, context);
  if (declared) return declared;
  const columns = testedKeysOf(resource, context)[0] ?? derivedGrainOf(resource.id, context);
  return columns && { columns };
}

export function declaredGrainOf({ id }: Resource, { analysis }: CheckContext): Grain | undefined {
  const keys = analysis.project.properties(id).assertions.filter((each) => each.kind === 'unique');
  const key =
    keys.find(({ name }) => name === 'primary_key') ?? keys.find(({ by }) => by === 'setting');
  return key && { columns: key.columns.map(unquoted), at: key.at };
}

/** dbt counts a test whatever rows or failures it lets by, and a `unique_key` as one. */
export function testedKeysOf(resource: Resource, context: CheckContext): (readonly string[])[] {
  const { analysis, resources } = context;
  const asserted = analysis.project
    .properties(resource.id)
    .assertions.flatMap((each) =>
      each.kind === 'unique' && each.by === 'test' ? [each.columns] : [],
    );
  const lenient = resources.attachedTests(resource.id).map((id) => {
    const test = resources.get(id);
    if (test?.kind !== 'test') return [];
    if (test.generic?.name === 'unique') return asTexts(test.column);
    const isCombination = test.generic?.name === 'unique_combination_of_columns';
    return isCombination ? asTexts(test.generic.arguments.combination_of_columns) : [];
  });
  const configured = asTexts(resource.config.unique_key).flatMap((key) =>
    key.includes('(') ? key : key.split(','),
  );
  return [...asserted, ...lenient, configured]
    .filter((key) => key.length > 0)
    .map((key) => key.map(unquoted));
}

/** Our best key, or if we have none, the grain that dbt found. */
export function derivedGrainOf(id: NodeId, context: CheckContext): readonly string[] | undefined {
  const summary = context.analysis.summary(id);
  const keys = summary ? keysOfSummary(summary) : [];
  const [key] = keys.toSorted((a, b) => a.columns.length - b.columns.length);
  if (key) return key.columns.map(({ name }) => name);
  // Where we read all of the SQL and found no key, dbt's may be one that an edit has since removed.
  const stored = isHidden(id, context) ? storedNode(id, context)?.grain : undefined;
  return stored?.length ? stored : undefined;
}

function isHidden(id: NodeId, context: CheckContext): boolean {
  return gapOf(id, context) !== undefined || context.analysis.summary(id)?.obscured === true;
}

/** No key is ever derived from Python, so there only a declaration could give one. */
function hidden({ id, language }: Resource, context: CheckContext) {
  if (language === 'python' || !isHidden(id, context)) return undefined;
  return unknown(gapOf(id, context) ?? 'some SQL upstream of it could not be read', context);
}

/** Whether the grain is unique wherever the tested columns are, as with a hash of it. */
function implies(
  tested: readonly string[],
  grain: readonly string[],
  id: NodeId,
  { analysis }: CheckContext,
): boolean {
  const names = new Set(grain.map((name) => name.toLowerCase()));
  if (tested.every((name) => names.has(name.toLowerCase()))) return true;
  const own = analysis.model(id)?.own;
  const find = columnFinder(own?.columns ?? []);
  const [from, to] = [grain, tested].map((key) => key.flatMap((name) => find(name)?.value ?? []));
  return !!own && !!from && to?.length === tested.length && determines(own.dependencies, from, to);
}
