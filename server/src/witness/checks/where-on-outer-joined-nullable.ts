import { listed, quoted } from '../../facts/evidence';
import type { Expression } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import { columnsIn, conjunctsOf, expressionsOf, outputOf } from '../../plan/walk';
import { relationsOf } from '../../rules/rule';
import type { Claims } from '../claim';
import { againstIntended } from '../differences';
import { coalesced } from './expressions';

/** Wrong: a row that the outer join kept is lost, which a condition in ON would have let through. */
export const whereOnOuterJoinedNullable: Claims = function* ({ report, context }) {
  const join = relationsOf(context, 'join').find((each) => each === report.related?.[0]?.at);
  const isAtFault = (conjunct: Expression) =>
    conjunct === report.at || (report.causes?.includes(conjunct) ?? false);
  const filter = relationsOf(context, 'filter').find(({ condition }) =>
    conjunctsOf(condition).some(isAtFault),
  );
  if (!join || !filter) return;
  const rejecting = conjunctsOf(filter.condition).filter(isAtFault);
  const [optional, ...names] = report.about;
  const sides = (['right', 'left'] as const).filter(
    (side) => context.facts.join(join).flags[side] !== undefined,
  );
  for (const side of sides.filter(
    (each) => sides.length === 1 || nameOf(join[each]) === optional,
  )) {
    const kept = side === 'right' ? join.left : join.right;
    const passing = (conjunct: Expression) =>
      coalesced(conjunct, { kind: 'literal', type: 'boolean', value: 'true', span: conjunct.span });
    const intended = { expressions: new Map(rejecting.map((each) => [each, passing(each)])) };
    const cause =
      `A row of ${quoted(nameOf(kept))} has no match in ${quoted(nameOf(join[side]))}, ` +
      `so ${listed(names)} ${names.length > 1 ? 'are' : 'is'} NULL and the WHERE drops it`;
    yield {
      aim: { through: [filter, join], blamed: kept, padded: { join, side }, waived: rejecting },
      last: filter,
      columns: [
        ...outputOf(kept).slice(0, 1),
        ...[...expressionsOf(join), ...rejecting].flatMap(columnsIn),
      ],
      intended,
      async check(trial) {
        const origins = [join[side]];
        const { rows } = await trial.rowsOf(filter, { overrides: intended, origins });
        const asWritten = await trial.rowsOf(filter, { origins });
        const unmatched = (all: typeof rows) => all.filter((row) => row.origins[0]?.length === 0);
        const lost = unmatched(rows).length - unmatched(asWritten.rows).length;
        // Only then is letting NULL through the same as moving the condition to ON.
        const isAllPadding = lost > 0 && lost === rows.length - asWritten.rows.length;
        return isAllPadding ? againstIntended(trial, intended, cause) : undefined;
      },
    };
  }
};
