import type { Span } from './span';

/** Puts text in place of a range, which may be empty. */
export interface Edit extends Span {
  readonly text: string;
}

/** Edits to one file, as it is written. */
export interface FileFix {
  readonly title: string;
  readonly file: string;
  readonly edits: readonly Edit[];
}

/** The edits must not overlap. Insertions at one offset keep their order, as in LSP. */
export function applied(text: string, edits: readonly Edit[]): string {
  let [result, at] = ['', 0];
  for (const edit of inOrder(edits)) {
    result += text.slice(at, edit.start) + edit.text;
    at = edit.end;
  }
  return result + text.slice(at);
}

export function inOrder<Each extends Span>(spans: readonly Each[]): Each[] {
  return spans.toSorted((a, b) => a.start - b.start || a.end - b.end);
}

export function overlap(spans: readonly Span[]): boolean {
  return inOrder(spans).some((span, index, all) => span.start < (all[index - 1]?.end ?? 0));
}
