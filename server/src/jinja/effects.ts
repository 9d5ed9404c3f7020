import type { Span } from '../text/span';
import { Namespace } from './builtins/globals';
import { JinjaError } from './errors';
import { lookUp } from './evaluate';
import { type Flow, RETURNS } from './flow';
import { gapIn, iterate, single } from './iterate';
import type { Machine, Outcome } from './machine';
import { toText } from './print';
import type { Scope } from './scope';
import type { Target } from './syntax';
import { charsOf, holeFor, type Str, TextBuilder } from './text';
import { Unknown, type Value } from './values';

/** Writes text that comes from `span`, unless it already knows a better origin. */
export function write(
  out: TextBuilder,
  text: Str,
  scope: Scope,
  span: Span,
  verbatim = false,
): void {
  const { kind, file } = scope.unit;
  const origin = { file, start: span.start, end: span.end, verbatim };
  out.append(text, kind === 'root' ? origin : undefined, kind === 'macro' ? origin : undefined);
}

/** Runs statements into a text of their own. */
export function capture(run: (out: TextBuilder) => Flow): Outcome {
  const out = new TextBuilder();
  const flow = run(out);
  return { flow, value: out.build() };
}

/** What a branch on an unknown writes: nothing, the text that all its ways share, or one hole. */
export function commonText(outcomes: readonly Outcome[], doubt: Unknown): Str {
  const texts = outcomes.filter(({ flow }) => flow !== RETURNS).map(({ value }) => toText(value));
  const [first = '', ...others] = texts;
  const content = charsOf(first).trim();
  if (others.some((text) => charsOf(text).trim() !== content)) return holeFor(doubt);
  return content || others.every((text) => charsOf(text) === charsOf(first)) ? first : '';
}

export function flowOf(outcomes: readonly Outcome[]): Flow {
  return outcomes.reduce((all, { flow }) => all | flow, 0);
}

export function assign(machine: Machine, target: Target, value: Value, scope: Scope): void {
  switch (target.kind) {
    case 'name':
      machine.journal.willMutate(scope);
      scope.variables.set(target.name, value);
      return;
    case 'attribute': {
      const namespace = lookUp(target.name, scope);
      if (namespace instanceof Unknown) return;
      if (!(namespace instanceof Namespace)) {
        throw new JinjaError(`cannot set an attribute of '${target.name}': it is not a namespace`);
      }
      machine.willMutate(namespace.attributes);
      namespace.attributes.set(target.attribute, value);
      return;
    }
    case 'unpack': {
      const items = iterate(value);
      const gap = gapIn(items);
      if (!gap && items.length !== target.targets.length) {
        throw new JinjaError(`cannot unpack ${items.length} values into ${target.targets.length}`);
      }
      target.targets.forEach((part, index) => {
        assign(machine, part, gap ? single(gap) : (items[index] ?? null), scope);
      });
    }
  }
}
