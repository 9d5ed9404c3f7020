import { quoted } from '../../../facts/evidence';
import type { Expression, Filter, Relation } from '../../../plan/plan';
import { columnsIn, conjunctsOf, partsOf } from '../../../plan/walk';
import type { Family } from '../family';
import { readingOf, type Reading } from '../reading';

export const predicateIntent: Family = {
  name: 'predicate_intent',
  version: 1,
  summary: 'Why a filter is there: to define the model, to hide bad data, or to limit it.',
  type: 'choice',
  options: {
    business_rule:
      'It defines which things count: the rows it removes are valid records that are not what the table is about, such as those in another state or of another kind.',
    data_quality_workaround:
      'It hides faulty records: the rows it removes should not exist, such as test entries, missing identifiers, impossible values, placeholders or particular broken ids.',
    scope_limit:
      'It covers only a part of the same kind of thing: one place, one organisation, one source system or the time since a fixed date.',
    performance_filter:
      'It is there to read less: a recent window on a load time or partition column, or a sample, with the same meaning if it were removed.',
    cannot_tell: 'The condition and the table do not show which of these it is.',
  },
  rules: [],
  *ask(node, { analysis }) {
    const reading = readingOf(node, analysis);
    if (!reading) return;
    const asked = new Set<string>();
    for (const filter of reading.branch.relations.filter(isRowFilter)) {
      for (const conjunct of conjunctsOf(filter.condition)) {
        if (isSettled(conjunct, filter, reading)) continue;
        const condition = reading.sql.expression(conjunct);
        if (asked.has(condition)) continue;
        asked.add(condition);
        const question = {
          about: [condition],
          instructions:
            'The SQL that builds `table` keeps only the rows that meet `condition`. Why is that condition there?',
          title: `Why does ${quoted(node.label)} keep only rows where ${quoted(condition)}?`,
          at: reading.placeOf(conjunct),
        };
        yield { state: { ...reading.heading, condition }, questions: [question] };
      }
    }
  },
};

function isRowFilter(relation: Relation): relation is Filter {
  return relation.kind === 'filter' && relation.clause !== 'sample';
}

/**
 * The plan shows what these are for: a constant, a pick by rank, a link between tables and a test
 * of whether an outer join matched. With a hole, the judging model would be guessing.
 */
function isSettled(conjunct: Expression, filter: Filter, { branch }: Reading): boolean {
  const parts = partsOf(conjunct);
  if (parts.some(({ kind }) => kind === 'hole')) return true;
  if (!parts.some(({ kind }) => kind === 'column' || kind === 'unresolved' || kind === 'subquery'))
    return true;
  const { columns } = branch.facts.at(filter.input);
  const read = columnsIn(conjunct).map((column) => columns.get(column));
  // A column that the input lacks is an enclosing query's, so the condition correlates the two.
  if (read.some((column) => !column || column.traits.rank)) return true;
  if (conjunct.kind === 'is' && conjunct.operand.kind === 'column')
    return read[0]?.nullability.causes.some(({ kind }) => kind === 'padding') ?? false;
  return (
    conjunct.kind === 'compare' &&
    conjunct.operator === '=' &&
    conjunct.left.kind === 'column' &&
    conjunct.right.kind === 'column'
  );
}
