import { revised } from './copies';
import { dependency } from './dependencies';
import { renumberDomain } from './domains';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Guard,
  type NullCause,
  type Nullability,
  type Repetition,
  type RowFacts,
  type Value,
} from './facts';
import { once } from './once';

/** A value's new number, or undefined if it is no longer spoken of. */
export type Numbering = (value: Value) => Value | undefined;

/** What several columns share, such as the padding of one join, they still share afterwards. */
export function columnRenumbering(
  number: Numbering,
): (column: ColumnFacts, lineage?: ColumnFacts['lineage']) => ColumnFacts {
  const causeOf = once((cause: NullCause) => renumberCause(cause, number));
  const nullabilityOf = once(({ causes, otherwiseNever, implies }: Nullability): Nullability => ({
    causes: causes.length === 0 ? NONE : causes.map(causeOf),
    otherwiseNever,
    implies: surviving(implies, number),
  }));
  const repetitionsOf = once((repetitions: readonly Repetition[]) =>
    repetitions.flatMap((each): Repetition[] => {
      const [stated, by] = [number(each.stated), number(each.by)];
      const { site, side, grain, match, lookedUp } = each;
      if (stated === undefined || by === undefined) return [];
      return [{ stated, by, site, side, grain, match, lookedUp }];
    }),
  );
  return (column, lineage = column.lineage) => {
    const { nullability, repetitions, domain } = column;
    const plain = nullability.implies.length === 0 && nullability.causes.length === 0;
    return revised(column, {
      value: number(column.value),
      nullability: plain ? nullability : nullabilityOf(nullability),
      lineage,
      repetitions: repetitions.length === 0 ? NONE : repetitionsOf(repetitions),
      domain: domain && renumberDomain(domain, number),
    });
  };
}

/** Drops whatever rests on a value that has no new number. */
export function renumberRows(facts: RowFacts, row: Value, number: Numbering): RowFacts {
  const dependencies: Dependency[] = [];
  for (const each of facts.dependencies) {
    const from = whole(each.from, number);
    const to = surviving(each.to, number);
    const when = whole(each.when, number);
    if (from && when && to.length > 0) dependencies.push(dependency(from, to, each.proof, when));
  }
  const guards = facts.guards.flatMap((guard): Guard[] => {
    const flag = number(guard.flag);
    const needs = guard.needs.flatMap((need) => {
      const values = whole(need.values, number);
      return values ? [{ ...need, values }] : [];
    });
    if (flag === undefined || needs.length < guard.needs.length) return [];
    const sets = guard.sets.flatMap(({ value, set }) =>
      surviving([value], number).map((each) => ({ value: each, set })),
    );
    return [{ flag, needs, nonNull: surviving(guard.nonNull, number), sets, proof: guard.proof }];
  });
  return { row, dependencies, guards, obscured: facts.obscured };
}

function renumberCause(cause: NullCause, number: Numbering): NullCause {
  const { kind, says, site, flag, paddedRow, opposite, unlikely } = cause;
  if (flag === undefined) return cause;
  return {
    kind,
    says,
    site,
    flag: number(flag),
    paddedRow: paddedRow === undefined ? undefined : number(paddedRow),
    opposite: opposite === undefined ? undefined : number(opposite),
    unlikely,
  };
}

function surviving(values: readonly Value[], number: Numbering): readonly Value[] {
  if (values.length === 0) return NONE;
  const renumbered = values.map(number);
  return renumbered.every(isValue) ? renumbered : renumbered.filter(isValue);
}

function isValue(value: Value | undefined): value is Value {
  return value !== undefined;
}

function whole(values: readonly Value[], number: Numbering): readonly Value[] | undefined {
  const renumbered = surviving(values, number);
  return renumbered.length === values.length ? renumbered : undefined;
}
