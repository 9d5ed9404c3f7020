import { quoted } from '../../facts/evidence';
import type { Expression } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { outputOf } from '../../plan/walk';
import type { Claims } from '../claim';
import { termOf } from '../rows/terms';
import { coalesced, nullTest } from './expressions';
import { holderOf } from './holder';
import { misreading, occurrenceOf } from './misreading';

/** Wrong: a value that is not in the list fares otherwise than if the list had no NULL. */
export const notInNullableSubquery: Claims = function* (suspect) {
  const occurrence = occurrenceOf(suspect);
  if (!occurrence) return;
  const { part } = occurrence;
  const test = part.kind === 'not' ? part.operand : part;
  if ((test.kind !== 'in' && test.kind !== 'subquery') || !test.operand) return;
  const { operand } = test;
  const query = test.kind === 'subquery' ? test.query : undefined;
  const [column] = query ? outputOf(query) : [];
  const meant: Expression = {
    kind: 'case',
    branches: [{ when: nullTest(operand), then: part }],
    otherwise: coalesced(part, {
      kind: 'literal',
      type: 'boolean',
      value: 'true',
      span: part.span,
    }),
    span: part.span,
  };
  const holder = column && holderOf(column, suspect.subject.plan);
  const where = query
    ? `${quoted(suspect.report.about[1] ?? '')} of ${quoted(holder ?? nameOf(query))}`
    : 'the list';
  const claim = misreading(occurrence, {
    meant,
    cause: `One NULL in ${where} makes NOT IN true of nothing`,
    arrange: (demands, row) =>
      demands.hasValue(termOf(operand, row)) &&
      (!query || !column || demands.isNull(row.query(query).get(column))),
  });
  yield { ...claim, aim: { ...claim.aim, blamed: query ?? occurrence.relation } };
};
