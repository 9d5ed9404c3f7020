import { clause, Expressions, type Field } from './expressions';
import {
  aliased,
  fromClause,
  named,
  type Output,
  type Probe,
  type Relation,
  type Writer,
} from './from';
import { SQL_TYPES, type Type } from './grammar';
import type { Random } from './random';

/** A seed or an earlier model. */
export interface Parent {
  readonly name: string;
  readonly columns: readonly Output[];
}

export interface Model extends Parent {
  readonly sql: string;
  /** By the number in the comment before each join. */
  readonly probes: readonly Probe[];
  /** The WITH clause that the probes need. */
  readonly ctes: string;
}

/** A name has one type everywhere, so that USING and BY NAME find something to match. */
const NAMES: Readonly<Record<Type, readonly string[]>> = {
  int: ['a', 'b', 'c', 'e', 'g'],
  text: ['s', 't', 'u', 'v'],
  bool: ['f', 'p', 'q'],
  date: ['d', 'w'],
};

/** The same `meaning` gives the same rows in the same columns, whatever the `spelling`. */
export function generateModel(
  name: string,
  parents: readonly Parent[],
  meaning: Random,
  spelling: Random,
  { selectsMerged = false } = {},
): Model {
  const writer = new ModelWriter(parents, meaning, spelling, selectsMerged);
  const { sql, columns } = writer.query(meaning.pick([0, 1, 1, 1, 2]));
  const last = spelling.chance(0.3) ? `select * from ${writer.cte(sql)}` : sql;
  const ctes = clause('with', writer.ctes, ',\n');
  return { name, columns, sql: `${ctes}\n${last}`, probes: writer.probes, ctes };
}

class ModelWriter implements Writer {
  readonly ctes: string[] = [];
  readonly probes: Probe[] = [];
  private readonly cteNames = new Map<string, string>();
  private readonly subqueries: Relation[] = [];
  private readonly prefix: string;
  private aliases = 0;

  constructor(
    private readonly parents: readonly Parent[],
    readonly meaning: Random,
    readonly spelling: Random,
    readonly selectsMerged: boolean,
  ) {
    this.prefix = spelling.pick(['x', 'tbl_', 'Z']);
  }

  alias(): string {
    return `${this.prefix}${(this.aliases += 1)}`;
  }

  mark(probe: Probe): string {
    return `/* ${this.probes.push(probe) - 1} */`;
  }

  cte(sql: string): string {
    const known = this.cteNames.get(sql);
    if (known) return known;
    const name = `step_${this.ctes.length}`;
    this.ctes.push(`${name} as (${sql})`);
    this.cteNames.set(sql, name);
    return name;
  }

  source(depth: number): Relation {
    const { meaning, spelling, subqueries } = this;
    const again = subqueries.length > 0 && meaning.chance(0.2);
    if (!again && (depth <= 0 || meaning.chance(0.3))) return this.parent();
    const { sql, columns } = again ? meaning.pick(subqueries) : this.query(depth - 1);
    subqueries.push({ sql, columns });
    return { sql: spelling.chance(0.6) ? this.cte(sql) : `(${sql})`, columns };
  }

  query(depth: number): Relation {
    return this.meaning.weighted([
      [20, () => this.select(depth)],
      [5, () => this.setOperation(depth)],
      [1, () => this.values()],
      [1, () => this.pivot(depth)],
      [1, () => this.unpivot(depth)],
    ]);
  }

  correlated(outer: readonly Field[]): Relation {
    const { meaning } = this;
    const { from, inner, both } = this.lookUp(outer);
    const [fields, rest] = meaning.weighted<[Field[], string]>([
      [2, () => [[...inner.keys(1, 2), ...meaning.times(0, 1, () => both.any(1))], '']],
      [2, () => [inner.keys(1, 2), `order by 1 limit ${meaning.pick([1, 1, 2])}`]],
      [
        2,
        () => [
          meaning.times(1, 2, () => inner.aggregate()),
          meaning.pick(['', '', 'having count(*) > 1']),
        ],
      ],
      [1, () => [[...inner.keys(1, 1), inner.aggregate()], 'group by 1']],
    ]);
    const { sql, columns } = selectList(fields);
    return { sql: `(select ${sql} ${from} ${rest})`, columns };
  }

  private parent(): Relation {
    const { parents, meaning } = this;
    const { name, columns } = meaning.pick(meaning.chance(0.4) ? parents.slice(-2) : parents);
    const ref = `{{ ref('${name}') }}`;
    return { sql: this.spelling.chance(0.3) ? this.cte(`select * from ${ref}`) : ref, columns };
  }

