import { membersSentToElse } from '../../contracts/else-branches';
import { Terms } from '../../contracts/terms';
import type { PlanFacts, SummaryColumn } from '../../facts/facts';
import type { Expression, Relation } from '../../plan/plan';
import { columnsIn, expressionsOf, partsOf } from '../../plan/walk';
import type { Node, NodeId } from '../../project/node';
import type { Place } from '../../text/span';
import type { Analysis } from '../../workspace/analysis';
import type { AnalysedBranch } from '../../workspace/model';
import { respellingOf, type Respelling } from './respelling';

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
    const scope = { facts: branch.facts, input: relation.input, parent, respelling };
    for (const part of expressionsOf(relation).flatMap(partsOf)) {
      // `else status` loses nothing.
      if (part.kind !== 'case' || (part.otherwise && respelling(part.otherwise))) continue;
      const members = [...parent.members].flatMap(([written, member]) =>
        fallsThrough(part, member, scope) ? [written] : [],
      );
      if (members.length === 0) continue;
      const place = { file: reader.file, ...branch.rendered.map.toSource(part.span) };
      yield { reader, place, members, hasElse: part.otherwise !== undefined };
    }
  }
}

interface CaseScope {
  readonly facts: PlanFacts;
  readonly input: Relation;
  readonly parent: Carrier;
  readonly respelling: (operand: Expression) => Respelling | undefined;
}

/**
 * The contract diff's test answers for a whole plan, and for a column that is unchanged. So it is
 * shown one CASE's conditions, with the tidying taken off the column and done to the member.
 */
function fallsThrough(
  { branches, span }: Extract<Expression, { kind: 'case' }>,
  member: string,
  { facts, input, parent, respelling }: CaseScope,
): boolean {
  const here = facts.at(input);
  const columns = new Map(here.columns);
  let spelled: string | undefined;
  const plain = (part: Expression): Expression => {
    if (part.kind === 'and' || part.kind === 'or')
      return { ...part, operands: part.operands.map(plain) };
    if (part.kind === 'compare')
      return { ...part, left: plain(part.left), right: plain(part.right) };
    if (part.kind === 'in') return { ...part, operand: plain(part.operand) };
    const now = respelling(part)?.(member);
    const [column] = columnsIn(part);
    const known = column && columns.get(column);
    if (now === undefined || !known || (spelled ??= now) !== now) return part;
    columns.set(column, { ...known, lineage: { ...known.lineage, change: undefined } });
    return { kind: 'column', column, span: part.span };
  };
  const then = { kind: 'literal', type: 'null', value: 'null', span } as const;
  const tests = branches.map(({ when }) => ({ when: plain(when), then }));
  const condition: Expression = { kind: 'case', branches: tests, span };
  const alone = {
    relations: [{ kind: 'filter', clause: 'where', id: input.id, span, input, condition } as const],
    facts: { ...facts, at: () => ({ ...here, columns }) },
  };
  return membersSentToElse(alone, parent, [spelled ?? member]).length > 0;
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
