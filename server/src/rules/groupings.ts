import { attached } from '../facts/attached';
import type { Expression, Relation } from '../plan/plan';
import { columnsIn, withoutAlias } from '../plan/walk';
import type { Span } from '../text/span';
import type { RuleContext } from './rule';

/** A GROUP BY or a PARTITION BY. */
export interface Grouping {
  readonly noun: 'group' | 'partition';
  readonly operator: Relation;
  readonly input: Relation;
  readonly items: readonly GroupingItem[];
}

export interface GroupingItem {
  /** As written: a name, an ordinal or ALL. */
  readonly span: Span;
  readonly name: string;
  readonly expression: Expression;
}

/** Those whose items are all known. */
export const groupingsIn = attached(findGroupings);

function findGroupings({ relations }: RuleContext): readonly Grouping[] {
  return relations.flatMap((operator): Grouping[] => {
    if (operator.kind === 'aggregate' && !operator.openKeys && operator.keys.length > 0) {
      const items = operator.keys.map(({ column, expression }) => ({
        span: column.span,
        name: nameOfValue(expression),
        expression,
      }));
      return [{ noun: 'group', operator, input: operator.input, items }];
    }
    if (operator.kind !== 'window') return [];
    return operator.calls
      .filter(
        ({ over }) =>
          over.partition.length > 0 && over.partition.every(({ kind }) => kind !== 'hole'),
      )
      .map(({ over }) => ({
        noun: 'partition',
        operator,
        input: operator.input,
        items: over.partition.map((expression) => ({
          span: expression.span,
          name: nameOfValue(expression),
          expression,
        })),
      }));
  });
}

/** What a message calls an expression: its column, or the first column that it reads. */
export function nameOfValue(expression: Expression): string {
  const part = withoutAlias(expression);
  if (part.kind === 'unresolved') return part.name;
  return columnsIn(part).find((column) => column.name !== '')?.name ?? '';
}
