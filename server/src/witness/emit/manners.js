export function mannerOf(dialect) {
  return { ...dialect, ...USUAL, ...MANNERS[dialect.name] };
}
const USUAL = {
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
  pickBySkipsNulls: false,
};
const MANNERS = {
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
    pickBySkipsNulls: true,
  },
  postgres: { truncationKeepsDate: false, likeEscapesWithBackslash: true },
  redshift: { firstIndex: 0, truncationKeepsDate: false, likeEscapesWithBackslash: true },
  snowflake: { firstIndex: 0, listsSkipNulls: true, emptyListaggIsText: true },
  trino: { hexIsBytes: true, weekdays: 'monday is 1', diffsWholeUnits: true },
};
