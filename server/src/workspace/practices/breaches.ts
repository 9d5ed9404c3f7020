import { grouped } from '../../../../shared/src/grouped';
import type { PracticeBasis } from '../../../../shared/src/practices-report';
import { withThousands } from '../../../../shared/src/counted';
import { quoted } from '../../facts/evidence';
import { projectFile } from '../../project/layout';
import type { Named, NodeId } from '../../project/node';
import { severityOfClass } from '../../rules/practices/practice';
import type { Analysis } from '../analysis';
import { perAnalysis } from '../per-analysis';
import type { Raised } from '../findings/raised';
import { Dag, type Vertex } from './dag';
import { DESCRIPTIONS } from './descriptions';
import { exceptionsOf, isExcepted } from './exceptions';
import { GOVERNANCE } from './governance';
import { HARD_CODED } from './hard-coded';
import { LAYERING } from './layering';
import { labelsOf, othersIn, type Practice, type Row, type Rows, type Wording } from './practice';
import { PRIMARY_KEYS } from './primary-keys';
import { setupOf } from './setup';
import { SHAPE } from './shape';
import { SOURCES } from './sources';
import { STRUCTURE } from './structure';
import { fctName } from './tables';
import { VIEW_CHAINS } from './views';

export const PRACTICES: readonly Practice[] = [
  ...LAYERING,
  ...SHAPE,
  ...SOURCES,
  ...GOVERNANCE,
  ...STRUCTURE,
  ...DESCRIPTIONS,
  HARD_CODED,
  VIEW_CHAINS,
  PRIMARY_KEYS,
];

/** A finding before the project's severities, suppressions and verdicts are applied. */
export interface Breach {
  /** A resource, a source with its tables, or a layer with its models. */
  readonly subject: Named;
  /** The resources that the subject stands for. */
  readonly members: readonly Vertex[];
  readonly others: readonly Vertex[];
  readonly raised: Raised;
  readonly basis: PracticeBasis;
}

/** One for each subject and fact. */
export const breachesOf = perAnalysis(
  (analysis: Analysis, practice: Practice): readonly Breach[] => {
    const { kept } = rowsOf(analysis, practice);
    if (kept.length === 0) return [];
    const dag = Dag.of(analysis, undefined);
    const misfits = misfitsIn(kept, practice, dag);
    const merged = new Set(misfits.flatMap(({ rows }) => rows));
    const rest = kept.filter((row) => !merged.has(row));
    const facts = grouped(
      rest,
      ({ subject, group, fact }) => `${(group ?? subject).id}\n${fact ?? ''}`,
    );
    return [
      ...misfits.map(({ breach }) => breach),
      ...[...facts.values()].flatMap((rows) => {
        const wording = practice.word(rows, dag);
        return wording ? breachOf(practice, rows[0].group ?? rows[0].subject, rows, wording) : [];
      }),
    ];
  },
);

/** What one rule raises on one subject. */
export function raisedOn(id: NodeId, rule: string, analysis: Analysis): Raised[] {
  return PRACTICES.filter(({ text }) => text.name === rule)
    .flatMap((practice) => breachesOf(analysis, practice))
    .flatMap(({ subject, raised }) => (subject.id === id ? raised : []));
}

/** The rows of the tables that the project has not disabled, and those that its exceptions leave. */
export const rowsOf = perAnalysis((analysis: Analysis, practice: Practice) => {
  const { disabled, faults } = setupOf(analysis, undefined);
  const found = faults.length > 0 ? [] : [...practice.rows(Dag.of(analysis, undefined))];
  const all = found.filter(({ table }) => !disabled.includes(table));
  const exceptions = exceptionsOf(analysis, undefined);
  return { all, kept: all.filter((row) => !isExcepted(row, exceptions)) };
});

function breachOf({ text }: Practice, subject: Named, rows: Rows, wording: Wording): Breach {
  const { at, message, related = [], columns, class: given = text.class } = wording;
  const [{ fact }] = rows;
  const others = othersIn(rows);
  const tables = [...new Set(rows.map(({ table }) => fctName(table)))];
  const raised = {
    ...{ rule: text.name, severity: severityOfClass(given), at, message, related },
    about: fact === undefined ? [] : [fact],
    evidence: [...tables, ...labelsOf(others)].join('\n'),
  };
  const members = [...new Set(rows.map((row) => row.subject))];
  return { subject, members, others, raised, basis: { class: given, tables, columns } };
}

/** In a smaller layer, a majority says little of what the team meant. */
const MIN_LAYER = 5;

/** A convention that most of a layer breaks is not the team's, and is reported once. */
function misfitsIn(rows: readonly Row[], practice: Practice, dag: Dag) {
  if (!practice.misfit) return [];
  const layerOf = (vertex: Vertex) => dag.layerOf(vertex) ?? '';
  const layers = grouped(dag.subjects('model'), layerOf);
  const onModels = rows.filter(({ subject }) => subject.kind === 'model');
  const alike = grouped(onModels, ({ subject, fact }) => `${layerOf(subject)}\n${fact ?? ''}`);
  return [...alike.values()].flatMap((each) => {
    const layer = layerOf(each[0].subject);
    const size = layers.get(layer)?.length ?? 0;
    const misfits = labelsOf([...new Set(each.map(({ subject }) => subject))]);
    const isMost = size >= MIN_LAYER && misfits.length * 2 > size;
    const misfit = isMost ? practice.misfit?.(layer, each, dag) : undefined;
    if (!misfit) return [];
    const { project } = dag.analysis;
    const subject = layerAsSubject(layer, dag.analysis);
    const { file } = subject;
    const setting = (misfit.variable && dag.setup.written[misfit.variable]) || {
      file,
      path: ['name'],
    };
    const { raised, basis, members } = breachOf(practice, subject, each, {
      at: project.locate(setting) ?? { file, start: 0, end: 0 },
      message:
        `The configuration does not fit: ${withThousands(misfits.length)} of the ${withThousands(size)} ` +
        `models in the ${quoted(layer)} layer ${misfit.says}. ${misfit.advice}, or turn this rule off.`,
    });
    // A verdict on it should outlast the next model that is added.
    const breach = { subject, members, others: [], raised: { ...raised, evidence: misfit.says } };
    return { rows: each, breach: { ...breach, basis: { ...basis, misfits } } };
  });
}

function layerAsSubject(name: string, { project }: Analysis): Named {
  const packageName = project.name();
  const [id, fqn] = [`layer.${packageName}.${name}`, [packageName, name]];
  const file = projectFile(project.root);
  return { id, name, label: `layer:${name}`, packageName, fqn, file, language: 'yaml', own: true };
}
