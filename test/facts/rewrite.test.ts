import { expect, it } from 'vitest';
import { meaningsOf, MODELS_PER_PROJECT } from './meaning';

const QUERIES = Number(process.env.GRAINLINE_QUERIES ?? 180);
const SEED = Number(process.env.GRAINLINE_SEED ?? 11);

it('says the same of a model however it is written', { timeout: 60_000 + QUERIES * 200 }, () => {
  const seen = { rewritten: 0, keyed: 0, repeated: 0, found: 0 };
  for (let seed = SEED; seed < SEED + QUERIES / MODELS_PER_PROJECT; seed += 1) {
    const rewrites = meaningsOf(seed, 2);
    meaningsOf(seed, 1).forEach(({ sql, ...meaning }, index) => {
      const { sql: rewrite, ...itsMeaning } = rewrites[index];
      expect(itsMeaning, `seed ${seed}:\n${sql}\n\n${rewrite}\n`).toEqual(meaning);
      seen.rewritten += Number(sql !== rewrite);
      seen.keyed += Number(meaning.facts.some((fact) => fact.startsWith('key')));
      seen.repeated += Number(meaning.facts.some((fact) => fact.endsWith('repeated')));
      seen.found += Number(meaning.findings.length > 0);
    });
  }
  if (process.env.GRAINLINE_QUERIES) console.table(seen);
  expect(seen.rewritten).toBeGreaterThan(QUERIES * 0.8);
  expect(seen.keyed).toBeGreaterThan(QUERIES * 0.15);
  expect(seen.repeated).toBeGreaterThan(QUERIES * 0.02);
  expect(seen.found).toBeGreaterThan(QUERIES * 0.02);
});
