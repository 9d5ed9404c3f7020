import type { z } from 'zod';

/** The format that this release writes, and the newest that it reads. See docs/store.md. */
export const FORMAT_VERSION = 1;

export interface LogFile {
  readonly file: string;
  readonly text?: string | undefined;
  /** Why there is no text. */
  readonly fault?: string | undefined;
}

export interface LogFault {
  readonly file: string;
  /** Counted from 1. */
  readonly line: number;
  readonly kind: 'not_json' | 'conflict_marker' | 'invalid_record' | 'newer_format' | 'unreadable';
  readonly message: string;
}

export interface Log<Entry> {
  readonly records: readonly Entry[];
  readonly faults: readonly LogFault[];
}

/** Reads one JSON Lines file of versioned records. A bad line costs only itself. */
export function readLog<Entry>(
  { file, text = '', fault: cause }: LogFile,
  schema: z.ZodType<Entry>,
): Log<Entry> {
  if (cause !== undefined) {
    const message = `Its records were not used: ${cause}.`;
    return { records: [], faults: [{ file, line: 1, kind: 'unreadable', message }] };
  }
  const records: Entry[] = [];
  const faults: LogFault[] = [];
  for (const [index, untrimmed] of text.split(LINE_BREAK).entries()) {
    // `trim` also takes off a byte order mark.
    const content = untrimmed.trim();
    if (content === '') continue;
    const parsed = parseLine(content, schema);
    if (parsed.kind === 'record') {
      records.push(parsed.record);
      continue;
    }
    const fault = { file, line: index + 1, ...parsed };
    // What we cannot read might take back what we can, so none of the file is used.
    if (fault.kind === 'newer_format') return { records: [], faults: [fault] };
    faults.push(fault);
  }
  return { records, faults };
}

const LINE_BREAK = /\r\n|\r|\n/;
const CONFLICT_MARKER = /^(?:<{7}|={7}|>{7}|\|{7})/;

type Line<Entry> =
  { readonly kind: 'record'; readonly record: Entry } | Pick<LogFault, 'kind' | 'message'>;

function parseLine<Entry>(content: string, schema: z.ZodType<Entry>): Line<Entry> {
  if (CONFLICT_MARKER.test(content)) {
    return {
      kind: 'conflict_marker',
      message: 'A merge conflict marker was skipped. Delete this line and keep both sides.',
    };
  }
  let value: unknown;
  try {
    value = JSON.parse(content);
  } catch {
    return {
      kind: 'not_json',
      message: 'This line is not a whole JSON record, and was skipped. It can be deleted.',
    };
  }
  const version = typeof value === 'object' && value !== null && 'v' in value ? value.v : undefined;
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    return {
      kind: 'newer_format',
      message:
        `This file is in format ${version}, and this Grainline reads up to format ` +
        `${FORMAT_VERSION}. The file was not used. Upgrade Grainline to read it.`,
    };
  }
  const result = schema.safeParse(value);
  if (result.success) return { kind: 'record', record: result.data };
  const causes = result.error.issues.map(({ path, message }) =>
    path.length === 0 ? message : `\`${path.join('.')}\`: ${message}`,
  );
  return { kind: 'invalid_record', message: `This record was skipped. ${causes.join('; ')}.` };
}
