import type { Cell } from '../../../shared/src/witness';
import { callOf } from '../facts/definitions';
import type { Relation } from '../plan/plan';
import type { Column } from '../plan/expression';
import type { Database } from './database';
import type { SelectOptions, Selection } from './emit/program';
import type { Layout } from './layout';
import { typed } from './rows/values';
import { positionIn, type Data } from './tables';

/** What a query gave. */
export interface Seen {
  readonly columns: readonly Column[];
  /** One for each column, no two alike. */
  readonly names: readonly string[];
  readonly rows: readonly SeenRow[];
}

export interface SeenRow {
  readonly cells: readonly Cell[];
  readonly origins: readonly (readonly number[])[];
  readonly extras: readonly Cell[];
}

/** One program on one set of rows. It must be done with before the database is put to other use. */
export class Trial {
  private constructor(
    private readonly layout: Layout,
    private readonly database: Database,
  ) {}

  static async of(layout: Layout, data: Data, database: Database): Promise<Trial> {
    const loaded = [...data].flatMap(([table, rows]) => {
      const input = layout.inputOf(table);
      if (!input) return [];
      const cellsOf = (row: readonly Cell[]) =>
        input.columns.map(({ name, type }) => {
          const position = positionIn(table, name);
          const cell = row[position] ?? null;
          return table.columns[position]?.type === type ? cell : typed(cell, type);
        });
      return [[input, rows.map(cellsOf)] as const];
    });
    await database.run(layout.program.load(new Map(loaded)));
    return new Trial(layout, database);
  }

  result(options?: SelectOptions): Promise<Seen> {
    return this.run(this.layout.program.result(options));
  }

  rowsOf(relation: Relation, options?: SelectOptions): Promise<Seen> {
    return this.run(this.layout.program.select(relation, options));
  }

  private async run({ sql, columns, origins }: Selection): Promise<Seen> {
    const { rows } = await this.database.run(sql);
    const [width, extrasAt] = [columns.length, columns.length + origins.length];
    const counts = new Map<string, number>();
    const { plan } = this.layout.subject;
    const names = columns.map((column) => {
      const name = column.name || (callOf(column, plan)?.name ?? 'value');
      const count = (counts.get(name) ?? 0) + 1;
      counts.set(name, count);
      return count === 1 ? name : `${name}_${count}`;
    });
    return {
      columns,
      names,
      rows: rows.map((row) => ({
        cells: row.slice(0, width),
        origins: row.slice(width, extrasAt).map((it) => JSON.parse(String(it ?? '[]')) as number[]),
        extras: row.slice(extrasAt),
      })),
    };
  }
}
