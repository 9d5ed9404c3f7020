import type { Cell, Seed, SeedType } from './seed';

/** In UTF-8 bytes. It is the longest VARCHAR of Fabric and Synapse. */
const MAX_TEXT_BYTES = 8000;
/** What starts a formula, at full width too. A spreadsheet skips the blanks before it. */
const FORMULA = /^(?:\s*[=+\-@＝＋－＠]|[\t\n])/;

export function seedCsv({ columns }: Seed, rows: readonly (readonly Cell[])[]): string {
  const lines = rows.map((row) => columns.map(({ type }, at) => cellText(row[at], type)).join(','));
  return `${[columns.map(({ name }) => name).join(','), ...lines].join('\n')}\n`;
}

function cellText(cell: Cell, type: SeedType): string {
  if (cell === undefined || cell === '') return '';
  if (typeof cell !== 'string') return String(cell);
  if (type === 'timestamp') return new Date(cell).toISOString().slice(0, 19).replace('T', ' ');
  // PostgreSQL refuses NUL, and DuckDB a file with two kinds of line break.
  const text = cell.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\n\t]/gu, '\uFFFD');
  // Always in quotes, so that a loader that guesses the quote character cannot guess another.
  return `"${fitted(FORMULA.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

function fitted(text: string): string {
  if (Buffer.byteLength(text) <= MAX_TEXT_BYTES) return text;
  const room = new Uint8Array(MAX_TEXT_BYTES - Buffer.byteLength('…'));
  return `${text.slice(0, new TextEncoder().encodeInto(text, room).read)}…`;
}
