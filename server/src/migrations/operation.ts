import type { Span } from '../text/span';
import type { ColumnType } from './column-type';

/** What was read of one migration's forward half. */
export interface Migration {
  /** In the order that they run. */
  readonly operations: readonly Operation[];
  readonly unread: readonly Unread[];
}

export interface TableName {
  readonly schema?: string | undefined;
  readonly name: string;
}

export type Operation = { readonly span: Span } & (TableChange | Unknown);

export type TableChange = { readonly table: TableName } & Change;

export type Change =
  /** Its columns follow as additions. `complete` says that it has no others. */
  | { readonly kind: 'create_table'; readonly complete: boolean }
  | { readonly kind: 'drop_table' }
  | { readonly kind: 'rename_table'; readonly to: TableName }
  | { readonly kind: 'add_column'; readonly column: string; readonly type?: ColumnType | undefined }
  | { readonly kind: 'drop_column'; readonly column: string }
  | { readonly kind: 'rename_column'; readonly column: string; readonly to: string }
  | {
      readonly kind: 'retype_column';
      readonly column: string;
      readonly type: ColumnType | undefined;
      /** The earlier type, where the migration itself states it. */
      readonly was?: ColumnType | undefined;
    };

/** Something unread, which may have put back any table or column that it mentions. */
interface Unknown {
  readonly kind: 'unknown';
  /** In lower case. */
  readonly words: ReadonlySet<string>;
  /** It may have added any column to this table, mentioned or not. */
  readonly table?: TableName | undefined;
}

export interface Unread {
  readonly span: Span;
  readonly reason: string;
}

/** Collects what a reader finds. */
export class MigrationBuilder implements Migration {
  readonly operations: Operation[] = [];
  readonly unread: Unread[] = [];

  add({ start, end }: Span, table: TableName, change: Change): void {
    this.operations.push({ span: { start, end }, table, ...change });
  }

  skip({ start, end }: Span, text: string, reason: string, table?: TableName): void {
    const span = { start, end };
    this.unread.push({ span, reason });
    this.operations.push({ kind: 'unknown', span, words: wordsIn(text), table });
  }
}

export function wordsIn(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}_]+/gu));
}

/** From `orders` or `shop.orders`. */
export function tableNamed(written: string, schema?: string): TableName {
  const parts = written.replace(/["`]/g, '').split('.');
  return { schema: parts.at(-2) ?? schema, name: parts.at(-1) ?? written };
}

export function tableText({ schema, name }: TableName): string {
  return schema === undefined ? name : `${schema}.${name}`;
}

/** Where a table lands when nothing names its schema. */
export function isDefaultSchema(schema: string | undefined): boolean {
  return schema === undefined || /^(public|dbo|main)$/i.test(schema);
}

/** Names are compared without case, as loaders fold it. A schema counts where both give one. */
export function maybeSameTable(a: TableName, b: TableName): boolean {
  const same = (one: string, other: string) => one.toLowerCase() === other.toLowerCase();
  return (
    same(a.name, b.name) &&
    (a.schema === undefined || b.schema === undefined || same(a.schema, b.schema))
  );
}