  private select(depth: number, shape?: (fields: readonly Field[]) => Field[]): Relation {
    const { meaning, spelling } = this;
    const from = fromClause(this, depth);
    const rows = this.over(from.fields);
    const where = meaning.times(0, meaning.pick([0, 0, 1, 1, 2]), () =>
      meaning.chance(0.15) ? this.subqueryTest(from.fields) : rows.condition(),
    );
    const filtered = `from ${from.sql}\n${where.length > 0 ? `where ${rows.conjunction(where)}` : ''}`;
    const grouping = meaning.chance(0.25) ? this.grouping(rows) : undefined;
    const input = grouping?.fields ?? from.fields;
    const windows = meaning.chance(0.25)
      ? meaning.times(1, 2, () => this.over(input).window())
      : [];
    const tests = windows.at(0)?.telling ?? ['$ is not null', '$ is null'];
    const qualify =
      windows.length > 0 && meaning.chance(0.4)
        ? `qualify ${meaning.pick(tests).replace('$', windows[0].sql)}`
        : '';
    const kept = [
      ...input.filter((_, index) => meaning.chance(index < 2 ? 0.85 : 0.5)).slice(0, 6),
      ...windows,
    ];
    const values = this.over([...input, ...windows]);
    const computed = meaning.times(kept.length > 0 ? 0 : 1, meaning.pick([1, 2, 2, 6]), () =>
      meaning.weighted<Field>([
        [8, () => values.any(meaning.pick([1, 1, 2]))],
        [2, () => values.flag()],
        [grouping ? 0 : 1, () => this.scalarSubquery(from.fields)],
      ]),
    );
    const star = !shape && !grouping && from.single && meaning.chance(0.3);
    const fields = star
      ? [...input, ...windows, ...computed]
      : (shape ?? ((all) => all))([...kept, ...computed]);
    const list = selectList(fields, star && spelling.chance(0.5) ? input.length : 0);
    const distinct = meaning.weighted([
      [12, () => ''],
      [2, () => 'distinct'],
      [
        1,
        () =>
          `distinct on (${this.over(input)
            .keys(1, 2)
            .map(({ sql }) => sql)
            .join(', ')})`,
      ],
    ]);
    const limit = meaning.chance(0.06)
      ? `order by 1 limit ${meaning.pick(['1', '1', '2', '1 offset 1'])}`
      : '';
    const groupBy = grouping?.clauses(fields) ?? '';
    return {
      sql: `select ${distinct} ${list.sql}\n${filtered} ${groupBy} ${qualify} ${limit}`,
      columns: list.columns,
    };
  }

  private grouping(rows: Expressions) {
    const { meaning, spelling } = this;
    const keys = rows.keys(meaning.chance(0.15) ? 0 : 1, 3);
    const fields = [...keys, ...meaning.times(1, 2, () => rows.aggregate())];
    const having = meaning.chance(0.25) ? `having ${this.over(fields).condition(0)}` : '';
    const texts = keys.map(({ sql }) => sql);
    const subset = () => `(${texts.filter(() => meaning.chance(0.6)).join(', ')})`;
    const all = texts.join(', ');
    const sets = meaning.weighted([
      [12, () => undefined],
      [1, () => `${meaning.pick(['rollup', 'cube'])} (${all})`],
      [1, () => `grouping sets ((${all}), ${meaning.times(1, 2, subset).join(', ')})`],
      [1, () => `${texts[0]}, rollup (${texts.slice(-1).join()}), ${texts.at(-2) ?? texts[0]}`],
    ]);
    const clauses = (selected: readonly Field[]) => {
      const items = keys.map((key) =>
        selected.includes(key) && spelling.chance(0.5)
          ? String(selected.indexOf(key) + 1)
          : key.sql,
      );
      // Without a key, a select list that happened to drop every aggregate would not be grouped.
      if (keys.length === 0) return having || 'having count(*) >= 0';
      return `group by ${sets ?? items.join(', ')} ${having}`;
    };
    return { fields, clauses: keys.length === 0 && !having ? () => '' : clauses };
  }

  private setOperation(depth: number): Relation {
    const { meaning } = this;
    const operator = meaning.pick([
      ...Array<string>(6).fill('union all'),
      ...[
        'union',
        'union',
        'union all by name',
        'intersect',
        'intersect all',
        'except',
        'except all',
      ],
    ]);
    const tagType = meaning.pick(['text', 'text', 'int', undefined] as const);
    const types: Type[] = [
      'int',
      ...meaning.times(0, 2, () => meaning.pick(['int', 'text'] as const)),
    ];
    const arms = meaning.times(2, 3, (arm) =>
      this.select(depth - 1, (fields) => {
        const left = [...fields];
        const shaped = types.map((type): Field => {
          const index = left.findIndex((field) => field.type === type);
          const found = index < 0 ? undefined : left.splice(index, 1)[0];
          return { sql: found?.sql ?? `cast(null as ${SQL_TYPES[type]})`, type };
        });
        if (!tagType) return operator.endsWith('name') ? [...fields] : shaped;
        const tag = meaning.weighted([
          [6, () => (tagType === 'int' ? `${arm}` : `'${'xyz'.charAt(arm)}'`)],
          [1, () => `cast(null as ${SQL_TYPES[tagType]})`],
          [2, () => this.over(fields).value(tagType, 1)],
        ]);
        return [...shaped, { sql: tag, type: tagType }];
      }),
    );
    const columns = new Map(arms.flatMap((arm) => arm.columns).map((each) => [each.name, each]));
    return {
      sql: arms.map(({ sql }) => `(${sql})`).join(`\n${operator}\n`),
      columns: [...columns.values()],
    };
  }

