import { fromJs } from '../../jinja/convert';
import { Dict, Float, type Value } from '../../jinja/values';
import { splitTest } from '../assertions';
import { listedColumns } from '../columns';
import {
  asFlag,
  asList,
  asMap,
  asText,
  asTexts,
  below,
  dig,
  isList,
  isMap,
  withoutKeys,
} from '../data';
import type { Data, DataMap, Node, NodeId, YamlPath } from '../node';
import type { NamedEntry } from '../outline';
import { columnTags } from './columns';
import type { OwnedFile, Reading } from './reading';
import type { GenericTest } from './resource';
import { synthesisedName, testHash } from './test-names';

/** A generic test as YAML has it, enabled or not. Reading it renders no SQL. */
export interface WrittenTest {
  readonly id: NodeId;
  readonly name: string;
  readonly generic: GenericTest;
  readonly column: string | undefined;
  /** Those of its column, and of its source. */
  readonly tags: readonly string[];
  readonly owner: OwnedFile;
  readonly at: YamlPath;
  /** The mapping under the test's name, and where that is. */
  readonly entry: Pick<NamedEntry, 'data' | 'at'>;
}

/** The keys that configure a test even when they stand among its arguments. */
export const TEST_CONFIG = `severity tags enabled where limit warn_if error_if fail_calc
  store_failures store_failures_as meta database schema alias`.split(/\s+/);

export function writtenTests(node: Node, reading: Reading): WrittenTest[] {
  const { parts } = reading;
  const evaluate = parts.variables.inProperties(node.packageName);
  const entries = parts.entries(node.id);
  const inherited =
    node.kind === 'source' ? entries.flatMap(({ data }) => asTexts(evaluate(data.tags))) : [];
  const quotesColumns = entries
    .map(({ data }) => data.quote_columns ?? dig(data, 'quoting', 'column'))
    .findLast((value) => value !== undefined);
  const tested = entries.findLast(
    ({ data, role }) => role !== 'source' && (data.data_tests ?? data.tests) !== undefined,
  );

  function testsIn({ data, at }: WrittenTest['entry'], column?: string): WrittenTest[] {
    const key = data.data_tests ? 'data_tests' : 'tests';
    const items = asList(data[key]);
    const owner = items.length > 0 && reading.owned('properties', at.file);
    if (!owner) return [];
    const tags = column === undefined ? inherited : [...inherited, ...columnTags(data, evaluate)];
    return items.flatMap(
      (item, index) =>
        readTest(item, node, { column, tags, owner, at: below(at, key, index) }, reading) ?? [],
    );
  }

  return [
    ...listedColumns(entries, evaluate).flatMap((column) => {
      const isQuoted = asFlag(evaluate(column.data.quote ?? quotesColumns));
      const quote = isQuoted ? parts.engine().dialect.quote : '';
      return testsIn(column, quote + column.name + quote);
    }),
    ...(tested ? testsIn(tested) : []),
  ];
}

function readTest(
  item: Data,
  node: Node,
  place: Pick<WrittenTest, 'column' | 'tags' | 'owner' | 'at'>,
  reading: Reading,
): WrittenTest | undefined {
  const { name: written, body } = splitTest(item);
  const [, namespace, name] = /^(?:(\w+)\.)?(\w+)/.exec(written) ?? [];
  if (name === undefined) return undefined;
  const at = isMap(dig(item, written)) ? below(place.at, written) : place.at;
  const nested = asMap(body.arguments);
  const data: DataMap = {
    ...withoutKeys(body, 'arguments', 'test_name'),
    ...(place.column !== undefined && { column_name: place.column }),
    ...nested,
  };
  const given: DataMap = {
    ...withoutKeys(data, ...TEST_CONFIG, 'config', 'name', 'description'),
    model: `{{ get_where_subquery(${callOf(node)}) }}`,
  };
  const inPython = Object.entries(given).map(([key, value]): [string, Value] => [
    key,
    pythonValue(value, key in nested ? below(at, 'arguments', key) : below(at, key), reading),
  ]);
  const identity = { name, namespace, arguments: new Dict(inPython) };
  const subject = [node.sourceName, node.name, node.version && `v${node.version}`].filter(Boolean);
  const full =
    asText(data.name) ?? synthesisedName(identity, subject.join('_'), node.kind === 'source');
  return {
    ...place,
    id: `test.${place.owner.packageName}.${full}.${testHash(full, identity)}`,
    name: full,
    generic: { name, namespace, arguments: given },
    entry: { data, at },
  };
}

function callOf({ sourceName, name, version }: Node): string {
  if (sourceName !== undefined) return `source('${sourceName}', '${name}')`;
  return version === undefined ? `ref('${name}')` : `ref('${name}', version='${version}')`;
}

/** Python prints `1.0` and `1` apart, and only the file's text says which was written. */
function pythonValue(value: Data | undefined, at: YamlPath, reading: Reading): Value {
  if (isList(value))
    return value.map((item, index) => pythonValue(item, below(at, index), reading));
  if (isMap(value)) {
    const entries = Object.entries(value);
    return new Dict(
      entries.map(([key, item]) => [key, pythonValue(item, below(at, key), reading)]),
    );
  }
  const isFloat = typeof value === 'number' && Number.isInteger(value) && reading.hasPoint(at);
  return isFloat ? new Float(value) : fromJs(value ?? null);
}
