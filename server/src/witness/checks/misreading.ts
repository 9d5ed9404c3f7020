import type { Expression } from '../../plan/plan';
import { columnsIn } from '../../plan/walk';
import { operationsIn, type Occurrence } from '../../rules/joins/occurrences';
import type { Claim, Suspect } from '../claim';
import { againstIntended } from '../differences';
import type { Arrange } from '../rows/aim';
import type { Demands } from '../rows/demands';
import { termOf, type Row } from '../rows/terms';

/** The claim that an expression gives other rows than the one that was meant. */
export function misreading(
  occurrence: Occurrence,
  { meant, cause, arrange }: { meant: Expression; cause: string; arrange: Arrange },
): Claim {
  const { part, relation, into } = occurrence;
  const intended = { expressions: new Map([[part, meant]]) };
  const both: Arrange = (demands, row, earlier) =>
    arrange(demands, row, earlier) && letsDecide(occurrence, demands, row);
  return {
    aim: { through: [relation], blamed: relation, waived: [part], at: new Map([[relation, both]]) },
    last: relation,
    columns: into ? [into] : columnsIn(part),
    intended,
    check: (trial) => againstIntended(trial, intended, cause),
  };
}

export function occurrenceOf({ report, context }: Suspect): Occurrence | undefined {
  return operationsIn(context).find(({ part }) => part === report.at);
}

/** Demands that what stands around an expression leaves the outcome to it. */
export function letsDecide(
  { part, ancestors, call }: Occurrence,
  demands: Demands,
  row: Row,
): boolean {
  const of = (expression: Expression) => termOf(expression, row);
  const path = [...ancestors, part];
  const isRead = !call?.filter || path.includes(call.filter) || demands.holds(of(call.filter));
  return (
    isRead &&
    ancestors.every((around, depth) => {
      const inner = path[depth + 1];
      if (around.kind === 'and' || around.kind === 'or') {
        const others = around.operands.filter((each) => each !== inner).map(of);
        return others.every((it) =>
          around.kind === 'and' ? demands.holds(it) : demands.fails(it),
        );
      }
      if (around.kind !== 'case') return true;
      for (const { when, then } of around.branches) {
        if (when === inner) {
          // Taking the branch shows only if it gives something.
          demands.sketch.any([() => demands.hasValue(of(then))]);
          return true;
        }
        if (then === inner) return demands.holds(of(when));
        if (!demands.fails(of(when))) return false;
      }
      return true;
    })
  );
}
