import { grouped } from '../../../../../shared/src/grouped';
import { quoted } from '../../../facts/evidence';
import type { DataMap } from '../../../project/node';
import { modelRefsNothing } from '../../../rules/practices/adjudicate';
import type { Analysis } from '../../analysis';
import { hasSql } from '../../model';
import { perAnalysis } from '../../per-analysis';
import { breachesOf, PRACTICES, type Breach } from '../../practices/breaches';
import { Dag, type Vertex } from '../../practices/dag';
import { hardCodedIn } from '../../practices/hard-coded';
import { mayBeClassed } from '../../practices/practice';
import { viewKindOf } from '../../practices/views';
import { wantsPractices } from '../../practices/wanted';
import type { Family, FamilyContext, Judgment } from '../family';
import { gistOf } from '../reading';

/** A few show whether they are alike. */
const MAX_OTHERS = 6;

export const practiceException: Family = {
  name: 'practice_exception',
  version: 1,
  summary: 'Whether a break of a modelling convention is an exception or a fault.',
  type: 'choice',
  options: {
    expected:
      'This kind of model has this shape by its nature: a calendar or a list of constants, a union of tables of one kind, a wide table that gathers attributes, or a core table with a report for each audience.',
    deliberate:
      'A name or a description gives a reason for the shape, such as cost, access, history or a migration.',
    missing_layer:
      'Several models repeat one preparation, or one model does several separate jobs, and a model in between would hold that work.',
    real_problem:
      'Nothing accounts for the shape: a model is misnamed, skips the model that it should read, or is a needless step.',
    cannot_tell: 'The names and descriptions do not show what these models are for.',
  },
  rules: [],
  isUsual: (settings) => wantsPractices(settings, 'adjudicate'),
  *ask(node, { analysis }) {
    for (const breach of byCarrier(analysis, undefined).get(node.id) ?? []) {
      const { raised, members, others } = breach;
      // The SQL already shows why it refs nothing.
      if (raised.rule === modelRefsNothing.name && hardCodedIn(analysis, node.id).length > 0)
        continue;
      const shown = others.toSorted((a, b) => (a.label < b.label ? -1 : 1)).slice(0, MAX_OTHERS);
      const state = {
        convention_broken:
          PRACTICES.find(({ text }) => text.name === raised.rule)?.text.summary ?? '',
        subject: members.map((each) => sketchOf(each, analysis))[0] ?? {},
        ...(shown.length > 0 && { [roleOf(breach)]: shown.map((it) => sketchOf(it, analysis)) }),
      };
      const question = {
        about: aboutOf(breach),
        instructions:
          'In a data pipeline, `subject` has the shape that `convention_broken` describes, with the other tables shown. Why does it have that shape?',
        title: `${raised.message} Is that an exception to ${quoted(raised.rule)}?`,
        at: raised.at,
        related: raised.related,
      };
      yield { state, questions: [question] };
    }
  },
};

/** How an answer annotates its finding. */
export const ANSWER_WORDS: Readonly<Record<string, string>> = {
  expected: 'This is expected of its kind',
  deliberate: 'This looks deliberate',
  missing_layer: 'A layer seems to be missing',
  real_problem: 'This looks like a real problem',
};

export function exceptionJudged(
  breach: Breach,
  { analysis, judgments }: FamilyContext,
): Judgment | undefined {
  const node = carrierOf(breach, analysis);
  const about = aboutOf(breach).join('\n');
  const given = node ? judgments(node, practiceException.name) : [];
  return given.find(({ question }) => question.about.join('\n') === about);
}

const byCarrier = perAnalysis((analysis) => {
  const breaches = PRACTICES.filter((practice) => mayBeClassed(practice, 'adjudicate'))
    .flatMap((practice) => breachesOf(analysis, practice))
    .filter(({ basis }) => basis.class === 'adjudicate');
  return grouped(breaches, (breach) => carrierOf(breach, analysis)?.id ?? '');
});

/** Questions belong to SQL models, so one on a source or an exposure goes to the first beside it. */
function carrierOf({ subject, others }: Breach, { project }: Analysis) {
  return [subject.id, ...others.map(({ id }) => id).sort()]
    .map((id) => project.node(id))
    .find((node) => node?.own && hasSql(node));
}

function aboutOf({ raised, subject }: Breach): string[] {
  return [raised.rule, subject.label, ...raised.about];
}

function roleOf({ members: [subject], others: [first] }: Breach): string {
  return first && subject?.dependsOn.nodes.includes(first.id) ? 'reads' : 'read_by';
}

function sketchOf(vertex: Vertex, analysis: Analysis): DataMap {
  const { id, label, kind, description } = vertex;
  const layer = Dag.of(analysis, undefined).layerOf(vertex);
  const purpose = gistOf(analysis, id, description);
  const steps = stepsOf(analysis, id);
  return {
    name: label,
    kind: viewKindOf(vertex) ?? kind,
    ...(layer !== undefined && layer !== 'other' && { layer }),
    ...(purpose && { purpose }),
    ...(steps && { sql_has: steps }),
  };
}

const STEPS = { set: 'a union', join: 'a join', aggregate: 'a grouping', filter: 'a filter' };

const stepsOf = perAnalysis((analysis: Analysis, id: string) => {
  const relations = analysis.model(id)?.branches[0].relations ?? [];
  const kinds = new Set<string>(
    relations.filter((it) => it.kind !== 'set' || it.operator === 'union').map(({ kind }) => kind),
  );
  return Object.entries(STEPS)
    .flatMap(([kind, words]) => (kinds.has(kind) ? words : []))
    .join(', ');
});
