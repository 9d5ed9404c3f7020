import { expect, test } from 'vitest';
import { answerIn, bodyOf, type Shape } from '../../server/src/judge/protocol';

const NOUL: Shape = { type: 'noul', options: { true: 'It is', false: 'It is not' } };
const CHOICE: Shape = { type: 'choice', options: { a: 'A', b: 'B', neither: 'Neither' } };
const SCORE: Shape = { type: 'score', options: { low: 'Low', high: 'High' } };

const read = (shape: Shape, answer: unknown) => answerIn({ answers: { q1: answer } }, 0, shape);
const choice = (probabilities: object, picked = 'a') => ({
  type: 'choice',
  choice: picked,
  probabilities,
});

test("a score's levels are sent in order, and read back by name", () => {
  expect(bodyOf('m', SCORE, {}, ['How much?']).questions).toEqual({
    q1: { type: 'score', instructions: 'How much?', criteria: ['Low', 'High'] },
  });
  expect(read(SCORE, { type: 'score', score: 0.8, probabilities: { 1: 0.8, 0: 0.2 } })).toEqual({
    probabilities: { low: 0.2, high: 0.8 },
  });
});

test('every option gets a probability', () => {
  expect(read(NOUL, { type: 'noul', noul: 0.93 })).toEqual({
    probabilities: { true: 0.93, false: 0.07 },
  });
  expect(read(CHOICE, choice({ a: 0.6, b: 0.4 }))).toEqual({
    probabilities: { a: 0.6, b: 0.4, neither: 0 },
  });
});

test.each([
  [NOUL, null, 'no answer'],
  [NOUL, { type: 'noul', noul: 93 }, 'a probability outside 0 to 1'],
  [NOUL, { type: 'noul', noul: '0.9' }, 'a malformed answer'],
  [NOUL, choice({ true: 1 }, 'true'), 'an answer of another type'],
  [CHOICE, choice({ a: 1 }, 'constructor'), 'an option that was not offered'],
  [CHOICE, choice({ a: 0.5, c: 0.5 }), 'an option that was not offered'],
  [CHOICE, choice({ a: 0.9, b: 0.9 }), 'probabilities that do not add up to 1'],
  [CHOICE, choice({}), 'probabilities that do not add up to 1'],
  [SCORE, { type: 'score', score: 2, probabilities: { 1: 1 } }, 'an option that was not offered'],
])('a bad answer is named: %#', (shape, answer, flaw) => {
  expect(read(shape, answer)).toEqual({ flaw });
});
