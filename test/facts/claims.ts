import { familyOf } from '../../server/src/facts/data-types';
import { closure } from '../../server/src/facts/dependencies';
import type { Summary, SummaryColumn, Value } from '../../server/src/facts/facts';
import { assumingNonNull, keysOfSummary } from '../../server/src/facts/keys';
import { verdictOf } from '../../server/src/facts/nullability';
import { agree, areDistinct, type Row } from './generate/tests';

export const CLAIM_KINDS = [
  'key',
  'key ignoring NULLs',
  'dependency',
  'conditional dependency',
  'never NULL',
  'not NULL with another',
  'value set',
  'type',
  'at most one match',
] as const;

export interface Claim {
  readonly kind: (typeof CLAIM_KINDS)[number];
  readonly about: string;
  readonly holds: boolean;
  /** There were enough rows for it to be false. */
  readonly tested: boolean;
}

export interface Result {
  readonly rows: readonly Row[];
  /** The engine's name for each column's type. */
  readonly types: Readonly<Record<string, string>>;
}

/** Everything that a summary says of its rows, each checked against them. */
export function checkClaims(summary: Summary, result: Result): Claim[] {
  return [
    ...keysOfSummary(summary).map(({ columns, ignoresNulls }): Claim => {
      const rows = withValues(result.rows, ignoresNulls ? columns : []);
      return {
        kind: ignoresNulls ? 'key ignoring NULLs' : 'key',
        about: namesOf(columns).join(),
        holds: areDistinct(rows, namesOf(columns)),
        tested: rows.length > (columns.length === 0 ? 0 : 1),
      };
    }),
    ...dependencyClaims(summary, result.rows),
    ...summary.columns.flatMap((column) => columnClaims(column, summary, result)),
  ];
}

/** Those listed, and those that follow for every one or two columns through values not shown. */
function dependencyClaims(summary: Summary, all: readonly Row[]): Claim[] {
  const { columns, dependencies, row } = summary;
  const showing = (values: readonly Value[]) =>
    values.flatMap((value) => columns.find((column) => column.value === value) ?? []);
  const premises = [
    ...dependencies.map(({ from, when }) => [showing(from), showing(when)]),
    ...columns.flatMap((first, index) =>
      columns.slice(index).flatMap((second) => [
        [[first, second], []],
        [
          [first, second],
          [first, second],
        ],
      ]),
    ),
  ];
  const seen = new Set<string>();
  return premises.flatMap(([from, when]): Claim[] => {
    const given = `${[...new Set(namesOf(from))].join()} where ${namesOf(when).join()} not null`;
    if (seen.has(given)) return [];
    seen.add(given);
    const values = from.map(({ value }) => value);
    const reached = closure(dependencies, values, assumingNonNull(when));
    const to = columns.filter((column) => reached.has(column.value) && !from.includes(column));
    if (to.length === 0 && !reached.has(row)) return [];
    const rows = withValues(all, when);
    const isKey = reached.has(row);
    return [
      {
        kind: when.length > 0 ? 'conditional dependency' : 'dependency',
        about: `${given} -> ${isKey ? 'the row' : namesOf(to).join()}`,
        holds: isKey ? areDistinct(rows, namesOf(from)) : agree(rows, namesOf(from), namesOf(to)),
        tested: rows.length > 1,
      },
    ];
  });
}

function columnClaims(column: SummaryColumn, summary: Summary, { rows, types }: Result): Claim[] {
  const { name, nullability, set, type } = column;
  const filled = withValues(rows, [column]);
  const claims: Claim[] = [];
  const claim = (kind: Claim['kind'], about: string, holds: boolean) =>
    claims.push({ kind, about: `${name} ${about}`, holds, tested: rows.length > 0 });
  if (verdictOf(nullability) === 'never') claim('never NULL', '', filled.length === rows.length);
  const implied = summary.columns.filter(({ value }) => nullability.implies.includes(value));
  if (implied.length > 0)
    claim(
      'not NULL with another',
      namesOf(implied).join(),
      withValues(filled, implied).length === filled.length,
    );
  if (set)
    claim(
      'value set',
      set.members.join(),
      filled.every((row) => set.members.includes(row[name] ?? '')),
    );
  if (type)
    claim(
      'type',
      type.name,
      familyOf(type) === familyOf({ name: types[name].toLowerCase(), parameters: [] }),
    );
  return claims;
}

function withValues(rows: readonly Row[], columns: readonly SummaryColumn[]): readonly Row[] {
  return rows.filter((row) => columns.every(({ name }) => row[name] !== null));
}

function namesOf(columns: readonly SummaryColumn[]): string[] {
  return columns.map(({ name }) => name);
}
