import type { Scope } from './scope';
import type { Expression } from './syntax';
import { NativeFunction } from './values';

/**
 * A ready-made `return` for a host's globals. Prefer it to `Runtime.returnFromMacro`: where it
 * fills a tag, the interpreter leaves the macro without the cost of an exception.
 */
export const RETURN = new NativeFunction('return', ({ traced, runtime }) =>
  runtime.returnFromMacro(traced.args[0] ?? null),
);

/** The `x` of an expression in a macro file that is just `return(x)`. */
export function returnedExpression(expression: Expression, scope: Scope): Expression | undefined {
  if (expression.kind !== 'chain' || scope.unit.kind !== 'macro') return undefined;
  const { head, steps } = expression;
  if (head.kind !== 'name' || head.name !== RETURN.name || steps.length > 1) return undefined;
  const args = steps[0]?.kind === 'call' ? steps[0].args : [];
  if (args.length !== 1 || args[0]?.kind !== 'positional') return undefined;
  return scope.find(head.name) === RETURN ? args[0].value : undefined;
}
