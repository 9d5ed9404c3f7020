import type { Span } from '../text/span';
import { assign, capture, commonText, flowOf, write } from './effects';
import { applyStep, decide, evaluate, evaluateChain, waysOf } from './evaluate';
import { BREAKS, CONTINUES, type Flow, GOES_ON, IMPOSSIBLE } from './flow';
import { spend } from './limits';
import { runLoop } from './loop';
import type { Machine } from './machine';
import { toText } from './print';
import { returnedExpression } from './return';
import type { Scope } from './scope';
import type { Body, Statement } from './syntax';
import type { TextBuilder } from './text';
import type { Value } from './values';

type Of<Kind> = Statement & { readonly kind: Kind };

export function execute(machine: Machine, body: Body, scope: Scope, out: TextBuilder): Flow {
  machine.enter();
  let flow = GOES_ON;
  for (const statement of body) {
    flow = executeOne(machine, statement, scope, out);
    if (flow === GOES_ON) continue;
    if (flow & GOES_ON) {
      flow = executeDoubtfulRest(machine, body, statement, flow & ~GOES_ON, scope, out);
    }
    break;
  }
  machine.leave();
  return flow;
}

/** Runs the statements after one that may have left the body by `exits`. */
function executeDoubtfulRest(
  machine: Machine,
  body: Body,
  after: Statement,
  exits: Flow,
  scope: Scope,
  out: TextBuilder,
): Flow {
  const doubt = machine.exitDoubt;
  const rest = (restOut: TextBuilder): Flow => {
    let laterExits = IMPOSSIBLE;
    for (const statement of body.slice(body.indexOf(after) + 1)) {
      const flow = executeOne(machine, statement, scope, restOut);
      laterExits |= flow & ~GOES_ON;
      if (!(flow & GOES_ON)) return laterExits;
    }
    return laterExits | GOES_ON;
  };
  const outcomes = machine.speculate(doubt, [
    () => capture(rest),
    () => ({ flow: exits, value: '' }),
  ]);
  write(out, commonText(outcomes, doubt), scope, after);
  return flowOf(outcomes);
}

function executeOne(machine: Machine, statement: Statement, scope: Scope, out: TextBuilder): Flow {
  machine.mark(scope, statement);
  spend(1);
  switch (statement.kind) {
    case 'text':
      write(out, statement.text, scope, statement, true);
      return GOES_ON;
    case 'print':
    case 'do': {
      const returned = returnedExpression(statement.value, scope);
      const value = evaluate(machine, returned ?? statement.value, scope);
      if (returned) return machine.noteResult(value);
      return statement.kind === 'do' ? GOES_ON : print(machine, statement, value, scope, out);
    }
    case 'if':
      return executeIf(machine, statement, scope, out);
    case 'for':
      return runLoop(machine, statement, evaluate(machine, statement.items, scope), scope, out);
    case 'set': {
      const value = evaluate(machine, statement.value, scope);
      machine.mark(scope, statement);
      assign(machine, statement.target, value, scope);
      return GOES_ON;
    }
    case 'setBlock':
    case 'filterBlock':
      return executeCapture(machine, statement, scope, out);
    case 'with': {
      const inner = machine.child(scope);
      for (const { target, value } of statement.bindings) {
        assign(machine, target, evaluate(machine, value, scope), inner);
      }
      return execute(machine, statement.body, inner, out);
    }
    case 'macro': {
      const { definition } = statement;
      const target = { kind: 'name', name: definition.name } as const;
      assign(machine, target, machine.closure(definition, scope, false), scope);
      return GOES_ON;
    }
    case 'callBlock': {
      const caller = machine.closure(statement.caller, scope, true);
      const value = evaluateChain(machine, statement.call, scope, caller);
      return print(machine, statement.call, value, scope, out);
    }
    case 'break':
      return BREAKS;
    case 'continue':
      return CONTINUES;
  }
}

function print(machine: Machine, span: Span, value: Value, scope: Scope, out: TextBuilder): Flow {
  machine.mark(scope, span);
  write(out, toText(value), scope, span);
  return GOES_ON;
}

function executeIf(machine: Machine, statement: Of<'if'>, scope: Scope, out: TextBuilder): Flow {
  const { branches, otherwise } = statement;
  for (const branch of branches) {
    const answer = decide(machine, branch.condition, scope);
    if (answer === false) continue;
    if (answer === true) return execute(machine, branch.body, scope, out);
    const ways = waysOf(machine, branches.slice(branches.indexOf(branch)), scope, (chosen) =>
      capture((wayOut) => execute(machine, chosen?.body ?? otherwise, scope, wayOut)),
    );
    const outcomes = machine.speculate(answer, ways);
    write(out, commonText(outcomes, answer), scope, statement);
    return flowOf(outcomes);
  }
  return execute(machine, otherwise, scope, out);
}

function executeCapture(
  machine: Machine,
  statement: Of<'setBlock' | 'filterBlock'>,
  scope: Scope,
  out: TextBuilder,
): Flow {
  const inner = machine.child(scope);
  const { flow, value: text } = capture((bodyOut) =>
    execute(machine, statement.body, inner, bodyOut),
  );
  if (!(flow & GOES_ON)) return flow;
  const value = statement.filters.reduce(
    (input, step) => applyStep(machine, input, step, inner),
    text,
  );
  if (statement.kind === 'setBlock') assign(machine, statement.target, value, scope);
  else print(machine, statement, value, scope, out);
  return flow;
}
