import { bindArguments, expectInteger, unknownIn } from '../convert';
import { JinjaError } from '../errors';
import { findItem } from '../items';
import { exceeded, MAX_RANGE, spendOnBulk } from '../limits';
import { type Call, Dict, JinjaObject, NativeFunction, Unknown, type Value } from '../values';
import { dictFrom } from './container-methods';

/** Jinja's own global functions. */
export const GLOBALS: ReadonlyMap<string, Value> = new Map(
  [
    new NativeFunction('range', range),
    new NativeFunction('dict', ({ traced }) => dictFrom(traced)),
    new NativeFunction('namespace', ({ traced }) => new Namespace(dictFrom(traced))),
    new NativeFunction('cycler', ({ traced }) => new Cycler(traced.args)),
    new NativeFunction('joiner', joiner),
    new NativeFunction('lipsum', () => new Unknown('lipsum writes random text')),
  ].map((global) => [global.name, global]),
);

export class Namespace extends JinjaObject {
  readonly typeName = 'Namespace';
  constructor(readonly attributes: Dict) {
    super();
  }
  override attribute(name: string): Value | undefined {
    return findItem(this.attributes, name);
  }
}

function range({ args }: Call): Value {
  const unknown = unknownIn([...args]);
  if (unknown) return unknown;
  const [start, stop, step = 1] = args.length === 1 ? [0, ...args] : args;
  const [from, to, by] = [expectInteger(start), expectInteger(stop), expectInteger(step)];
  if (by === 0) throw new JinjaError('the step of a range cannot be zero');
  const length = Math.max(Math.ceil((to - from) / by), 0);
  if (length > MAX_RANGE) throw exceeded('a range has', MAX_RANGE, 'items');
  spendOnBulk(length * 16);
  return Array.from({ length }, (_, index) => from + index * by);
}

// These two keep their state in a dict, so that a speculative branch can be undone.

function joiner(call: Call): Value {
  const [separator = ', '] = bindArguments('joiner', call, ['sep']);
  const state = new Dict([['next', '']]);
  return new NativeFunction('joiner', ({ runtime }) => {
    const text = state.get('next') ?? '';
    runtime.willMutate(state);
    state.set('next', separator);
    return text;
  });
}

class Cycler extends JinjaObject {
  readonly typeName = 'Cycler';
  private readonly state = new Dict([['position', 0]]);

  constructor(private readonly items: readonly Value[]) {
    super();
  }

  override attribute(name: string): Value | undefined {
    if (name === 'current') return this.current();
    if (name !== 'next' && name !== 'reset') return undefined;
    return new NativeFunction(name, ({ runtime }) => {
      const [item, position = 0] = [this.current(), this.state.get('position')];
      const next = typeof position === 'number' ? position + 1 : position;
      runtime.willMutate(this.state);
      this.state.set('position', name === 'reset' ? 0 : next);
      return name === 'reset' ? null : item;
    });
  }

  private current(): Value {
    const position = this.state.get('position') ?? 0;
    if (typeof position !== 'number') return position;
    return this.items[position % this.items.length] ?? null;
  }
}
