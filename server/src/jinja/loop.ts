import { equals, not } from './compare';
import { assign, capture, commonText, flowOf, write } from './effects';
import { JinjaError } from './errors';
import { decide } from './evaluate';
import { BREAKS, CONTINUES, type Flow, GOES_ON, IMPOSSIBLE, RETURNS } from './flow';
import { iterate, single } from './iterate';
import { spend, spendOnBulk } from './limits';
import type { Machine, Outcome } from './machine';
import type { Scope } from './scope';
import type { ForLoop } from './syntax';
import { charsOf, type TextBuilder } from './text';
import {
  type Call,
  JinjaObject,
  NativeFunction,
  Tuple,
  Undefined,
  Unknown,
  UnknownItems,
  type Value,
} from './values';

export function runLoop(
  machine: Machine,
  statement: ForLoop,
  source: Value,
  scope: Scope,
  out: TextBuilder,
  depth = 0,
): Flow {
  machine.mark(scope, statement.items);
  machine.enter();
  const flow = new Loop(machine, statement, scope, source, depth).run(out);
  machine.leave();
  return flow;
}

interface Pass {
  readonly item: Value;
  /** Its index among the items, before the loop's condition drops any. */
  readonly position: number;
  /** Set if this pass may not happen. */
  readonly doubt: Unknown | undefined;
  /** True if it may happen any number of times. */
  readonly repeats: boolean;
}

const SKIPPED: Outcome = { flow: GOES_ON, value: '' };

class Loop {
  readonly passes: Pass[] = [];
  /** The index of the first pass that may not happen, or -1; from there, counts are unknown. */
  firstDoubt = -1;
  lastChange: Value | undefined;
  private readonly items: readonly Value[];
  private plannedLength = 0;

  constructor(
    private readonly machine: Machine,
    private readonly statement: ForLoop,
    private readonly scope: Scope,
    source: Value,
    readonly depth: number,
  ) {
    this.items = iterate(source);
    this.plan(0, 0);
  }

  run(out: TextBuilder): Flow {
    const { machine, statement, scope, passes } = this;
    let returns = IMPOSSIBLE;
    let mayHaveLeft: Unknown | undefined;
    let endsInHole = false;
    let completed = false;
    for (let index = 0, pass; (pass = passes[index]); index++) {
      const doubt = pass.doubt ?? mayHaveLeft;
      let flow: Flow;
      if (doubt) {
        const outcomes = this.speculate(pass, index, doubt);
        const text = commonText(outcomes, doubt);
        // Neighbouring passes that may not happen make one hole.
        if (!endsInHole) write(out, text, scope, statement);
        endsInHole ||= charsOf(text) !== '';
        flow = flowOf(outcomes);
      } else {
        flow = this.runPass(pass, index, out);
        endsInHole = false;
        completed ||= (flow & GOES_ON) !== 0;
      }
      returns |= flow & RETURNS;
      if (flow === RETURNS) return RETURNS;
      if (!(flow & (GOES_ON | CONTINUES))) break;
      if (flow & (BREAKS | RETURNS)) mayHaveLeft ??= machine.exitDoubt;
      // As in Python, a loop sees what its body adds to the list or takes from it.
      if (!doubt && this.items.length !== this.plannedLength)
        this.plan(index + 1, pass.position + 1);
    }
    // Jinja runs `else` unless some pass reached the end of the body.
    return returns | (completed ? GOES_ON : this.runOtherwise(out));
  }

  recurse(source: Value): Value {
    const { machine, statement, scope, depth } = this;
    if (!statement.recursive) throw new JinjaError("only a 'recursive' loop can be called");
    // Over unknown items it would never end.
    if (source instanceof Unknown) return source;
    const { flow, value } = capture((out) =>
      runLoop(machine, statement, source, scope, out, depth + 1),
    );
    return flow === RETURNS ? machine.unwind() : value;
  }

