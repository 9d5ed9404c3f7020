import type { Reply } from './protocol';

/** A run's spend. A call's cost is set aside before it starts, and corrected when it ends. */
export class Budget {
  private spent = 0;
  private readonly inFlight = new Set<Promise<void>>();
  private tokensInFlight = 0;
  /** The most that a call has cost for each token of our estimate. Servers add their own. */
  private usdPerEstimatedToken: number;

  constructor(
    private readonly capUsd: number,
    private readonly usdPerMillionTokens: number,
  ) {
    this.usdPerEstimatedToken = costOf(1, usdPerMillionTokens);
  }

  get spentUsd(): number {
    return this.spent;
  }

  /** Undefined if the call would pass the cap, even once those in flight have ended. */
  async reserve(tokens: number): Promise<Settle | undefined> {
    while (this.spent + (this.tokensInFlight + tokens) * this.usdPerEstimatedToken > this.capUsd) {
      if (this.inFlight.size === 0) return undefined;
      await Promise.race(this.inFlight);
    }
    let end: () => void;
    const ended = new Promise<void>((resolve) => (end = resolve));
    this.inFlight.add(ended);
    this.tokensInFlight += tokens;
    return (usage) => {
      const cost =
        usage === 'free'
          ? 0
          : (usage?.cost ?? costOf(usage?.input_tokens ?? tokens, this.usdPerMillionTokens));
      this.spent += cost;
      this.usdPerEstimatedToken = Math.max(this.usdPerEstimatedToken, cost / tokens);
      this.tokensInFlight -= tokens;
      this.inFlight.delete(ended);
      end();
    };
  }
}

/** A call that reports no usage costs its estimate. */
type Settle = (usage: Reply['usage'] | 'free') => void;

export function costOf(tokens: number, usdPerMillionTokens: number): number {
  return (tokens * usdPerMillionTokens) / 1e6;
}
