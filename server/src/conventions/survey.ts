import { counted } from '../../../shared/src/counted';
import type { NodeId } from '../project/node';
import { atOnce } from '../workspace/at-once';
import type { CheckClass } from '../workspace/findings/check-class';
import type { Finding } from '../workspace/findings/findings';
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

/** With `only`, just those resources and their tests are inspected. */
export function survey(conventions: Conventions, only?: ReadonlySet<NodeId>): Survey {
  return atOnce(surveying(conventions, only));
}

/** The same, with a pause after each resource. */
export function* surveying(
  conventions: Conventions,
  only?: ReadonlySet<NodeId>,
): Generator<void, Survey> {
  const tallies = new Map(
    conventions.config().entries.map((entry): [Entry, Tally] => {
      return [entry, { entry, lacks: conventions.lacks(entry), passed: 0, failed: [], notRun: [] }];
    }),
  );
  const findings: Finding[] = [];
  const isFirst = firstOfItsKind();
  for (const id of conventions.subjects(only)) {
    const inspection = conventions.inspect(id);
    if (!inspection) continue;
    const { subject } = inspection;
    for (const result of inspection.results) {
      const tally = tallies.get(result.entry);
      if (!tally) continue;
      if (result.status === 'not_run') tally.notRun.push({ subject, reason: result.reason });
      else if (result.status === 'failed') tally.failed.push(subject);
      else tally.passed += 1;
    }
    for (const finding of inspection.findings) if (isFirst(finding)) findings.push(finding);
    yield;
  }
  return { findings, tallies: [...tallies.values()] };
}

/** A filter. What a source's entry lacks, each of its tables lacks, and one finding says it. */
export function firstOfItsKind(): (finding: Finding) => boolean {
  const seen = new Set<string>();
  return ({ rule, severity, node, place, message, suppressedBy }) => {
    if (!node.id.startsWith('source.')) return true;
    const key = [rule, severity, place.file, place.start, message, suppressedBy?.kind].join('\n');
    return !seen.has(key) && Boolean(seen.add(key));
  };
}

/** An entry that could not be run on even one of its resources is not said to be checked. */
export function classOf(tally: Tally): CheckClass {
  const { lacks, passed, failed } = tally;
  const { name } = tally.entry;
  if (lacks !== undefined) return { name, status: 'not_run', reason: lacks };
  const made = `${passed} passed, ${failed.length} failed`;
  const rest = undecidedText(tally);
  if (rest !== undefined) return { name, status: 'not_run', reason: `${made}. ${rest}` };
  return passed + failed.length > 0
    ? { name, status: 'checked', reason: made }
    : { name, status: 'not_applicable', reason: 'No resource is in its scope.' };
}

/** Undefined if it was run on every resource that it concerns. */
export function undecidedText({ notRun }: Tally): string | undefined {
  const [first] = notRun;
  const more = notRun.length > 1 ? ` and ${counted(notRun.length - 1, 'other')}` : '';
  return first && `Not run on \`${first.subject.label}\`${more}: ${first.reason}`;
}
