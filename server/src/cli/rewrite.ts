import fs from 'node:fs';
import { messageOf } from '../../../shared/src/message-of';
import { decode } from '../text/decode';
import { Refusal } from './exit';
import { writeGenerated } from './generated';

/**
 * Changes a user's file from one text to another, in the encoding that it has. `before` is
 * undefined for a file that must not exist yet.
 */
export function rewrite(file: string, before: string | undefined, after: string): void {
  const bytes = bytesOf(file);
  if ((bytes && decode(bytes)) !== before)
    throw new Refusal(`${file} changed while Grainline was reading it.`);
  writeGenerated(file, bytes ? encodedLike(file, bytes, after) : after);
}

function encodedLike(file: string, bytes: Buffer, after: string): Buffer {
  const before = decode(bytes);
  for (const encode of ENCODERS) {
    const mark = [Buffer.alloc(0), encode('\uFEFF')].find((each) =>
      Buffer.concat([each, encode(before)]).equals(bytes),
    );
    const written = mark && Buffer.concat([mark, encode(after)]);
    if (written && decode(written) === after) return written;
  }
  throw new Refusal(`${file} has bytes that would not survive an edit. Save it as UTF-8.`);
}

const ENCODERS: readonly ((text: string) => Buffer)[] = [
  (text) => Buffer.from(text, 'utf8'),
  (text) => Buffer.from(text, 'utf16le'),
  (text) => Buffer.from(text, 'utf16le').swap16(),
  (text) => {
    // These bytes are not UTF-8, so they are read as Windows-1252.
    const alphabet = decode(Uint8Array.from({ length: 256 }, (_, byte) => byte));
    return Buffer.from(Array.from(text, (character) => alphabet.indexOf(character)));
  },
];

function bytesOf(file: string): Buffer | undefined {
  try {
    return fs.existsSync(file) ? fs.readFileSync(file) : undefined;
  } catch (error) {
    throw new Refusal(`cannot read ${file}: ${messageOf(error)}`);
  }
}
