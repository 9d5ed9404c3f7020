import { counted } from '../../../shared/src/counted';

/** A question that cannot be answered as it was put. The message tells the agent what to do. */
export class ToolError extends Error {}

/** About 4,000 tokens: an answer must leave the agent room to work. */
const MAX_ANSWER = 16_000;
const MAX_LINE = 600;
/** A list within a line. */
const LIST_WIDTH = 220;
/** The closing lines say what could not be read, and so outlast the rest. */
const CLOSING_LINES = 8;

/** One line of text for each line given, whatever a name or a description holds. */
export function answerText(given: readonly string[]): string {
  const lines = given.map((line) =>
    clipped(line.replace(/[\p{Cc}\p{Zl}\p{Zp}]+/gu, ' '), MAX_LINE),
  );
  const whole = lines.join('\n');
  if (whole.length <= MAX_ANSWER) return whole;
  const closing = lines.splice(-CLOSING_LINES);
  let room = MAX_ANSWER - closing.join('\n').length;
  const kept = lines.filter((line) => (room -= line.length + 1) >= 0);
  const cut = `… ${counted(lines.length - kept.length, 'line')} left out; ask about fewer models.`;
  return [...kept, cut, ...closing].join('\n');
}

export function clipped(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}…` : text;
}

/** As many items as fit a line, and how many do not. */
export function fitted(items: readonly string[], separator = ', ', width = LIST_WIDTH): string {
  let room = width;
  const shown = items.filter((item, index) => (room -= item.length + 2) >= 0 || index === 0);
  const more = items.length - shown.length;
  return shown.join(separator) + (more > 0 ? ` … +${more} more` : '');
}

/** The lines of the first few items, then how many were left out and how to see them. */
export function firstOf<Item, Line = string>(
  items: readonly Item[],
  most: number,
  linesOf: (item: Item) => string | readonly Line[],
  rest: (more: number) => string,
): (string | Line)[] {
  const more = items.length - most;
  return [
    ...items.slice(0, most).flatMap<string | Line>((item) => linesOf(item)),
    ...(more > 0 ? [rest(more)] : []),
  ];
}
