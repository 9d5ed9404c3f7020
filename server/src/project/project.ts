import type { Dialect } from '../sql/dialects';
import type { Place } from '../text/span';
import type { DataMap, Exposure, Fault, Node, NodeId, Properties, YamlPath } from './node';
import type { KnownColumns, Reference, Rendering } from './rendering';
import type { Resources } from './resources/resource';
import type { Settings } from './settings';

/**
 * One dbt project with its packages. Every method is a lazy, memoised step of the host, so asking
 * about one model reads little, and an edit disturbs only the steps that depend on it.
 */
export interface Project {
  readonly root: string;
  name(): string;
  /** A fault that leaves nothing to analyse, such as a broken `dbt_project.yml`. */
  fatalFault(): Fault | undefined;
  /** Faults that cost only a part: a broken YAML or macro file, a seed with no header. */
  faults(): readonly Fault[];
  /** Whether a YAML file cannot be parsed. Unlike `faults`, it reads no other file. */
  isBrokenYaml(file: string): boolean;
  /** `grainline.yml`; the defaults when it is absent or invalid. */
  settings(): Settings;
  /** What is wrong in `grainline.yml` and `meta.grainline`, except rule and column names. */
  settingsFaults(): readonly Fault[];
  /** The enabled nodes that a name in `grainline.yml` means: a label, or every version of a model. */
  nodesNamed(name: string): readonly Node[];
  /** The enabled nodes of which `grainline.yml` or `meta.grainline` says something. */
  nodesWithSettings(): readonly Node[];
  /** The folders whose files may matter, for watching. */
  folders(): readonly string[];
  /** Where dbt writes its artifacts. */
  targetFolder(): string;
  engine(): Engine;
  /** `target.name`, and who said so. */
  target(): { readonly name: string; readonly from: string | undefined };
  /** The `flags` of `dbt_project.yml`. */
  flags(): DataMap;
  /** The enabled nodes, in a stable order. */
  nodes(): readonly Node[];
  /** Does the work of `nodes` a file or a node a step, so that a caller can do other work between. */
  prepare(): Generator<void>;
  node(id: NodeId): Node | undefined;
  /** The enabled nodes that a file defines. */
  nodesIn(file: string): readonly Node[];
  /** The nodes that a YAML file describes. */
  describedIn(file: string): readonly Node[];
  resolve(reference: Reference, fromPackage: string): NodeId | undefined;
  /** Why a reference that resolves to nothing does so. Asking reads every properties file. */
  absence(reference: Reference): Absence;
  /** The listed packages that are not installed and may hold models or sources. */
  absentPackages(): readonly string[];
  /** The refs and sources that the first pass saw, resolved or not. */
  references(id: NodeId): readonly Reference[];
  /** The nodes that the first pass saw it read. */
  parents(id: NodeId): readonly NodeId[];
  /** After inheritance, with keys as `config()` takes them and no leading `+`. */
  config(id: NodeId): DataMap;
  /** The YAML value that set a config key, unless the node's SQL did. */
  configAt(id: NodeId, key: string): YamlPath | undefined;
  /** The strategy in force, the adapter's default included; undefined unless incremental. */
  incrementalStrategy(id: NodeId): string | undefined;
  properties(id: NodeId): Properties;
  exposures(): readonly Exposure[];
  /** Every kind of resource, as dbt's manifest would have it. */
  readonly resources: Resources;
  /** The template of a SQL model or snapshot: its file's text, or the manifest's copy. */
  text(id: NodeId): string | undefined;
  /** For SQL models and snapshots, and for YAML snapshots, which select all of their relation. */
  render(id: NodeId): Rendering;
  /** The nodes that dbt's selector syntax picks, or why it is not a valid selector. */
  select(selector: string): { readonly nodes: ReadonlySet<NodeId> } | { readonly error: string };
  locate(at: YamlPath, part?: 'key' | 'value'): Place | undefined;
  /** The path of the innermost YAML value at an offset. */
  pathAt(file: string, offset: number): YamlPath | undefined;
}

export interface Engine {
  readonly dialect: Dialect;
  /** `target.type`. */
  readonly adapter: string;
  /** Who said so, such as "profiles.yml"; undefined when nothing did and the dialect is generic. */
  readonly from?: string;
  readonly timeZone?: string;
}

export interface ProjectOptions {
  readonly dialect?: string;
  readonly target?: string;
  readonly vars?: DataMap;
  /** Read the project from this `manifest.json` alone. */
  readonly manifest?: string;
  /** Where the user's own `profiles.yml` is. */
  readonly profilesFolder?: string;
  /** When the run started, for templates that ask, in milliseconds since 1970. */
  readonly now: number;
  /** Answered by the analysis of that node. */
  readonly columnsOf: (id: NodeId) => KnownColumns | undefined;
}

/** Why a reference means no node. */
export type Absence =
  /** It may exist where we cannot look. */
  | { readonly kind: 'unseen' }
  | { readonly kind: 'disabled'; readonly node: Node }
  /** The model exists, in other versions or with none. */
  | { readonly kind: 'version'; readonly nodes: readonly Node[] }
  | { readonly kind: 'missing' };
