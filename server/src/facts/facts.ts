import type { Column, TypeName } from '../plan/expression';
import type { Expression, Join, Relation } from '../plan/plan';
import type { NodeId } from '../project/node';
import type { Dialect } from '../sql/dialects';
import type { Proof, Site } from './evidence';

/**
 * Something that each row has one of. Columns that only pass a value on share its number. Values
 * that no column shows still take part in proofs: a column that was dropped, the identity of a
 * row, or a flag that is NULL exactly where an outer join found no match.
 */
export type Value = number;

/** What is known of one operator's output. Whatever is absent is unknown, not false. */
export interface RelationFacts extends RowFacts {
  readonly columns: ReadonlyMap<Column, ColumnFacts>;
  /** Expressions that an earlier clause of this SELECT gave a value to, by signature. */
  readonly named: ReadonlyMap<string, Value>;
  readonly merges: readonly Merge[];
}

export interface RowFacts {
  /** The identity of a row. A key is a set of values that determines it. */
  readonly row: Value;
  readonly dependencies: readonly Dependency[];
  readonly guards: readonly Guard[];
  /** Something that could not be read may have filtered, removed or repeated rows on the way. */
  readonly obscured: boolean;
}

/** Rows that agree on `from` agree on `to`, NULL being equal to NULL. */
export interface Dependency {
  readonly from: readonly Value[];
  readonly to: readonly Value[];
  /** It holds only among the rows where none of these is NULL. */
  readonly when: readonly Value[];
  readonly proof: Proof;
}

/** Facts that a filter can switch on: `flag` is not NULL on the rows that meet all of `needs`. */
export interface Guard {
  readonly flag: Value;
  readonly needs: readonly Signature[];
  readonly nonNull: readonly Value[];
  readonly sets: readonly { readonly value: Value; readonly set: ValueSet }[];
  readonly proof: Proof;
}

/** An expression apart from its spelling: its shape, and the values in the shape's slots. */
export interface Signature {
  readonly shape: string;
  readonly values: readonly Value[];
  /** If it tests its one value against a list. A filter with a narrower list then meets it too. */
  readonly among?: { readonly set: ValueSet; readonly negated: boolean };
}

/** The COALESCE of columns that a FULL join equated. */
export interface Merge {
  readonly parts: readonly Value[];
  readonly value: Value;
}

export interface ColumnFacts {
  readonly value: Value;
  readonly nullability: Nullability;
  readonly lineage: Lineage;
  readonly repetitions: readonly Repetition[];
  readonly traits: Traits;
  readonly set?: ValueSet | undefined;
  readonly type?: TypeName | undefined;
  readonly domain?: Domain | undefined;
  readonly references?: Reference | undefined;
}

/** Every value but NULL is found in a column of another node. */
export interface Reference {
  readonly node: NodeId;
  readonly column: string;
  readonly proof: Proof;
}

/** What a value means, as `grainline.yml` declares it: money, an order's id. */
export interface Domain {
  /** The type, then each type that it refines. */
  readonly names: readonly string[];
  readonly fields: readonly DomainField[];
  /** The declaration that it comes from. */
  readonly site: Site;
  /** It was scaled, or stacked with values of no known type, and so contradicts nothing. */
  readonly altered: boolean;
}

/** What values of a type must agree on, such as a currency. It may be fixed, per row, or unknown. */
export interface DomainField {
  readonly name: string;
  /** The values that it can have. */
  readonly members?: readonly string[] | undefined;
  /** The column that was declared to hold it. */
  readonly column?: string;
  /** The values that hold it on each row, whether or not a column still shows them. */
  readonly holders: readonly Value[];
  /** If it is per row: a value that whatever stands for it determines, `upper(currency)` too. */
  readonly alias?: Value | undefined;
  /** The flags of the outer joins that brought it. */
  readonly flags: readonly Value[];
}

export interface Nullability {
  /** The known ways for NULL to arise. */
  readonly causes: readonly NullCause[];
  /** Present if there is no other way. */
  readonly otherwiseNever?: Proof | undefined;
  /** Values that are not NULL wherever this one is not. */
  readonly implies: readonly Value[];
}

