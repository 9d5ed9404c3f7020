import { stripVTControlCharacters } from 'node:util';
import { widthOf } from '../text/width';
import { highlighted } from './terminal';

/** A pipe has no width, and whatever reads it wants whole lines. */
const WIDTH = (process.stdout.isTTY && process.stdout.columns) || Infinity;
/** In less room than this, wrapping reads worse than the terminal's own. */
const MIN_WRAP_WIDTH = 24;
/** One very long cell overflows its own row, and does not push every row aside. */
const MAX_CELL_WIDTH = 48;

/** Aligns the cells. The last of each row wraps under itself. */
export function table(rows: readonly (readonly string[])[], indent = '  '): string[] {
  const widths: number[] = [];
  for (const row of rows) {
    row.slice(0, -1).forEach((cell, index) => {
      widths[index] = Math.min(Math.max(widths[index] ?? 0, shownWidth(cell)), MAX_CELL_WIDTH);
    });
  }
  return rows.flatMap((row) => {
    const cells = row
      .slice(0, -1)
      .map(
        (cell, index) => cell + ' '.repeat(Math.max(0, (widths[index] ?? 0) - shownWidth(cell))),
      );
    const lead = indent + [...cells, ''].join('  ');
    const margin = shownWidth(lead);
    return wrapped(row.at(-1) ?? '', WIDTH - margin).map((line, index) =>
      `${index === 0 ? lead : ' '.repeat(margin)}${line}`.trimEnd(),
    );
  });
}

/** A message on as many lines as it needs. */
export function prose(text: string, indent = ''): string[] {
  return table([[highlighted(oneLine(text))]], indent);
}

export function oneLine(text: string): string {
  return text.replaceAll(/\s*[\r\n]\s*/g, ' ');
}

/** The width of text that may be coloured. */
export function shownWidth(text: string): number {
  return widthOf(stripVTControlCharacters(text));
}

function wrapped(text: string, width: number): string[] {
  if (width < MIN_WRAP_WIDTH || shownWidth(text) <= width) return [text];
  const lines: string[] = [];
  for (const word of text.split(' ')) {
    const last = lines.at(-1);
    if (last === undefined || shownWidth(`${last} ${word}`) > width) lines.push(word);
    else lines[lines.length - 1] = `${last} ${word}`;
  }
  return lines;
}
