import { bindArguments, fromJs, unknownIn } from '../../jinja/convert';
import { JinjaError } from '../../jinja/errors';
import { type Call, type Globals, JinjaObject, Unknown, type Value } from '../../jinja/values';
import type { Data } from '../node';
import { pure, requireString } from './objects';

/** dbt's `var`. A var that is a string is a template itself. */
export class Variables extends JinjaObject {
  readonly typeName = 'Var';
  private readonly rendering = new Set<string>();
  /** A template that changes a var's list sees the change the next time it asks. */
  private readonly values = new Map<string, Value>();

  constructor(
    private readonly lookUp: (name: string) => Data | undefined,
    private readonly globals: Globals,
  ) {
    super();
  }

  override attribute(name: string): Value | undefined {
    if (name !== 'has_var') return undefined;
    return pure(name, ['var_name'], ([key]) => this.lookUp(nameOf(key)) !== undefined);
  }

  override call(call: Call): Value {
    const [key = null, fallback] = bindArguments('var', call.traced, ['var_name', 'default']);
    const unknown = unknownIn(key);
    if (unknown) return unknown;
    const name = nameOf(key);
    const data = this.lookUp(name);
    if (data === undefined) {
      // It may be given on dbt's command line.
      return fallback === undefined ? new Unknown(`the var ${name} is not set`) : fallback;
    }
    if (typeof data === 'string' && hasJinja(data)) return this.render(name, data, call);
    if (!this.values.has(name)) this.values.set(name, fromJs(data));
    return this.values.get(name) ?? null;
  }

  private render(name: string, source: string, { runtime }: Call): Value {
    if (this.rendering.has(name)) throw new JinjaError(`The var '${name}' is defined by itself`);
    this.rendering.add(name);
    try {
      return runtime.renderString(source, this.globals);
    } finally {
      this.rendering.delete(name);
    }
  }
}

export function hasJinja(text: string): boolean {
  return /\{[{%#]/.test(text);
}

function nameOf(key: Value | undefined): string {
  return requireString(key, 'The name in var()');
}