  /** Keeps the first `done` passes, and plans the others from the item at `from`. */
  private plan(done: number, from: number): void {
    const { machine, passes, items } = this;
    const { condition } = this.statement;
    passes.length = done;
    if (this.firstDoubt >= done) this.firstDoubt = -1;
    this.plannedLength = items.length;
    spendOnBulk(Math.max(items.length - from, 0) * 8);
    items.slice(from).forEach((item, offset) => {
      const repeats = item instanceof UnknownItems;
      const kept = repeats
        ? single(item)
        : !condition || decide(machine, condition, this.scopeWith(item));
      if (kept === false) return;
      const doubt = kept === true ? undefined : kept;
      if (doubt && this.firstDoubt < 0) this.firstDoubt = passes.length;
      passes.push({ item: repeats ? kept : item, position: from + offset, doubt, repeats });
    });
  }

  private speculate(pass: Pass, index: number, doubt: Unknown): Outcome[] {
    const { machine } = this;
    const ways = [() => capture((out) => this.runPass(pass, index, out)), () => SKIPPED];
    const { losses } = machine.journal;
    const outcomes = machine.speculate(doubt, ways);
    // What one pass changed may send the next down another way.
    if (!pass.repeats || machine.journal.losses === losses) return outcomes;
    return [...outcomes, ...machine.speculate(doubt, ways)];
  }

  private runPass(pass: Pass, index: number, out: TextBuilder): Flow {
    const inner = this.scopeWith(pass.item);
    spend(2);
    inner.variables.set('loop', new LoopVariable(this, index));
    return this.machine.run(this.statement.body, inner, out);
  }

  private runOtherwise(out: TextBuilder): Flow {
    const { machine, statement, scope, passes } = this;
    if (statement.otherwise.length === 0) return GOES_ON;
    const run = (into: TextBuilder) => machine.run(statement.otherwise, machine.child(scope), into);
    const doubt = passes[this.firstDoubt]?.doubt;
    if (!doubt) return run(out);
    const outcomes = machine.speculate(doubt, [() => capture(run), () => SKIPPED]);
    write(out, commonText(outcomes, doubt), scope, statement);
    return flowOf(outcomes);
  }

  private scopeWith(item: Value): Scope {
    const inner = this.machine.child(this.scope);
    this.machine.mark(inner, this.statement.items);
    assign(this.machine, this.statement.target, item, inner);
    return inner;
  }
}

/**
 * The `loop` variable. A known pass next to unknown ones is not `first` or `last`: the hole that
 * they write then stands where a further item would, after its separator.
 */
class LoopVariable extends JinjaObject {
  readonly typeName = 'LoopContext';

  constructor(
    private readonly loop: Loop,
    private readonly index: number,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    const { loop, index } = this;
    const { passes, firstDoubt } = loop;
    const anyDoubt = passes[firstDoubt]?.doubt;
    const earlierDoubt = firstDoubt <= index ? anyDoubt : undefined;
    const repeating = passes[index]?.repeats ? passes[index].doubt : undefined;
    switch (name) {
      case 'index':
        return earlierDoubt ?? index + 1;
      case 'index0':
        return earlierDoubt ?? index;
      case 'revindex':
        return anyDoubt ?? passes.length - index;
      case 'revindex0':
        return anyDoubt ?? passes.length - index - 1;
      case 'length':
        return anyDoubt ?? passes.length;
      case 'first':
        return index === 0 && (repeating ?? true);
      case 'last':
        return index === passes.length - 1 && (repeating ?? true);
      case 'depth':
        return loop.depth + 1;
      case 'depth0':
        return loop.depth;
      case 'previtem':
        return repeating ?? neighbour(passes[index - 1], 'previous');
      case 'nextitem':
        return repeating ?? neighbour(passes[index + 1], 'next');
      case 'cycle':
        return new NativeFunction(
          name,
          ({ args }) => earlierDoubt ?? args[index % args.length] ?? null,
        );
      case 'changed':
        return new NativeFunction(name, ({ args }) => {
          const previous = loop.lastChange;
          loop.lastChange = new Tuple(args);
          return earlierDoubt ?? (previous === undefined || not(equals(previous, loop.lastChange)));
        });
      default:
        return undefined;
    }
  }

  override call({ args }: Call): Value {
    return this.loop.recurse(args[0] ?? null);
  }
}

function neighbour(pass: Pass | undefined, which: string): Value {
  return pass ? (pass.doubt ?? pass.item) : new Undefined(`there is no ${which} item`);
}
