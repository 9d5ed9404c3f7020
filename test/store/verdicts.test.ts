import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import fc from 'fast-check';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { isLogFile } from '../../server/src/store/appender';
import { readLog, type LogFile } from '../../server/src/store/log';
import {
  createVerdictWriter,
  recordSchema,
  settleVerdicts,
  verdictsFolder,
  type NewVerdict,
} from '../../server/src/store/verdicts';

const line = (id: string, day: number, fields: object = {}) =>
  JSON.stringify({
    v: 1,
    type: 'verdict',
    id,
    at: `2027-01-0${day}T00:00:00Z`,
    by: 'human',
    subject: 'f',
    verdict: 'agree',
    evidence: 'e',
    ...fields,
  });
const undo = (undoes: string) => line(`undo-${undoes}`, 9, { type: 'undo', undoes });
const readVerdicts = (files: readonly LogFile[]) =>
  settleVerdicts(files.map((file) => readLog(file, recordSchema)));
const read = (...lines: string[]) => readVerdicts([{ file: 'a.jsonl', text: lines.join('\n') }]);
const winner = (...lines: string[]) => read(...lines).inForce.get('f')?.id;

describe('the verdict in force', () => {
  test('is the latest, comparing instants', () => {
    expect(winner(line('b', 2), line('a', 1))).toBe('b');
    expect(winner(line('a', 1), line('b', 1, { at: '2027-01-01T01:00:00+02:00' }))).toBe('a');
  });

  test("is a person's, however late a program's comes", () => {
    expect(winner(line('a', 1), line('b', 2, { by: 'agent' }))).toBe('a');
    expect(winner(line('a', 1, { by: 'agent' }), line('b', 2, { by: 'label' }))).toBe('a');
  });

  test('is the replacement, even from a slow clock', () => {
    expect(winner(line('a', 5), line('b', 1, { replaces: 'a' }))).toBe('b');
  });

  test('goes back one step with each undo', () => {
    const both = [line('a', 1), line('b', 2, { replaces: 'a' })];
    expect(winner(...both, undo('b'))).toBe('a');
    expect(winner(...both, undo('b'), undo('a'))).toBeUndefined();
  });

  test('does not depend on order or repetition', () => {
    const lines = [line('a', 3), line('b', 3), line('c', 4), undo('c'), line('d', 1)];
    const shuffled = fc.shuffledSubarray([...lines, ...lines], { minLength: 2 * lines.length });
    fc.assert(
      fc.property(shuffled, (some) => winner(...some) === 'b'),
      { seed: 1 },
    );
  });
});

describe('damage', () => {
  const faults = (...lines: string[]) => read(...lines).faults.map((f) => [f.line, f.kind]);

  test('a write torn at any point loses no earlier record', () => {
    const last = line('b', 2);
    for (let length = 1; length < last.length; length++) {
      expect(winner(line('a', 1), last.slice(0, length))).toBe('a');
      expect(faults(line('a', 1), last.slice(0, length))).toEqual([[2, 'not_json']]);
    }
  });

  test('both sides of a conflict are read', () => {
    const lines = ['<<<<<<< HEAD', line('a', 1), '=======', line('b', 2), '>>>>>>> topic'];
    expect(winner(...lines)).toBe('b');
    expect(faults(...lines)).toEqual([1, 3, 5].map((at) => [at, 'conflict_marker']));
  });

  test('an invalid record is named by file, line and field', () => {
    expect(read('', line('a', 1, { verdict: 'maybe' }), 'null').faults).toMatchObject([
      { file: 'a.jsonl', line: 2, message: expect.stringContaining('`verdict`') },
      { line: 3, kind: 'invalid_record' },
    ]);
  });

  test('a file in a newer format is refused whole, and others are read', () => {
    const result = readVerdicts([
      { file: 'new.jsonl', text: `${line('b', 2)}\n{"v":2}\n` },
      { file: 'old.jsonl', text: line('a', 1) },
    ]);
    expect(result.inForce.get('f')?.id).toBe('a');
    expect(result.faults).toMatchObject([{ file: 'new.jsonl', line: 2, kind: 'newer_format' }]);
  });

  test('a file that cannot be read is reported', () => {
    expect(readVerdicts([{ file: 'a.jsonl', fault: 'it is locked' }]).faults).toMatchObject([
      { file: 'a.jsonl', message: 'Its records were not used: it is locked.' },
    ]);
  });

  test('a byte order mark, other line endings and unknown fields are accepted', () => {
    const result = read(`\uFEFF${line('a', 1)}\r`, `${line('b', 2)}\r${line('c', 3, { x: 1 })}`);
    expect([result.inForce.get('f')?.id, result.faults]).toEqual(['c', []]);
  });
});

test('the records in the manual are valid', () => {
  const manual = fs.readFileSync('docs/store.md', 'utf8').split('\n');
  const [verdict = '', undone = ''] = manual.filter((text) => text.startsWith('{"v"'));
  expect(read(verdict).inForce.get('9c1f0a7be2d4')?.verdict).toBe('disagree');
  expect(read(verdict, undone)).toEqual({ inForce: new Map(), standing: [], faults: [] });
});

describe('the writer', () => {
  let root: string;
  beforeEach(() => void (root = fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-store-'))));
  afterEach(() => fs.rmSync(root, { recursive: true }));

  const on = (subject: string, fields: Partial<NewVerdict> = {}): NewVerdict => ({
    subject,
    verdict: 'agree',
    by: 'human',
    evidence: 'e',
    ...fields,
  });
  const load = () =>
    readVerdicts(
      fs
        .readdirSync(verdictsFolder(root))
        .filter(isLogFile)
        .map((file) => ({
          file,
          text: fs.readFileSync(path.join(verdictsFolder(root), file), 'utf8'),
        })),
    );
  const current = () => load().inForce.get('f') ?? expect.unreachable();

  test('creates nothing until the first record', () => {
    createVerdictWriter(root);
    expect(fs.readdirSync(root)).toEqual([]);
  });

  test('keeps any note, a change of mind and its undo in one file', () => {
    const writer = createVerdictWriter(root);
    const note = 'a\r\n=======\n\u2028"🧾"';
    const file = writer.record([on('f', { note })]);
    expect(writer.record([{ ...on('f', { verdict: 'disagree' }), replaces: current().id }])).toBe(
      file,
    );
    expect(current().verdict).toBe('disagree');
    writer.undo(current(), 'human');
    expect(current()).toMatchObject({ verdict: 'agree', note });
  });

  test("does not let an agent undo a person's verdict", () => {
    const writer = createVerdictWriter(root);
    writer.record([on('f')]);
    expect(() => writer.undo(current(), 'agent')).toThrow('cannot be undone');
  });

  test('never appends to a torn line', () => {
    const writer = createVerdictWriter(root);
    fs.appendFileSync(writer.record([on('a')]), '{"v":1,"ty');
    writer.record([on('b')]);
    expect([...load().inForce.keys()].sort()).toEqual(['a', 'b']);
  });

  test('says where it cannot write', () => {
    fs.writeFileSync(path.join(root, '.grainline'), '');
    expect(() => createVerdictWriter(root).record([on('f')])).toThrow(
      `Cannot write to ${verdictsFolder(root)}`,
    );
  });
});
