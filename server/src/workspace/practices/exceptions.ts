import { CsvError, parse } from 'csv-parse/sync';
import { asText } from '../../project/data';
import type { Fault } from '../../project/node';
import { BY_VALUE } from '../../project/steps';
import { didYouMean } from '../../text/nearest';
import type { Analysis } from '../analysis';
import { perAnalysis } from '../per-analysis';
import { isLike } from './like';
import type { Row } from './practice';
import { EVALUATOR } from './setup';
import { fctName, TABLES } from './tables';

const SEED = `${EVALUATOR}_exceptions`;
const HEADINGS = ['fct_name', 'column_name', 'id_to_exclude'];

/** A line of the project's `dbt_project_evaluator_exceptions` seed. */
export interface Exception {
  readonly table: string;
  readonly column: string;
  readonly pattern: string;
  readonly at: Omit<Fault, 'message'>;
}

export interface Exceptions {
  readonly all: readonly Exception[];
  readonly faults: readonly Fault[];
}

export const exceptionsOf = perAnalysis(readExceptions, BY_VALUE);

export function isExcepted({ table, cells }: Row, { all }: Exceptions): boolean {
  return all.some((each) => {
    const cell = each.table === fctName(table) ? asText(cells[each.column]) : undefined;
    return cell !== undefined && isLike(cell, each.pattern);
  });
}

/** The exceptions that name a column which these rows lack, and so take none of them out. */
export function strayExceptions(rows: readonly Row[], { all }: Exceptions): Fault[] {
  return all.flatMap(({ table, column, at }) => {
    const row = rows.find((each) => fctName(each.table) === table);
    if (!row || Object.hasOwn(row.cells, column)) return [];
    const known = Object.keys(row.cells).join(', ');
    return { ...at, message: `This exception is not applied: "${column}" is not one of ${known}.` };
  });
}

function readExceptions(analysis: Analysis): Exceptions {
  const { project, host } = analysis;
  const seed = project
    .nodes()
    .find(
      ({ kind, name, packageName }) =>
        kind === 'seed' && name === SEED && packageName !== EVALUATOR,
    );
  if (!seed) return { all: [], faults: [] };
  const { file } = seed;
  const unread = (cause: string, line = 1): Exceptions => ({
    all: [],
    faults: [{ ...lineOf(line), message: `No exception is applied: ${cause}.` }],
  });
  const lineOf = (line: number) => ({ file, span: analysis.lines(file).span(line - 1) });

  const read = host.read(file);
  if (read?.text === undefined) return unread(read?.fault ?? 'the file is missing');
  const records = recordsOf(read.text, asText(project.config(seed.id).delimiter) ?? ',');
  if (records instanceof CsvError) return unread(records.message, Number(records.lines) || 1);
  const [header, ...lines] = records;
  const places = HEADINGS.map(
    (name) => header?.cells.findIndex((it) => it.toLowerCase() === name) ?? -1,
  );
  if (places.includes(-1)) return unread(`the header must have ${HEADINGS.join(', ')}`);

  const all = lines.map(({ cells, line }): Exception => {
    const [table = '', column = '', pattern = ''] = places.map((index) => cells[index]);
    return { table, column: column.toLowerCase(), pattern, at: lineOf(line) };
  });
  const known = Object.values(TABLES).flat().map(fctName);
  const faults = all
    .filter(({ table }) => !known.includes(table))
    .map(({ table, at }) => ({
      ...at,
      message: `This exception is not applied: no table is named "${table}".${didYouMean(table, known)}`,
    }));
  return { all, faults };
}

function recordsOf(text: string, delimiter: string) {
  const records: { cells: string[]; line: number }[] = [];
  try {
    parse(text, {
      ...{
        delimiter,
        trim: true,
        relax_quotes: true,
        relax_column_count: true,
        skip_empty_lines: true,
      },
      record_delimiter: ['\r\n', '\n', '\r'],
      on_record(cells, { lines }) {
        records.push({ cells, line: lines });
        return null;
      },
    });
    return records;
  } catch (error) {
    if (error instanceof CsvError) return error;
    throw error;
  }
}
