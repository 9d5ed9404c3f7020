import { getAttribute, getItem } from './access';
import { addEntry, isMapping, pairsOf } from './builtins/container-methods';
import { GLOBALS } from './builtins/globals';
import { compare, not, type Truth, truth } from './compare';
import { expectString, wrongType } from './convert';
import { JinjaError } from './errors';
import { GOES_ON, IMPOSSIBLE } from './flow';
import { slice } from './items';
import { gapIn, iterate, single } from './iterate';
import { agreed } from './journal';
import { spend, spendOnBulk } from './limits';
import type { Machine, Outcome } from './machine';
import { observeCall } from './observe';
import { applySign, operate } from './operators';
import { concat } from './print';
import type { Scope } from './scope';
import type { Argument, CallStep, Chain, Expression, FilterStep, Step } from './syntax';
import { type Arguments, Dict, Tuple, Undefined, Unknown, type Value } from './values';

type Of<Kind> = Expression & { readonly kind: Kind };

export function evaluate(machine: Machine, expression: Expression, scope: Scope): Value {
  if (expression.kind === 'constant') return expression.value;
  if (expression.kind === 'name') return lookUp(expression.name, scope);
  machine.enter();
  const value = evaluateCompound(machine, expression, scope);
  machine.leave();
  return value;
}

/** An expression's truth, which may be certain where its value is not: `unknown or 'x'`. */
export function decide(machine: Machine, expression: Expression, scope: Scope): Truth {
  if (expression.kind !== 'and' && expression.kind !== 'or') {
    return truth(evaluate(machine, expression, scope));
  }
  machine.enter();
  const answer = truth(shortCircuit(machine, expression, scope, decide));
  machine.leave();
  return answer;
}

export function lookUp(name: string, scope: Scope): Value {
  spend(1);
  const value = scope.find(name);
  if (value !== undefined) return value;
  return GLOBALS.get(name) ?? new Undefined(`'${name}' is undefined`);
}

function evaluateCompound(
  machine: Machine,
  expression: Exclude<Expression, { kind: 'constant' | 'name' }>,
  scope: Scope,
): Value {
  switch (expression.kind) {
    case 'chain':
      return evaluateChain(machine, expression, scope);
    case 'list':
      return evaluateAll(machine, expression.items, scope);
    case 'tuple':
      return new Tuple(evaluateAll(machine, expression.items, scope));
    case 'dict': {
      const dict = new Dict();
      for (const [key, item] of expression.entries) {
        addEntry(dict, evaluate(machine, key, scope), evaluate(machine, item, scope));
      }
      return dict;
    }
    case 'not':
      return not(decide(machine, expression.operand, scope));
    case 'negate':
    case 'plus': {
      const operand = evaluate(machine, expression.operand, scope);
      machine.mark(scope, expression);
      return applySign(expression.kind === 'plus' ? 1 : -1, operand);
    }
    case 'and':
    case 'or':
      return shortCircuit(machine, expression, scope, evaluate);
    case 'concat': {
      const values = evaluateAll(machine, expression.operands, scope);
      machine.mark(scope, expression);
      return concat(values);
    }
    case 'arithmetic': {
      let total = evaluate(machine, expression.first, scope);
      for (const { operator, operand } of expression.rest) {
        const right = evaluate(machine, operand, scope);
        machine.mark(scope, expression);
        spend(1);
        total = operate(operator, total, right);
      }
      return total;
    }
    case 'compare':
      return evaluateComparison(machine, expression, scope);
    case 'conditional':
      return evaluateConditional(machine, expression, scope);
  }
}

function evaluateAll(machine: Machine, items: readonly Expression[], scope: Scope): Value[] {
  spendOnBulk(items.length * 16);
  return items.map((item) => evaluate(machine, item, scope));
}

function evaluateComparison(machine: Machine, expression: Of<'compare'>, scope: Scope): Truth {
  let left = evaluate(machine, expression.first, scope);
  let all: Truth = true;
  for (const { operator, operand } of expression.rest) {
    const right = evaluate(machine, operand, scope);
    machine.mark(scope, expression);
    const answer = compare(operator, left, right);
    if (answer === false) return false;
    if (all === true) all = answer;
    left = right;
  }
  return all;
}

function shortCircuit(
  machine: Machine,
  { kind, operands }: Of<'and' | 'or'>,
  scope: Scope,
  valueOf: typeof evaluate,
): Value {
  const decisive = kind === 'or';
  let value: Value = null;
  let taken = 0;
  for (const operand of operands) {
    value = valueOf(machine, operand, scope);
    const answer = truth(value);
    if (answer === decisive || ++taken === operands.length) break;
    if (typeof answer === 'boolean') continue;
    const rest = operands.slice(taken);
    return isSettledBy(rest, decisive, answer, { machine, scope, valueOf }) ? decisive : answer;
  }
  return value;
}

/** Whether the operands after an unknown one give the same answer whatever it is. */
function isSettledBy(
  operands: readonly Expression[],
  decisive: boolean,
  doubt: Unknown,
  { machine, scope, valueOf }: { machine: Machine; scope: Scope; valueOf: typeof evaluate },
): boolean {
  const rest = (): Outcome => {
    for (const operand of operands) {
      const value = valueOf(machine, operand, scope);
      if (truth(value) === decisive) return { flow: GOES_ON, value };
    }
    return { flow: GOES_ON, value: doubt };
  };
  const [outcome] = machine.speculate(doubt, [rest, () => ({ flow: GOES_ON, value: doubt })]);
  return outcome?.value === decisive;
}

