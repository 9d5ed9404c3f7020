import type { PlanFacts, Summary } from '../facts/facts';
import type { Plan, Relation } from '../plan/plan';
import { expressionsOf, outputOf, partsOf } from '../plan/walk';
import type { NodeId } from '../project/node';
import type { RenderedBranch } from '../project/rendering';
import { usesOf } from './aliases';
import { filtersOf, type Filter } from './filters';
import type { Term } from './term';
import { Terms } from './terms';

/** What a model promises its consumers, apart from how its SQL is spelled. */
export interface Contract {
  /** What the SQL alone says: a test that still names the old grain must not hide that it moved. */
  readonly own: Summary;
  /** With what the model's YAML says. */
  readonly summary: Summary;
  /** The columns of an enforced dbt contract, by lower-case name. */
  readonly promised: ReadonlySet<string> | undefined;
  /** How each column is worked out, by lower-case name. */
  readonly definitions: ReadonlyMap<string, Term>;
  readonly filters: readonly Filter[];
  /** The filters of incremental runs, if those have SQL of their own. */
  readonly laterFilters: readonly Filter[] | undefined;
  /** The uses of tables that it joins in twice. */
  readonly uses: ReadonlySet<string>;
  /** The tables that it reads: a node's id, or a hard-coded name. */
  readonly tables: ReadonlySet<string>;
  /** How many parts of the SQL are holes, or names that nothing has. */
  readonly unknowns: number;
}

export interface ContractInput {
  readonly branches: readonly [BranchInput, ...BranchInput[]];
  readonly own: Summary;
  readonly summary: Summary;
}

interface BranchInput {
  readonly rendered: RenderedBranch;
  readonly plan: Plan;
  readonly relations: readonly Relation[];
  readonly facts: PlanFacts;
}

export function contractOf(
  self: NodeId,
  { branches: [full, later], own, summary }: ContractInput,
  promised: readonly string[] | undefined,
): Contract {
  const terms = new Terms(full.plan);
  const uses = usesOf(full.relations, terms);
  const scans = full.relations.filter((relation) => relation.kind === 'scan');
  const lostRefs = full.rendered.calls.filter((call) => call.kind === 'reference' && !call.node);
  return {
    own,
    summary,
    promised: promised && new Set(promised.map((name) => name.toLowerCase())),
    definitions: new Map(
      outputOf(full.plan.root).map((column) => [column.name.toLowerCase(), terms.column(column)]),
    ),
    filters: filtersOf(full, terms, uses),
    laterFilters: later && filtersOf(later, new Terms(later.plan), new Map()),
    uses: new Set(uses.values()),
    tables: new Set(
      scans.map(({ node, name }) => node ?? name.toLowerCase()).filter((table) => table !== self),
    ),
    unknowns: full.rendered.holes.length + lostNames(full.relations) + lostRefs.length,
  };
}

function lostNames(relations: readonly Relation[]): number {
  return relations
    .flatMap(expressionsOf)
    .flatMap(partsOf)
    .filter((part) => part.kind === 'unresolved' && part.candidates.length === 0).length;
}
