/** "1 model", "1,400 models". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${withThousands(count)} ${count === 1 ? noun : plural}`;
}

/** "86%", from 0.86. */
export function percent(share: number): string {
  return `${Math.round(share * 100)}%`;
}

/** `toLocaleString` would load the locale's data, which a short run notices. */
export function withThousands(count: number): string {
  return String(count).replace(/(?<!\.\d*)\B(?=(?:\d{3})+(?!\d))/g, ',');
}
