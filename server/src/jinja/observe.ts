import type { Span } from '../text/span';
import type { ObservedCall } from './options';
import type { CallStep, Chain } from './syntax';
import { holeIn } from './text';
import { type Arguments, Text, type Value } from './values';

/** Describes a call of the root template to the host. */
export function observeCall(
  chain: Chain,
  step: CallStep,
  given: Arguments,
  outcome: Pick<ObservedCall, 'callee' | 'result' | 'speculative'>,
): ObservedCall {
  const argSpans: Span[] = [];
  const kwargSpans = new Map<string, Span>();
  for (const argument of step.args) {
    const span = { start: argument.start, end: argument.end };
    if (argument.kind === 'positional') argSpans.push(span);
    if (argument.kind === 'keyword') kwargSpans.set(argument.name, span);
  }
  const index = chain.steps.indexOf(step);
  const { args, kwargs } = withoutOrigins(given);
  return {
    span: { start: chain.start, end: step.end },
    calleeSpan: { start: chain.start, end: (chain.steps[index - 1] ?? chain.head).end },
    name: dottedName(chain, step),
    callee: outcome.callee,
    args,
    kwargs,
    argSpans,
    kwargSpans,
    result: outcome.result,
    speculative: outcome.speculative,
  };
}

/** Makes each `Text` argument that has no hole a plain string. */
export function withoutOrigins(given: Arguments): Arguments {
  const { args, kwargs } = given;
  if (kwargs.size === 0 && !args.some((value) => value instanceof Text)) return given;
  return {
    args: args.map(plain),
    kwargs:
      kwargs.size === 0
        ? kwargs
        : new Map([...kwargs].map(([name, value]) => [name, plain(value)])),
  };
}

export function plain(value: Value): Value {
  return value instanceof Text && !holeIn(value) ? value.text : value;
}

function dottedName({ head, steps }: Chain, call: CallStep): string | undefined {
  if (head.kind !== 'name') return undefined;
  let { name } = head;
  for (const step of steps) {
    if (step.kind !== 'attribute') return step === call ? name : undefined;
    name += `.${step.name}`;
  }
  return undefined;
}
