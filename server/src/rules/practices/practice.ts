import type { PracticeClass } from '../../../../shared/src/practices-report';
import type { Example, RuleText, Severity } from '../rule';

/** One of dbt-project-evaluator's rules. The workspace raises them, and only when asked to. */
export interface PracticeText extends RuleText {
  readonly class: PracticeClass;
}

export function definePractice(
  text: Omit<PracticeText, 'severity'> & { readonly example?: Example },
): PracticeText {
  const how =
    `\`grainline practices\` reports it as ${severityOfClass(text.class)}; \`check\` and the ` +
    'editor do so once `practices` or `rules` in `grainline.yml` turns it on.';
  return { ...text, severity: 'off', why: `${text.why} ${how}` };
}

export function severityOfClass(name: PracticeClass): Severity {
  return name === 'enforce' ? 'warning' : 'info';
}
