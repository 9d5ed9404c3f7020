/** What is known of the tables that a query may read. */
export interface Catalog {
  /** `parts` are the name's parts as written, without quotes. */
  table(parts: readonly string[]): Table | undefined;
}

export interface Table {
  /** The dbt node. */
  readonly node: string;
  /** What users call it, where that is not its name in the warehouse. */
  readonly label?: string;
  readonly columns: readonly { readonly name: string; readonly quoted?: boolean }[];
  /** It may have more columns than it lists. */
  readonly open: boolean;
}
