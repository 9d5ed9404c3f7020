import { mergeConfig } from './config-merge';
import type { ConfigTree } from './config-tree';
import { asFlag, asList, asMap, asText, below, isMap, withoutKeys } from './data';
import type { Assertion, AssertionSource, Data, DataMap, YamlPath } from './node';
import {
  columnName,
  columnNames,
  constraintStatements,
  TEST_READINGS,
  type TestCall,
} from './statements';
import type { Evaluate } from './values';

export interface AssertionScope {
  readonly evaluate: Evaluate;
  readonly resolve: TestCall['resolve'];
  /** What `dbt_project.yml` assigns to a test in this file, given its own name if it has one. */
  readonly projectConfig: (file: string, name: string | undefined) => ReturnType<ConfigTree>;
}

/** A node's entry, or a column's. */
export interface Holder {
  readonly data: DataMap;
  readonly at: YamlPath;
  readonly column?: { readonly name: string; readonly quoted: boolean };
}

/** The config keys that decide what a test proves. */
const DECIDING_CONFIG = [
  'enabled',
  'where',
  'severity',
  'error_if',
  'warn_if',
  'fail_calc',
  'limit',
];
/** The arguments that restrict the rows under test. */
const CONDITIONS = ['row_condition', 'from_condition'];
const FAILS_ON_ANY_ROW = new Set(['!=0', '<>0', '>0', '>=1']);

export function testAssertions(holder: Holder, scope: AssertionScope): Assertion[] {
  return ['data_tests', 'tests'].flatMap((key) =>
    asList(holder.data[key]).flatMap((test, index) =>
      assertionsOfTest(test, below(holder.at, key, index), holder, scope),
    ),
  );
}

export function constraintAssertions(holder: Holder, scope: AssertionScope): Assertion[] {
  return asList(holder.data.constraints).flatMap((item, index) => {
    const { to, expression } = asMap(item);
    const constraint: DataMap = { ...asMap(scope.evaluate(item)), to, expression };
    const columns = holder.column
      ? columnNames(holder.column.name, holder.column.quoted)
      : columnNames(constraint.columns);
    const source: AssertionSource = {
      by: 'constraint',
      name: asText(constraint.type) ?? '',
      severity: 'error',
      at: below(holder.at, 'constraints', index),
    };
    const statements = columns ? constraintStatements(constraint, columns, scope.resolve) : [];
    return statements.map((statement) => ({ ...source, ...statement }));
  });
}

function assertionsOfTest(
  test: Data,
  at: YamlPath,
  holder: Holder,
  scope: AssertionScope,
): Assertion[] {
  const { name, body } = splitTest(test);
  const reading = TEST_READINGS.get(name.replace(/^dbt\./, ''));
  if (!reading) return [];
  const written: DataMap = { ...body, ...asMap(body.arguments) };
  const config = testConfig(written, at, scope);
  const given = asMap(scope.evaluate(withoutKeys(written, 'arguments', 'config', 'description')));
  const isUnknown = (key: string) => written[key] !== undefined && given[key] === undefined;
  if (!config || !provesEveryRow(config) || [...CONDITIONS, 'column_name'].some(isUnknown))
    return [];

  const conditions = [config.where, ...CONDITIONS.map((key) => given[key])]
    .flatMap((condition) => asText(condition)?.trim() ?? [])
    .filter((condition) => condition !== '' && condition !== '1=1');
  const where = conditions.length > 1 ? `(${conditions.join(') and (')})` : conditions[0];
  const source: AssertionSource = {
    by: 'test',
    name,
    ...(where !== undefined && { where }),
    severity: asText(config.severity)?.toLowerCase() === 'warn' ? 'warn' : 'error',
    at,
  };
  const column =
    given.column_name === undefined || given.column_name === null
      ? columnName(holder.column?.name, holder.column?.quoted)
      : columnName(given.column_name);
  const call = { column, arguments: { ...given, to: written.to }, resolve: scope.resolve };
  return reading(call).map((statement) => ({ ...source, ...statement }));
}

export function splitTest(test: Data): { name: string; body: DataMap } {
  if (!isMap(test)) return { name: asText(test) ?? '', body: {} };
  const stated = asText(test.test_name);
  if (stated !== undefined) return { name: stated, body: test };
  // Keys that were indented too little end up beside the name; they are still meant for the test.
  const [name = ''] = Object.keys(test);
  return { name, body: { ...withoutKeys(test, name), ...asMap(test[name]) } };
}

/** Undefined when a value that decides what the test proves cannot be rendered. */
function testConfig(written: DataMap, at: YamlPath, scope: AssertionScope): DataMap | undefined {
  const { own, imposed } = scope.projectConfig(at.file, asText(written.name));
  const stated = [];
  for (const key of DECIDING_CONFIG) {
    const raw = asMap(written.config)[key] ?? written[key];
    if (raw === undefined) continue;
    const value = scope.evaluate(raw);
    if (value === undefined) return undefined;
    stated.push({ key, value });
  }
  return mergeConfig([...own, ...stated, ...imposed]);
}

function provesEveryRow(config: DataMap): boolean {
  const compact = (value: Data | undefined) => asText(value)?.replaceAll(' ', '').toLowerCase();
  return (
    asFlag(config.enabled) !== false &&
    config.limit !== 0 &&
    (compact(config.fail_calc) ?? 'count(*)') === 'count(*)' &&
    [config.error_if, config.warn_if].every((it) => FAILS_ON_ANY_ROW.has(compact(it) ?? '!=0'))
  );
}
