import { HOLE, type Place, type Span } from '../text/span';
import { spendOnBulk, visit } from './limits';

/**
 * A template's value, with Python's semantics.
 *
 * - `null` is None. JavaScript's `undefined` is never a value: it means "no such thing".
 * - An int is a `number` (always a safe integer) or, beyond that, a `bigint`. A float is a `Float`.
 * - A str is a `string` or a `Text`; read either with `asString` from convert.ts.
 * - A list is an array, which templates may mutate: give each render its own copy.
 */
export type Value =
  | null
  | boolean
  | number
  | bigint
  | string
  | Float
  | Text
  | Value[]
  | Tuple
  | Dict
  | ValueSet
  | Undefined
  | Unknown
  | JinjaObject;

export class Float {
  readonly kind = 'float';
  constructor(readonly value: number) {}
}

/** A str that remembers where it was written, and why each `HOLE` in it is there. */
export class Text {
  readonly kind = 'text';
  constructor(
    readonly text: string,
    /** In order; their lengths add up to the text's. */
    readonly pieces: readonly Piece[],
  ) {}
}

export interface Piece {
  readonly length: number;
  /** Where it stands in the root template; absent until a tag of that template prints it. */
  readonly root: Origin | undefined;
  /** Where it was written in a macro file. */
  readonly macro: Origin | undefined;
  /** Set on a piece that is one `HOLE`: the reason. */
  readonly hole: string | undefined;
}

export interface Origin extends Place {
  /** True if the piece is a character-for-character copy of this place. */
  readonly verbatim: boolean;
}

export class Tuple {
  readonly kind = 'tuple';
  constructor(
    readonly items: readonly Value[],
    /** Attribute names of a named tuple. */
    readonly fields?: readonly string[],
  ) {}
}

/** A missing name, attribute or item: false, empty and printed as nothing; an error to use. */
export class Undefined {
  readonly kind = 'undefined';
  /** `message` is the error that using it raises, such as "'x' is undefined". */
  constructor(readonly message: string) {}
}

/** A value that cannot be worked out. It absorbs what is done to it and prints as one `HOLE`. */
export class Unknown {
  readonly kind = 'unknown';
  constructor(readonly reason: string) {}
}

/**
 * An item of a list that stands for any number of items, none included. A partly known list is
 * `[a, b, new UnknownItems(reason)]`: a loop over it writes `a`, `b` and then a hole.
 */
export class UnknownItems extends Unknown {
  readonly many = true;
}

/** A dict, in order of insertion. Keys are equal as in Python: `1`, `1.0` and `True` are one. */
export class Dict {
  readonly kind = 'dict';
  /** Set if the dict may have more keys than it lists. */
  rest: Unknown | undefined;
  private readonly slots = new Map<unknown, readonly [Value, Value]>();

  constructor(entries?: Iterable<readonly [Value, Value]>) {
    if (entries) for (const entry of entries) this.set(entry[0], entry[1]);
  }
  get size(): number {
    return this.slots.size;
  }
  get(key: Value): Value | undefined {
    return this.slots.get(hashOf(key))?.[1];
  }
  has(key: Value): boolean {
    return this.slots.has(hashOf(key));
  }
  set(key: Value, value: Value): void {
    spendOnBulk(16);
    if (typeof key === 'string') {
      this.slots.set(key, [key, value]);
      return;
    }
    const hash = hashOf(key);
    const plainKey = key instanceof Text && !key.text.includes(HOLE) ? key.text : key;
    this.slots.set(hash, [this.slots.get(hash)?.[0] ?? plainKey, value]);
  }
  delete(key: Value): boolean {
    return this.slots.delete(hashOf(key));
  }
  clear(): void {
    this.slots.clear();
    this.rest = undefined;
  }
  entries(): (readonly [Value, Value])[] {
    spendOnBulk(this.size * 8);
    return [...this.slots.values()];
  }
  keys(): Value[] {
    return this.entries().map((entry) => entry[0]);
  }
  values(): Value[] {
    return this.entries().map((entry) => entry[1]);
  }
}

/** A set. It iterates in order of insertion, where Python's order is arbitrary. */
export class ValueSet {
  readonly kind = 'set';
  /** The members are its keys. */
  readonly members = new Dict();

  constructor(items: Iterable<Value> = []) {
    for (const item of items) {
      if (item instanceof Unknown) this.members.rest = item;
      else this.members.set(item, null);
    }
  }
}

/**
 * The base of the host's objects. A template reaches only what these methods hand out.
 * Any of them may throw a `JinjaError`; the interpreter adds the place.
 */
export abstract class JinjaObject {
  /** Python's class name, for errors and default printing. */
  abstract readonly typeName: string;

