import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { MARK } from './batch';
import { rowOf, type Row } from './query';
import { withoutSecrets } from './secrets';

/** What one line of `dbt --log-format json show` says. */
export type LogEvent =
  | { readonly kind: 'ready'; readonly target: string }
  /** Each stands for one query's answer. dbt garbles one by masking a secret's text in it. */
  | { readonly kind: 'absent' | 'garbled' }
  /** `answer` is from a batch's template; `shown` is the result of the statement itself. */
  | { readonly kind: 'answer' | 'shown'; readonly rows: readonly Row[] }
  /** `text` is a line that is no log record, such as a usage error or a Python traceback. */
  | { readonly kind: 'error' | 'text'; readonly text: string };

export function eventOf(line: string): LogEvent | undefined {
  const json = parsed(line);
  const record = logRecord.safeParse(json).data;
  const text = stripVTControlCharacters(record?.info.msg ?? line);
  if (text.startsWith(MARK)) return markedEvent(parsed(text.slice(MARK.length)));
  const shown = shownRows.safeParse(record ? parsed(record.data?.preview ?? '') : json).data;
  if (shown) return { kind: 'shown', rows: shown.map((row) => rowOf(Object.entries(row))) };
  if (!record) return { kind: 'text', text };
  return record.info.level === 'error' ? { kind: 'error', text } : undefined;
}

/** Enough for a driver's message with its hint, and not for a page of SQL. */
const MAX_MESSAGE_LENGTH = 400;
const PREAMBLE =
  /^(?:Encountered an error:|(?:Runtime|Database|Compilation) Error(?: in sql[_ ]?operation inline_query.*)?|LINE \d+:.*|\^+|-+|> (?:in|called by) .*)$/i;

/** dbt's errors as one line, with no secret and without the headings that it wraps them in. */
export function errorText(errors: readonly string[], env: NodeJS.ProcessEnv): string {
  // A traceback follows the message that it belongs to.
  const messages = errors.filter((text, index) => index === 0 || !text.startsWith('Traceback'));
  const lines = withoutSecrets(messages.join('\n'), env)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !PREAMBLE.test(line));
  const text = [...new Set(lines)].join(' ');
  return text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}…` : text;
}

const logRecord = z.object({
  info: z.object({ level: z.string(), msg: z.string() }),
  data: z.object({ preview: z.string().optional().catch(undefined) }).nullish(),
});
const shownRows = z.array(z.record(z.string(), z.unknown()));
const marked = z.union([
  z.literal('absent'),
  z.object({ ready: z.string() }),
  z.object({ columns: z.array(z.string()), rows: z.array(z.array(z.unknown())) }),
]);

function markedEvent(json: unknown): LogEvent {
  const { data } = marked.safeParse(json);
  if (data === 'absent') return { kind: 'absent' };
  if (data === undefined) return { kind: 'garbled' };
  if ('ready' in data) return { kind: 'ready', target: data.ready };
  const rows = data.rows.map((cells) => rowOf(data.columns.map((name, at) => [name, cells[at]])));
  return { kind: 'answer', rows };
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
