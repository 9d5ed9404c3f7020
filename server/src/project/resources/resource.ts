import type { Place } from '../../text/span';
import type { DataMap, Named, NodeId, YamlPath } from '../node';

/**
 * What dbt's manifest would say of a project and its packages, read from their files. Only enabled
 * resources are in it. Every method is a memoised step, and a resource is the same object until
 * something in it changes.
 */
export interface Resources {
  /** Of every package, in a stable order. */
  ids(kind: ResourceKind): readonly NodeId[];
  get(id: NodeId): Resource | undefined;
  /** The resources that a file defines or describes. */
  inFile(file: string): readonly NodeId[];
  /** The resources of any kind whose `dependsOn.nodes` has this one. */
  readers(id: NodeId): readonly NodeId[];
  /** The data tests whose `attachedTo` is this node. It reads only the node's own YAML. */
  attachedTests(id: NodeId): readonly NodeId[];
  /** dbt's `raw_code` or `macro_sql`, and the range of the file that holds exactly that text. */
  code(id: NodeId): Code | undefined;
  /** Where a resource's code or YAML names a resource or macro that it depends on. */
  mention(id: NodeId, dependency: NodeId): Place | YamlPath | undefined;
  /** Where a config key is set: in a `config()` call, a properties file or `dbt_project.yml`. */
  configAt(id: NodeId, key: string): Place | YamlPath | undefined;
  /** The macros that the project's `on-run-start` and `on-run-end` hooks call. */
  hookMacros(): readonly NodeId[];
  /** Does the work of `ids` and `readers` in small steps. */
  prepare(): Generator<void>;
}

export interface Code extends Place {
  readonly text: string;
}

export type Resource =
  | ModelResource
  | SeedResource
  | SnapshotResource
  | SourceResource
  | MacroResource
  | ExposureResource
  | TestResource
  | UnitTestResource
  | SemanticModelResource
  | AnalysisResource;
export type ResourceKind = Resource['kind'];
export const RESOURCE_KINDS: readonly ResourceKind[] = [
  'model',
  'seed',
  'snapshot',
  'source',
  'macro',
  'exposure',
  'test',
  'unit_test',
  'semantic_model',
  'analysis',
];
export type ResourceOf<Kind extends ResourceKind> = Extract<Resource, { readonly kind: Kind }>;
export type RelationResource = ResourceOf<'model' | 'seed' | 'snapshot' | 'source'>;

/** It holds no offsets, so that editing SQL seldom changes it. */
interface Described extends Named {
  /** dbt's `original_file_path`: from its package's root, with `/`. */
  readonly path: string;
  /** The YAML entry that defines or describes it. */
  readonly at?: YamlPath | undefined;
  /** dbt's `patch_path`, without the package: the YAML file that describes what code defines. */
  readonly propertiesPath?: string | undefined;
  /** Rendered, with `doc()` blocks filled in. Empty if there is none. */
  readonly description: string;
  readonly meta: DataMap;
  readonly tags: readonly string[];
  /** After inheritance, with dbt's defaults for `materialized` and `access`. */
  readonly config: DataMap;
  /** The macros are those that it calls itself, dbt's own and those of absent packages too. */
  readonly dependsOn: { readonly nodes: readonly NodeId[]; readonly macros: readonly NodeId[] };
  /**
   * The fields that may be wrong or short, each with the reason: a template that cannot be
   * evaluated, a ref into a package that is not installed, a YAML file that does not parse.
   */
  readonly doubts: Readonly<Partial<Record<Doubt, string>>>;
}

/**
 * `config` is in doubt only for the keys that conventions are about. `schema` alone is in doubt when
 * the name is built on the target's schema, which is in the profile and is not read.
 */
export type Doubt =
  | 'nodes'
  /** It may have refs that were not seen. With `nodes` alone, all were seen but some lead nowhere. */
  | 'refs'
  | 'macros'
  | 'config'
  | 'properties'
  | 'description'
  | 'relation'
  | 'schema';

interface Relational extends Described {
  readonly columns: readonly ResourceColumn[];
  /** As the project's naming macros make them. A source's `identifier` is its `alias`. */
  readonly database?: string | undefined;
  readonly schema?: string | undefined;
  readonly alias: string;
}

export interface ResourceColumn {
  readonly name: string;
  readonly description: string;
  readonly dataType?: string | undefined;
  readonly meta: DataMap;
  readonly tags: readonly string[];
  readonly constraints: readonly Constraint[];
  readonly at: YamlPath;
}

export interface Constraint {
  readonly type: string;
  readonly columns: readonly string[];
  readonly at: YamlPath;
}

export interface ModelResource extends Relational {
  readonly kind: 'model';
  readonly access: string;
  readonly contractEnforced: boolean;
  /** Those of the model as a whole; a column holds its own. */
  readonly constraints: readonly Constraint[];
  readonly latestVersion?: string | undefined;
  /** Each `ref` as it is written. */
  readonly refs: readonly { readonly name: string; readonly version?: string | undefined }[];
}

export interface SeedResource extends Relational {
  readonly kind: 'seed';
}

export interface SnapshotResource extends Relational {
  readonly kind: 'snapshot';
}

export interface SourceResource extends Relational {
  readonly kind: 'source';
  readonly sourceName: string;
  /** The entry of the source that holds this table. */
  readonly sourceAt?: YamlPath | undefined;
  readonly sourceDescription: string;
  readonly loader: string;
  /** After inheritance: `warn_after`, `error_after` and `filter`. */
  readonly freshness: DataMap;
}

/** A generic test's definition is the macro `test_<name>`. */
export interface MacroResource extends Described {
  readonly kind: 'macro';
  /** The names in its signature. */
  readonly parameters: readonly string[];
  /** What YAML says of them. */
  readonly arguments: readonly {
    readonly name: string;
    readonly description: string;
    readonly at: YamlPath;
  }[];
}

export interface ExposureResource extends Described {
  readonly kind: 'exposure';
  readonly owner: DataMap;
}

export interface TestResource extends Described {
  readonly kind: 'test';
  /** dbt's `test_metadata`. A singular test has none. */
  readonly generic?: GenericTest | undefined;
  readonly attachedTo?: NodeId | undefined;
  readonly column?: string | undefined;
}

export interface GenericTest {
  readonly name: string;
  readonly namespace?: string | undefined;
  readonly arguments: DataMap;
}

/** The model that it tests is first in `dependsOn.nodes`. */
export interface UnitTestResource extends Described {
  readonly kind: 'unit_test';
  readonly given: readonly Fixture[];
  readonly expect: Fixture;
}

export interface Fixture {
  readonly format: string;
  readonly at: YamlPath;
}

export interface SemanticModelResource extends Described {
  readonly kind: 'semantic_model';
}

export interface AnalysisResource extends Described {
  readonly kind: 'analysis';
}
