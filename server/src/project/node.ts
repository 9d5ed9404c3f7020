import type { Span } from '../text/span';

/** dbt's unique id: `model.shop.orders`, `model.shop.orders.v2`, `source.shop.raw.orders`. */
export type NodeId = string;

/** A resource that makes a relation. It holds nothing that changes when its SQL is edited. */
export interface Node extends Named {
  readonly kind: 'model' | 'snapshot' | 'seed' | 'source';
}

/** A node, a macro, an exposure or any other part of a project, as its files name it. */
export interface Named {
  readonly id: NodeId;
  /** What `ref` takes; for a source, its table's name. */
  readonly name: string;
  /** Unique among a project's nodes and fit to show: `orders`, `orders.v2`, `raw.orders`. */
  readonly label: string;
  readonly sourceName?: string;
  readonly version?: string;
  readonly packageName: string;
  readonly fqn: readonly string[];
  /** The SQL, Python or CSV file; for a source or a YAML snapshot, the YAML file. */
  readonly file: string;
  readonly language: 'sql' | 'python' | 'csv' | 'yaml';
  /** Of the project itself or a `local:` package. Installed packages are never reported on. */
  readonly own: boolean;
}

/** Plain data, as YAML and `config()` give it. A value that could not be rendered is left out. */
export type Data = string | number | boolean | null | readonly Data[] | DataMap;
export interface DataMap {
  readonly [key: string]: Data | undefined;
}

/** A value in a YAML file, by path, so that facts hold no offsets. See `Project.locate`. */
export interface YamlPath {
  readonly file: string;
  readonly path: readonly (string | number)[];
}

/** What YAML, `grainline.yml` and the catalog say of a node. */
export interface Properties {
  readonly at?: YamlPath;
  /** With `doc()` blocks filled in. */
  readonly description?: string;
  /** As written: a date, perhaps with a time. */
  readonly deprecationDate?: string;
  readonly columns: readonly DeclaredColumn[];
  /** The whole column list in order, where a seed's header or the catalog gives it. */
  readonly physicalColumns?: readonly { readonly name: string; readonly dataType?: string }[];
  readonly assertions: readonly Assertion[];
  /** Absent when neither `grainline.yml` nor `meta.grainline` says anything of the node. */
  readonly settings?: NodeSettings;
}

/** `meta.grainline` with `grainline.yml` laid over it. Their keys and dependencies are assertions. */
export interface NodeSettings {
  readonly columns: readonly ColumnSettings[];
  /** SQL conditions that every row must meet. */
  readonly assert: readonly { readonly condition: string; readonly at: YamlPath }[];
}

export interface ColumnSettings {
  readonly name: string;
  /** A name under `types`. */
  readonly type?: string;
  /** The type's fields: each a fixed value, or the column that holds it. */
  readonly fields: Readonly<
    Record<string, string | number | boolean | { readonly column: string }>
  >;
  /** Absent if `type` names no type. */
  readonly domain?: DeclaredDomain | undefined;
  readonly at: YamlPath;
}

/** A column's type with what it inherits. */
export interface DeclaredDomain {
  /** The type, then each type that it refines. */
  readonly names: readonly string[];
  readonly fields: readonly {
    readonly name: string;
    readonly given: ColumnSettings['fields'][string] | undefined;
  }[];
}

export interface DeclaredColumn {
  readonly name: string;
  readonly quoted: boolean;
  readonly description?: string;
  readonly dataType?: string;
  readonly at: YamlPath;
}

/** A statement about a node's rows. Disabled tests, and tests that allow failures, make none. */
export type Assertion = AssertionSource &
  (
    | {
        readonly kind: 'unique';
        readonly columns: readonly string[];
        readonly ignoresNulls: boolean;
      }
    | { readonly kind: 'not_null'; readonly column: string }
    | {
        readonly kind: 'accepted_values';
        readonly column: string;
        readonly values: readonly (string | number | boolean)[];
      }
    | {
        readonly kind: 'relationship';
        readonly column: string;
        readonly to?: NodeId;
        readonly field: string;
      }
    /** Within each `partition`, the ranges from `column` to `end` do not overlap. */
    | {
        readonly kind: 'ranges';
        readonly column: string;
        readonly end: string;
        readonly partition: readonly string[];
        /** Each ends where the next starts. */
        readonly adjoining: boolean;
      }
    | {
        readonly kind: 'determines';
        readonly from: readonly string[];
        readonly to: readonly string[];
      }
  );

export interface AssertionSource {
  readonly by: 'test' | 'constraint' | 'setting';
  /** As written: `unique`, `dbt_utils.unique_combination_of_columns`, `primary_key`, `keys`. */
  readonly name: string;
  /** A SQL condition. The statement holds only of the rows that meet it. */
  readonly where?: string;
  readonly severity: 'error' | 'warn';
  readonly at: YamlPath;
}

export interface Exposure {
  readonly name: string;
  readonly dependsOn: readonly NodeId[];
  readonly at: YamlPath;
}

/** Something wrong with a file, in words fit for its user. */
export interface Fault {
  readonly file: string;
  readonly span?: Span;
  readonly message: string;
}