export interface NullCause {
  readonly kind: NullCauseKind;
  /** A phrase that follows "because of", such as "the left join to `orders`". */
  readonly says: string;
  readonly site: Site;
  /** For padding: once this is known not to be NULL, the cause is gone. */
  readonly flag?: Value | undefined;
  /** For padding: the padded side's row, which is the same wherever there is no match. */
  readonly paddedRow?: Value | undefined;
  /** For a FULL join: the other side's flag. No row lacks both. */
  readonly opposite?: Value | undefined;
  /**
   * No ground for a finding: the join finds a match for every row whose key is not NULL, or a hole
   * may have filtered the NULLs out.
   */
  readonly unlikely?: true | undefined;
}

export type NullCauseKind =
  | 'padding'
  | 'literal'
  | 'nullif'
  | 'case'
  | 'offset'
  | 'safe_cast'
  | 'snapshot'
  | 'rollup'
  | 'by_name'
  | 'subquery'
  | 'no_rows';

/** Every value but NULL is one of `members`. Numbers are in their shortest form. */
export interface ValueSet {
  readonly type: 'string' | 'number' | 'boolean';
  readonly members: readonly string[];
  readonly proof: Proof;
}

export type Provenance =
  'constant' | 'defaulted' | 'ranked' | 'aggregated' | 'computed' | 'carried' | 'from_source';

/** Where a value came from, within one model. */
export interface Lineage {
  readonly provenance: Provenance;
  readonly sources: readonly ParentColumn[];
  /** What last changed the value; absent if it is a parent's, unchanged. */
  readonly change?: { readonly by: string; readonly site: Site } | undefined;
  /** False if some part of it could not be traced to a parent. */
  readonly complete: boolean;
}

export interface ParentColumn {
  /** Undefined for a hard-coded table. */
  readonly node?: NodeId | undefined;
  readonly relation: string;
  readonly column: string;
}

/**
 * A value that is stated once per `stated` row, which a join paired with several `by` rows. It is
 * repeated for as long as `stated` does not determine `by`.
 */
export interface Repetition {
  readonly stated: Value;
  readonly by: Value;
  readonly site: Site;
  /** The repeated side's name, and its key if one is known. */
  readonly side: string;
  readonly grain?: readonly string[] | undefined;
  readonly match: ManyMatches;
  /** The repeated side was joined on to the other, as a table that is looked up. */
  readonly lookedUp: boolean;
}

/** How many rows of one side of a join a row of the other side can match. */
export type Matches =
  { readonly count: 'one'; readonly proof: Proof } | ManyMatches | { readonly count: 'unknown' };

export interface ManyMatches {
  readonly count: 'many';
  /** The name of the side that has several matches. */
  readonly side: string;
  /** Its key. Empty for the elements of an array. */
  readonly key: readonly string[];
  /** The key's columns that the join leaves free: all of them, or a proper part. */
  readonly free: readonly string[];
  /** The join settles some of the key, beyond its source or partition. */
  readonly bindsPart: boolean;
  /** Nothing links the sides, so every row is paired with every other. */
  readonly crossed: boolean;
  /** It is joined on a column that reads as another table's id, a day or a category, so many rows may share it. */
  readonly foreign: boolean;
  /** Only a tag of where its rows came from is free, and the id beside it may be unique across them. */
  readonly acrossSources?: true | undefined;
  /** Each of its rows matches at most one of the other side's, as a child does its parent. */
  readonly oneToMany: boolean;
  /** A count found duplicates in what it is joined on. */
  readonly counted?: Duplicates | undefined;
  readonly proof: Proof;
}

export interface JoinFacts {
  /** The right side's rows, for each left row. */
  readonly right: Matches;
  readonly left: Matches;
  /** The columns of both sides, as they come to the join. */
  readonly columns: RelationFacts['columns'];
  /** The pairs of rows that meet the condition, before any padding. */
  readonly matched: RelationFacts;
  /** Not NULL exactly where the padded side was matched. */
  readonly flags: { readonly left?: Value | undefined; readonly right?: Value | undefined };
}

