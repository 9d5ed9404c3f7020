import { counted } from '../../../shared/src/counted';
import type { NodeId } from '../project/node';
import type { CheckClass } from '../workspace/check-class';
import type { Finding } from '../workspace/findings';
import type { Subject } from './check';
import type { Entry } from './config/entries';
import type { Conventions } from './conventions';

/** Every entry of the configuration, run on the project. */
export interface Survey {
  readonly findings: readonly Finding[];
  readonly tallies: readonly Tally[];
}

export interface Tally {
  readonly entry: Entry;
  /** Why it was run on nothing. */
  readonly lacks: string | undefined;
  passed: number;
  readonly failed: Subject[];
  readonly notRun: { readonly subject: Subject; readonly reason: string }[];
}

/** With `only`, just those resources are inspected. */
export function survey(conventions: Conventions, only?: ReadonlySet<NodeId>): Survey {
  const tallies = new Map(
    conventions.config().entries.map((entry): [Entry, Tally] => {
      const lacks = entry.check ? conventions.lacks(entry) : entry.reason;
      return [entry, { entry, lacks, passed: 0, failed: [], notRun: [] }];
    }),
  );
  const inspections = conventions
    .subjects()
    .filter((id) => only?.has(id) ?? true)
    .flatMap((id) => conventions.inspect(id) ?? []);
  for (const { subject, results } of inspections) {
    for (const result of results) {
      const tally = tallies.get(result.entry);
      if (!tally) continue;
      if (result.status === 'not_run') tally.notRun.push({ subject, reason: result.reason });
      else if (result.status === 'failed') tally.failed.push(subject);
      else tally.passed += 1;
    }
  }
  return {
    findings: inspections.flatMap(({ findings }) => findings),
    tallies: [...tallies.values()],
  };
}

/** An entry that could not be run on even one of its resources is not said to be checked. */
export function classOf({ entry: { name }, lacks, passed, failed, notRun }: Tally): CheckClass {
  if (lacks !== undefined) return { name, status: 'not_run', reason: lacks };
  const made = `${passed} passed, ${failed.length} failed`;
  const [first] = notRun;
  if (first) {
    const more = notRun.length > 1 ? ` and ${counted(notRun.length - 1, 'other')}` : '';
    const reason = `${made}. Not run on \`${first.subject.label}\`${more}: ${first.reason}`;
    return { name, status: 'not_run', reason };
  }
  return passed + failed.length > 0
    ? { name, status: 'checked', reason: made }
    : { name, status: 'not_applicable', reason: 'No resource is in its scope.' };
}
