import { equatedBy } from '../../../facts/equalities';
import { isNamedAsId, wordsOf } from '../../../facts/names';
import type { Expression } from '../../../plan/plan';
import { conjunctsOf, withoutAlias } from '../../../plan/walk';
import type { Node, NodeId } from '../../../project/node';
import type { Place } from '../../../text/span';
import { words } from '../../../text/words';
import type { Analysis } from '../../analysis';
import { columnOf, keyOf, sourcesOf, type ColumnName } from '../../lineage/lineage';
import { firstSentence, readingOf } from '../reading';
import { perAnalysis } from '../../per-analysis';
import { hasWords } from './sentences';

/** Two columns, in an order that does not depend on which model has the pair. */
export interface ColumnPair {
  readonly a: ColumnName;
  readonly b: ColumnName;
  /** Where the model joins on them, or a `relationships` test links them. */
  readonly joinedAt?: Place | undefined;
}

/** Of each kind, for one model. It keeps the number of questions linear in the project's size. */
const MAX_JOINED = 8;
const MAX_GUESSED = 8;

/**
 * The pairs worth a question: those that the model joins on, look-alikes among its parents'
 * columns, and look-alikes of its documented columns anywhere. Lineage settles two copies of one
 * column, so they are never a pair.
 */
export function pairsOf(node: Node, analysis: Analysis): ColumnPair[] {
  if (!node.own) return [];
  const seen = new Set<string>();
  const take = (candidates: Iterable<ColumnPair>, most: number): ColumnPair[] => {
    const taken: ColumnPair[] = [];
    for (const pair of candidates) {
      if (taken.length === most) break;
      const [a, b] = [originOf(analysis, pair.a), originOf(analysis, pair.b)];
      const key = [a, b].sort().join('\n');
      if (a === b || seen.has(key)) continue;
      seen.add(key);
      taken.push(keyOf(pair.a) < keyOf(pair.b) ? pair : { ...pair, a: pair.b, b: pair.a });
    }
    return taken;
  };
  const joined = [...joinedIn(node, analysis)];
  const labelled = take(joined, MAX_JOINED);
  // A join that is over the limit must not come back as a guess with no label.
  take(joined, Infinity);
  const documented = documentedPairs(analysis, undefined).get(node.id) ?? [];
  return [...labelled, ...take([...documented, ...amongParents(node, analysis)], MAX_GUESSED)];
}

/** Follows a column up for as long as it is one parent's, unchanged. */
function originOf(analysis: Analysis, start: ColumnName): string {
  const passed = new Set<string>();
  let name = start;
  while (!passed.has(keyOf(name))) {
    passed.add(keyOf(name));
    const [only, another] = columnOf(analysis, name)?.lineage.change
      ? []
      : sourcesOf(analysis, name);
    if (only && !another) name = only;
  }
  return keyOf(name);
}

function* joinedIn(node: Node, analysis: Analysis): Generator<ColumnPair> {
  const { project } = analysis;
  const joins = analysis.digest(node.id).edges.some(({ joinedOn }) => joinedOn.length > 0);
  const reading = joins ? readingOf(node, analysis) : undefined;
  for (const join of reading?.branch.relations ?? []) {
    if (!reading || join.kind !== 'join' || !join.condition) continue;
    const { columns } = reading.branch.facts.join(join).matched;
    const sourceOf = (side: Expression) => {
      const part = withoutAlias(side);
      const lineage = part.kind === 'column' ? columns.get(part.column)?.lineage : undefined;
      return lineage && !lineage.change && lineage.sources.length === 1
        ? lineage.sources[0]
        : undefined;
    };
    for (const conjunct of conjunctsOf(join.condition)) {
      for (const [a, b] of equatedBy(conjunct).map((sides) => sides.map(sourceOf)))
        if (a && b) yield { a, b, joinedAt: reading.placeOf(conjunct) };
    }
  }
  for (const test of project.properties(node.id).assertions) {
    const target = test.kind === 'relationship' && test.to && project.node(test.to);
    if (!target) continue;
    const joinedAt = project.locate(test.at) ?? analysis.placeOf(node.id);
    yield { a: nameIn(node, test.column), b: nameIn(target, test.field), joinedAt };
  }
}

