import { Expressions, type Field } from './expressions';
import type { Type } from './grammar';
import type { Random } from './random';

export interface Output {
  readonly name: string;
  readonly type: Type;
  readonly telling?: readonly string[] | undefined;
}

/** A query, or something that can stand in FROM. */
export interface Relation {
  readonly sql: string;
  readonly columns: readonly Output[];
}

export interface From {
  readonly sql: string;
  readonly fields: readonly Field[];
  /** It has one table, so that `*` means the same however it is spelt. */
  readonly single: boolean;
}

/** Queries for the most matches that a row of the other side has, of each side of a join. */
export interface Probe {
  readonly left?: string;
  readonly right: string;
}

/** What a FROM clause needs from the model that it is part of. */
export interface Writer {
  readonly meaning: Random;
  readonly spelling: Random;
  /**
   * A FULL join's merged column is only selected. A filter on it shows more than the same filter
   * on the COALESCE that it stands for, so the two spellings would not give the same facts.
   */
  readonly selectsMerged: boolean;
  alias(): string;
  source(depth: number): Relation;
  correlated(outer: readonly Field[]): Relation;
  /** Gives the comment that ties the join after it to its probe. */
  mark(probe: Probe): string;
}

interface Table {
  readonly sql: string;
  readonly alias: string;
  readonly fields: readonly Field[];
}

const JOINS = [
  'join',
  'join',
  'join',
  'left join',
  'left join',
  'left join',
  'right join',
  'full join',
  'full join',
];

export function fromClause(writer: Writer, depth: number): From {
  const { meaning } = writer;
  const first = aliased(writer, writer.source(depth));
  if (meaning.chance(0.45)) return { sql: named(first), fields: first.fields, single: true };
  const from = new Joins(writer, first);
  const next = () => aliased(writer, writer.source(depth - 1));
  if (meaning.chance(0.12)) from.merge(meaning.times(1, 2, next));
  else {
    for (let count = meaning.pick([1, 1, 1, 2, 2, 3]); count > 0; count -= 1) {
      meaning.weighted([
        [14, () => from.join(meaning.pick(JOINS), next())],
        [1, () => from.join(meaning.pick(['semi join', 'anti join']), next())],
        [1, () => from.cross(next())],
        [1, () => from.asOf(next())],
        [2, () => from.lateral()],
        [1, () => from.unnest()],
      ]);
    }
  }
  return { sql: from.sql, fields: from.fields, single: false };
}

export function aliased(writer: Writer, { sql, columns }: Relation): Table {
  const alias = writer.alias();
  const fields = columns.map(({ name, type, telling }) => ({
    sql: `${alias}.${name}`,
    name,
    type,
    ...(telling && { telling }),
  }));
  return { sql, alias, fields };
}

export function named({ sql, alias }: Table): string {
  return `${sql} as ${alias}`;
}

/** The same table with a number on each row. */
function numbered({ sql, alias }: Table): string {
  return `(select *, row_number() over () as row_id from ${sql}) as ${alias}`;
}

class Joins {
  sql: string;
  fields: readonly Field[];
  /** The same joins over numbered tables, for as long as every table can be numbered. */
  private probe: { readonly sql: string; readonly ids: readonly string[] } | undefined;
  private alone: Table | undefined;

  constructor(
    private readonly writer: Writer,
    first: Table,
  ) {
    this.sql = named(first);
    this.fields = first.fields;
    this.probe = { sql: numbered(first), ids: [`${first.alias}.row_id`] };
    this.alone = first;
  }

  join(kind: string, table: Table): this {
    const { meaning, spelling } = this.writer;
    const both = this.over([...this.fields, ...table.fields]);
    const pairs = this.pairs(table, meaning.pick([0, 1, 1, 1, 1, 1, 1, 1, 2, 2]));
    const plain = meaning.chance(0.6) && pairs.length > 0;
    const conjuncts = pairs.map(([left, right]) => {
      if (plain) return both.compare(left.sql, '=', right.sql);
      const side = (field: Field) =>
        meaning.chance(0.2) ? this.over([field]).value(field.type, 1) : field.sql;
      return both.compare(
        side(left),
        meaning.pick(['=', '=', '=', '=', 'is not distinct from', '<=']),
        side(right),
      );
    });
    if (!plain) {
      const scopes = [
        both,
        this.over(table.fields),
        this.over(table.fields),
        this.over(this.fields),
      ];
      conjuncts.push(
        ...meaning.times(pairs.length > 0 ? 0 : 1, 1, () => meaning.pick(scopes).condition()),
      );
    }
    const on = `on ${both.conjunction(conjuncts)}`;
    const byName = pairs.every(
      ([left, right]) =>
        left.name === right.name &&
        this.fields.filter(({ name }) => name === left.name).length === 1,
    );
    const using = plain && byName && spelling.chance(0.5);
    const written = using ? `using (${pairs.map(([{ name }]) => name).join(', ')})` : on;
    // A condition that names only one table is a fault or not, depending on which is joined.
    if (conjuncts.length > pairs.length) this.alone = undefined;
    return this.add(kind, table, written, on);
  }

  cross(table: Table): this {
    return this.add('cross join', table, '', '');
  }