function evaluateConditional(machine: Machine, expression: Of<'conditional'>, scope: Scope): Value {
  const { arms, otherwise } = expression;
  const valueOf = (chosen: Expression | undefined) =>
    chosen ? evaluate(machine, chosen, scope) : new Undefined("the inline 'if' has no 'else'");
  for (const [index, arm] of arms.entries()) {
    const answer = decide(machine, arm.condition, scope);
    if (answer === false) continue;
    if (answer === true) return valueOf(arm.value);
    const ways = waysOf(machine, arms.slice(index), scope, (chosen) => ({
      flow: GOES_ON,
      value: valueOf(chosen ? chosen.value : otherwise),
    }));
    const outcomes = machine.speculate(answer, ways).filter(({ flow }) => flow & GOES_ON);
    if (outcomes.length === 0) machine.unwind();
    return agreed(
      outcomes.map(({ value }) => value),
      answer,
    );
  }
  return valueOf(otherwise);
}

/** The ways through an `if` whose first condition is unknown; `undefined` stands for its `else`. */
export function waysOf<Arm extends { readonly condition: Expression }>(
  machine: Machine,
  arms: readonly Arm[],
  scope: Scope,
  take: (arm: Arm | undefined) => Outcome,
): (() => Outcome)[] {
  let settled = false;
  return [...arms, undefined].map((arm, index) => () => {
    if (index === 0) return take(arm);
    const answer = !settled && (!arm || decide(machine, arm.condition, scope));
    if (answer === true) settled = true;
    return answer === false ? { flow: IMPOSSIBLE, value: null } : take(arm);
  });
}

/** `caller` is handed to the last step, which is then a call. */
export function evaluateChain(machine: Machine, chain: Chain, scope: Scope, caller?: Value): Value {
  let value = evaluate(machine, chain.head, scope);
  for (const step of chain.steps) {
    spend(1);
    value =
      step.kind === 'call'
        ? evaluateCall(
            machine,
            value,
            chain,
            step,
            scope,
            caller && step === chain.steps.at(-1) ? caller : undefined,
          )
        : applyStep(machine, value, step, scope);
  }
  return value;
}

export function applyStep(
  machine: Machine,
  value: Value,
  step: Exclude<Step, CallStep>,
  scope: Scope,
): Value {
  const absorbs = value instanceof Undefined && machine.options.lenientUndefined === true;
  switch (step.kind) {
    case 'attribute':
      machine.mark(scope, step);
      return absorbs ? value : getAttribute(value, step.name);
    case 'item': {
      const key = evaluate(machine, step.key, scope);
      machine.mark(scope, step);
      return absorbs ? value : getItem(value, key);
    }
    case 'slice': {
      const bounds = step.bounds.map((bound) => (bound ? evaluate(machine, bound, scope) : null));
      machine.mark(scope, step);
      return absorbs ? value : slice(value, bounds);
    }
    case 'filter':
    case 'test':
      return applyFilter(machine, value, step, scope);
  }
}

function applyFilter(machine: Machine, value: Value, step: FilterStep, scope: Scope): Value {
  const given = evaluateArguments(machine, step.args, scope);
  if (given instanceof Unknown) return given;
  machine.mark(scope, step);
  const result = machine.apply(step.kind, step.name, value, given);
  return step.negated ? not(truth(result)) : result;
}

function evaluateCall(
  machine: Machine,
  callee: Value,
  chain: Chain,
  step: CallStep,
  scope: Scope,
  caller: Value | undefined,
): Value {
  let given = evaluateArguments(machine, step.args, scope);
  if (given instanceof Unknown) return given;
  if (caller) given = { args: given.args, kwargs: new Map([...given.kwargs, ['caller', caller]]) };
  machine.mark(scope, { start: chain.start, end: step.end });
  const { onCall } = machine.options;
  if (!onCall || scope.unit.kind !== 'root')
    return machine.invoke(callee, given.args, given.kwargs);
  let result: Value | undefined;
  try {
    result = machine.invoke(callee, given.args, given.kwargs);
    return result;
  } finally {
    onCall(observeCall(chain, step, given, { callee, result, speculative: machine.speculative }));
  }
}

export const NO_KEYWORDS: ReadonlyMap<string, Value> = new Map();

/** Unknown if a `*` or `**` argument leaves it open which arguments there are. */
function evaluateArguments(
  machine: Machine,
  written: readonly Argument[],
  scope: Scope,
): Arguments | Unknown {
  const args: Value[] = [];
  let kwargs: Map<string, Value> | undefined;
  let gap: Unknown | undefined;
  spendOnBulk(written.length * 16);
  for (const argument of written) {
    const value = evaluate(machine, argument.value, scope);
    if (argument.kind === 'positional') args.push(value);
    else if (argument.kind === 'keyword') kwargs = withKeyword(kwargs, argument.name, value);
    else {
      machine.mark(scope, argument);
      gap ??= gapIn(iterate(value));
      if (gap) continue;
      if (argument.kind === 'star') for (const item of iterate(value)) args.push(item);
      else if (!isMapping(value)) throw wrongType("a mapping after '**'", value);
      else {
        for (const [key, item = null] of pairsOf(value).map(iterate)) {
          kwargs = withKeyword(kwargs, expectString(key), item);
        }
      }
    }
  }
  return gap ? single(gap) : { args, kwargs: kwargs ?? NO_KEYWORDS };
}

function withKeyword(kwargs: Map<string, Value> | undefined, name: string, value: Value) {
  if (kwargs?.has(name)) throw new JinjaError(`the keyword argument '${name}' is given twice`);
  return (kwargs ?? new Map<string, Value>()).set(name, value);
}
