/** A seeded stream of choices. Each is independent of how many values another stream gave. */
export class Random {
  private state: number;

  constructor(seed: number) {
    this.state = seed;
  }

  /** A whole number from 0 up to, but not including, `count`. */
  below(count: number): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let bits = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) % count;
  }

  chance(probability: number): boolean {
    return this.below(1000) < probability * 1000;
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.below(items.length)];
  }

  /** Runs one of the makers, each as likely as its weight. */
  weighted<Item>(makers: readonly (readonly [number, () => Item])[]): Item {
    return this.pick(makers.flatMap(([weight, make]) => Array<() => Item>(weight).fill(make)))();
  }

  times<Item>(least: number, most: number, make: (index: number) => Item): Item[] {
    return Array.from({ length: least + this.below(most - least + 1) }, (_, index) => make(index));
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.below(left.length), 1));
  }

  some<Item>(items: readonly Item[], least: number, most: number): Item[] {
    return this.shuffled(items).slice(0, least + this.below(most - least + 1));
  }

  fork(): Random {
    return new Random(this.below(2 ** 31));
  }
}
