/** dbt-bouncer's checks are reported under their own names, and no rule's name starts as they do. */
export function isConvention(rule: string): boolean {
  return rule.startsWith('check_');
}
