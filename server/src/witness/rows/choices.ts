/** The decisions of one attempt: the same for the same seed. Seed 0 always takes the plainest. */
export class Choices {
  private state: number;

  constructor(readonly seed: number) {
    this.state = Math.imul(seed, 0x85ebca6b) ^ 0x2545f491;
  }

  /** True for about this share of the calls. */
  sometimes(share: number): boolean {
    return this.seed !== 0 && this.next() < share;
  }

  /** The items, now and then starting from another than the first. */
  inOrder<Item>(items: readonly Item[]): readonly Item[] {
    if (items.length < 2 || !this.sometimes(0.6)) return items;
    const start = Math.floor(this.next() * items.length);
    return [...items.slice(start), ...items.slice(0, start)];
  }

  private next(): number {
    this.state ^= this.state << 13;
    this.state ^= this.state >>> 17;
    this.state ^= this.state << 5;
    return (Math.imul(this.state, 0x9e3779b1) >>> 0) / 2 ** 32;
  }
}
