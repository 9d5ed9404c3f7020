import type { Rendered } from '../jinja/rendered';
import type { Place, Span } from '../text/span';
import type { DataMap, Fault, NodeId } from './node';

/** What dbt's first pass learns from a node's SQL, with `execute` false. It holds no offsets. */
export interface FirstPass {
  /** The arguments of each `config()` call, in order. */
  readonly configs: readonly DataMap[];
  readonly references: readonly Reference[];
  /** The ids of the macros that the template itself calls. */
  readonly macros?: readonly NodeId[];
  /** Absent when the pass saw all that dbt's would. */
  readonly gaps?: Gaps;
}

export interface Gaps {
  /** The template does not parse, or failed on the way. */
  readonly stopped: boolean;
  /** Some ref's name is unknown, or whether it is reached. */
  readonly references: boolean;
  /** The keys that `config()` may give values that are unknown. */
  readonly config: readonly string[];
  /** The packages and macros that it needed and that are not here. */
  readonly missing: readonly string[];
}

export type Reference =
  | {
      readonly kind: 'ref';
      readonly name: string;
      readonly packageName?: string;
      readonly version?: string;
    }
  | { readonly kind: 'source'; readonly sourceName: string; readonly name: string };

/** A node's SQL as dbt would run it. */
export type Rendering =
  | {
      readonly fault?: undefined;
      /** The full-refresh branch; then the incremental one, where its text differs. */
      readonly branches: readonly [RenderedBranch, ...RenderedBranch[]];
    }
  /** The span is in the node's own file: for a fault in a macro, the call that led to it. */
  | { readonly fault: Fault; readonly branches?: undefined };

export type BranchName = 'full' | 'incremental';

export interface RenderedBranch extends Rendered {
  readonly name: BranchName;
  /** The relations that were written out, by unquoted lower-case parts joined with dots. */
  readonly relations: ReadonlyMap<string, NodeId>;
  /** The calls that are written in the node's own file. */
  readonly calls: readonly Call[];
}

/** `span` is the call's range in the node's file. */
export type Call = { readonly span: Span } & (
  | { readonly kind: 'reference'; readonly reference: Reference; readonly node?: NodeId }
  | { readonly kind: 'macro'; readonly name: string; readonly definition?: Place }
  | { readonly kind: 'config'; readonly arguments: ReadonlyMap<string, Span> }
);

/** A relation's columns as the analysis knows them, for macros that ask. */
export interface KnownColumns {
  readonly columns: readonly { readonly name: string; readonly dataType?: string }[];
  /** False when the relation may have more. */
  readonly complete: boolean;
}
