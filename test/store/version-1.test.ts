// The files in version-1/ are what users have committed. Add to them; never change a line.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { judgmentSchema } from '../../server/src/store/judgments';
import { readLog } from '../../server/src/store/log';
import { recordSchema, settleVerdicts } from '../../server/src/store/verdicts';

function filesOf(kind: string) {
  const folder = `test/store/version-1/${kind}`;
  return fs
    .readdirSync(folder)
    .map((file) => ({ file, text: fs.readFileSync(`${folder}/${file}`, 'utf8') }));
}

const recordsIn = ({ text }: { text: string }) =>
  text
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line) as { id: string });

test('version 1 verdicts open with every field, and mean what they meant', () => {
  const files = filesOf('verdicts');
  const written = new Map(files.flatMap(recordsIn).map((record) => [record.id, record]));
  const { inForce, standing, faults } = settleVerdicts(
    files.map((file) => readLog(file, recordSchema)),
  );
  expect(faults).toEqual([]);
  const ids = ['a000000000000002', 'a000000000000001', 'b000000000000002', 'b000000000000001'];
  expect(standing).toEqual(ids.map((id) => written.get(id)));
  expect(Object.fromEntries(inForce)).toEqual({
    '9c1f0a7be2d4': written.get('a000000000000002'),
    '5be07c1a93f2': written.get('b000000000000001'),
  });
});

test.each(filesOf('judgments'))('version 1 judgments open with every field: $file', (file) => {
  expect(readLog(file, judgmentSchema)).toEqual({ records: recordsIn(file), faults: [] });
});

test('the judgment in the manual is valid', () => {
  const manual = fs.readFileSync('docs/store.md', 'utf8').split('\n');
  const text = manual.find((line) => line.includes('"type":"judgment"')) ?? '';
  expect(readLog({ file: 'store.md', text }, judgmentSchema).records).toEqual(recordsIn({ text }));
});
