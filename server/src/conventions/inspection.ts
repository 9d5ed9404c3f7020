import { messageOf } from '../../../shared/src/message-of';
import type { Place } from '../text/span';
import type { Analysis } from '../workspace/analysis';
import type { Raised } from '../workspace/findings/raised';
import type { Breach, CheckContext, Subject } from './check';
import type { ReadyEntry } from './config/entries';
import { homeOf, placeOf } from './places';
import { concerns } from './scope';

export type Result = { readonly entry: ReadyEntry } & (
  | { readonly status: 'passed' }
  | { readonly status: 'failed'; readonly breaches: readonly Breach[] }
  | { readonly status: 'not_run'; readonly reason: string }
);

/** Undefined if the entry does not concern the subject. */
export function resultOf(
  entry: ReadyEntry,
  subject: Subject,
  context: CheckContext,
): Result | undefined {
  const notRun = (reason: string): Result => ({ entry, status: 'not_run', reason });
  const resource = subject.kind === 'project' ? undefined : subject;
  try {
    const concerned = !resource || concerns(entry, resource, context.analysis);
    if (!concerned) return undefined;
    const outcomes = [...entry.check.check(subject, entry.parameters, context)];
    const breaches = outcomes.filter((each) => 'message' in each);
    if (breaches.length === 0) {
      const reason = outcomes.find((each) => 'undecided' in each)?.undecided;
      return reason === undefined ? { entry, status: 'passed' } : notRun(reason);
    }
    // An opt-out may be in the YAML that could not be read.
    const doubt = concerned === true ? resource?.doubts.properties : concerned.undecided;
    return doubt === undefined ? { entry, status: 'failed', breaches } : notRun(doubt);
  } catch (error) {
    return notRun(messageOf(error));
  }
}

/** `askedAt` is the entry's place in the configuration. */
export function raise(
  { message, at: spot, about = [], related = [], inYaml = false }: Breach,
  { entry, askedAt }: { readonly entry: ReadyEntry; readonly askedAt: Place },
  subject: Subject,
  analysis: Analysis,
): Raised {
  const at =
    (spot && placeOf(spot, analysis)) ??
    (subject.kind === 'project' ? askedAt : homeOf(subject, inYaml, analysis));
  const others = related.flatMap((each) => {
    const place = placeOf(each.at, analysis);
    return place ? [{ at: place, message: each.message }] : [];
  });
  const asked = { at: askedAt, message: entry.description ?? 'The convention is set here.' };
  return {
    ...{ rule: entry.name, severity: entry.severity, at, message, evidence: message },
    // A test and its model, or a macro and an exposure, can share a label.
    about: [subject.kind, ...about],
    related: at === askedAt ? others : [...others, asked],
  };
}
