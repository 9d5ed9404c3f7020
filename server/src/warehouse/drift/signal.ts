import type { DriftKind } from '../../../../shared/src/drift-report';

/** What one test says of a column. */
export type Signal =
  | { readonly kind: DriftKind; readonly message: string }
  /** Worth a line, but no evidence of a break. */
  | { readonly kind: 'note'; readonly message: string };

/** Fewer values than this show no distribution. */
export const MIN_VALUES = 10;
/** In standard errors. Chance passes it once in 30,000 columns. */
export const SURE = 4;

/** Whether the second share is above the first by more than chance. */
export function surelyRose(
  hits: number,
  of: number,
  laterHits: number,
  laterOf: number,
  errors = SURE,
): boolean {
  const pooled = (hits + laterHits) / (of + laterOf);
  const error = Math.sqrt(pooled * (1 - pooled) * (1 / of + 1 / laterOf));
  return laterHits / laterOf - hits / of > errors * error;
}

export function percentText(share: number): string {
  return `${Number((share * 100).toFixed(1))}%`;
}
