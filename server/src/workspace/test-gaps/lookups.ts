import type { Matches, RelationFacts } from '../../facts/facts';
import { wordsOf } from '../../facts/names';
import type { Expression, Join, Relation } from '../../plan/plan';
import { columnsIn, conjunctsOf, partsOf, withoutAlias } from '../../plan/walk';
import type { Node } from '../../project/node';
import type { Project } from '../../project/project';
import type { AnalysedBranch } from '../model';

/** A join that expects one row of a parent for each value of some columns, unproved. */
export interface Lookup {
  readonly join: Join;
  readonly parent: Node;
  /** As the parent names them. */
  readonly columns: readonly string[];
}

interface Side extends Lookup {
  /** It is joined on a column that is named as its own identifier. */
  readonly byOwnKey: boolean;
  /** It is filtered first or aggregated afterwards, so the model may expect several rows. */
  readonly mayBeMany: boolean;
}

export function lookupsIn(branch: AnalysedBranch, project: Project): Lookup[] {
  return branch.relations.flatMap((join) => {
    if (join.kind !== 'join' || join.nearest || ['semi', 'anti'].includes(join.type)) return [];
    const matches = branch.facts.join(join);
    const [near, far] =
      join.type === 'right' ? (['right', 'left'] as const) : (['left', 'right'] as const);
    if (matches[far].count === 'one') return [];
    const [from, to] = [near, far].map((side) => sideOf(join, join[side], branch, project));
    if (to?.byOwnKey && isOpenQuestion(matches[far])) return [to];
    // The join lists the many rows of one, and it is the one that must not repeat.
    if (matches[near].count === 'one') return [];
    if (from?.byOwnKey) return isOpenQuestion(matches[near]) ? [from] : [];
    return to && !to.mayBeMany && matches[far].count === 'unknown' ? [to] : [];
  });
}

const ID_WORDS = new Set(['id', 'key', 'sk', 'pk', 'uuid']);

/** `id`, or `customer_id` in `stg_customers`. */
export function namesOwnKey({ name }: Node, column: string): boolean {
  const words = wordsOf(column);
  if (!ID_WORDS.has(words.pop() ?? '')) return false;
  const [subject, table] = [words.join('_'), `_${wordsOf(name).join('_')}`];
  const plurals = [subject, `${subject}s`, `${subject}es`, subject.replace(/y$/, 'ies')];
  // What follows `__` is the whole entity: `stg_shop__order_items` is not keyed by `item_id`.
  const entity = name.includes('__')
    ? wordsOf(name.slice(name.lastIndexOf('__'))).join('_')
    : undefined;
  const isNamed = (plural: string) => (entity ? entity === plural : table.endsWith(`_${plural}`));
  return subject === '' || plurals.some(isNamed);
}

/** A join on a part of a known key is a fan-out, and a test of that part would only fail. */
function isOpenQuestion(matches: Matches): boolean {
  if (matches.count !== 'many') return matches.count === 'unknown';
  return matches.key.length > 0 && matches.free.length === matches.key.length;
}

function sideOf(
  join: Join,
  side: Relation,
  branch: AnalysedBranch,
  project: Project,
): Side | undefined {
  const read = soleScanOf(side);
  const parent = read && project.node(read.node);
  const columns = join.condition && parent && boundColumns(join.condition, branch.facts.at(side));
  if (!columns || columns.length === 0) return undefined;
  const byOwnKey = columns.length === 1 && columns.every((name) => namesOwnKey(parent, name));
  return {
    join,
    parent,
    columns,
    byOwnKey,
    mayBeMany: read.filtered || isAggregated(parent, branch),
  };
}

/** The parent whose rows a relation passes on, one for one. */
function soleScanOf(start: Relation): { node: string; filtered: boolean } | undefined {
  let [relation, filtered] = [start, false];
  while (relation.kind !== 'scan') {
    if (relation.kind === 'cte') relation = relation.cte.body;
    else if (relation.kind === 'filter' && relation.clause === 'where')
      [relation, filtered] = [relation.input, true];
    else if (relation.kind === 'project' || relation.kind === 'sort') relation = relation.input;
    else return undefined;
  }
  return relation.node === undefined ? undefined : { node: relation.node, filtered };
}

/** The side's columns that the condition equates. Undefined if it also restricts it otherwise. */
function boundColumns(condition: Expression, side: RelationFacts): string[] | undefined {
  const reads = (part: Expression) => columnsIn(part).some((column) => side.columns.has(column));
  if (partsOf(condition).some(({ kind }) => kind === 'hole' || kind === 'unresolved'))
    return undefined;
  const names = new Set<string>();
  let linksSides = false;
  for (const conjunct of conjunctsOf(condition).filter(reads)) {
    if (conjunct.kind !== 'compare' || conjunct.operator !== '=') return undefined;
    const [own, another] = [conjunct.left, conjunct.right].filter(reads).map(withoutAlias);
    const lineage = own?.kind === 'column' ? side.columns.get(own.column)?.lineage : undefined;
    const [source] = lineage?.sources ?? [];
    if (another || !source || lineage?.change) return undefined;
    names.add(source.column);
    linksSides ||= columnsIn(conjunct).some((column) => !side.columns.has(column));
  }
  return linksSides ? [...names] : undefined;
}

function isAggregated(parent: Node, { relations, facts }: AnalysedBranch): boolean {
  return relations.some(
    (relation) =>
      relation.kind === 'aggregate' &&
      relation.measures
        .flatMap((measure) => facts.at(relation).columns.get(measure.column)?.lineage.sources ?? [])
        .some(({ node }) => node === parent.id),
  );
}
