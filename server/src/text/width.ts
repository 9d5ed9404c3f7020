/** How many cells of a terminal a line takes. It holds no escape codes. */
export function widthOf(line: string): number {
  if (/^[ -~]*$/.test(line)) return line.length;
  let width = 0;
  for (const { segment } of (graphemes ??= new Intl.Segmenter()).segment(line))
    width += INVISIBLE.test(segment) ? 0 : WIDE.test(segment) || EMOJI.test(segment) ? 2 : 1;
  return width;
}

let graphemes: Intl.Segmenter | undefined;

const INVISIBLE = /^[\p{Mn}\p{Cf}]+$/u;
/** Unicode's wide and full-width blocks. A script's name would miss `ー` and `（`, and take `ｱ`. */
const WIDE =
  /^[\u1100-\u115F\u2E80-\u303E\u3041-\uA4CF\uAC00-\uD7A3\uF900-\uFAFF\uFE30-\uFE6F\uFF01-\uFF60\uFFE0-\uFFE6\u{20000}-\u{3FFFD}]/u;
const EMOJI = /^\p{Emoji_Presentation}|\uFE0F/u;
