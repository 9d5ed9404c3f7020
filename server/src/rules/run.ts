import type { Report, Rule, RuleContext } from './rule';

export interface RuleRun {
  readonly reports: readonly { readonly rule: Rule; readonly report: Report }[];
  /** A rule that throws costs only its own findings. */
  readonly failures: readonly { readonly rule: Rule; readonly error: unknown }[];
}

/** Runs the rules on one branch, and keeps the most specific finding of each cause. */
export function runRules(rules: readonly Rule[], context: RuleContext): RuleRun {
  const reports: RuleRun['reports'][number][] = [];
  const failures: RuleRun['failures'][number][] = [];
  for (const rule of rules) {
    try {
      for (const report of rule.check(context)) reports.push({ rule, report });
    } catch (error) {
      failures.push({ rule, error });
    }
  }
  const claims = new Map<object, Set<string>>();
  for (const { rule, report } of reports) {
    for (const cause of causesOf(report))
      claims.set(cause, (claims.get(cause) ?? new Set<string>()).add(rule.name));
  }
  const kept = reports.filter(
    ({ rule, report }) =>
      !causesOf(report).some((cause) =>
        rule.yieldsTo?.some((name) => claims.get(cause)?.has(name)),
      ),
  );
  return { reports: kept, failures };
}

function causesOf({ at, causes = [] }: Report): readonly object[] {
  return [at, ...causes];
}
