import { expect, it } from 'vitest';
import { generateModel, type Parent } from '../facts/generate/queries';
import { Random } from '../facts/generate/random';
import { filesOfSeeds, generateSeeds } from '../facts/generate/seeds';
import { compare } from './change-cases';

const PROJECTS = Number(process.env.GRAINLINE_QUERIES ?? 120) / 4;
const SEED = Number(process.env.GRAINLINE_SEED ?? 11);

/** A random project of four models. `meaning` picks what they say, and `spelling` how. */
function project(seed: number, meaning: number, spelling: number) {
  const seeds = generateSeeds(new Random(seed).fork());
  const meanings = new Random(seed + 2 ** 20 * meaning);
  const spellings = new Random(seed + 2 ** 24 * spelling);
  const files = filesOfSeeds(seeds);
  const parents: Parent[] = [...seeds];
  for (const name of ['a', 'b', 'c', 'd'].map((each) => `model_${each}`)) {
    const model = generateModel(name, parents, meanings.fork(), spellings.fork(), {
      selectsMerged: true,
    });
    files[`models/${name}.sql`] = model.sql;
    parents.push(model);
  }
  return files;
}

it('finds no change in a rewrite', { timeout: 60_000 + PROJECTS * 1000 }, () => {
  let compared = 0;
  for (let seed = SEED; seed < SEED + PROJECTS; seed += 1) {
    const [before, after] = [project(seed, 1, 1), project(seed, 1, 2)];
    const comparison = compare(before, after);
    const told = comparison.all().changes.map(({ node: { name }, message }) => {
      const file = `models/${name}.sql`;
      return `seed ${seed}: ${message}\n${before[file]}\n\n${after[file]}`;
    });
    expect.soft(told).toEqual([]);
    compared += comparison.suspects().length;
  }
  expect(compared).toBeGreaterThan(PROJECTS * 3);
});

it('finds a change, and its place, between models that mean something else', () => {
  for (let seed = SEED; seed < SEED + 8; seed += 1) {
    const { changes } = compare(project(seed, 1, 1), project(seed, 2, 1)).all();
    expect(changes.length).toBeGreaterThan(0);
    expect(changes.filter(({ cause }) => !cause.place)).toEqual([]);
  }
}, 60_000);
