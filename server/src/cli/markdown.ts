import { printable } from './terminal';

/** Keeps one name or message from crowding out the rest. */
const MAX_TEXT_LENGTH = 600;
const ZERO_WIDTH_SPACE = '\u200B';

/** A user's text as code, which GitHub neither formats nor links, and where it mentions nobody. */
export function code(text: string): string {
  const content = oneLine(text);
  if (content.trim() === '') return '` `';
  const longest = Math.max(0, ...(content.match(/`+/g) ?? []).map((run) => run.length));
  const fence = '`'.repeat(longest + 1);
  return longest === 0 ? fence + content + fence : `${fence} ${content} ${fence}`;
}

/** A message whose names stand between backticks. Any part of it may be a user's text. */
export function prose(message: string): string {
  return oneLine(message)
    .split(/`([^`]+)`(?!`)/)
    .map((part, index) => (index % 2 === 1 ? code(part) : plain(part)))
    .join('');
}

// Mentions, issue numbers, emoji and bare addresses are found after escapes are undone.
function plain(text: string): string {
  return text
    .replace(/[@#:](?=\S)|\bwww(?=\.)|\bGH(?=-\d)/gi, `$&${ZERO_WIDTH_SPACE}`)
    .replace(/[\\`*_[\]<>&|~$]/g, '\\$&');
}

// A runner obeys `##[command]` anywhere in a line of its log.
function oneLine(text: string): string {
  const line = printable(text.replace(/\s+/g, ' ')).replaceAll('##[', `##${ZERO_WIDTH_SPACE}[`);
  if (line.length <= MAX_TEXT_LENGTH) return line;
  return `${line.slice(0, MAX_TEXT_LENGTH).replace(/\p{Surrogate}$/u, '')}…`;
}
