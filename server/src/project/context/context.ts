import { bindArguments, unknownIn } from '../../jinja/convert';
import { iterate } from '../../jinja/iterate';
import { toStr } from '../../jinja/print';
import { Dict, type Filter, type Globals, NativeFunction, Unknown } from '../../jinja/values';
import { UnknownItems, type Value } from '../../jinja/values';
import { Adapter } from './adapter';
import { baseContext } from './base-context';
import { Config } from './config';
import { graphValue, parsedNode, unnamedNode } from './model';
import { MacroNamespace } from './namespace';
import { constant, LazyDict, Module, pure } from './objects';
import { References } from './references';
import type { Run } from './run';
import { targetValue } from './target';
import { Variables } from './variables';

/** Every name that one run of a template can see, each made on first use. */
export class Context {
  readonly namespace: MacroNamespace;
  readonly references: References;
  readonly adapter: Adapter;
  readonly config: Config;
  private readonly values = new Map<string, Value | undefined>();

  constructor(private readonly run: Run) {
    this.namespace = new MacroNamespace(run.scope, run.library, run.node.packageName, this.lookUp);
    this.references = new References(run);
    this.adapter = new Adapter(run, this.namespace, this.references);
    this.config = new Config(run);
  }

  private readonly lookUp: Globals = (name) => {
    const known = this.values.get(name);
    if (known !== undefined || this.values.has(name)) return known;
    const value = this.resolve(name);
    this.values.set(name, value);
    return value;
  };

  private resolve(name: string): Value | undefined {
    const macro = this.namespace.override(name);
    if (!macro) return this.member(name) ?? this.namespace.shared(name);
    return name === 'ref' || name === 'source' ? this.references.overriddenBy(macro) : macro;
  }

  private member(name: string): Value | undefined {
    const { run } = this;
    const { scope, node, branch } = run;
    switch (name) {
      case 'ref':
      case 'source':
        return this.references.builtIn(name);
      case 'this':
        return this.references.self();
      case 'config':
        return this.config;
      case 'adapter':
        return this.adapter;
      case 'var':
        return new Variables((key) => scope.variable(key, node.packageName), this.lookUp);
      case 'execute':
        return branch !== undefined;
      case 'target':
        return targetValue({ ...scope.target(), type: run.traits().type }, scope.projectName());
      case 'project_name':
        return scope.projectName();
      case 'model':
        return branch
          ? parsedNode(run, node)
          : unnamedNode(run, node, () => scope.inheritedConfig(node.id));
      case 'database':
      case 'schema':
        return this.references.self().fields.path[name];
      case 'graph':
        return branch ? graphValue(run) : new Dict();
      case 'api':
        return new Module(name, {
          Relation: () => this.adapter.attribute('Relation') ?? null,
          Column: () => this.adapter.attribute('Column') ?? null,
        });
      case 'builtins':
        return new LazyDict(
          () => [],
          (key) => this.member(key),
        );
      case 'context':
        return new LazyDict(() => [], this.lookUp);
      case 'render':
        return pure(name, ['string'], ([text = ''], { runtime }) =>
          runtime.renderString(toStr(text), this.lookUp),
        );
      case 'load_result':
        return constant(name, new Unknown("a statement's result needs a warehouse"));
      case 'store_result':
      case 'store_raw_result':
      case 'write':
        return constant(name, '');
      case 'selected_resources':
      case 'metric':
      case 'function':
        return new Unknown(`${name} is not supported`);
      case '_grainline':
        return SUPPORT;
      default:
        return baseContext(name, scope.now);
    }
  }
}

/** In SQL, dbt's conversion filters change nothing. */
export const FILTERS: ReadonlyMap<string, Filter> = new Map<string, Filter>([
  ...['as_text', 'as_bool', 'as_number', 'as_native'].map(
    (name) => [name, (subject: Value) => subject] as const,
  ),
  ['is_list', (subject) => Array.isArray(subject)],
]);

const withValue = (name: string, body: (value: Value) => Value) => {
  const native = new NativeFunction(name, (call) =>
    body(bindArguments(name, call, ['value'])[0] ?? null),
  );
  return () => native;
};

/** Lets the built-in macros make unknowns, and work around them. */
const SUPPORT = new Module('_grainline', {
  unknown: withValue('unknown', (reason) => new Unknown(toStr(reason))),
  is_known: withValue('is_known', (value) => !unknownIn(value)),
  unknown_items: withValue('unknown_items', (list) => {
    const unknown = unknownIn(list);
    return unknown ? [new UnknownItems(unknown.reason)] : [];
  }),
  first_unknown: withValue('first_unknown', (value) => {
    const unknown = unknownIn(value);
    return unknown ? new Unknown(unknown.reason) : null;
  }),
  known_items: withValue('known_items', (list) => iterate(list).filter((item) => !unknownIn(item))),
});
