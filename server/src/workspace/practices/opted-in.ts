import type { NodeId } from '../../project/node';
import { publishedWithoutContract } from '../../rules/contracts/published-without-contract';
import { publicModelWithoutContract } from '../../rules/practices/recommend';
import type { Analysis } from '../analysis';
import type { CheckClass } from '../findings/check-class';
import { isWanted } from '../contract-checks/faults';
import type { Finding, Findings } from '../findings/findings';
import { PRACTICES, type Breach } from './breaches';
import { isWithin, practiceFindings } from './findings';
import { mayBeClassed, type Practice } from './practice';
import { setupOf } from './setup';
import { isTurnedOn, wantsPractices } from './wanted';

/** The practices that `grainline.yml` turns on for `check` and the editor. */
export function checkPractices(
  findings: Findings,
  only?: ReadonlySet<NodeId>,
): { readonly findings: Finding[]; readonly classes: CheckClass[] } {
  const { analysis } = findings;
  const { project } = analysis;
  const practices = practicesTurnedOn(analysis);
  if (practices.length === 0) return { findings: [], classes: [] };
  const settings = project.settings();

  const isOn = ({ basis, subject, raised: { rule } }: Breach) => {
    if (settings.practices.includes(basis.class)) return true;
    if (!isTurnedOn(rule, settings)) return false;
    const selector = settings.rules[rule]?.select;
    const picked = selector === undefined ? undefined : project.select(selector);
    return !picked || ('nodes' in picked && picked.nodes.has(subject.id));
  };
  const isSaid = ({ rule, node }: Finding) =>
    rule === publicModelWithoutContract.name &&
    findings.late(node.id).some((each) => each.rule === publishedWithoutContract.name);

  const { found, failures } = practiceFindings(
    findings,
    practices,
    (it) => isOn(it) && isWithin(it, only),
  );
  const reasons = [
    ...setupOf(analysis, undefined).faults.map(({ message }) => `dbt_project.yml: ${message}`),
    ...failures.map(({ rule, reason }) => `${rule} failed: ${reason}`),
  ];
  return {
    findings: found.map(({ finding }) => finding).filter((each) => !isSaid(each)),
    classes: [
      reasons.length > 0
        ? { name: 'practices', status: 'not_run', reason: reasons.join(' ') }
        : { name: 'practices', status: 'checked', reason: 'grainline.yml turns them on' },
    ],
  };
}

export function practicesTurnedOn(analysis: Analysis): Practice[] {
  const settings = analysis.project.settings();
  if (!wantsPractices(settings)) return [];
  return PRACTICES.filter((practice) => {
    const { name } = practice.text;
    const isOn = settings.practices.some((each) => mayBeClassed(practice, each));
    return (isOn || isTurnedOn(name, settings)) && isWanted(name, analysis);
  });
}
