import type { Output } from './from';
import type { Type } from './grammar';
import type { Random } from './random';

/** Values as text, by column name. */
export type Row = Readonly<Record<string, string | null>>;

/** Something that a project declares, and whether rows bear it out. */
export interface Declaration {
  readonly test?: object;
  readonly determines?: { readonly from: readonly string[]; readonly to: readonly string[] };
  readonly where?: { readonly column: string; readonly condition: string };
  holds(rows: readonly Row[]): boolean;
}

export const DOMAINS: Readonly<Record<Type, readonly string[]>> = {
  int: ['0', '1', '2', '3'],
  text: ['x', 'y', 'X', ''],
  bool: ['true', 'false'],
  date: ['2026-01-01', '2026-01-02', '2026-02-01'],
};

type Scope = readonly [condition: string, picks: (value: string | null) => boolean];

const NULL_SCOPES: readonly Scope[] = [
  ['$ is null', (value) => value === null],
  ['$ is not null', (value) => value !== null],
];

const SCOPES: Readonly<Record<Type, readonly Scope[]>> = {
  int: [
    ['$ = 1', (value) => value === '1'],
    ['$ in (1, 2)', (value) => value === '1' || value === '2'],
    ['$ <> 0', (value) => value !== null && value !== '0'],
  ],
  text: [["$ = 'x'", (value) => value === 'x']],
  bool: [
    ['$', (value) => value === 'true'],
    ['$ = false', (value) => value === 'false'],
  ],
  date: [],
};

/** A declaration that may or may not be true of a relation with these columns. */
export function proposeDeclaration(columns: readonly Output[], random: Random): Declaration {
  const { name, type } = random.chance(0.5) ? columns[0] : random.pick(columns);
  const pair = (random.chance(0.6) ? columns : random.shuffled(columns))
    .slice(0, 2)
    .map((each) => each.name);
  const values = random.some(DOMAINS[type], 1, 3);
  const filled = (rows: readonly Row[]) => rows.filter((row) => row[name] !== null);
  const test = (kind: string, given: object, holds: Declaration['holds']): Declaration => {
    if (random.chance(0.75)) return { test: { [kind]: { arguments: given } }, holds };
    const scoped = random.pick(columns);
    const [condition, picks] = random.pick([...SCOPES[scoped.type], ...NULL_SCOPES]);
    return {
      test: {
        [kind]: { arguments: given, config: { where: condition.replace('$', scoped.name) } },
      },
      where: { column: scoped.name, condition },
      holds: (rows) => holds(rows.filter((row) => picks(row[scoped.name]))),
    };
  };
  const column = { column_name: name };
  const accepted = {
    ...column,
    values: type === 'int' ? values.map(Number) : values,
    quote: type !== 'int',
  };
  return random.weighted<Declaration>([
    [4, () => test('unique', column, (rows) => areDistinct(filled(rows), [name]))],
    [5, () => test('not_null', column, (rows) => filled(rows).length === rows.length)],
    [
      2,
      () =>
        test('dbt_utils.unique_combination_of_columns', { combination_of_columns: pair }, (rows) =>
          areDistinct(rows, pair),
        ),
    ],
    [
      type === 'int' || type === 'text' ? 2 : 0,
      () =>
        test('accepted_values', accepted, (rows) =>
          filled(rows).every((row) => values.includes(row[name] ?? '')),
        ),
    ],
    [
      pair.includes(name) ? 0 : 3,
      () => ({
        determines: { from: pair.slice(-1), to: [name] },
        holds: (rows) => agree(rows, pair.slice(-1), [name]),
      }),
    ],
  ]);
}

/** The YAML entry of a seed or model. JSON is YAML. */
export function propertiesOf(name: string, declarations: readonly Declaration[]): object {
  return {
    name,
    data_tests: declarations.flatMap(({ test }) => test ?? []),
    config: {
      meta: {
        grainline: { determines: declarations.flatMap(({ determines }) => determines ?? []) },
      },
    },
  };
}

/** Has filters favour the conditions that tests are limited to. */
export function withScopes(
  columns: readonly Output[],
  declarations: readonly Declaration[],
): Output[] {
  return columns.map((column) => {
    const conditions = declarations.flatMap(({ where }) =>
      where?.column === column.name ? where.condition : [],
    );
    return conditions.length > 0 ? { ...column, telling: conditions } : column;
  });
}

export function areDistinct(rows: readonly Row[], names: readonly string[]): boolean {
  return new Set(rows.map((row) => tupleOf(row, names))).size === rows.length;
}

/** Whether rows that agree on `from` agree on `to`. */
export function agree(
  rows: readonly Row[],
  from: readonly string[],
  to: readonly string[],
): boolean {
  const count = (names: readonly string[]) => new Set(rows.map((row) => tupleOf(row, names))).size;
  return count(from) === count([...from, ...to]);
}

function tupleOf(row: Row, names: readonly string[]): string {
  return names.map((name) => row[name] ?? '\0').join('\n');
}
