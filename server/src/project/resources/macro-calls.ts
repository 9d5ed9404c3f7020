import type { Argument, Body, Chain, Expression, Parameter, Target } from '../../jinja/syntax';
import type { Span } from '../../text/span';
import { baseContext } from '../context/base-context';

/** A call that may be of a macro, found without running anything. */
export interface WrittenCall {
  /** What stands before the dot, or the namespace that is given to `adapter.dispatch`. */
  readonly qualifier: string | undefined;
  readonly name: string;
  readonly isDispatched: boolean;
  /** It starts with a variable or a name of dbt's context, so it needs no macro to exist. */
  readonly isBound: boolean;
  readonly span: Span;
}

/** Beside the base context: Jinja's own names, and those that dbt gives nodes and macros. */
const CONTEXT_NAMES = new Set(
  `range dict namespace cycler joiner lipsum caller loop varargs kwargs ref source config var this
  target model graph api builtins context render load_result store_result store_raw_result write
  metric function doc results schemas database_schemas sql compiled_code load_agate_table
  validation try_or_compiler_error submit_python_job selected_resources column`.split(/\s+/),
);

/** The calls in a macro, in every branch, as dbt finds them. */
export function writtenCalls(body: Body, parameters: readonly Parameter[]): WrittenCall[] {
  const chains: Chain[] = [];
  const bound = new Set<string>();
  const pending: unknown[] = [{ parameters }, body];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next !== 'object' || next === null) continue;
    const node = next as Partial<Syntax>;
    if (node.kind === 'chain') chains.push(next as Chain);
    for (const name of namesBoundBy(node)) bound.add(name);
    for (const child of Object.values(next)) pending.push(child);
  }
  const isBound = (name: string) =>
    bound.has(name) || CONTEXT_NAMES.has(name) || baseContext(name, 0) !== undefined;
  return chains
    .sort((one, other) => one.start - other.start)
    .flatMap((chain) => callOf(chain, isBound) ?? []);
}

interface Syntax {
  readonly kind: string;
  readonly target: Target;
  readonly parameters: readonly Parameter[];
  readonly definition: { readonly name: string };
}

function namesBoundBy({ target, parameters = [], definition }: Partial<Syntax>): string[] {
  const inTarget = (each: Target): string[] =>
    each.kind === 'unpack' ? each.targets.flatMap(inTarget) : [each.name];
  const named = definition ? [definition, ...parameters] : parameters;
  return [...named.map(({ name }) => name), ...(target ? inTarget(target) : [])];
}

function callOf(
  { head, steps: [first, second] }: Chain,
  isBound: (name: string) => boolean,
): WrittenCall | undefined {
  const call = first?.kind === 'attribute' ? second : first;
  if (head.kind !== 'name' || call?.kind !== 'call') return undefined;
  const span = { start: head.start, end: call.end };
  const plain = { span, isDispatched: false, isBound: isBound(head.name) };
  if (first?.kind !== 'attribute') return { ...plain, qualifier: undefined, name: head.name };
  if (head.name !== 'adapter') return { ...plain, qualifier: head.name, name: first.name };
  const name = first.name === 'dispatch' ? literal(call.args, 0, 'macro_name') : undefined;
  const qualifier = literal(call.args, 1, 'macro_namespace');
  return name === undefined
    ? undefined
    : { span, name, qualifier, isDispatched: true, isBound: false };
}

function literal(args: readonly Argument[], place: number, keyword: string): string | undefined {
  const value: Expression | undefined = args.find((each, index) =>
    each.kind === 'keyword' ? each.name === keyword : index === place,
  )?.value;
  return value?.kind === 'constant' && typeof value.value === 'string' ? value.value : undefined;
}
