import { listed, quoted } from '../../facts/evidence';
import type { Expression } from '../../plan/plan';
import { columnsIn } from '../../plan/walk';
import { operationsIn } from '../../rules/joins/occurrences';
import type { Claims } from '../claim';
import { termOf } from '../rows/terms';
import { connected } from './expressions';
import { misreading } from './misreading';

/** Wrong: a row fares otherwise than it would with brackets around the alternatives. */
export const andOrPrecedence: Claims = function* ({ report: { at, about }, context }) {
  const [name = '', ...others] = about;
  const occurrence = operationsIn(context).find(
    ({ part }) => part.kind === 'or' && 'span' in at && part.span.start === at.span.start,
  );
  const operands = occurrence?.part.kind === 'or' ? occurrence.part.operands : [];
  const conjunction = operands.find(({ kind }) => kind === 'and');
  if (!occurrence || conjunction?.kind !== 'and') return;
  const tests = (part: Expression) => columnsIn(part).every((column) => column.name === name);
  const nearest =
    conjunction === operands[0]
      ? conjunction.operands.findLast(tests)
      : conjunction.operands.find(tests);
  const [first, ...rest] = conjunction.operands.filter((each) => each !== nearest);
  const [alternative, ...more] = operands.filter((each) => each !== conjunction);
  if (!nearest || !first || !alternative) return;
  const condition = connected('and', first, ...rest);
  yield misreading(occurrence, {
    meant: connected('and', connected('or', alternative, ...more, nearest), condition),
    cause: `A row passes on its ${quoted(name)} alone, and fails the condition on ${listed(others)}`,
    arrange: (demands, row) =>
      demands.holds(termOf(alternative, row)) && demands.holds(termOf(condition, row), false),
  });
};
