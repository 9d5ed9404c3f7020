import { expect, test } from 'vitest';
import { isMap, isSeq } from 'yaml';
import { parseYamlTree } from '../../server/src/project/yaml-data';
import { parseRanges } from '../../server/src/project/yaml-ranges';

function written(node: unknown, text: string): unknown {
  const [start, end] = (node as { range?: number[] } | null)?.range ?? [0, 0];
  const own = text.slice(start, end).trimEnd();
  if (isSeq(node)) return [own, node.items.map((item) => written(item, text))];
  if (!isMap(node)) return own;
  return [own, node.items.map(({ key, value }) => [written(key, text), written(value, text)])];
}

const SAMPLE = `# models
version: 2
models:
  - name: "a" # quoted
    description: >-
      folded: text

    empty:
    columns:
      - &id { name: id, tests: [unique, 'not_null', ], meta: {} }
      - *id
      -
      - |
        literal
      - <<: *id
        plain: over
          two lines # last
          # indented
# after
`;

test.each([
  ['LF', SAMPLE],
  ['CRLF', SAMPLE.replaceAll('\n', '\r\n')],
])('both parsers give the same ranges with %s', (_, text) => {
  expect(written(parseRanges(text), text)).toEqual(written(parseYamlTree(text).contents, text));
});

test.each(['a: [', 'a: !!str 1', 'on: 1', '1.0: a', '[a]: b', 'a: [b: c]'])(
  '%s is left to the lenient parser',
  (text) => {
    expect(parseRanges(text)).toBeUndefined();
  },
);
