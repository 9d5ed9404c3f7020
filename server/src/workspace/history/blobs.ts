import type { FileText } from '../../project/host';
import { decode } from '../../text/decode';
import { MAX_SOURCE_BYTES, START_BYTES } from '../files/disk';
import type { Repository } from './repository';

/** Larger blobs are mostly seeds, of which only the start is wanted. Each is read by itself. */
const MAX_BATCHED_BYTES = 2 ** 20;
/** Bounds the memory that one reply takes. */
const BATCH_BYTES = 64 * 2 ** 20;

/** The contents of a repository's files, fetched many to a process. */
export class Blobs {
  /** A blob's bytes; its size if it is too large to batch; undefined if the clone lacks it. */
  private readonly known = new Map<string, Buffer | number | undefined>();

  constructor(private readonly repository: Repository) {}

  has(blob: string): boolean {
    return this.known.has(blob);
  }

  text(blob: string, part: 'whole' | 'start'): FileText {
    this.load([blob]);
    const known = this.known.get(blob);
    if (known === undefined) return { fault: 'this clone lacks the contents of the file' };
    const size = typeof known === 'number' ? known : known.length;
    if (part === 'whole' && size > MAX_SOURCE_BYTES)
      return { fault: `the file is larger than ${MAX_SOURCE_BYTES / 2 ** 20} MB` };
    const length = part === 'whole' ? size : Math.min(size, START_BYTES);
    const bytes = typeof known === 'number' ? this.repository.startOf(blob, length) : known;
    return { text: decode(bytes.subarray(0, length), { truncated: length < size }) };
  }

  load(blobs: readonly string[]): void {
    const wanted = [...new Set(blobs)].filter((blob) => !this.known.has(blob));
    if (wanted.length === 0) return;
    const sizes = this.ask('--batch-check', wanted).toString().split('\n').map(sizeIn);
    let [batch, total]: [string[], number] = [[], 0];
    for (const [index, blob] of wanted.entries()) {
      const size = sizes[index];
      if (size === undefined || size > MAX_BATCHED_BYTES) {
        this.known.set(blob, size);
        continue;
      }
      batch.push(blob);
      total += size;
      if (total < BATCH_BYTES) continue;
      this.fetch(batch);
      [batch, total] = [[], 0];
    }
    if (batch.length > 0) this.fetch(batch);
  }

  /** Frees a blob that is unlikely to be read again. */
  forget(blob: string): void {
    this.known.delete(blob);
  }

  private fetch(blobs: readonly string[]): void {
    const reply = this.ask('--batch', blobs);
    let offset = 0;
    for (const blob of blobs) {
      const start = reply.indexOf('\n', offset) + 1;
      const size = sizeIn(reply.toString('latin1', offset, start - 1));
      this.known.set(blob, size === undefined ? undefined : reply.subarray(start, start + size));
      offset = size === undefined ? start : start + size + 1;
    }
  }

  private ask(mode: string, blobs: readonly string[]): Buffer {
    return this.repository.bytes(['cat-file', mode, '--buffer'], `${blobs.join('\n')}\n`);
  }
}

function sizeIn(header: string): number | undefined {
  const [, type, size] = header.split(' ');
  return type === 'blob' ? Number(size) : undefined;
}
