import { CsvError, parse } from 'csv-parse/sync';
import type { FileText } from './host';

export type SeedHeader =
  | { readonly columns: readonly string[]; readonly fault?: undefined }
  | { readonly columns?: undefined; readonly fault: string };

const DELIMITERS = new Map([
  [',', 'commas'],
  [';', 'semicolons'],
  ['\t', 'tabs'],
  ['|', 'pipes'],
]);

export function seedHeader(start: FileText | undefined, delimiter: string): SeedHeader {
  if (start?.text === undefined) return unknown(start?.fault ?? 'the file is missing');
  if (start.text.startsWith('version https://git-lfs')) {
    return unknown('the file is a Git LFS pointer');
  }
  const names = firstRecord(start.text, delimiter);
  if (typeof names === 'string') return unknown(`its header is not valid CSV (${names})`);
  if (names.length === 0) return unknown('it has no header row');
  if (names.some((name) => name.includes('\0'))) return unknown('it is not a text file');
  for (const [other, word] of names.length === 1 ? DELIMITERS : []) {
    const split = other === delimiter ? [] : firstRecord(start.text, other);
    if (typeof split !== 'string' && split.length > 1) {
      return unknown(
        `its header is split by ${word}, but its delimiter is ${JSON.stringify(delimiter)}. ` +
          `Set delimiter: ${JSON.stringify(other)} in its config`,
      );
    }
  }
  return { columns: distinctNames(names) };
}

/** A title above the header is taken for the header, by dbt too, and every test is then lost. */
export function headerMismatch(
  header: readonly string[],
  documented: readonly string[],
): string | undefined {
  const bare = (name: string) => name.replaceAll(/["`]/g, '').toLowerCase();
  const names = new Set(header.map(bare));
  const [first] = documented;
  if (first === undefined || documented.some((name) => names.has(bare(name)))) return undefined;
  return `The seed's first row must be its header, but it has none of the columns that YAML describes, such as "${first}".`;
}

function unknown(cause: string): SeedHeader {
  return { fault: `The seed's columns are unknown: ${cause}.` };
}

/** The record, or what is wrong with it. */
function firstRecord(text: string, delimiter: string): string[] | string {
  // The parser copies all that it is given, and most headers end at the first line break.
  const line = /^[^\r\n]*/.exec(text)?.[0] ?? '';
  const isWhole = line !== '' && line.split('"').length % 2 === 1;
  try {
    const options = { delimiter, to: 1, bom: true, relax_quotes: true, skip_empty_lines: true };
    return parse(isWhole ? line : text, options)[0] ?? [];
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return error.code === 'CSV_QUOTE_NOT_CLOSED' ? 'a quote is not closed' : error.message;
  }
}

/** dbt's loader gives a blank heading a letter, and a repeated one a number. */
function distinctNames(written: readonly string[]): string[] {
  const names = new Set<string>();
  for (const [index, heading] of written.entries()) {
    const letter = String.fromCharCode(97 + (index % 26)).repeat(Math.floor(index / 26) + 1);
    const base = heading.trim() || letter;
    let name = base;
    for (let count = 2; names.has(name); count++) name = `${base}_${count}`;
    names.add(name);
  }
  return [...names];
}
