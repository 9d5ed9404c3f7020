/**
 * A file's text, with no byte order mark. UTF-16 is told by its mark or its zero bytes; anything
 * else that is not UTF-8 is read as Windows-1252, which is what Excel and older editors save.
 */
export function decode(bytes: Uint8Array, { truncated = false } = {}): string {
  const options = { stream: truncated };
  const wide = utf16Order(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes, options);
  try {
    return truncated ? strictUtf8().decode(bytes, options) : WHOLE_FILES.decode(bytes);
  } catch {
    const marked = bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf;
    // Streaming keeps Node 20 off a fast path that reads Windows-1252 as Latin-1.
    return new TextDecoder(marked ? 'utf-8' : 'windows-1252').decode(bytes, { stream: true });
  }
}

const strictUtf8 = () => new TextDecoder('utf-8', { fatal: true });
/** Decoding a whole text leaves no state behind, so one decoder serves every file. */
const WHOLE_FILES = strictUtf8();

export function withoutByteOrderMark(text: string): string {
  return text.startsWith('\uFEFF') ? text.slice(1) : text;
}

function utf16Order([a, b, c, d]: Uint8Array): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a && b === 0 && c && d === 0)) return 'utf-16le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b && c === 0 && d)) return 'utf-16be';
  return undefined;
}
