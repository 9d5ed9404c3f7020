import { quoted } from '../../facts/evidence';
import type { Expression } from '../../plan/plan';
import { columnsIn } from '../../plan/walk';
import type { Claims } from '../claim';
import { termOf } from '../rows/terms';
import { coalesced, connected, nullTest } from './expressions';
import { misreading, occurrenceOf } from './misreading';

/** Wrong: some terms have a value, and the sum is NULL where 0 for the others would give one. */
export const nullArithmetic: Claims = function* (suspect) {
  const occurrence = occurrenceOf(suspect);
  if (!occurrence) return;
  const { part } = occurrence;
  const [, name = ''] = suspect.report.about;
  const terms = termsOf(part).filter((term) => columnsIn(term).length > 0);
  const [first, ...others] = terms.map((term) => nullTest(term, true));
  if (!first) return;
  const when = connected('or', first, ...others);
  const named = terms.filter((term) => columnsIn(term).some((column) => column.name === name));
  yield misreading(occurrence, {
    meant: { kind: 'case', branches: [{ when, then: defaulted(part) }], span: part.span },
    cause: `Where the join finds no match, ${quoted(name)} is NULL and takes the other terms with it`,
    arrange(demands, row) {
      const { sketch } = demands;
      const lacking = (term: Expression) => () =>
        demands.isNull(termOf(term, row)) &&
        terms.filter((each) => sketch.any([() => demands.hasValue(termOf(each, row))])).length > 0;
      return sketch.any(sketch.choices.inOrder([...named.toReversed(), ...terms].map(lacking)));
    },
  });
};

function isSum(part: Expression): part is Extract<Expression, { kind: 'call' }> {
  return part.kind === 'call' && (part.name === '+' || part.name === '-');
}

function termsOf(part: Expression): readonly Expression[] {
  return isSum(part) ? part.arguments.flatMap(termsOf) : [part];
}

function defaulted(part: Expression): Expression {
  if (isSum(part)) return { ...part, arguments: part.arguments.map(defaulted) };
  return coalesced(part, { kind: 'literal', type: 'number', value: '0', span: part.span });
}
