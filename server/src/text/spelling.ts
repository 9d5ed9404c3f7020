/**
 * The one copy of a word. V8 tells such strings apart by address and hashes each once, whereas a
 * slice of a text is compared letter by letter and keeps that whole text alive.
 */
export function spellingOf(word: string): Spelling {
  let spelling = known.get(word);
  if (!spelling) {
    if (known.size >= MAX_WORDS) known.clear();
    spelling = { written: interned(word), lower: interned(word.toLowerCase()) };
    known.set(spelling.written, spelling);
  }
  return spelling;
}

export interface Spelling {
  readonly written: string;
  readonly lower: string;
}

/** Room for the words of many models, and a bound of half a megabyte on what typing leaves. */
const MAX_WORDS = 4096;

const known = new Map<string, Spelling>();

/** V8 keeps one copy of each property name. */
function interned(text: string): string {
  const holder = Object.create(null) as Record<string, true>;
  holder[text] = true;
  return Object.keys(holder)[0] ?? text;
}