/** Small facts that follow a value through carrying. */
export interface Traits {
  /** Its table is partitioned by it, which is reason enough to list it in a key. */
  readonly partitions?: true;
  /** It is a literal that each arm of a UNION gives its rows. */
  readonly tagsArm?: true;
  /** It counts from 1 within a partition. */
  readonly rank?: true;
  /** It has no time of day, whatever its type. */
  readonly wholeDay?: true | undefined;
  /** What was done to a text to make its spellings agree. */
  readonly normalised?: readonly Normalisation[] | undefined;
  /** It ends a range at the very point where the next row's starts, as this site shows. */
  readonly nextStart?: Site | undefined;
  readonly history?: History | undefined;
  readonly form?: Form | undefined;
}

/**
 * What kind of value it is: a whole number, a timestamp with or without a zone, a shape, or a
 * distance, length or area that was measured on an unprojected shape (`degrees`).
 */
export type Form =
  | 'integer'
  | 'bigint'
  | 'instant'
  | 'naive'
  | 'unprojected'
  | 'projected'
  | 'geography'
  | 'degrees';

export type Normalisation = 'lower' | 'upper' | 'trim';

/** A column of a snapshot, or of a model with a range test, from which no version was chosen. */
export interface History {
  /** The snapshot's config, or the test. */
  readonly site: Site;
  /** A `key` names the thing that has versions; `validity` tells its versions apart. */
  readonly role: 'key' | 'validity' | 'attribute';
}

/** What children know of a node: its facts without positions, its values numbered from 0. */
export interface Summary extends RowFacts {
  readonly columns: readonly SummaryColumn[];
  readonly open: boolean;
  /** The parents whose unlisted columns a star passes on. */
  readonly passesOn: readonly Omit<ParentColumn, 'column'>[];
  readonly valueCount: number;
  readonly duplicates?: readonly Duplicates[] | undefined;
}

/** Two rows of a table are known to agree on these columns, none of which is NULL there. */
export interface Duplicates {
  readonly columns: readonly string[];
  readonly proof: Proof;
}

export interface SummaryColumn extends ColumnFacts {
  readonly name: string;
  readonly quoted: boolean;
  /** What defines it. */
  readonly site?: Site | undefined;
}

export interface Parent {
  readonly label: string;
  /** A source or a seed: where data enters the project. */
  readonly raw: boolean;
  readonly summary: Summary;
}

/** What the analysis of one plan shares among its operators. */
export interface Inference {
  readonly dialect: Dialect;
  readonly parent: (node: NodeId) => Parent | undefined;
  /** The first of `count` unused value numbers. */
  fresh(count?: number): Value;
  siteOf(part: Relation | Column): Site;
  factsOf(relation: Relation): RelationFacts;
  /** The facts of a subquery or lateral relation that can read the columns of `outer`. */
  factsWithin(relation: Relation, outer: RelationFacts): RelationFacts;
  /** A column of an enclosing query. */
  outerColumn(column: Column): ColumnFacts | undefined;
  /** Whether a subquery or lateral relation reads a column of an enclosing query. */
  isCorrelated(relation: Relation): boolean;
  /** The columns that it reads so; undefined stands for a name that may be anyone's. */
  freeColumns(relation: Relation): ReadonlySet<Column | undefined>;
  noteJoin(join: Join, facts: JoinFacts): void;
}

/** Evaluates expressions over the rows of one relation. */
export interface Scope {
  readonly dialect: Dialect;
  readonly input: RelationFacts;
  /** Where the expression being evaluated stands. */
  readonly site: Site;
  of(expression: Expression): ColumnFacts;
  query(relation: Relation): RelationFacts;
  isCorrelated(relation: Relation): boolean;
}

/** The facts of every part of one plan. */
export interface PlanFacts {
  at(relation: Relation): RelationFacts;
  join(join: Join): JoinFacts;
  siteOf(part: Relation | Column): Site;
  /** For asking about expressions over a relation's output. */
  over(relation: Relation | RelationFacts): Scope & { readonly facts: RelationFacts };
}

/** An empty list that all facts share. */
export const NONE: readonly never[] = [];
