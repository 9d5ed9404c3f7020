import { isatty } from 'node:tty';
import picocolors from 'picocolors';
import type { Lines } from '../text/lines';
import type { Span } from '../text/span';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const forced = FORCE_COLOR !== undefined && FORCE_COLOR !== '0';

/** Plain when NO_COLOR is set, or when the output goes to a pipe. */
export const colour = picocolors.createColors(
  !NO_COLOR && (forced || (isatty(process.stdout.fd) && TERM !== 'dumb')),
);

/** Takes a terminal back to the start of its line, and empties that. */
export const CLEAR_LINE = '\r\x1B[K';

export function print(lines: readonly string[]): void {
  process.stdout.write(lines.map((line) => `${line}\n`).join(''));
}

export function printJson(value: unknown): void {
  print([JSON.stringify(value, null, 2)]);
}

export function warn(message: string): void {
  process.stderr.write(`grainline: ${printable(message)}\n`);
}

/** A user's text, with nothing in it that a terminal would obey. */
export function printable(text: string): string {
  return text.replaceAll('\t', ' ').replace(/[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, '\uFFFD');
}

/** A message, with its backticked names picked out. */
export function highlighted(message: string): string {
  return printable(message).replace(/`[^`]+`/g, (name) =>
    colour.isColorSupported ? colour.bold(name.slice(1, -1)) : name,
  );
}

/** "a, b and 3 more". */
export function shortList(names: readonly string[], most: number): string {
  const more = names.length > most ? ` and ${names.length - most} more` : '';
  return printable(names.slice(0, most).join(', ')) + more;
}

/** A frame shows where a finding is, and should not push the next one off the screen. */
const MAX_FRAME_LINES = 4;
const MAX_FRAME_WIDTH = 160;
/** What is kept before the span, of a line that is too wide. */
const FRAME_LEAD = 20;

/** The source lines of a span, underlined. */
export function codeFrame(lines: Lines, span: Span, paint: (text: string) => string): string[] {
  const [first, last] = [lines.lineAt(span.start), lines.lineAt(span.end)];
  const shown = Math.min(last, first + MAX_FRAME_LINES - 1);
  const width = String(shown + 1).length;
  const gutter = (label: string) => colour.dim(`  ${label.padStart(width)} |`);
  const frame: string[] = [];
  for (let line = first; line <= shown; line++) {
    const [text, { start }] = [printable(lines.line(line)), lines.span(line)];
    const from = Math.max(span.start - start, text.search(/\S|$/));
    const to = Math.min(span.end - start, text.trimEnd().length);
    const skipped =
      from > MAX_FRAME_WIDTH / 2 && text.length > MAX_FRAME_WIDTH ? from - FRAME_LEAD : 0;
    const end = skipped + MAX_FRAME_WIDTH;
    frame.push(`${gutter(String(line + 1))} ${text.slice(skipped, end)}`.trimEnd());
    if (to <= from) continue;
    frame.push(
      `${gutter('')} ${' '.repeat(from - skipped)}${paint('^'.repeat(Math.min(to, end) - from))}`,
    );
  }
  return shown < last ? [...frame, gutter('…')] : frame;
}