  /** FULL joins on one name, whose merged column is USING's or else a COALESCE. */
  merge(tables: readonly Table[]): this {
    const { meaning, spelling } = this.writer;
    const key = this.fields.find(({ name }) =>
      tables.every(({ fields }) => fields.some((each) => each.name === name)),
    );
    if (!key) return this;
    const using = spelling.chance(0.5);
    const parts = [key.sql];
    const merged = () => (parts.length > 1 ? `coalesce(${parts.join(', ')})` : key.sql);
    for (const table of tables) {
      const column = `${table.alias}.${key.name ?? ''}`;
      const on = `on ${this.over([]).compare(merged(), '=', column)}`;
      this.add('full join', table, using ? `using (${key.name ?? ''})` : on, on);
      parts.push(column);
    }
    const field = { sql: using ? (key.name ?? '') : merged(), type: key.type };
    const others = meaning.some(this.fields, 1, 3);
    this.fields = [field, ...others];
    if (!this.writer.selectsMerged) return this;
    const columns = this.fields.map(({ type }, index) => ({
      name: `${type}_merged_${index}`,
      type,
    }));
    const items = this.fields.map(({ sql }, index) => `${sql} as ${columns[index].name}`);
    const table = aliased(this.writer, {
      sql: `(select ${items.join(', ')} from ${this.sql})`,
      columns,
    });
    [this.sql, this.fields] = [named(table), table.fields];
    return this;
  }

  asOf(table: Table): this {
    const [near, ...equal] = this.pairs(table, 2).map(([left, right]) => [left.sql, right.sql]);
    if (equal.length === 0) return this;
    const on = `on ${near.join(' >= ')} and ${equal[0].join(' = ')}`;
    return this.unprobed(
      `${this.writer.meaning.pick(['asof join', 'asof left join'])} ${named(table)} ${on}`,
      table,
    );
  }

  lateral(): this {
    const table = aliased(this.writer, this.writer.correlated(this.fields));
    const probe = this.probe && {
      right: mostPer(`${this.probe.sql} cross join lateral ${named(table)}`, this.probe.ids),
    };
    const mark = probe ? this.writer.mark(probe) : '';
    const outer = this.writer.meaning.chance(0.5);
    return this.unprobed(
      outer
        ? `${mark}left join lateral ${named(table)} on true`
        : `${mark}cross join lateral ${named(table)}`,
      table,
    );
  }

  unnest(): this {
    const { meaning } = this.writer;
    const values = this.over(this.fields);
    const elements = `unnest([${values.column('int')}, ${values.column('int')}, 1])`;
    const [sql, names] = meaning.pick([
      [elements, ['a']],
      [`${elements} with ordinality`, ['a', 'b']],
      [`generate_series(1, least(${values.column('int')}, 3)::bigint)`, ['b']],
      ['range(2)', ['c']],
    ] as const);
    const table = aliased(this.writer, {
      sql,
      columns: names.map((name) => ({ name, type: 'int' })),
    });
    return this.unprobed(`cross join ${named(table)} (${names.join(', ')})`, table);
  }

  private add(kind: string, table: Table, written: string, on: string): this {
    const { probe, alone, writer } = this;
    const id = `${table.alias}.row_id`;
    const matched = `${probe?.sql ?? ''} ${on ? 'join' : kind} ${numbered(table)} ${on}`;
    const [left, right] = [mostPer(matched, [id]), mostPer(matched, probe?.ids ?? [])];
    if (alone && ['join', 'cross join'].includes(kind) && writer.spelling.chance(0.4))
      this.sql = `${named(table)} ${writer.mark({ left: right, right: left })}${kind} ${named(alone)} ${written}`;
    else
      this.sql += `\n${probe ? writer.mark({ left, right }) : ''}${kind} ${named(table)} ${written}`;
    const shown = !['semi join', 'anti join'].includes(kind);
    this.probe = probe && {
      sql: `${probe.sql} ${kind} ${numbered(table)} ${on}`,
      ids: shown ? [...probe.ids, id] : probe.ids,
    };
    if (shown) this.fields = [...this.fields, ...table.fields];
    this.alone = undefined;
    return this;
  }

  private unprobed(sql: string, table: Table): this {
    this.sql += `\n${sql}`;
    this.fields = [...this.fields, ...table.fields];
    this.probe = this.alone = undefined;
    return this;
  }

  /** Columns to equate: mostly the first few, which tend to be keys, and of one name. */
  private pairs(table: Table, count: number): [Field, Field][] {
    const { meaning } = this.writer;
    const columns = meaning.chance(0.6) ? table.fields : meaning.shuffled(table.fields);
    return columns.slice(0, count).flatMap((right): [Field, Field][] => {
      const fitting = this.fields.filter(({ type }) => type === right.type);
      const alike = fitting.filter(({ name }) => name === right.name);
      const choices = alike.length > 0 && meaning.chance(0.6) ? alike : fitting;
      return choices.length > 0 ? [[meaning.pick(choices), right]] : [];
    });
  }

  private over(fields: readonly Field[]): Expressions {
    return new Expressions(this.writer.meaning, this.writer.spelling, fields);
  }
}

function mostPer(from: string, ids: readonly string[]): string {
  return `select count(*) as matches from ${from} group by ${ids.join(', ')} order by 1 desc limit 1`;
}