  private values(): Relation {
    const constants = this.over([]);
    const cell = (type: Type) =>
      this.meaning.chance(0.15) ? `cast(null as ${SQL_TYPES[type]})` : constants.literal(type);
    const rows = this.meaning.times(1, 4, () => `(${cell('int')}, ${cell('text')})`);
    return {
      sql: `select * from (values ${rows.join(', ')}) as ${this.alias()} (a, s)`,
      columns: [
        { name: 'a', type: 'int' },
        { name: 's', type: 'text' },
      ],
    };
  }

  private pivot(depth: number): Relation {
    const { sql, columns } = this.reshaped(depth);
    const cell = this.meaning.pick(['sum(c)', 'max(c)', 'count(c)']);
    return {
      sql: `select * from ${sql} pivot (${cell} for b in (1 as b, 2 as e)) as ${this.alias()}`,
      columns: [...columns, { name: 'b', type: 'int' }, { name: 'e', type: 'int' }],
    };
  }

  private unpivot(depth: number): Relation {
    const { sql, columns } = this.reshaped(depth);
    const nulls = this.meaning.pick(['', 'include nulls']);
    return {
      sql: `select * from ${sql} unpivot ${nulls} (e for s in (b, c)) as ${this.alias()}`,
      columns: [...columns, { name: 's', type: 'text' }, { name: 'e', type: 'int' }],
    };
  }

  /** A subquery of the integers `a`, `b` and `c`, of which `a` is the one that is not turned. */
  private reshaped(depth: number): Relation {
    const table = aliased(this, this.source(depth));
    const [a, b, c] = [0, 1, 2].map(
      (index) => table.fields.filter(({ type }) => type === 'int').at(index)?.sql ?? '1',
    );
    return {
      sql: `(select ${a} as a, ${b} as b, ${c} as c from ${named(table)})`,
      columns: [{ name: 'a', type: 'int' }],
    };
  }

  private subqueryTest(outer: readonly Field[]): string {
    const { meaning } = this;
    const { from, inner } = this.lookUp(outer);
    const not = meaning.pick(['', '', 'not ']);
    const { sql, type } = meaning.pick(outer);
    return meaning.weighted([
      [3, () => `${not}exists (select 1 ${from})`],
      [3, () => `${sql} ${not}in (select ${inner.column(type)} ${from})`],
      [1, () => `${sql} >= ${meaning.pick(['all', 'any'])} (select ${inner.column(type)} ${from})`],
      [2, () => inner.compare(sql, '=', `select max(${inner.column(type)}) ${from}`)],
    ]);
  }

  private scalarSubquery(outer: readonly Field[]): Field {
    const { from, inner } = this.lookUp(outer);
    if (this.meaning.chance(0.25)) return { sql: `(${this.subqueryTest(outer)})`, type: 'bool' };
    const one = this.meaning.chance(0.3);
    const { sql, type } = one ? inner.any(1) : inner.aggregate();
    return { sql: `(select ${sql} ${from}${one ? ' limit 1' : ''})`, type };
  }

  /** The FROM and WHERE of a subquery, which mostly reads the enclosing row. */
  private lookUp(outer: readonly Field[]) {
    const { meaning } = this;
    const table = aliased(this, this.parent());
    // A bare name, as USING gives, would be captured by the subquery's own table.
    const visible = outer.filter(({ name }) => name !== undefined);
    const [inner, both] = [this.over(table.fields), this.over([...table.fields, ...visible])];
    const key = meaning.chance(0.6) ? table.fields[0] : meaning.pick(table.fields);
    const conditions = [
      ...(meaning.chance(0.75)
        ? [inner.compare(key.sql, '=', this.over(visible).column(key.type))]
        : []),
      ...(meaning.chance(0.3) ? [both.condition(0)] : []),
    ];
    const where = conditions.length > 0 ? `where ${inner.conjunction(conditions)}` : '';
    return { from: `from ${named(table)} ${where}`, inner, both };
  }

  private over(fields: readonly Field[]): Expressions {
    return new Expressions(this.meaning, this.spelling, fields);
  }
}

/** Names the fields. The first `starred` are written as a star. */
function selectList(fields: readonly Field[], starred = 0): Relation {
  const taken = new Set<string>();
  const columns = fields.map(({ name: own, type, telling }, index): Output => {
    const wanted = [
      ...(own ? [own] : []),
      ...NAMES[type],
      `${type}_${index}`,
      `${type}_${index}_again`,
    ];
    const name = wanted.find((each) => !taken.has(each)) ?? '';
    taken.add(name);
    return { name, type, telling };
  });
  const items = fields.map(({ sql }, index) => `${sql} as ${columns[index].name}`);
  return { sql: [...(starred > 0 ? ['*'] : []), ...items.slice(starred)].join(', '), columns };
}
