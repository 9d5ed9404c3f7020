import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { compare, parseChangeCases, written } from './change-cases';

const FOLDER = path.join(import.meta.dirname, 'cases');

describe.each(fs.readdirSync(FOLDER))('%s', (file) => {
  const cases = parseChangeCases(fs.readFileSync(path.join(FOLDER, file), 'utf8'));
  it.each(cases)('$name', ({ before, after, expected }) => {
    const comparison = compare(before, after);
    const { changes, gaps } = comparison.all();
    const found = [
      ...changes.map((change) => written(change, expected, comparison)),
      ...gaps.map((gap) => `gap ${path.posix.parse(gap.file).name}`),
    ];
    expect(found.sort()).toEqual(expected.toSorted());
    if (expected.length > 0) return;
    const undone = compare(after, before).all();
    expect(undone.changes.map(({ message }) => message)).toEqual([]);
  });
});
