import { asString, bindArguments, unknownAmong } from '../../jinja/convert';
import { JinjaError } from '../../jinja/errors';
import { repr } from '../../jinja/print';
import {
  type Call,
  Dict,
  JinjaObject,
  NativeFunction,
  Tuple,
  Undefined,
  Unknown,
  type Value,
} from '../../jinja/values';

/** Named values that are worked out only when a template asks. */
export type Members = Readonly<Record<string, () => Value>>;

export function memberOf(members: Members, name: string): Value | undefined {
  return Object.hasOwn(members, name) ? members[name]?.() : undefined;
}

/** A Python module or class. With `construct` it can be called. */
export class Module extends JinjaObject {
  constructor(
    readonly typeName: string,
    private readonly members: Members,
    private readonly construct?: NativeFunction,
  ) {
    super();
  }

  /** What is not listed exists in Python for all we know, so it is unknown and not an error. */
  override attribute(name: string): Value | undefined {
    const member = memberOf(this.members, name);
    if (member !== undefined || name.startsWith('_')) return member;
    return new Unknown(`${this.typeName}.${name} is not supported`);
  }

  override call(call: Call): Value {
    if (!this.construct) throw new JinjaError(`${this.typeName} cannot be called`);
    return this.construct.call(call);
  }
}

/** A read-only dict that works out each value on first use, so that a render reads little. */
export class LazyDict extends JinjaObject {
  readonly typeName = 'dict';
  /** Only objects, which a template can change. Text is quicker to ask for again. */
  private known: Map<string, Value> | undefined;

  constructor(
    private readonly names: () => readonly string[],
    private readonly compute: (name: string) => Value | undefined,
  ) {
    super();
  }

  static of(members: Members): LazyDict {
    return new LazyDict(
      () => Object.keys(members),
      (name) => memberOf(members, name),
    );
  }

  override get isMapping(): boolean {
    return true;
  }

  override attribute(name: string): Value | undefined {
    switch (name) {
      case 'get':
        return new NativeFunction(name, ({ args: [key = null, fallback = null] }) => {
          const value = key instanceof Unknown ? key : this.item(key);
          return value === undefined ? fallback : value;
        });
      case 'keys':
        return new NativeFunction(name, () => [...this.names()]);
      case 'values':
        return new NativeFunction(name, () => this.names().map((key) => this.item(key) ?? null));
      case 'items':
        return new NativeFunction(name, () =>
          this.names().map((key) => new Tuple([key, this.item(key) ?? null])),
        );
      case 'copy':
      case 'to_dict':
        return new NativeFunction(
          name,
          () => new Dict(this.names().map((key) => [key, this.item(key) ?? null])),
        );
      default:
        return this.entry(name);
    }
  }

  override item(key: Value): Value | undefined {
    const name = asString(key);
    return name === undefined ? undefined : this.entry(name);
  }

  override iterate(): readonly Value[] {
    return this.names();
  }

  private entry(name: string): Value | undefined {
    const known = this.known?.get(name);
    if (known !== undefined) return known;
    const value = this.compute(name);
    if (typeof value === 'object') (this.known ??= new Map()).set(name, value);
    return value;
  }
}

/** A function of its arguments alone: if one of them is unknown, so is the result. */
export function pure(
  name: string,
  parameters: readonly string[],
  body: (args: readonly (Value | undefined)[], call: Call) => Value,
): NativeFunction {
  return new NativeFunction(name, (call) => {
    const args = bindArguments(name, call, parameters);
    return unknownAmong(args) ?? body(args, call);
  });
}

export function constant(name: string, result: Value): NativeFunction {
  return new NativeFunction(name, () => result);
}

export function isAbsent(value: Value | undefined): value is null | undefined | Undefined {
  return value === undefined || value === null || value instanceof Undefined;
}

export function requireString(value: Value | undefined, what: string): string {
  const text = asString(value);
  if (text !== undefined) return text;
  throw new JinjaError(`${what} must be a string, not ${repr(value ?? null)}`);
}
