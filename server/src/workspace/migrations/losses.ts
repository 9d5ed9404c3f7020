import { quoted } from '../../facts/evidence';
import {
  isDefaultSchema,
  maybeSameTable,
  tableText,
  type TableName,
} from '../../migrations/operation';
import type { Loss, TableState } from '../../migrations/replay';
import { migrationBreaksReader } from '../../rules/contracts/migration-breaks-reader';
import type { Place } from '../../text/span';
import type { Raised } from '../findings/raised';
import type { History } from './histories';

/** A table or column that migrations leave dropped, renamed or narrowed. */
export interface Break {
  readonly table: TableName;
  /** Absent if the whole table is gone. */
  readonly column?: string | undefined;
  readonly loss: Loss;
}

/** What a history says of the table that a name means, if it can mean only one. */
export function stateIn({ tables }: History, name: TableName): TableState | undefined {
  const states = (tables.get(name.name.toLowerCase()) ?? []).filter(({ table }) =>
    maybeSameTable(table, name),
  );
  if (states.length < 2) return states[0];
  const exact = states.find(
    ({ table }) => table.schema?.toLowerCase() === name.schema?.toLowerCase(),
  );
  return (
    exact ?? states.find(({ table }) => isDefaultSchema(table.schema) && name.schema === undefined)
  );
}

export function statesOf(histories: readonly History[], name: TableName): TableState[] {
  return histories.flatMap((history) => stateIn(history, name) ?? []);
}

/** Several applications may each have a table of one name, so all must agree that it is broken. */
export function breakOf(states: readonly TableState[], column?: string): Break | undefined {
  const lossIn = ({ gone, losses }: TableState) =>
    column === undefined ? gone : gone ? undefined : losses.get(column.toLowerCase());
  const able = states.filter(
    ({ gone, seen }) => column === undefined || (!gone && seen.has(column.toLowerCase())),
  );
  const [first] = able;
  const loss = first && lossIn(first);
  return loss && able.every(lossIn) ? { table: first.table, column, loss } : undefined;
}

export function isDamaged({ gone, losses }: TableState): boolean {
  return gone !== undefined || losses.size > 0;
}

/** `reader` opens the message: "This model reads". `cite` gives the migration's file and line. */
export function raiseBreak(
  { table, column, loss }: Break,
  { at, reader, cite }: { at: Place; reader: string; cite: (place: Place) => string },
): Raised {
  const name = column === undefined ? tableText(table) : `${tableText(table)}.${column}`;
  const subject = column === undefined ? `the table ${quoted(name)}` : quoted(name);
  const [verb, rest] = actionOf(loss);
  return {
    rule: migrationBreaksReader.name,
    severity: 'error',
    at,
    message: `${reader} ${subject}, which the migration ${cite(loss.at)} ${verb}${rest}.`,
    about: [name, reader],
    related: [{ at: loss.at, message: `This migration ${verb} ${subject}${rest}` }],
    evidence: `${name} ${verb}${rest}`,
  };
}

function actionOf(loss: Loss): [string, string] {
  switch (loss.kind) {
    case 'dropped':
      return ['drops', ''];
    case 'renamed':
      return ['renames', ` to ${quoted(loss.to)}`];
    case 'narrowed':
      return ['narrows', ` from ${quoted(loss.from.shown)} to ${quoted(loss.to.shown)}`];
  }
}
