import { bindArguments, fromJs, unknownIn } from '../../jinja/convert';
import { JinjaError } from '../../jinja/errors';
import { type Call, Dict, JinjaObject, NativeFunction, Unknown } from '../../jinja/values';
import type { Value } from '../../jinja/values';
import { asMap } from '../data';
import type { DataMap } from '../node';
import { toDataMap } from './data';
import { withDefaults } from './model';
import { constant, requireString } from './objects';
import type { Run } from './run';

/** dbt's `config`: the first pass collects its arguments, and the second reads the result. */
export class Config extends JinjaObject {
  readonly typeName = 'config';
  readonly calls: DataMap[] = [];
  /** The keys whose values `calls` lacks, in whole or in part. */
  readonly unknown = new Set<string>();

  constructor(private readonly run: Run) {
    super();
  }

  override call({ args: [first], kwargs, runtime }: Call): Value {
    if (this.run.branch) return '';
    const written = first instanceof Dict ? first.entries() : [...kwargs];
    const entries = written.map(([key, value]) => [HOOK_KEYS.get(key) ?? key, value] as const);
    // A call in a branch that may not run sets nothing that we can rely on.
    const known = runtime.speculative ? {} : toDataMap(entries);
    if (!runtime.speculative) this.calls.push(known);
    for (const [key, value] of entries) {
      if (typeof key === 'string' && (!(key in known) || unknownIn(value))) this.unknown.add(key);
    }
    return '';
  }

  override attribute(name: string): Value | undefined {
    switch (name) {
      case 'get':
      case 'require':
      case 'meta_get':
      case 'meta_require':
        return new NativeFunction(name, (call) => this.read(name, call));
      case 'set':
        return constant(name, '');
      case 'persist_relation_docs':
      case 'persist_column_docs':
        return constant(name, false);
      default:
        return undefined;
    }
  }

  private read(method: string, call: Call): Value {
    const { scope, node, branch } = this.run;
    if (!branch) return '';
    const [key, fallback = null] = bindArguments(method, call, ['name', 'default', 'validator']);
    if (key instanceof Unknown) return key;
    const name = requireString(key, `The name in config.${method}()`);
    const config = withDefaults(node, scope.config(node.id));
    const section = method.startsWith('meta_') ? asMap(config.meta) : config;
    const value = Object.hasOwn(section, name) ? section[name] : undefined;
    if (value === undefined && method.endsWith('require')) {
      throw new JinjaError(`The config '${name}' is required and is not set`);
    }
    return value === undefined || value === null ? fallback : fromJs(value);
  }
}

const HOOK_KEYS = new Map<Value, string>([
  ['pre-hook', 'pre_hook'],
  ['post-hook', 'post_hook'],
]);
