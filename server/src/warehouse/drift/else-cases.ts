import { fallsThrough } from '../../contracts/else-branches';
import { Terms } from '../../contracts/terms';
import type { SummaryColumn } from '../../facts/facts';
import type { Expression } from '../../plan/plan';
import { expressionsOf, partsOf } from '../../plan/walk';
import type { Node, NodeId } from '../../project/node';
import type { Place } from '../../text/span';
import type { Analysis } from '../../workspace/analysis';
import type { AnalysedBranch } from '../../workspace/model';
import { respellingOf } from './respelling';

export interface ElseCase {
  readonly reader: Node;
  readonly place: Place;
  /** As the snapshot spells them. */
  readonly members: readonly string[];
  /** Without one, the CASE gives NULL. */
  readonly hasElse: boolean;
}

export interface Downstream {
  /** Nearest first. */
  readonly cases: readonly ElseCase[];
  /** The models on the way that could not be read. */
  readonly unread: readonly Node[];
}

/** A column that holds the new members: each spelling in the snapshot, and what it has become. */
interface Carrier {
  readonly node: NodeId;
  readonly column: string;
  readonly members: ReadonlyMap<string, string>;
}

/** Follows a column down its lineage to each CASE that has no branch for some of the members. */
export function elseCases(
  analysis: Analysis,
  start: { readonly node: NodeId; readonly column: string },
  members: readonly string[],
): Downstream {
  const cases = new Map<string, ElseCase>();
  const unread = new Set<Node>();
  const first: Carrier = { ...start, members: new Map(members.map((each) => [each, each])) };
  const carriers = new Map([['', first]]);
  for (const parent of carriers.values()) {
    for (const id of analysis.graph.children(parent.node)) {
      const reader = analysis.project.node(id);
      if (!reader) continue;
      const model = analysis.model(id);
      if (!model) unread.add(reader);
      for (const branch of model?.branches ?? [])
        for (const found of casesIn(reader, branch, parent))
          cases.set(`${id} ${found.place.start} ${found.members.join()}`, found);
      for (const carrier of carriedBy(analysis, id, parent))
        carriers.set(`${id} ${carrier.column.toLowerCase()}`, carrier);
    }
  }
  return { cases: [...cases.values()], unread: [...unread] };
}

function* casesIn(reader: Node, branch: AnalysedBranch, parent: Carrier): Generator<ElseCase> {
  const terms = new Terms(branch.plan);
  const respelling = (operand: Expression) => respellingOf(terms.of(operand), parent);
  for (const relation of branch.relations) {
    if (!('input' in relation) || !relation.input) continue;
    const { columns } = branch.facts.at(relation.input);
    for (const part of expressionsOf(relation).flatMap(partsOf)) {
      // `else status` loses nothing.
      if (part.kind !== 'case' || (part.otherwise && respelling(part.otherwise))) continue;
      const members = [...parent.members].flatMap(([written, member]) => {
        const respelled = (operand: Expression) => respelling(operand)?.(member);
        return fallsThrough(part, { parent, member, columns, respelled }) ? [written] : [];
      });
      if (members.length === 0) continue;
      const place = { file: reader.file, ...branch.rendered.map.toSource(part.span) };
      yield { reader, place, members, hasElse: part.otherwise !== undefined };
    }
  }
}

function carriedBy(analysis: Analysis, node: NodeId, parent: Carrier): Carrier[] {
  const summary = analysis.digest(node).summary;
  if (!summary) return [];
  const isIt = (name: string) => name.toLowerCase() === parent.column.toLowerCase();
  const named = summary.columns.flatMap((column): Carrier[] => {
    const { sources, change } = column.lineage;
    if (!sources.some((it) => it.node === parent.node && isIt(it.column))) return [];
    const term = change && analysis.contract(node)?.definitions.get(column.name.toLowerCase());
    const respell = change ? term && respellingOf(term, parent) : String;
    if (!respell) return [];
    const members = new Map(
      [...parent.members]
        .map(([written, member]) => [written, respell(member)] as const)
        .filter(([, member]) => admits(column, node, member)),
    );
    return members.size === 0 ? [] : [{ node, column: column.name, members }];
  });
  const starred =
    summary.passesOn.some((each) => each.node === parent.node) &&
    !summary.columns.some(({ name }) => isIt(name));
  return starred ? [...named, { ...parent, node }] : named;
}

/** A filter keeps a member out. An `accepted_values` test that was not updated does not. */
function admits({ set }: SummaryColumn, node: NodeId, member: string): boolean {
  const filtered = set?.proof.steps.some(({ site }) => site.kind !== 'yaml' && site.node === node);
  return !filtered || set?.members.includes(member) === true;
}
