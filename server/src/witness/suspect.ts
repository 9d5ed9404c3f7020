import type { NodeId } from '../project/node';
import { RULES } from '../rules/catalogue';
import type { Report, Rule, RuleContext } from '../rules/rule';
import type { Analysis } from '../workspace/analysis';
import type { Finding } from '../workspace/findings/findings';
import type { AnalysedBranch } from '../workspace/model';
import { check } from '../workspace/findings/raised';
import type { Suspect } from './claim';
import type { Subject } from './emit/program';
import { withSeedTypes } from './seed-types';

/** Plans are let go after a check, so a finding's rule is run again to learn what it is about. */
export function suspectOf(finding: Finding, analysis: Analysis): Suspect | undefined {
  const { place, message } = finding;
  const rule = RULES.find(({ name }) => name === finding.rule);
  const node = analysis.project.node(finding.node.id);
  const model = analysis.model(finding.node.id);
  if (!rule || !node || !model) return undefined;
  const reports: { report: Report; context: RuleContext }[] = [];
  const listening: Rule = {
    ...rule,
    check(context) {
      for (const report of rule.check(context)) reports.push({ report, context });
      return [];
    },
  };
  check(node, model, [listening], analysis);
  for (const { report, context } of reports) {
    const branch = model.branches.find(({ plan }) => plan === context.plan);
    const span = 'span' in report.at ? branch?.rendered.map.toSource(report.at.span) : undefined;
    if (!branch || span?.start !== place.start || !message.includes(report.message)) continue;
    const subject = subjectOf(branch, analysis);
    return { report, context, subject, upstream: (id) => upstreamOf(id, analysis) };
  }
  return undefined;
}

export function subjectOf({ plan, facts, rendered }: AnalysedBranch, analysis: Analysis): Subject {
  const { dialect } = analysis.project.engine();
  return { plan, facts: withSeedTypes(facts, analysis), text: rendered.text, dialect };
}

function upstreamOf(id: NodeId, analysis: Analysis): Subject | undefined {
  const model = analysis.project.node(id)?.kind === 'model' ? analysis.model(id) : undefined;
  return model && !model.gap ? subjectOf(model.branches[0], analysis) : undefined;
}
