import { renumberDomain } from './domains';
import {
  NONE,
  type ColumnFacts,
  type Dependency,
  type Guard,
  type NullCause,
  type RowFacts,
  type Value,
} from './facts';

/** A value's new number, or undefined if it is no longer spoken of. */
export type Numbering = (value: Value) => Value | undefined;

export function renumberColumn<Facts extends ColumnFacts>(column: Facts, number: Numbering): Facts {
  const { nullability, repetitions } = column;
  const plain = nullability.implies.length === 0 && nullability.causes.length === 0;
  return {
    ...column,
    value: number(column.value),
    domain: column.domain && renumberDomain(column.domain, number),
    nullability: plain
      ? nullability
      : {
          ...nullability,
          causes: nullability.causes.map((cause) => renumberCause(cause, number)),
          implies: surviving(nullability.implies, number),
        },
    repetitions:
      repetitions.length === 0
        ? NONE
        : repetitions.flatMap((each) => {
            const [stated, by] = [number(each.stated), number(each.by)];
            return stated === undefined || by === undefined ? [] : [{ ...each, stated, by }];
          }),
  };
}

/** Drops whatever rests on a value that has no new number. */
export function renumberRows(facts: RowFacts, row: Value, number: Numbering): RowFacts {
  const dependencies = facts.dependencies.flatMap((each): Dependency[] => {
    const [from, to, when] = [
      whole(each.from, number),
      surviving(each.to, number),
      whole(each.when, number),
    ];
    return from && when && to.length > 0 ? [{ from, to, when, proof: each.proof }] : [];
  });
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
  if (cause.flag === undefined) return cause;
  return {
    ...cause,
    flag: number(cause.flag),
    paddedRow: cause.paddedRow === undefined ? undefined : number(cause.paddedRow),
    opposite: cause.opposite === undefined ? undefined : number(cause.opposite),
  };
}

function surviving(values: readonly Value[], number: Numbering): readonly Value[] {
  return values.length === 0 ? NONE : values.map(number).filter((value) => value !== undefined);
}

function whole(values: readonly Value[], number: Numbering): readonly Value[] | undefined {
  const renumbered = surviving(values, number);
  return renumbered.length === values.length ? renumbered : undefined;
}
