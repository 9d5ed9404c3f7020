import { iterate } from '../../../jinja/iterate';
import { type Call, NativeFunction, Tuple, Unknown, type Value } from '../../../jinja/values';
import { Module } from '../objects';

/** The finite iterators of Python's `itertools`, as lists. */
export function itertoolsModule(): Module {
  const members = Object.entries(FUNCTIONS).map(([name, body]) => {
    const native = new NativeFunction(name, (call) => {
      const unknown = call.args.flat().find((each) => each instanceof Unknown);
      return unknown ? new Unknown(unknown.reason) : body(call);
    });
    return [name, () => native] as const;
  });
  return new Module('modules.itertools', Object.fromEntries(members));
}

const count = (value: Value | undefined) => (typeof value === 'number' ? value : undefined);

const FUNCTIONS: Readonly<Record<string, (call: Call) => Value>> = {
  chain: ({ args }) => args.flatMap((each) => iterate(each)),
  product(call) {
    const lists = call.args.map((each) => iterate(each));
    const size = lists.length * (count(call.kwargs.get('repeat')) ?? 1);
    return choose(
      size,
      (place) => lists[place % lists.length] ?? [],
      () => true,
      call,
    );
  },
  permutations: selection((chosen, index) => !chosen.includes(index)),
  combinations: selection((chosen, index) => index > (chosen.at(-1) ?? -1)),
  combinations_with_replacement: selection((chosen, index) => index >= (chosen.at(-1) ?? 0)),
  islice({ args: [items = null, ...bounds] }) {
    const [start = 0, stop, step = 1] = (bounds.length < 2 ? [0, ...bounds] : bounds).map(count);
    return iterate(items)
      .slice(start, stop)
      .filter((_, index) => index % step === 0);
  },
  zip_longest({ args, kwargs }) {
    const lists = args.map((each) => iterate(each));
    const fill = kwargs.get('fillvalue') ?? null;
    const length = Math.max(0, ...lists.map((list) => list.length));
    return Array.from({ length }, (_, index) => {
      return new Tuple(lists.map((list) => (index < list.length ? (list[index] ?? null) : fill)));
    });
  },
};

/** Making a row takes about as long as this many interpreter steps. */
const STEPS_PER_ROW = 10;

type Allowed = (chosen: readonly number[], index: number) => boolean;

function selection(allowed: Allowed): (call: Call) => Value {
  return (call) => {
    const items = iterate(call.args[0] ?? null);
    const size = count(call.args[1] ?? call.kwargs.get('r')) ?? items.length;
    return choose(size, () => items, allowed, call);
  };
}

/** Every tuple of `size` items whose indexes are allowed, in the order of those indexes. */
function choose(
  size: number,
  itemsAt: (place: number) => readonly Value[],
  allowed: Allowed,
  { runtime }: Call,
): Value {
  let rows: number[][] = [[]];
  for (let place = 0; place < size && rows.length > 0; place++) {
    const indexes = [...itemsAt(place).keys()];
    runtime.spend(rows.length * indexes.length * (place + STEPS_PER_ROW));
    rows = rows.flatMap((row) =>
      indexes.filter((index) => allowed(row, index)).map((index) => [...row, index]),
    );
  }
  return rows.map((row) => new Tuple(row.map((index, place) => itemsAt(place)[index] ?? null)));
}
