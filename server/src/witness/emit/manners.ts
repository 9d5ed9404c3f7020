import type { Dialect, DialectName } from '../../sql/dialects';

/** A dialect, with the differences that matter only when a query is run. */
export interface Manner extends Dialect {
  /** `0xff` is a byte string, as on Dune, and not a number. */
  readonly hexIsBytes: boolean;
  /** What dividing by zero gives. */
  readonly byZero: 'error' | 'null' | 'infinity';
  readonly firstIndex: 0 | 1;
  readonly weekStartsOnSunday: boolean;
  /** How `dayofweek` and `dow` count. */
  readonly weekdays: 'sunday is 0' | 'sunday is 1' | 'monday is 1';
  /** Whether a three-argument DATEDIFF counts whole units, and not boundaries crossed. */
  readonly diffsWholeUnits: boolean;
  /** Whether it does so for weeks alone. */
  readonly diffsWeeksWhole: boolean;
  /** Whether DATE_TRUNC of a date is a date. */
  readonly truncationKeepsDate: boolean;
  readonly castToIntegerTruncates: boolean;
  readonly listsSkipNulls: boolean;
  /** Whether LISTAGG of no values is empty text, and not NULL. */
  readonly emptyListaggIsText: boolean;
  /** Whether a backslash escapes in a LIKE pattern that has no ESCAPE. */
  readonly likeEscapesWithBackslash: boolean;
  /** Aggregates that mean another of those in measures.ts. */
  readonly aggregateNames: ReadonlyMap<string, string>;
}

export function mannerOf(dialect: Dialect): Manner {
  return { ...dialect, ...USUAL, ...MANNERS[dialect.name] };
}

type Differences = Omit<Manner, keyof Dialect>;

const USUAL: Differences = {
  hexIsBytes: false,
  byZero: 'error',
  firstIndex: 1,
  weekStartsOnSunday: false,
  weekdays: 'sunday is 0',
  diffsWholeUnits: false,
  diffsWeeksWhole: false,
  truncationKeepsDate: true,
  castToIntegerTruncates: false,
  listsSkipNulls: false,
  emptyListaggIsText: false,
  likeEscapesWithBackslash: false,
  aggregateNames: new Map(),
};

const MANNERS: Readonly<Record<DialectName, Partial<Differences>>> = {
  generic: { byZero: 'null' },
  bigquery: {
    firstIndex: 0,
    weekStartsOnSunday: true,
    weekdays: 'sunday is 1',
    likeEscapesWithBackslash: true,
  },
  databricks: {
    byZero: 'null',
    firstIndex: 0,
    weekdays: 'sunday is 1',
    diffsWholeUnits: true,
    truncationKeepsDate: false,
    castToIntegerTruncates: true,
    listsSkipNulls: true,
    likeEscapesWithBackslash: true,
  },
  duckdb: {
    byZero: 'infinity',
    diffsWeeksWhole: true,
    truncationKeepsDate: false,
    aggregateNames: new Map([
      ['arbitrary', 'first'],
      ['max_by', 'arg_max'],
      ['min_by', 'arg_min'],
    ]),
  },
  postgres: { truncationKeepsDate: false, likeEscapesWithBackslash: true },
  redshift: { firstIndex: 0, truncationKeepsDate: false, likeEscapesWithBackslash: true },
  snowflake: { firstIndex: 0, listsSkipNulls: true, emptyListaggIsText: true },
  trino: { hexIsBytes: true, weekdays: 'monday is 1', diffsWholeUnits: true },
};
