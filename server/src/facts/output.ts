import type { Plan, Relation } from '../plan/plan';
import { inputsOf, isOpen } from '../plan/walk';
import type { NodeId } from '../project/node';
import { revised, summaryColumn } from './copies';
import type { PlanFacts, Summary } from './facts';
import { tellsVersionsApart, withoutHistory } from './history';
import { summarise } from './summary';

/** What one branch of a model's SQL says of its own output. */
export function summaryOfOutput(plan: Plan, facts: PlanFacts, self: NodeId): Summary {
  const output = facts.at(plan.root);
  // Versions that were joined and can no longer be told apart are this model's finding.
  const settled =
    plan.relations.some(({ kind }) => kind === 'join') &&
    ![...output.columns.values()].some(tellsVersionsApart);
  const columns = [...output.columns].map(([column, each]) => {
    const { sources } = each.lineage;
    // `this` is the model itself, not a parent.
    const own = sources.some(({ node }) => node === self);
    const traced = own
      ? revised(each, {
          lineage: { ...each.lineage, sources: sources.filter(({ node }) => node !== self) },
        })
      : each;
    return summaryColumn(settled ? withoutHistory(traced) : traced, {
      name: column.name,
      quoted: column.quoted ?? false,
      site: facts.siteOf(column),
    });
  });
  const passesOn = openScans(plan.root).filter(({ node }) => node !== self);
  return summarise(output, columns, { open: isOpen(plan.root), passesOn });
}

/** The parents whose unlisted columns reach the output through stars. */
function openScans(root: Relation): Summary['passesOn'] {
  const found = new Map<string, Summary['passesOn'][number]>();
  const reached = new Set([root]);
  for (const relation of reached) {
    if (!isOpen(relation)) continue;
    if (relation.kind === 'scan')
      found.set(relation.node ?? relation.name, { node: relation.node, relation: relation.name });
    else if (relation.kind === 'cte') reached.add(relation.cte.body);
    else
      for (const input of relation.kind === 'project' ? relation.passesOn : inputsOf(relation))
        reached.add(input);
  }
  return [...found.values()];
}
