import type { Settings } from '../../project/settings';
import type { Severity } from '../../rules/rule';
import type { Gate } from './gate';

export interface Acting {
  /** Only `fail` can fail a build, whatever `--fail-on` says. */
  readonly action: 'queue' | 'fail';
  readonly severity: Severity;
  /** The settings ask for more than `queue`, and this gate is not yet earned. */
  readonly held?: Pick<Gate, 'verdicts' | 'needed'>;
}

type RuleSetting = Settings['rules'][string];

/** What to do with a judged finding. Undefined if the settings leave it out. */
export function actingOn(
  probability: number,
  { act, severity }: RuleSetting,
  gate: () => Gate,
): Acting | undefined {
  const raised = severity === 'error' || severity === 'warning' ? severity : undefined;
  const fails = act?.fail !== undefined && meets(act.fail, probability);
  const queued = act?.queue === undefined || meets(act.queue, probability);
  if (severity === 'off' || !(fails || queued)) return undefined;
  // With no `fail` threshold, a raised severity asks the same of every finding.
  if (!fails && !(raised && act?.fail === undefined)) return { action: 'queue', severity: 'info' };
  const { earned, verdicts, needed } = gate();
  return earned
    ? { action: 'fail', severity: raised ?? 'error' }
    : { action: 'queue', severity: 'info', held: { verdicts, needed } };
}

/** The schema of `grainline.yml` admits only `p > 0.8` and `p >= 0.8`. */
function meets(condition: string, probability: number): boolean {
  const bound = Number(condition.replace(/^[^\d.]+/, ''));
  return condition.includes('=') ? probability >= bound : probability > bound;
}
