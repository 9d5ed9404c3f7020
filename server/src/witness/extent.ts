import { quoted } from '../facts/evidence';
import { keysOf } from '../facts/keys';
import { verdictOf } from '../facts/nullability';
import type { Column } from '../plan/expression';
import type { Relation } from '../plan/plan';
import { nameOf } from '../plan/relation-name';
import { columnsIn, expressionsOf, outputOf } from '../plan/walk';
import type { Claim, Suspect } from './claim';
import type { ProgramOptions, Subject } from './emit/program';
import { Routes } from './layout';

/** How much of a model is run. */
export interface Extent {
  readonly options: ProgramOptions;
  /** What the reader should know, unless it is all of the model. */
  readonly note?: string;
}

/** A parent this narrow is given all its columns, so that its rows look like its own. */
const FEW_COLUMNS = 8;

/** The whole model; then up to the operator at fault; then that operator's own SELECT alone. */
export function* extentsOf(claim: Claim, { subject, report }: Suspect): Generator<Extent> {
  const { last, aim, feeds, intended, extras = [] } = claim;
  const routes = new Routes(subject, feeds);
  const { root } = subject.plan;
  const shared = { extras, variants: intended ? [intended] : [], ...(feeds && { feeds }) };
  const kept = (top: Relation, cuts: readonly Relation[]) =>
    leavesOf(top, routes, cuts).flatMap((leaf) =>
      (leaf.kind === 'scan' ? wholeColumns : keyColumns)(leaf, routes.subjectOf(leaf)),
    );
  const own = claim.keep ?? [];
  yield { options: { ...shared, keep: [...own, ...kept(root, [])] } };

  const named = outputOf(last).filter(({ name }) => report.message.includes(quoted(name)));
  const available = new Set(outputOf(last));
  const wanted = [...keyColumns(last, subject), ...claim.columns, ...named];
  const outputs = [...available].filter((column) => wanted.includes(column));
  const slice = (cuts: readonly Relation[]): ProgramOptions => ({
    ...shared,
    root: last,
    outputs: outputs.length > 0 ? outputs : [...available].slice(0, 1),
    cuts,
    keep: [...own, ...kept(last, cuts)],
  });
  const note = `The query was run only as far as ${placeOf(last, routes)}.`;
  yield { options: slice([]), note };

  const needed = [...aim.through, ...(aim.padded ? [aim.padded.join] : [])];
  const isCut = (relation: Relation) =>
    (relation.kind === 'cte' || (relation.kind === 'project' && relation.alias !== undefined)) &&
    routes.subjectOf(relation) === subject &&
    !needed.some((each) => each === relation || routes.reads(relation, each));
  const cuts = leavesOf(last, routes, [...routes.under(last)].filter(isCut)).filter(isCut);
  if (cuts.length > 0) yield { options: slice(cuts), note };
}

/** The scans and cuts that an operator reads. */
export function leavesOf(top: Relation, routes: Routes, cuts: readonly Relation[]): Relation[] {
  const reached = new Set([top]);
  for (const each of reached)
    if (!cuts.includes(each)) for (const source of routes.sourcesOf(each)) reached.add(source);
  return [...reached].filter((each) => each.kind === 'scan' || cuts.includes(each));
}

/** The model's own SQL must run on the rows, and the parents' tests pass on them. */
export function wholeColumns(leaf: Relation, subject: Subject): readonly Column[] {
  if (leaf.kind !== 'scan' || leaf.columns.length <= FEW_COLUMNS) return outputOf(leaf);
  const facts = subject.facts.at(leaf);
  const named = namesIn(subject);
  const keys = keysOf(facts).flatMap(({ columns }) => columns);
  return leaf.columns.filter((column) => {
    const known = facts.columns.get(column);
    const isTested =
      known && (verdictOf(known.nullability) === 'never' || (known.set ?? known.references));
    return named.has(column.name) || keys.includes(column) || isTested;
  });
}

function keyColumns(relation: Relation, { facts }: Subject): readonly Column[] {
  return keysOf(facts.at(relation))[0]?.columns ?? [];
}

/** The names that the SQL spells out, whether or not the result depends on them. */
function namesIn({ plan }: Subject): Set<string> {
  const joined = plan.relations.filter(({ kind }) => kind === 'join').flatMap(expressionsOf);
  const mentioned = plan.mentions.flatMap((each) => (each.kind === 'column' ? [each.column] : []));
  return new Set([...mentioned, ...joined.flatMap(columnsIn)].map(({ name }) => name));
}

function placeOf(last: Relation, routes: Routes): string {
  const [cte] = routes.subject.plan.ctes
    .filter(({ body }) => body === last || routes.reads(body, last))
    .sort((a, b) => routes.under(a.body).size - routes.under(b.body).size);
  return `${clauseOf(last)}${cte ? ` in ${quoted(cte.name)}` : ''}`;
}

function clauseOf(relation: Relation): string {
  switch (relation.kind) {
    case 'filter':
      return `the ${relation.clause.toUpperCase()}`;
    case 'join':
      return `the join to ${quoted(nameOf(relation.right))}`;
    case 'aggregate':
      return 'the aggregation';
    case 'window':
      return 'the window';
    case 'set':
      return `the ${relation.operator.toUpperCase()}`;
    default:
      return 'the select list';
  }
}
