import { Macro } from '../../jinja/macro';
import type { ObservedCall } from '../../jinja/options';
import type { Call } from '../rendering';
import { isBuiltInFile } from './built-in';
import { Config } from './config';
import { MissingMacro } from './namespace';
import { ReferenceFunction } from './references';

/** Collects the calls in a node's own file: once each, or once for each node that it named. */
export class CallLog {
  private readonly calls = new Map<string, Call>();

  readonly observe = (observed: ObservedCall): void => {
    const call = describe(observed);
    if (!call) return;
    const target = call.kind === 'reference' ? JSON.stringify(call.reference) : '';
    this.calls.set(`${call.span.start} ${call.span.end} ${target}`, call);
  };

  all(): readonly Call[] {
    return [...this.calls.values()].sort((a, b) => a.span.start - b.span.start);
  }
}

function describe(observed: ObservedCall): Call | undefined {
  const { callee, name } = observed;
  const span = { start: observed.span.start, end: observed.span.end };
  if (callee instanceof ReferenceFunction) {
    if (!callee.latest) return undefined;
    const { reference, node } = callee.latest;
    return { kind: 'reference', span, reference, ...(node !== undefined && { node }) };
  }
  if (callee instanceof Config || name === 'config') {
    return { kind: 'config', span, arguments: observed.kwargSpans };
  }
  if (callee instanceof MissingMacro) return { kind: 'macro', span, name: callee.name };
  if (!(callee instanceof Macro)) return undefined;
  const { place } = callee.definition;
  return {
    kind: 'macro',
    span,
    name: name ?? callee.definition.name,
    ...(!isBuiltInFile(place.file) && { definition: place }),
  };
}