interface Candidate {
  readonly name: ColumnName;
  readonly description?: string;
}

function amongParents(node: Node, analysis: Analysis): ColumnPair[] {
  const { edges } = analysis.digest(node.id);
  if (edges.length < 2) return [];
  const used = edges.flatMap(({ node: parent, relation, carried, transformed, shapesRows }) =>
    [...carried, ...transformed, ...shapesRows].map((column) => ({
      name: { node: parent, relation, column },
    })),
  );
  return lookAlikes(used.sort((a, b) => (keyOf(a.name) < keyOf(b.name) ? -1 : 1)));
}

/** From YAML alone, so that asking about one model does not analyse them all. */
const documentedPairs = perAnalysis(({ project }) => {
  const columns = project
    .nodes()
    .filter(({ own, kind }) => own && kind === 'model')
    .flatMap((node) =>
      project.properties(node.id).columns.flatMap(({ name, description }) => {
        const text = firstSentence(description).toLowerCase();
        return text ? [{ name: nameIn(node, name), description: text }] : [];
      }),
    );
  // One column stands for all that have its name and its description.
  const distinct = new Map<string, Candidate>();
  for (const each of columns) {
    const key = `${each.name.column.toLowerCase()}\n${each.description}`;
    if (!distinct.has(key)) distinct.set(key, each);
  }
  const byNode = new Map<NodeId | undefined, ColumnPair[]>();
  for (const pair of lookAlikes([...distinct.values()]))
    byNode.set(pair.b.node, [...(byNode.get(pair.b.node) ?? []), pair]);
  return byNode;
});

/** A shorter description, such as "Primary key", fits many things. */
const MIN_TELLING_WORDS = 4;

/** Pairs each column with the first of another table that has its stem or its description. */
function lookAlikes(columns: readonly Candidate[]): ColumnPair[] {
  const firsts = new Map<string, ColumnName>();
  const pairs: ColumnPair[] = [];
  for (const { name, description = '' } of columns) {
    const stem = stemOf(name);
    const marks = [
      ...(stem ? [`name ${stem}`] : []),
      ...(hasWords(description, MIN_TELLING_WORDS) ? [`text ${description}`] : []),
    ];
    for (const mark of marks) {
      const first = firsts.get(mark);
      if (!first) firsts.set(mark, name);
      else if (first.relation !== name.relation) pairs.push({ a: first, b: name });
    }
  }
  const differ = ({ a, b }: ColumnPair) => Number(!haveOneName(a.column, b.column));
  return pairs.sort((x, y) => differ(y) - differ(x));
}

export function haveOneName(a: string, b: string): boolean {
  return a.toLowerCase() === b.toLowerCase();
}

/** Words that name the same kind of value, by the one that stands for them. */
const KINDS = new Map(
  Object.entries({
    id: 'id key sk pk fk uuid guid number no num nbr code cd',
    time: 'at on date dt time ts timestamp datetime',
    amount: 'amount amt value',
    count: 'count cnt quantity qty',
    name: 'name nm title label',
    type: 'type kind category',
    status: 'status state',
  }).flatMap(([kind, list]) => [...words(list)].map((word) => [word, kind] as const)),
);

/** `customer_id`, `CustomerKey` and `cust_no` have one stem. A bare `id` or a loader's has none. */
function stemOf({ column }: ColumnName): string | undefined {
  const parts = wordsOf(column);
  if (column.startsWith('_') || (parts.length === 1 && isNamedAsId(column))) return undefined;
  const shortened = parts.map((word) => KINDS.get(word) ?? word.replace(/(?<=^\D{4})\D+$/, ''));
  return shortened.sort().join(' ');
}

function nameIn({ id, label }: Node, column: string): ColumnName {
  return { node: id, relation: label, column };
}
