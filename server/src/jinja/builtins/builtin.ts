import { bindArguments, unknownIn, unknownInArguments } from '../convert';
import type { Call, Value } from '../values';

/** A filter, test or method of Jinja's or Python's own. */
export interface Builtin<Subject extends Value = Value> {
  /** `undefined` if it takes any arguments, and reads them from the call. */
  readonly parameters: readonly string[] | undefined;
  /** Where it copes with unknowns itself. One anywhere else makes the result unknown. */
  readonly copesWith: 'nothing' | 'subject' | 'anything';
  readonly run: Run<Subject>;
}

type Run<Subject> = (subject: Subject, args: readonly (Value | undefined)[], call: Call) => Value;

function coping(copesWith: Builtin['copesWith']) {
  return <Subject extends Value = Value>(
    parameters: Builtin['parameters'],
    run: Run<Subject>,
  ): Builtin<Subject> => ({ parameters, copesWith, run });
}

/** Needs a wholly known subject and arguments. */
export const strict = coping('nothing');
/** Needs known arguments; the subject may hold unknowns. */
export const partial = coping('subject');
/** Runs whatever is unknown. */
export const lenient = coping('anything');

export function table<Subject extends Value = Value>(
  builtins: Record<string, Builtin<Subject>>,
): ReadonlyMap<string, Builtin<Subject>> {
  return new Map(Object.entries(builtins));
}

export function applyBuiltin<Subject extends Value>(
  name: string,
  { parameters, copesWith, run }: Builtin<Subject>,
  subject: Subject,
  call: Call,
): Value {
  const unknown =
    (copesWith === 'nothing' ? unknownIn(subject) : undefined) ??
    (copesWith === 'anything' ? undefined : unknownInArguments(call));
  return (
    unknown ?? run(subject, parameters ? bindArguments(name, call.traced, parameters) : [], call)
  );
}
