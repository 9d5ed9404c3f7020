import type { Template } from '../../jinja/syntax';
import type { Host } from '../host';
import type { Data, DataMap, Fault, Node, NodeId, Properties } from '../node';
import type { Engine } from '../project';
import type { Call, FirstPass, KnownColumns, Reference, Rendering } from '../rendering';
import type { Path } from './relation';

/** What rendering needs to know of a project. Each method may be a memoised step. */
export interface RenderScope {
  readonly host: Host;
  readonly now: number;
  projectName(): string;
  engine(): Engine;
  /** `target`: its `name`, `type` and `profile_name`. No other field of a profile is read. */
  target(): DataMap;
  /** The root project first. A package that is listed but not installed is not here. */
  packages(): readonly MacroPackage[];
  /** The `search_order` that `dispatch` gives a macro namespace. */
  searchOrder(namespace: string): readonly string[] | undefined;
  /** The root project's `quoting`. */
  quoting(): DataMap;
  /** A var as a package sees it, not yet rendered. */
  variable(name: string, packageName: string): Data | undefined;
  node(id: NodeId): Node | undefined;
  /** Asking for all of them takes the first pass of every model. */
  nodes(kind?: Node['kind']): readonly Node[];
  resolve(reference: Reference, fromPackage: string): NodeId | undefined;
  /** For a source: its rendered `database`, `schema`, `identifier` and `quoting` too. */
  config(id: NodeId): DataMap;
  /** The config that YAML alone gives, which is all that the first pass can know. */
  inheritedConfig(id: NodeId): DataMap;
  /** A node's template. For a snapshot it is the whole file, with its `{% snapshot %}` blocks. */
  text(id: NodeId): string | Fault;
  columnsOf(id: NodeId): KnownColumns | undefined;
  /** For macros that read `model.columns` or `model.description`. */
  properties?(id: NodeId): Properties;
}

export interface MacroPackage {
  readonly name: string;
  /** Read through `RenderScope.host`. */
  readonly macroFiles: readonly string[];
}

export interface Renderer {
  firstPass(id: NodeId): FirstPass;
  /** The first pass of any template, such as a hook or a test, in a node's context. Not memoised. */
  trace(node: Node, template: Template, given?: DataMap): Trace;
  /** The calls that the first pass of a node's own template makes. Not memoised. */
  firstCalls(id: NodeId): readonly Call[];
  /** Where a node is built. */
  pathOf(id: NodeId): Path;
  render(id: NodeId): Rendering;
  /** Macro blocks that could not be parsed. */
  faults(): readonly Fault[];
}

export interface Trace {
  readonly pass: FirstPass;
  readonly calls: readonly Call[];
}

/** What Jinja in a YAML value can see. */
export interface SettingScope {
  readonly now: number;
  target(): DataMap;
  /** The root project's name, which is also `target.database` on DuckDB. */
  projectName?(): string;
  variable(name: string): Data | undefined;
  /** The body of a `{% docs %}` block. */
  doc(name: string, packageName?: string): string | undefined;
}
