import type { z } from 'zod';
import type { Fault } from '../../project/node';
import { isLogFile } from '../../store/appender';
import { readLog, type Log, type LogFault } from '../../store/log';
import { Lines } from '../../text/lines';
import type { FileHost } from './disk-host';

/** Makes a reader of one of the store's folders. A file is parsed again only when it changes. */
export function logsIn<Entry>(
  folder: string,
  schema: z.ZodType<Entry>,
  host: FileHost,
): () => Log<Entry>[] {
  const log = host.memo((file: string) => readLog({ file, ...host.saved(file) }, schema));
  return () =>
    host
      .list(folder)
      .filter(({ name, kind }) => kind === 'file' && isLogFile(name))
      .map(({ name }) => log(`${folder}/${name}`));
}

export function placedFaults(faults: readonly LogFault[], host: FileHost): Fault[] {
  const lines = new Map<string, Lines>();
  return faults.map(({ file, line, message }) => {
    const known = lines.get(file) ?? new Lines(host.saved(file)?.text ?? '');
    lines.set(file, known);
    return { file, span: known.span(line - 1), message };
  });
}
