import { verdictOf } from '../../facts/nullability';
import type { NodeId } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';
import { judgedFactsOf, judgedMark, type JudgedFact } from '../../workspace/judged/facts';
import { flowOf } from '../../workspace/meaning/flow';
import type { Subject } from '../../workspace/meaning/subject';
import { code, emphasis, series, type Line } from './markup';

/** A grain of more columns than this says little at a glance. */
const MAX_GRAIN_COLUMNS = 6;
/** One macro call may write any number of filters. */
const MAX_AT_ONE_PLACE = 2;

/** "Role: foreign key (judged 0.85)." */
export function judgedLine({ kind, about, text, probability }: JudgedFact): Line {
  const mark = [' ', emphasis(`(${judgedMark(probability)})`), '.'];
  if (kind === 'predicate_intent' || kind === 'edge_grain')
    return [LEADS[kind], code(about.join(', ')), `: ${text}`, ...mark];
  if (kind !== 'grain') return [LEADS[kind], text, ...mark];
  const columns = about.map((column) => [code(column)]);
  return ['Likely one row per ', ...series(columns, MAX_GRAIN_COLUMNS), ...mark];
}

const LEADS = {
  role: 'Role: ',
  null_meaning: 'Meaning of NULL: ',
  predicate_intent: 'The filter ',
  edge_grain: 'Its rows against those of ',
} as const;

export function judgedFactsAt(analysis: Analysis, id: NodeId): JudgedFact[] {
  const node = analysis.project.node(id);
  return node ? judgedFactsOf(analysis, node) : [];
}

/** What is judged of the filter or the join that an offset is in. */
export function judgedAtPlace(analysis: Analysis, file: string, offset: number): JudgedFact[] {
  return analysis.project
    .nodesIn(file)
    .flatMap((node) => judgedFactsOf(analysis, node))
    .filter(({ kind }) => kind === 'predicate_intent' || kind === 'edge_grain')
    .filter(({ place }) => place?.file === file && place.start <= offset && offset < place.end)
    .slice(0, MAX_AT_ONE_PLACE);
}

/** Only outputs are judged. A role holds wherever the value is; a NULL's meaning may not. */
export function judgedOfColumn(analysis: Analysis, subject: Subject): JudgedFact[] {
  if (subject.kind === 'output')
    return aboutColumn(judgedFactsAt(analysis, subject.node), subject.column);
  if (subject.kind !== 'column') return [];
  const { node, branch, column, relation } = subject;
  const flow = flowOf(branch.plan);
  const [output] = flow.outputsAmong(flow.carriedFrom([column]));
  const facts = branch.facts.at(relation).columns.get(column);
  const nullable = facts !== undefined && verdictOf(facts.nullability) !== 'never';
  return output
    ? aboutColumn(judgedFactsAt(analysis, node), output.name).filter(
        ({ kind }) => nullable || kind !== 'null_meaning',
      )
    : [];
}

export function aboutColumn(facts: readonly JudgedFact[], name: string): JudgedFact[] {
  return facts.filter(({ column }) => column?.toLowerCase() === name.toLowerCase());
}
