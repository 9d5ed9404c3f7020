import { expect, it } from 'vitest';
import { newFindings } from '../../server/src/workspace/findings/new-findings';
import { allFindings, projectWith } from '../support/project';

type Files = Readonly<Record<string, string>>;

const SELF = `select order_id from {{ ref('orders') }} as o\nwhere o.total = o.total`;

/** The lines of the new findings. */
function fresh(before: Files, after: Files): string[] {
  const [baseline, present] = [projectWith(before), projectWith(after)];
  const found = allFindings(present).filter(({ suppressedBy }) => !suppressedBy);
  expect(found).not.toEqual([]);
  return newFindings(found, present.analysis, baseline.analysis).map(({ place }) => {
    const lines = present.analysis.lines(place.file);
    return lines.line(lines.lineAt(place.start)).trim();
  });
}

it('knows a finding that was moved and reformatted', () => {
  const moved = `-- A note.\n\n${SELF.replaceAll(' = ', '\n=\n').replace('where', 'WHERE')}`;
  expect(fresh({ 'models/a.sql': SELF }, { 'models/marts/a.sql': moved })).toEqual([]);
});

it('follows a renamed model, and takes a copy for new', () => {
  expect(fresh({ 'models/a.sql': SELF }, { 'models/b.sql': `${SELF}\nand 1 = 1` })).toEqual([]);
  const copied = { 'models/a.sql': SELF, 'models/b.sql': SELF };
  expect(fresh({ 'models/a.sql': SELF }, copied)).toHaveLength(1);
});

it('blames the added finding, though it takes the id of the old one', () => {
  const added = `select order_id from {{ ref('orders') }} as o\nwhere o.total = o.total and o.total > 5`;
  expect(
    fresh({ 'models/a.sql': SELF }, { 'models/a.sql': `${added}\nunion all\n${SELF}` }),
  ).toEqual(['where o.total = o.total and o.total > 5']);
});

it('does not let a mended finding excuse another', () => {
  const other = SELF.replaceAll('total', 'status');
  expect(fresh({ 'models/a.sql': SELF }, { 'models/a.sql': other })).toHaveLength(1);
});

it('takes a finding that lost its suppression for new', () => {
  expect(fresh({ 'models/a.sql': `${SELF} -- noqa` }, { 'models/a.sql': SELF })).toHaveLength(1);
});

it('knows a finding that reads the whole project', () => {
  const files = {
    'models/a.sql': `{{ config(access='public') }} select * from {{ ref('orders') }}`,
  };
  expect(fresh(files, files)).toEqual([]);
});
