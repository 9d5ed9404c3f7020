/** SQL's LIKE. It backs up only to the last `%`, so no pattern makes it slow. */
export function isLike(text: string, pattern: string): boolean {
  let [at, step] = [0, 0];
  let retry: { at: number; step: number } | undefined;
  while (at < text.length) {
    if (pattern[step] === '%') retry = { at, step: ++step };
    else if (pattern[step] === '_' || pattern[step] === text[at]) [at, step] = [at + 1, step + 1];
    else if (retry) [at, step] = [++retry.at, retry.step];
    else return false;
  }
  return /^%*$/.test(pattern.slice(step));
}
