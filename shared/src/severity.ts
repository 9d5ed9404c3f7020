/** The most severe first. */
export const SEVERITIES = ['error', 'warning', 'info'] as const;

interface Severe {
  readonly severity: (typeof SEVERITIES)[number];
}

/** Sorts the most severe first. */
export function bySeverity(a: Severe, b: Severe): number {
  return SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);
}
