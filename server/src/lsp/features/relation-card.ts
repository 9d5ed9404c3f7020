import { grainText } from '../../contracts/changes';
import { listed, quoted } from '../../facts/evidence';
import type { Matches } from '../../facts/facts';
import type { Relation } from '../../plan/plan';
import { nameOf } from '../../plan/relation-name';
import type { Node, NodeId } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';
import { cardinalityOfJoin, grainsOfNode, grainsOfRelation } from '../../workspace/meaning/grain';
import type { Grain } from '../../workspace/meaning/grain';
import type { Subject } from '../../workspace/meaning/subject';
import { hasSql } from '../../workspace/model';
import { judgedFactsAt, judgedLine } from './judged';
import { code, link, phrase, series, strong, type Card, type Line } from './markup';
import { resultLines } from './results';
import { because, capitalised, described, gapText } from './wording';

const MAX_OTHER_KEYS = 2;

export function nodeCard(analysis: Analysis, id: NodeId): Card {
  const node = analysis.project.node(id);
  if (!node) return [];
  const { description } = analysis.project.properties(id);
  return [
    [strong(link([code(node.label)], () => analysis.placeOf(id))), ` · ${kindOf(analysis, node)}`],
    ...grainLines(analysis, grainsOfNode(analysis, id)),
    ...judgedFactsAt(analysis, id)
      .filter(({ kind }) => kind === 'grain')
      .map(judgedLine),
    ...resultLines(analysis, id),
    coverage(analysis, node),
    description ? described(description) : [],
  ];
}

export function relationCard(
  analysis: Analysis,
  { name, relation, branch, node, written }: Extract<Subject, { kind: 'relation' }>,
): Card {
  if (relation.kind === 'scan' && relation.node !== undefined && relation.node !== node)
    return nodeCard(analysis, relation.node);
  const declares = branch.plan.ctes.some(({ nameSpan }) => nameSpan.start === written.start);
  const grains = grainsOfRelation(branch, relation);
  return [
    [strong(code(name)), ' · ', ...phrase(declares ? 'CTE' : kindOfRelation(relation, name))],
    ...grainLines(analysis, grains),
    grains.length === 0 && branch.facts.at(relation).obscured
      ? ['Part of what it is made from could not be read.']
      : [],
  ];
}

export function joinCard(
  analysis: Analysis,
  { join, branch }: Extract<Subject, { kind: 'join' }>,
): Card {
  const title = strong(capitalised(`${join.condition ? join.type : 'cross'} join`));
  const names = [join.left, join.right].map((side) =>
    side.kind === 'join' ? 'the tables before it' : quoted(nameOf(side)),
  ) as [string, string];
  const [left, right] =
    names[0] === names[1] ? [`the left ${names[0]}`, `the right ${names[1]}`] : names;
  if (join.type === 'semi' || join.type === 'anti')
    return [[title, ...phrase(` · keeps or drops each row of ${left}, and repeats none`)]];
  const facts = branch.facts.join(join);
  const cardinality = cardinalityOfJoin(branch, join) ?? 'cardinality not known';
  return [
    [title, ' · ', cardinality === 'to-many' ? 'one-to-many or many-to-many' : cardinality],
    matching(analysis, facts.right, left, right),
    matching(analysis, facts.left, right, left),
  ];
}

function matching(analysis: Analysis, matches: Matches, one: string, other: string): Line {
  switch (matches.count) {
    case 'unknown':
      return phrase(`No known key says how many rows of ${other} a row of ${one} matches.`);
    case 'one':
      return [
        ...phrase(`A row of ${one} matches at most one of ${other}`),
        ...because(analysis, matches.proof),
        '.',
      ];
    case 'many': {
      const { key, free, proof } = matches.counted
        ? { key: [], free: [], proof: matches.counted.proof }
        : matches;
      const grain = key.length > 0 ? `, with one row per ${listed(key)}` : '';
      return [
        ...phrase(`A row of ${one} can match several of ${other}${grain}`),
        ...because(analysis, proof),
        ...phrase(free.length > 0 ? `: the join does not fix ${listed(free)}.` : '.'),
      ];
    }
  }
}

function grainLines(analysis: Analysis, [grain, ...others]: readonly Grain[]): Card {
  if (!grain) return [['No key is known.']];
  const keys = others.map(({ columns }) =>
    phrase(columns.length > 1 ? `(${columns.map(quoted).join(', ')})` : listed(columns)),
  );
  return [
    [...phrase(capitalised(grainText(grain))), ...because(analysis, grain.proof), '.'],
    keys.length > 0 ? ['Also unique: ', ...series(keys, MAX_OTHER_KEYS), '.'] : [],
  ];
}

function coverage(analysis: Analysis, node: Node): Line {
  if (node.language === 'python') return ['Python is not read: only its YAML is known.'];
  const { status, gap } = hasSql(node) ? analysis.digest(node.id) : { status: 'read' };
  if (!gap) return [];
  const place = gap.span && { file: node.file, ...gap.span };
  const where = link(phrase(gapText(analysis, node.file, gap)), () => place);
  return [
    strong(status === 'unread' ? 'Could not be read' : 'Read around a hole'),
    ' (',
    where,
    ').',
  ];
}

function kindOf({ project }: Analysis, { id, kind }: Node): string {
  const { materialized } = project.config(id);
  return kind === 'model' && typeof materialized === 'string' ? `model (${materialized})` : kind;
}

function kindOfRelation(relation: Relation, name: string): string {
  switch (relation.kind) {
    case 'cte':
      return relation.cte.name.toLowerCase() === name.toLowerCase()
        ? 'CTE'
        : `CTE ${quoted(relation.cte.name)}`;
    case 'scan':
      return relation.node === undefined
        ? 'a table outside the project'
        : 'this model, as earlier runs left it';
    case 'expand':
      return relation.name.toUpperCase();
    case 'opaque':
      return relation.cause === 'recursion' ? 'recursive CTE' : 'not read';
    default:
      return 'subquery';
  }
}
