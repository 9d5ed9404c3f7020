import { typeText } from '../../../facts/data-types';
import { quoted } from '../../../facts/evidence';
import type { DataMap } from '../../../project/node';
import type { Analysis } from '../../analysis';
import { columnOf, placeOfColumn, sourcesOf, type ColumnName } from '../../lineage/lineage';
import { pairsOf } from '../claims/column-pairs';
import type { Family } from '../family';
import { gistOfColumn } from '../reading';

/** Enough to show what kind they are. */
const MAX_LISTED = 6;

export const sameConcept: Family = {
  name: 'same_concept',
  version: 1,
  summary: 'Whether two columns that look alike, or are joined, hold one concept.',
  type: 'score',
  options: {
    different:
      'They stand for different things, even if the names match: they identify different kinds of thing, date different events or measure different quantities.',
    unsettled: 'They may be the same, but what is shown does not say what one of them stands for.',
    same: 'They stand for one thing, even if the names differ: a value in one means just what that value means in the other.',
  },
  rules: [],
  *ask(node, { analysis }) {
    for (const { a, b, joinedAt } of pairsOf(node, analysis)) {
      const own = [a, b].find((each) => each.node === node.id);
      const at = joinedAt ?? (own && placeOfColumn(analysis, own)) ?? analysis.placeOf(node.id);
      if (!at) continue;
      const [first, second] = [a, b].map((it) => quoted(`${it.relation}.${it.column}`));
      const question = {
        about: [a.relation, a.column, b.relation, b.column],
        instructions:
          '`a` and `b` are columns of tables in one database. How far do they stand for the same concept?',
        title: `Are ${first ?? ''} and ${second ?? ''} one concept?`,
        column: own?.column,
        at,
        label: joinedAt && 'same',
      };
      // Nothing here may tell that the two are joined, or agreement with joins would mean nothing.
      yield { state: { a: outline(analysis, a), b: outline(analysis, b) }, questions: [question] };
    }
  },
};

function outline(analysis: Analysis, name: ColumnName): DataMap {
  const { type, set, lineage } = columnOf(analysis, name) ?? {};
  const description = gistOfColumn(analysis, name);
  const column = name.column.toLowerCase();
  const sources = [...new Set(sourcesOf(analysis, name).map((it) => it.column.toLowerCase()))];
  const from = sources.sort().slice(0, MAX_LISTED).join(', ');
  const change = lineage?.change?.by;
  return {
    table: name.relation,
    column,
    ...(description && { description }),
    ...(type && { type: typeText(type) }),
    ...(set && { values: set.members.toSorted().slice(0, MAX_LISTED) }),
    ...(from && change && { made: `by ${change}, from ${from}` }),
    ...(from && !change && from !== column && { earlier_name: from }),
  };
}
