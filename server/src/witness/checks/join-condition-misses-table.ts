import { quoted } from '../../facts/evidence';
import { nameOf } from '../../plan/relation-name';
import { conjunctsOf, outputOf } from '../../plan/walk';
import { relationsOf } from '../../rules/rule';
import type { Claims } from '../claim';
import { duplication } from './join-fanout';
import { fanoutOf } from './overcount';

/** Wrong: one row is paired with two rows of the joined table that have no value in common. */
export const joinConditionMissesTable: Claims = function* ({ report: { at }, context }) {
  const join = relationsOf(context, 'join').find(
    (each) =>
      each === at || (each.condition && conjunctsOf(each.condition).some((it) => it === at)),
  );
  if (!join) return;
  const claim = duplication(fanoutOf(join, join.type === 'right'));
  yield {
    ...claim,
    columns: [...claim.columns, ...outputOf(join.right).slice(0, 1)],
    async check(trial) {
      const damage = await claim.check(trial);
      if (!damage) return undefined;
      const { rows } = await trial.rowsOf(join.right);
      const [a, b] = rows.map(({ cells }) => cells);
      if (!a || !b || rows.length > 2 || a.some((cell, column) => cell === b[column]))
        return undefined;
      const explanation = `The two rows of ${quoted(nameOf(join.right))} have nothing in common, and one row of ${quoted(nameOf(join.left))} matches both: it is in the result twice.`;
      return { ...damage, explanation };
    },
  };
};
