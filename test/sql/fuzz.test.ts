import fc from 'fast-check';
import { expect, test } from 'vitest';
import { DIALECT_NAMES, DIALECTS, type DialectName } from '../../server/src/sql/dialects';
import { parseQuery } from '../../server/src/sql/parse';
import { tokenize } from '../../server/src/sql/tokenize';
import { HOLE, type Span } from '../../server/src/text/span';
import { EXPRESSIONS, HOLES, QUERIES } from './samples';

const SEED = 20_260_101;

const TEXTS = [
  ...EXPRESSIONS.map(([sql]) => `select ${sql}`),
  ...[...QUERIES, ...HOLES].map(([sql]) => sql),
].map((sql) => sql.replaceAll('§', HOLE));
const PIECES = TEXTS.map((sql) =>
  tokenize(sql, DIALECTS.generic).map(({ start, end }) => sql.slice(start, end)),
);

const dialect = fc.constantFrom(...DIALECT_NAMES);
const piece = fc.constantFrom(...new Set(PIECES.flat()));

function* spansIn(node: unknown): Generator<Span> {
  if (typeof node !== 'object' || node === null) return;
  if ('start' in node && 'end' in node) yield node as Span;
  else for (const child of Object.values(node)) yield* spansIn(child);
}

/** Whether it parsed. Either way, every span must lie in the text. */
function check(sql: string, name: DialectName): boolean {
  const parsed = parseQuery(sql, DIALECTS[name]);
  const stray = [...spansIn(parsed)].find(
    ({ start, end }) => !(0 <= start && start <= end && end <= sql.length),
  );
  if (stray) throw new Error(`Bad span ${JSON.stringify(stray)}`);
  return 'query' in parsed;
}

test('any characters give a tree or a fault', () => {
  const unit = fc.constantFrom(...`'"\`\\$@#-/*.:01exrb_ \n([{}])${HOLE}🧾\0`, '\uD83E');
  const text = fc.string({ unit, maxLength: 24 });
  fc.assert(
    fc.property(text, dialect, (tail, name) => void check(`select ${tail}`, name)),
    { seed: SEED, numRuns: 5000 },
  );
});

test('every start of a query gives a tree or a fault', () => {
  const starts = TEXTS.flatMap((sql) => Array.from(sql, (_, length) => sql.slice(0, length)));
  const parsed = starts.filter((sql) => check(sql, 'snowflake'));
  expect(parsed.length).toBeGreaterThan(0);
  expect(parsed.length).toBeLessThan(starts.length);
});

test('queries with tokens added, dropped or turned to holes give a tree or a fault', () => {
  const added = fc.array(fc.oneof(piece, fc.constant(HOLE)), { maxLength: 2 });
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(2), added), { minLength: 1, maxLength: 3 });
  let parsed = 0;
  const property = fc.property(
    fc.constantFrom(...PIECES),
    edits,
    dialect,
    (original, changes, name) => {
      const pieces = [...original];
      for (const [at, dropped, more] of changes)
        pieces.splice(at % (pieces.length + 1), dropped, ...more);
      if (check(pieces.join(' '), name)) parsed++;
    },
  );
  fc.assert(property, { seed: SEED, numRuns: 15_000 });
  expect(parsed).toBeGreaterThan(1000);
});
