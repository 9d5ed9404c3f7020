import { describe, expect, test } from 'vitest';
import { excerptLines, groupByFile, matching } from '../../client/src/webview/finding-list';
import { BOX_HEIGHT, layOut } from '../../client/src/webview/lineage-layout';
import type { Finding, Lineage, Range } from '../../shared/src/protocol';

const range = (line: number, from: number, lastLine = line, to = from): Range => ({
  start: { line, character: from },
  end: { line: lastLine, character: to },
});
const finding = (id: string, path: string, fields: Partial<Finding> = {}): Finding => ({
  ...{ project: 'file:///p', id, rule: 'join_fanout', severity: 'warning', model: 'm' },
  ...{ uri: `file:///p/${path}`, path, range: range(0, 0), message: '', excerpt: [], related: [] },
  ...fields,
});

describe('the list of findings', () => {
  test('has the gravest files first, and each in line order', () => {
    const groups = groupByFile([
      finding('b', 'b.sql'),
      finding('z2', 'z.sql', { severity: 'error', range: range(9, 0) }),
      finding('a', 'a.sql'),
      finding('named', '0.sql', { severity: 'error', rule: 'check_model_names' }),
      finding('z1', 'z.sql', { severity: 'info', range: range(2, 0) }),
    ]);
    const ids = groups.map((group) => group.findings.map(({ id }) => id));
    expect(ids).toEqual([['z1', 'z2'], ['a'], ['b'], ['named']]);
  });

  test('is filtered by every word, in any case, taken literally', () => {
    const all = [finding('a', 'a.sql', { message: 'sum(Total)' }), finding('b', 'b.sql')];
    expect(matching(all, ' FANOUT  sum(t ')).toEqual([all[0]]);
    expect(matching(all, '.*')).toEqual([]);
  });

  test('marks a range over several lines, in UTF-16 units, without shared indentation', () => {
    const excerpt = ["    '🧾' join b", '', '      on x -- why'];
    expect(excerptLines(finding('a', 'a.sql', { excerpt, range: range(4, 9, 6, 10) }))).toEqual([
      { number: 5, before: "'🧾' ", marked: 'join b', after: '' },
      { number: 6, before: '', marked: '', after: '' },
      { number: 7, before: '  ', marked: 'on x', after: ' -- why' },
    ]);
  });
});

describe('the lineage picture', () => {
  const graph = (focus: string, pairs: [string, string][]): Lineage => ({
    nodes: [...new Set(pairs.flat())].map((id) => ({
      ...{ id, model: id, column: 'c' },
      side: id === focus ? 'focus' : 'downstream',
    })),
    edges: pairs.map(([from, to]) => ({ from, to })),
  });

  test('runs downward and inside its frame, whatever the ids', () => {
    const { boxes, arrows, width, height } = layOut(
      graph('__proto__', [
        ['constructor', '__proto__'],
        ['__proto__', 'x'.repeat(300)],
      ]),
    );
    expect(boxes.map(({ model }) => model)).toEqual([
      'constructor',
      '__proto__',
      `${'x'.repeat(31)}…`,
    ]);
    expect(arrows).toHaveLength(2);
    for (const box of boxes) {
      expect(Math.min(box.x, box.y)).toBeGreaterThanOrEqual(0);
      expect(box.x + box.width).toBeLessThanOrEqual(width);
      expect(box.y + BOX_HEIGHT).toBeLessThanOrEqual(height);
    }
  });

  test('keeps the nearest columns of a huge graph, and says so', () => {
    const chain = Array.from({ length: 999 }, (_, at): [string, string] => [`${at}`, `${at + 1}`]);
    const { boxes, truncated } = layOut(graph('500', chain));
    expect(truncated).toBe(true);
    expect(Math.max(...boxes.map(({ model }) => Math.abs(Number(model) - 500)))).toBe(40);
  });
});
