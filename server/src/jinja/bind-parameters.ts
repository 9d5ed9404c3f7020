import { JinjaError } from './errors';
import { evaluate } from './evaluate';
import type { Machine } from './machine';
import type { Scope } from './scope';
import type { MacroDefinition, Parameter } from './syntax';
import { type Arguments, Dict, Tuple, Undefined } from './values';

/** Sets a macro's parameters, and `varargs`, `kwargs` and `caller`, in the scope of its call. */
export function bindParameters(
  machine: Machine,
  { name: macro, parameters, uses }: MacroDefinition,
  { args, kwargs }: Arguments,
  scope: Scope,
): void {
  const { variables } = scope;
  if (uses.varargs) variables.set('varargs', new Tuple(args.slice(parameters.length)));
  else if (args.length > parameters.length) {
    throw new JinjaError(`macro '${macro}' takes at most ${parameters.length} argument(s)`);
  }
  if (uses.caller)
    variables.set('caller', kwargs.get('caller') ?? new Undefined('no caller defined'));
  const extra = uses.kwargs ? new Dict() : undefined;
  for (const [keyword, value] of kwargs) {
    if (keyword === 'caller' && uses.caller) continue;
    if (parameters.findIndex(({ name }) => name === keyword) >= args.length) continue;
    if (!extra) throw new JinjaError(`macro '${macro}' takes no keyword argument '${keyword}'`);
    extra.set(keyword, value);
  }
  if (extra) variables.set('kwargs', extra);
  let defaulted: Parameter[] | undefined;
  let index = 0;
  for (const parameter of parameters) {
    const { name, fallback } = parameter;
    const value = index < args.length ? args[index++] : kwargs.get(name);
    if (value === undefined && fallback) (defaulted ??= []).push(parameter);
    variables.set(
      name,
      value === undefined ? new Undefined(`parameter '${name}' was not provided`) : value,
    );
  }
  for (const { name, fallback } of defaulted ?? []) {
    if (fallback) variables.set(name, evaluate(machine, fallback, scope));
  }
}
