import { z } from 'zod';
import { JudgeError } from './error';
import type { Environment } from './provider';

export type Limits = Readonly<Record<keyof typeof LIMITS, number>>;

const count = { schema: z.int().positive(), expected: 'a whole number above 0' };

/** They describe a server and an account, not a project, so the environment sets them. */
const LIMITS = {
  usdPerMillionTokens: {
    variable: 'GRAINLINE_JUDGE_USD_PER_MILLION_TOKENS',
    // TypeSafe's price for input. Output is free.
    usual: 0.042,
    schema: z.number().nonnegative(),
    expected: 'a price such as 0.042',
  },
  // The protocol's own limits.
  requestsPerMinute: { variable: 'GRAINLINE_JUDGE_REQUESTS_PER_MINUTE', usual: 1200, ...count },
  maxTokens: { variable: 'GRAINLINE_JUDGE_MAX_TOKENS', usual: 32_000, ...count },
  maxQuestions: { variable: 'GRAINLINE_JUDGE_MAX_QUESTIONS', usual: 64, ...count },
  // Enough to reach the rate limit when a call takes 0.4 s.
  concurrency: { variable: 'GRAINLINE_JUDGE_CONCURRENCY', usual: 8, ...count },
  // A local server may have to load its model first.
  timeoutMs: { variable: 'GRAINLINE_JUDGE_TIMEOUT_MS', usual: 30_000, ...count },
  retries: {
    variable: 'GRAINLINE_JUDGE_RETRIES',
    usual: 3,
    schema: z.int().nonnegative(),
    expected: 'a whole number',
  },
} as const;

export function limitsFrom(env: Environment): Limits {
  const entries = Object.entries(LIMITS).map(([name, { variable, usual, schema, expected }]) => {
    const given = env[variable]?.trim();
    const parsed = schema.safeParse(given ? Number(given) : usual);
    if (!parsed.success) throw new JudgeError(`${variable} must be ${expected}.`);
    return [name, parsed.data];
  });
  return Object.fromEntries(entries) as Limits;
}
