/** Maps whole numbers from -1 up to numbers. Emptying it takes no time, so one serves many uses. */
export class NumberTable {
  private entries = new Int32Array(FIRST_SIZE);
  private rounds = new Float64Array(FIRST_SIZE);
  private round = 1;

  clear(): void {
    this.round++;
  }

  has(key: number): boolean {
    return key + 1 < this.rounds.length && this.rounds[key + 1] === this.round;
  }

  get(key: number): number | undefined {
    return this.has(key) ? this.entries[key + 1] : undefined;
  }

  set(key: number, entry: number): void {
    if (key + 1 >= this.rounds.length) this.grow(2 * (key + 1));
    this.rounds[key + 1] = this.round;
    this.entries[key + 1] = entry;
  }

  private grow(size: number): void {
    const { entries, rounds } = this;
    this.entries = new Int32Array(size);
    this.entries.set(entries);
    this.rounds = new Float64Array(size);
    this.rounds.set(rounds);
  }
}

/** Enough for the values of most models. */
const FIRST_SIZE = 4096;
