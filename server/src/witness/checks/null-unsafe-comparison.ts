import { quoted } from '../../facts/evidence';
import { isNullLiteral } from '../../facts/rejection';
import type { Expression } from '../../plan/plan';
import { columnsIn, operandsOf } from '../../plan/walk';
import type { Claims } from '../claim';
import { referenceTo } from '../emit/steps';
import { termOf } from '../rows/terms';
import { connected, nullTest } from './expressions';
import { misreading, occurrenceOf } from './misreading';

/** Wrong: a row with NULL there fares otherwise than if the comparison allowed for it. */
export const nullUnsafeComparison: Claims = function* (suspect) {
  const occurrence = occurrenceOf(suspect);
  if (!occurrence) return;
  const { part } = occurrence;
  const [name = ''] = suspect.report.about;
  const subject = name ? quoted(name) : 'the value';
  const operands = operandsOf(part);
  if (part.kind === 'compare' && operands.some(isNullLiteral)) {
    const value = isNullLiteral(part.left) ? part.right : part.left;
    const negated = part.operator === '<>';
    yield misreading(occurrence, {
      meant: nullTest(value, negated),
      cause: `Where ${subject} ${negated ? 'has a value' : 'is NULL'}, the comparison with NULL is still not true`,
      arrange: (demands, row) => demands.holds(termOf(nullTest(value, negated), row)),
    });
    return;
  }
  const named = columnsIn(part).filter((column) => column.name === name);
  const made = operands.filter(({ kind }) => kind !== 'column' && kind !== 'literal');
  const values = [...new Set(named)].map(referenceTo).concat(made);
  const [first, ...others] = values.map((value) => nullTest(value));
  if (!first) return;
  const lacking = connected('and', nullTest(part), connected('or', first, ...others));
  const isUnequal = part.kind === 'compare' && part.operator === '<>';
  const meant: Expression = isUnequal
    ? { ...part, operator: 'distinct' }
    : connected('or', part, lacking);
  yield misreading(occurrence, {
    meant,
    cause: `With ${subject} NULL, the condition is neither true nor false`,
    arrange(demands, row) {
      const { sketch } = demands;
      // A copy, since the original is waived and so gives whatever is asked.
      const isUnknown = () => demands.isNull(termOf({ ...part }, row));
      const choices = values.map(
        (value) => () => demands.isNull(termOf(value, row)) && isUnknown(),
      );
      if (!sketch.any(sketch.choices.inOrder(choices))) return false;
      const rest = part.kind === 'not' ? columnsIn(part).map(referenceTo) : operands;
      for (const each of rest) sketch.any([() => demands.hasValue(termOf(each, row))]);
      return true;
    },
  });
};
