import { listed, quoted } from '../../facts/evidence';
import type { Scan } from '../../plan/plan';
import type { NodeId } from '../../project/node';
import { BY_VALUE } from '../../project/steps';
import { hardCodedReference } from '../../rules/practices/enforce';
import type { Place } from '../../text/span';
import type { Analysis } from '../analysis';
import type { AnalysedBranch } from '../model';
import { perAnalysis } from '../per-analysis';
import type { Practice } from './practice';

export const HARD_CODED: Practice = {
  text: hardCodedReference,
  *rows(dag) {
    for (const subject of dag.subjects('model')) {
      const written = hardCodedIn(dag.analysis, subject.id).map(({ text }) => text);
      if (written.length === 0) continue;
      const cells = { model: subject.label, hard_coded_references: written.sort().join(', ') };
      yield { table: 'hard_coded_references', subject, cells };
    }
  },
  word([{ subject }], { analysis }) {
    const tables = hardCodedIn(analysis, subject.id);
    const [first, ...rest] = tables;
    const names = [...new Set(tables.map(({ name }) => name))];
    return (
      first && {
        at: first.at,
        message: `${quoted(subject.label)} reads ${listed(names)} without \`ref\` or \`source\`, so dbt does not know of the dependency.`,
        related: rest.map(({ at, name }) => ({ at, message: `It also reads ${quoted(name)}` })),
      }
    );
  },
};

interface HardCoded {
  readonly name: string;
  /** As the template has it. */
  readonly text: string;
  readonly at: Place;
}

/** The tables that a model's own text names, each where it first does. */
export const hardCodedIn = perAnalysis((analysis: Analysis, id: NodeId): readonly HardCoded[] => {
  const { project } = analysis;
  const node = project.node(id);
  if (!node || analysis.digest(id).edges.every((edge) => edge.node !== undefined)) return [];
  const template = project.text(id) ?? '';
  const found = new Map<string, HardCoded>();
  for (const branch of analysis.model(id)?.branches ?? []) {
    for (const scan of branch.relations) {
      if (scan.kind !== 'scan' || scan.node !== undefined) continue;
      const span = branch.rendered.map.toSource(nameSpanOf(scan, branch));
      const text = template.slice(span.start, span.end);
      if (found.has(text) || !isLiteral(text)) continue;
      found.set(text, { name: scan.name, text, at: { file: node.file, ...span } });
    }
  }
  return [...found.values()].sort((a, b) => a.at.start - b.at.start);
}, BY_VALUE);

function nameSpanOf(scan: Scan, { plan }: AnalysedBranch) {
  const named = plan.mentions.find(
    ({ kind, relation, span }) =>
      kind === 'relation' && relation === scan && span.start === scan.span.start,
  );
  return (named ?? scan).span;
}

/** A tag that gives a setting, and so cannot stand for a ref. */
const SETTING = /\{\{-?\s*(?:var\s*\(|env_var\s*\(|target\s*\.)[^{}]*\}\}/g;

/** One bare word may be `dual`, a temporary table or a CTE that a macro was to write. */
function isLiteral(text: string): boolean {
  return !/\{[{%]/.test(text.replace(SETTING, '')) && !/^[\p{L}\p{N}_$#@]*$/u.test(text);
}
