import { describe, expect, test } from 'vitest';
import type { DialectName } from '../../server/src/sql/dialects';
import { print } from './print';

type Case = readonly [title: string, dialect: DialectName, sql: string, plan: string];

/** Each query must bind to its plan, written as `print` writes it. */
export function describePlans(topic: string, cases: readonly Case[]): void {
  describe(topic, () => {
    test.each(cases)('%s', (_title, dialect, sql, plan) => {
      expect(print(sql, { dialect })).toBe(plan);
    });
  });
}
