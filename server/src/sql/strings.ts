export interface Quoting {
  /** One quote character, or three. */
  readonly delimiter: string;
  /** In a `raw` string a backslash protects a quote but stays in the text. */
  readonly backslash: 'plain' | 'escapes' | 'raw';
}

/** Reads from just after an opening quote. Undefined if the text ends before the closing one. */
export function readQuoted(
  text: string,
  from: number,
  { delimiter, backslash }: Quoting,
): { readonly value: string; readonly end: number } | undefined {
  const quote = delimiter.charCodeAt(0);
  let value = '';
  let copied = from;
  for (let at = from; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code === BACKSLASH && backslash === 'raw') {
      at++;
    } else if (code === BACKSLASH && backslash === 'escapes') {
      const escape = readEscape(text, at + 1);
      value += text.slice(copied, at) + escape.value;
      at += escape.length;
      copied = at + 1;
    } else if (code === quote && text.startsWith(delimiter, at)) {
      value += text.slice(copied, at);
      const doubled = delimiter.length === 1 && text.charCodeAt(at + 1) === quote;
      if (!doubled) return { value, end: at + delimiter.length };
      at++;
      copied = at;
    }
  }
  return undefined;
}

const BACKSLASH = 0x5c;
const LAST_CODE_POINT = 0x10ffff;

const ESCAPES = new Map([
  ['0', '\0'],
  ['b', '\b'],
  ['f', '\f'],
  ['n', '\n'],
  ['r', '\r'],
  ['t', '\t'],
]);

const HEX_ESCAPE_DIGITS = new Map([
  ['x', 2],
  ['u', 4],
  ['U', 8],
]);

function readEscape(text: string, at: number): { value: string; length: number } {
  const letter = text.charAt(at);
  const digits = HEX_ESCAPE_DIGITS.get(letter);
  if (digits !== undefined) {
    // The leading 1 makes anything but exactly that many hex digits fall outside the range.
    const code = Number(`0x1${text.slice(at + 1, at + 1 + digits)}`) - 16 ** digits;
    if (code >= 0 && code <= LAST_CODE_POINT) {
      return { value: String.fromCodePoint(code), length: digits + 1 };
    }
  }
  return { value: ESCAPES.get(letter) ?? letter, length: 1 };
}
