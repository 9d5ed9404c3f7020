import type { Agreement, Verdict } from '../../../../shared/src/review';

/** The normal quantile of a 95% interval. */
const Z = 1.959964;

/** Wilson's interval stays within 0 and 1, and is wide where a few verdicts all agree. */
export function agreementOf(verdicts: readonly { readonly verdict: Verdict }[]): Agreement {
  const counts = { agree: 0, disagree: 0, unclear: 0 };
  for (const { verdict } of verdicts) counts[verdict] += 1;
  const n = counts.agree + counts.disagree;
  if (n === 0) return counts;
  const value = counts.agree / n;
  const pull = (Z * Z) / n;
  const centre = (value + pull / 2) / (1 + pull);
  const half = (Z * Math.sqrt((value * (1 - value) + pull / 4) / n)) / (1 + pull);
  return {
    ...counts,
    rate: { value, low: Math.max(0, centre - half), high: Math.min(1, centre + half) },
  };
}
