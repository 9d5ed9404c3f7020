import { originalOf } from '../../facts/definitions';
import { signatureOf } from '../../facts/signature';
import type { Column } from '../../plan/expression';
import type { Expression, Plan, Relation } from '../../plan/plan';
import { columnsIn, conjunctsOf } from '../../plan/walk';

/**
 * Whether two branches of a union read the same rows, as both directions of a from/to pair do.
 * Their filters may test either one of the `exchanged` columns.
 */
export function readSameRows(
  first: Relation,
  second: Relation,
  exchanged: readonly Column[],
  plan: Plan,
): boolean {
  const nameOf = (column: Column) => originalOf(column, plan).name.toLowerCase();
  const alike = new Set(exchanged.map(nameOf));
  const textOf = (condition: Expression): string[] =>
    conjunctsOf(condition).map((conjunct) => {
      const shape = signatureOf(conjunct, { of: () => ({ value: 0 }) })?.shape ?? conjunct.kind;
      const names = columnsIn(conjunct).map(nameOf);
      return `${shape} ${names.map((name) => (alike.has(name) ? '' : name)).join()}`;
    });
  const [ours, theirs] = [first, second].map((arm) => rowsOf(arm, textOf).join('\n'));
  return ours === theirs;
}

/** The tables that a branch reads and the conditions on them, in an order of their own. */
function rowsOf(arm: Relation, textOf: (condition: Expression) => string[]): string[] {
  const steps: string[] = [];
  const reached = new Set([arm]);
  for (const relation of reached) {
    if (relation.kind === 'scan') steps.push(relation.node ?? relation.name);
    else if (relation.kind === 'cte') reached.add(relation.cte.body);
    else if (relation.kind === 'join') reached.add(relation.left).add(relation.right);
    else if ('input' in relation && relation.input) reached.add(relation.input);
    else steps.push(`operator ${relation.id}`);
    if ('condition' in relation && relation.condition) steps.push(...textOf(relation.condition));
  }
  return steps.sort();
}
