import type { Conventions } from '../../conventions/conventions';
import { openConventions } from '../../conventions/open';
import { Findings } from '../../workspace/findings/findings';
import { Refusal } from '../exit';
import { faultText, type Opened } from '../open';

/** Undefined if the project has no dbt-bouncer configuration. */
export function conventionsOf({ analysis }: Opened): Promise<Conventions | undefined> {
  return openConventions(new Findings(analysis), 'command');
}

export function requireValid(conventions: Conventions, { analysis }: Opened): void {
  const faults = conventions.faults().map((fault) => faultText(analysis, fault));
  if (faults.length > 0) throw new Refusal(faults.join('\n'));
}
