import type { Output } from './from';
import type { Parent } from './queries';
import type { Random } from './random';
import {
  DOMAINS,
  propertiesOf,
  proposeDeclaration,
  withScopes,
  type Declaration,
  type Row,
} from './tests';

export interface Seed extends Parent {
  readonly declarations: readonly Declaration[];
  readonly rows: readonly Row[];
}

const COLUMNS: readonly Output[] = [
  { name: 'a', type: 'int' },
  { name: 'b', type: 'int' },
  { name: 's', type: 'text' },
  { name: 'c', type: 'int' },
  { name: 'f', type: 'bool' },
  { name: 'd', type: 'date' },
];

/** Small tables with random declarations, and rows that respect them and little else. */
export function generateSeeds(random: Random): Seed[] {
  const seeds: Seed[] = [];
  for (const name of ['red', 'green', 'blue', 'grey']) {
    const declarations = random.times(1, 6, () => proposeDeclaration(COLUMNS, random));
    if (seeds.length > 0 && random.chance(0.6))
      declarations.push(relationship(random.pick(seeds), random));
    const rows: Row[] = [];
    const size = random.pick([0, 1, 3, 4, 5, 6, 6, 7, 7, 8, 8, 8]);
    for (let attempt = 0; attempt < 60 && rows.length < size; attempt += 1) {
      const cell = ({ type }: Output) => (random.chance(0.25) ? null : random.pick(DOMAINS[type]));
      const fresh = Object.fromEntries(COLUMNS.map((column) => [column.name, cell(column)]));
      const row = rows.length > 0 && random.chance(0.1) ? random.pick(rows) : fresh;
      if (declarations.every((each) => each.holds([...rows, row]))) rows.push(row);
    }
    seeds.push({ name, columns: withScopes(COLUMNS, declarations), declarations, rows });
  }
  return seeds;
}

export function filesOfSeeds(seeds: readonly Seed[]): Record<string, string> {
  const header = `${COLUMNS.map(({ name }) => name).join()}\n`;
  return {
    ...Object.fromEntries(seeds.map(({ name }) => [`seeds/${name}.csv`, header])),
    'seeds/properties.yml': JSON.stringify({
      seeds: seeds.map((seed) => propertiesOf(seed.name, seed.declarations)),
    }),
  };
}

function relationship(to: Seed, random: Random): Declaration {
  const name = random.pick(['a', 'b']);
  return {
    test: {
      relationships: { arguments: { column_name: name, to: `ref('${to.name}')`, field: 'a' } },
    },
    holds: (rows) =>
      rows.every((row) => row[name] === null || to.rows.some(({ a }) => a === row[name])),
  };
}