  // Getters, since V8 is slow to define a field on the objects of so many classes.
  get kind() {
    return 'object' as const;
  }
  /** The answer to `is mapping`. A mapping's `iterate` gives keys that `item` answers. */
  get isMapping(): boolean {
    return false;
  }

  /** `object.name`. Where it gives `undefined`, `item` is tried. */
  attribute?(name: string): Value | undefined;
  /** `object[key]`. Where it gives `undefined`, `attribute` is tried. */
  item?(key: Value): Value | undefined;
  /** Serves loops, `length`, `in` and the sequence filters. May hold `UnknownItems`. */
  iterate?(): readonly Value[];
  call?(call: Call): Value;
  /** Python's `str`. Called each time the object is turned into text, so it may take notes. */
  print?(): string | Text | Unknown;
  /** Python's `repr`, used inside a printed list or dict. */
  repr?(): string;
  /** Defaults to identity. */
  equals?(other: Value): boolean | Unknown;
  /** Negative, zero or positive; `undefined` if the two have no order. */
  compare?(other: Value): number | Unknown | undefined;
  /** Equal objects must give the same string to be the same dict key or set member. */
  hash?(): string;
  /** Defaults to true. */
  truth?(): boolean | Unknown;
  /** `object + other` and the like; `reversed` if the object is on the right. */
  operate?(operator: ArithmeticOperator, other: Value, reversed: boolean): Value | undefined;
}

export type ArithmeticOperator = '+' | '-' | '*' | '/' | '//' | '%' | '**';

/** A function written in TypeScript. It is called with unknown arguments too. */
export class NativeFunction extends JinjaObject {
  readonly typeName = 'function';
  constructor(
    readonly name: string,
    private readonly body: (call: Call) => Value,
  ) {
    super();
  }
  override call(call: Call): Value {
    return this.body(call);
  }
}

export interface Arguments {
  readonly args: readonly Value[];
  readonly kwargs: ReadonlyMap<string, Value>;
}

/**
 * What a native function, filter or test receives. In `args` and `kwargs` a `Text` with no hole
 * has been made a plain `string` (items inside containers have not). The body of a
 * `{% call %}` block arrives as `kwargs.get('caller')`.
 */
export interface Call extends Arguments {
  /** The same arguments with their origins. Use these for values that are handed on or back. */
  readonly traced: Arguments;
  /** The call expression, in the root template or in a macro file. */
  readonly place: Place;
  /** The call itself if it is written in the root template, else the call there that led to it. */
  readonly rootSpan: Span;
  readonly inRoot: boolean;
  readonly runtime: Runtime;
}

/** The running interpreter. */
export interface Runtime {
  /** True inside a branch or loop that may not run, because it depends on an unknown. */
  readonly speculative: boolean;
  /** What the root template is evaluating now. */
  readonly rootSpan: Span;
  /** Calls a macro, `caller` or any other callable. */
  invoke(callee: Value, args?: readonly Value[], kwargs?: ReadonlyMap<string, Value>): Value;
  /** Applies a filter or a test, the host's or Jinja's, by name. */
  apply(kind: 'filter' | 'test', name: string, subject: Value, given: Arguments): Value;
  /** Ends the innermost running macro with this value. Outside a macro it is an error. */
  returnFromMacro(value: Value): never;
  /** Renders a string as a template, within this render's limits. */
  renderString(source: string, globals: Globals): string | Text;
  /** Call before changing a list, dict or set of the template, so that speculation can undo it. */
  willMutate(container: Value[] | Dict): void;
  /** Counts work against the step limit. */
  spend(steps: number): void;
}

/** Looks up a global name; `undefined` falls back to `range`, `dict`, `namespace` and the like. */
export type Globals = (name: string) => Value | undefined;

/** A filter or a test. `subject` is the value on its left; it is never an `Unknown`. */
export type Filter = (subject: Value, call: Call) => Value;

const identities = new WeakMap<object, number>();
let identityCount = 0;

function hashOf(key: Value, depth = 0): unknown {
  if (typeof key === 'boolean') return Number(key);
  if (typeof key !== 'object' || key === null) return key;
  if (key instanceof Text) return key.text;
  if (key instanceof Float) return key.value;
  if (key instanceof Undefined) return '\0undefined';
  if (key instanceof Tuple) {
    return `\0(${key.items.map((part) => hashOfPart(part, depth + 1)).join()})`;
  }
  if (key instanceof JinjaObject && key.hash) return `\0${key.typeName}:${key.hash()}`;
  return key;
}

function hashOfPart(part: Value, depth: number): string {
  visit(depth);
  const hash = hashOf(part, depth);
  if (typeof hash === 'string') {
    spendOnBulk(hash.length);
    return `${hash.length}:${hash}`;
  }
  if (typeof hash !== 'object' || hash === null) return String(hash);
  if (!identities.has(hash)) identities.set(hash, identityCount++);
  return `#${identities.get(hash) ?? 0}`;
}
