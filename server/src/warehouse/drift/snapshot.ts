import fs from 'node:fs';
import path from 'node:path';
import { pipeline } from 'node:stream';
import { text as wholeText } from 'node:stream/consumers';
import { createGunzip } from 'node:zlib';
import { decode } from '../../text/decode';
import { WarehouseError } from '../error';
import { readCsv } from './csv';
import { isProfile, parseProfile, PROFILE_VERSION, type Profile } from './profile';
import type { ReadOptions, ReadTable } from './reading';

export interface Snapshot {
  /** As it was given. */
  readonly file: string;
  readonly profile: Profile;
  readonly warnings: readonly string[];
}

/** How much of a file is looked at to tell its kind, encoding, delimiter and header. */
const START_BYTES = 2 ** 18;

/** Reads CSV (gzipped or not), Parquet or a stored profile, told apart by content. */
export async function readSnapshot(file: string, options: ReadOptions = {}): Promise<Snapshot> {
  const stream = fs.createReadStream(file);
  try {
    return await readBytes(file, stream, options);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    if (cause instanceof WarehouseError || code === undefined) throw cause;
    const why = FILE_FAULTS[code] ?? `cannot be read: ${message}`;
    throw new WarehouseError(`${file} ${why}.`, { cause });
  } finally {
    stream.destroy();
  }
}

const FILE_FAULTS: Readonly<Record<string, string>> = {
  ENOENT: 'does not exist',
  EISDIR: 'is a folder. Give one CSV file, Parquet file or profile',
};

async function readBytes(
  file: string,
  source: AsyncIterable<Buffer>,
  options: ReadOptions,
): Promise<Snapshot> {
  const { head, bytes } = await peek(source);
  const magic = head.toString('latin1', 0, 4);
  const snapshot = ({ rows, columns, warnings }: ReadTable): Snapshot => ({
    file,
    profile: { grainlineProfile: PROFILE_VERSION, source: path.basename(file), rows, columns },
    warnings,
  });
  if (magic === 'PAR1')
    return snapshot(await (await import('./parquet')).readParquet(file, options));
  if (magic.startsWith('\x1F\x8B')) {
    // A fault reaches whoever reads the last stream.
    const unzipped = pipeline(bytes, createGunzip(), () => undefined);
    return readBytes(file, unzipped, options);
  }
  const decoded = decode(head, { truncated: true });
  const start = decoded.replace(/\r\n?/g, '\n');
  const text = withLineFeeds(decodedChunks(bytes, wideEncodingOf(head, decoded)));
  if (isProfile(start))
    return { file, profile: parseProfile(file, await wholeText(text)), warnings: [] };
  const other = otherKind(magic, start);
  if (other) throw new WarehouseError(`${file} is ${other}.`);
  return snapshot(await readCsv(file, start, text, options));
}

function otherKind(magic: string, start: string): string | undefined {
  if (magic === 'PK\x03\x04' || magic === '\xD0\xCF\x11\xE0')
    return 'a workbook or an archive. Save the table as CSV';
  if (start.startsWith('version https://git-lfs')) return 'a Git LFS pointer. Run git lfs pull';
  if (/^\s*(?:\[\s*)?\{/.test(start)) return 'JSON, but no profile. Write one with drift-profile';
  return /^.*\0/.test(start) ? 'neither CSV, Parquet nor a profile' : undefined;
}

/** The start of a stream, and the whole of it. A pipe cannot be read twice. */
async function peek(source: AsyncIterable<Buffer>) {
  const iterator = source[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < START_BYTES) {
    const next = await iterator.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* all() {
    yield head;
    yield* { [Symbol.asyncIterator]: () => iterator };
  }
  return { head, bytes: all() };
}

function wideEncodingOf(head: Buffer, decoded: string): string | undefined {
  return ['utf-16le', 'utf-16be'].find(
    (encoding) => new TextDecoder(encoding).decode(head, { stream: true }) === decoded,
  );
}

async function* decodedChunks(bytes: AsyncIterable<Buffer>, wide: string | undefined) {
  const decoder = wide && new TextDecoder(wide);
  let rest: Buffer = Buffer.alloc(0);
  for await (const chunk of bytes) {
    if (decoder) {
      yield decoder.decode(chunk, { stream: true });
      continue;
    }
    // No character goes on past an ASCII byte, so each piece can be decoded alone.
    const joined = Buffer.concat([rest, chunk]);
    const end = joined.findLastIndex((byte) => byte < 0x80) + 1;
    yield decode(joined.subarray(0, end));
    rest = joined.subarray(end);
  }
  yield decode(rest);
}

async function* withLineFeeds(chunks: AsyncIterable<string>) {
  let afterReturn = false;
  for await (const chunk of chunks) {
    if (chunk === '') continue;
    yield chunk.slice(afterReturn && chunk.startsWith('\n') ? 1 : 0).replace(/\r\n?/g, '\n');
    afterReturn = chunk.endsWith('\r');
  }
}
