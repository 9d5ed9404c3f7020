import { asList, asMap, isMap } from './data';
import type { Data, DataMap, YamlPath } from './node';
import { isRenderable, type Evaluate } from './values';

/** One key being given a value. `at` is absent when SQL gave it. */
export interface Assignment {
  readonly key: string;
  readonly value: Data;
  readonly at?: YamlPath;
}

const APPENDED = new Set(['tags', 'pre_hook', 'post_hook', 'packages']);
const UPDATED = new Set([
  'meta',
  'quoting',
  'column_types',
  'docs',
  'contract',
  'snapshot_meta_column_names',
]);
/** dbt renders hooks when it runs them. */
const UNRENDERED = new Set(['pre_hook', 'post_hook']);

/** Applies assignments in order, the weakest first, with dbt's rule for each key. */
export function mergeConfig(assignments: readonly Assignment[]): DataMap {
  const config = new Map<string, Data>();
  for (const { key, value } of assignments) config.set(key, merged(key, config.get(key), value));
  return Object.fromEntries(config);
}

export function configKey(written: string): string {
  const key = written.startsWith('+') ? written.slice(1).trim() : written;
  return key === 'pre-hook' || key === 'post-hook' ? key.replace('-', '_') : key;
}

/** The assignment that a YAML key makes; none when its value cannot be rendered. */
export function assignmentAt(
  written: string,
  raw: Data | undefined,
  at: YamlPath,
  evaluate: Evaluate,
): Assignment[] {
  const key = configKey(written);
  const value = UNRENDERED.has(key) ? raw : evaluate(raw);
  return value === undefined ? [] : [{ key, value, at }];
}

/** The config keys among these whose values cannot be rendered, in whole or in part. */
export function unknownKeys(
  written: readonly (readonly [string, Data | undefined])[],
  evaluate: Evaluate,
): string[] {
  return written
    .filter(([key, raw]) => !UNRENDERED.has(configKey(key)) && !isRenderable(raw, evaluate))
    .map(([key]) => configKey(key));
}

function merged(key: string, before: Data | undefined, value: Data): Data {
  if (key === 'tags') return [...new Set([...asList(before), ...asList(value)])];
  if (APPENDED.has(key)) return [...asList(before), ...asList(value)];
  if (UPDATED.has(key)) return { ...asMap(before), ...asMap(value) };
  if (key !== 'grants' || !isMap(value)) return value;
  const grants = new Map(Object.entries(asMap(before)));
  for (const [written, grantees] of Object.entries(value)) {
    const privilege = configKey(written);
    const kept = privilege === written ? [] : asList(grants.get(privilege));
    grants.set(privilege, [...kept, ...asList(grantees)]);
  }
  return Object.fromEntries(grants);
}
