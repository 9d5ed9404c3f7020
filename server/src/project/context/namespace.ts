import { Macro } from '../../jinja/macro';
import type { Body, MacroDefinition } from '../../jinja/syntax';
import { type Globals, JinjaObject, Unknown, type Value } from '../../jinja/values';
import type { AdapterTraits } from './adapters';
import { builtInNames, findBuiltIn, isBuiltInPackage } from './built-in';
import { isOnlyCalled } from './called-names';
import type { Library } from './library';
import { LazyDict } from './objects';
import type { RenderScope } from './scope';

/** Finds macros as dbt does for a node of one package. Macros see the node's context too. */
export class MacroNamespace {
  /** The macros and packages that were called for and are not here. */
  readonly missing = new Set<string>();
  private readonly macros = new Map<string, Map<string, Macro | undefined>>();
  private readonly dispatched = new Map<string | undefined, Map<string, Value>>();
  private readonly root: string;

  constructor(
    private readonly scope: RenderScope,
    private readonly library: Library,
    private readonly packageName: string,
    private readonly context: Globals,
  ) {
    this.root = scope.projectName();
  }

  /** The context as one template or macro sees it. */
  globalsFor(body: Body): Globals {
    return (name) => {
      const value = this.context(name);
      if (value !== undefined || JINJA_NAMES.has(name)) return value;
      if (!isOnlyCalled(body, name)) return undefined;
      this.missing.add(name);
      return new MissingMacro(name);
    };
  }

  /** A macro of the node's own package, or else of the root project. These hide dbt's names. */
  override(name: string): Macro | undefined {
    return this.inPackage(this.packageName, name) ?? this.inPackage(this.root, name);
  }

  /** A package, or one of dbt's own macros. */
  shared(name: string): Value | undefined {
    return this.hasPackage(name) ? new Package(name, this) : this.inPackage('dbt', name);
  }

  inPackage(packageName: string, name: string): Macro | undefined {
    const macros = innerMap(this.macros, packageName);
    const known = macros.get(name);
    if (known || macros.has(name)) return known;
    const definition = this.definition(packageName, name);
    const macro = definition && new Macro(definition, this.globalsFor(definition.body));
    macros.set(name, macro);
    return macro;
  }

  /** Undefined for a macro that a template defines for itself. */
  packageOf(macro: Macro): string | undefined {
    for (const [packageName, macros] of this.macros) {
      if (macros.get(macro.definition.name) === macro) return packageName;
    }
    return undefined;
  }

  namesIn(packageName: string): readonly string[] {
    return this.isInstalled(packageName)
      ? this.library.names(packageName)
      : builtInNames(packageName);
  }

  dispatch(name: string, namespace: string | undefined, traits: AdapterTraits): Value {
    const found = innerMap(this.dispatched, namespace);
    const macro = found.get(name) ?? this.search(name, namespace, traits);
    found.set(name, macro);
    return macro;
  }

  private search(name: string, namespace: string | undefined, traits: AdapterTraits): Value {
    for (const packageName of this.searchOrder(namespace)) {
      const builtIn = packageName !== undefined && !this.isInstalled(packageName);
      for (const prefix of builtIn ? traits.builtInPrefixes : traits.prefixes) {
        const candidate = `${prefix}__${name}`;
        const macro =
          packageName === undefined
            ? (this.override(candidate) ?? this.inPackage('dbt', candidate))
            : this.inPackage(packageName, candidate);
        if (macro) return macro;
      }
    }
    return new MissingMacro(namespace === undefined ? name : `${namespace}.${name}`);
  }

  /** `undefined` stands for the look-up of a bare name. */
  private searchOrder(namespace: string | undefined): readonly (string | undefined)[] {
    if (namespace === undefined) return [undefined];
    const order = this.scope.searchOrder(namespace);
    if (order?.length) return order;
    return this.hasPackage(namespace) ? [this.root, namespace] : [undefined];
  }

  private definition(packageName: string, name: string): MacroDefinition | undefined {
    return this.isInstalled(packageName)
      ? this.library.find(packageName, name)?.macro()
      : findBuiltIn(packageName, name);
  }

  private isInstalled(packageName: string): boolean {
    return packageName !== 'dbt' && this.library.has(packageName);
  }

  private hasPackage(name: string): boolean {
    return isBuiltInPackage(name) || this.library.has(name);
  }
}

/** A macro, or a whole package, that is not here. Calling it gives a hole that names it. */
export class MissingMacro extends JinjaObject {
  readonly typeName = 'Macro';

  constructor(readonly name: string) {
    super();
  }

  override attribute(name: string): Value {
    return new MissingMacro(`${this.name}.${name}`);
  }

  override call(): Unknown {
    return this.print();
  }

  override print(): Unknown {
    return new Unknown(`the macro ${this.name} is not defined or not installed`);
  }

  override truth(): boolean {
    return false;
  }
}

class Package extends LazyDict {
  constructor(
    private readonly name: string,
    namespace: MacroNamespace,
  ) {
    super(
      () => namespace.namesIn(name),
      (macro) => namespace.inPackage(name, macro),
    );
  }

  override attribute(name: string): Value {
    return this.item(name) ?? super.attribute(name) ?? new MissingMacro(`${this.name}.${name}`);
  }
}

function innerMap<Key, Item>(maps: Map<Key, Map<string, Item>>, key: Key): Map<string, Item> {
  let map = maps.get(key);
  if (!map) maps.set(key, (map = new Map<string, Item>()));
  return map;
}

/** Left for the interpreter to answer. */
const JINJA_NAMES = new Set('range dict namespace cycler joiner lipsum caller loop'.split(' '));
