import { bytesOf, tokensOf, type Body, type Reply } from './protocol';

/** A run's spend. The most that a call can cost is set aside before it starts. */
export class Budget {
  private spent = 0;
  /** The size of each call in flight, by the promise of its end. */
  private readonly inFlight = new Map<Promise<void>, number>();
  /** No tokenizer makes more than a token of a byte. It rises if a server charges more. */
  private usdPerByte: number;
  private dearestCall = 0;

  constructor(
    private readonly capUsd: number,
    private readonly usdPerMillionTokens: number,
  ) {
    this.usdPerByte = costOf(1, usdPerMillionTokens);
  }

  get spentUsd(): number {
    return this.spent;
  }

  /** Undefined if the call could pass the cap, even once those in flight have ended. */
  async reserve(body: Body): Promise<Settle | undefined> {
    const bytes = bytesOf(body);
    while (this.spent + this.mostFor([...this.inFlight.values(), bytes]) > this.capUsd) {
      if (this.inFlight.size === 0) return undefined;
      await Promise.race(this.inFlight.keys());
    }
    let end: () => void;
    const ended = new Promise<void>((resolve) => (end = resolve));
    this.inFlight.set(ended, bytes);
    return (usage) => {
      const cost =
        usage === 'free'
          ? 0
          : (usage?.cost ??
            costOf(usage?.input_tokens ?? tokensOf(body), this.usdPerMillionTokens));
      this.spent += cost;
      this.usdPerByte = Math.max(this.usdPerByte, cost / bytes);
      this.dearestCall = Math.max(this.dearestCall, cost);
      this.inFlight.delete(ended);
      end();
    };
  }

  /**
   * Where a server adds a charge of its own to each call, a larger call than those seen costs no
   * more by the byte, and a smaller one no more in all.
   */
  private mostFor(sizes: readonly number[]): number {
    return sizes.reduce((sum, size) => sum + Math.max(size * this.usdPerByte, this.dearestCall), 0);
  }
}

/** A call that reports no usage costs its estimate. */
type Settle = (usage: Reply['usage'] | 'free') => void;

export function costOf(tokens: number, usdPerMillionTokens: number): number {
  return (tokens * usdPerMillionTokens) / 1e6;
}
