import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Budget } from './budget';
import type { Body, Reply } from './protocol';
import type { Setup } from './setup';
import { connect, type Transport } from './transport';

export type Stop = 'cap' | 'cancel' | 'refusal';

export type Result =
  | { readonly kind: 'replied'; readonly reply: Reply }
  /** An outage is a passing fault that outlasted the retries. */
  | { readonly kind: 'failed' | 'outage'; readonly reason: string }
  | { readonly kind: 'too large' | 'stopped' };

/** It doubles with each retry, up to the second figure. */
const BACKOFF_MS = { first: 500, most: 8000 };
/** Someone who must wait longer than this would rather be told. */
const MAX_RETRY_AFTER_MS = 120_000;

/** The calls of one run: within its cap and rate limit, and retried as the protocol says. */
export class Client {
  calls = 0;
  stoppedBy: Stop | undefined;
  private readonly budget: Budget;
  /** Ends the waits. Calls in flight are paid for, so only a cancel ends those. */
  private readonly stopping = new AbortController();
  private readonly cancelled: AbortSignal;
  private nextStart = 0;

  static async open(setup: Setup, signal?: AbortSignal): Promise<Client> {
    return new Client(setup, await connect(setup), signal);
  }

  private constructor(
    private readonly setup: Setup,
    private readonly transport: Transport,
    signal: AbortSignal | undefined,
  ) {
    this.budget = new Budget(setup.capUsd, setup.limits.usdPerMillionTokens);
    this.cancelled = AbortSignal.any(signal ? [signal] : []);
    setMaxListeners(0, this.cancelled, this.stopping.signal);
    if (this.cancelled.aborted) this.stop('cancel');
    this.cancelled.addEventListener('abort', () => {
      this.stop('cancel');
    });
  }

  get spentUsd(): number {
    return this.budget.spentUsd;
  }

  stop(reason: Stop): void {
    this.stoppedBy ??= reason;
    this.stopping.abort();
  }

  async ask(body: Body): Promise<Result> {
    for (let retry = 0; ; retry++) {
      const attempt = await this.attempt(body);
      if (!attempt) return { kind: 'stopped' };
      if (attempt.kind === 'replied' || attempt.kind === 'too large') return attempt;
      if (this.cancelled.aborted) return { kind: 'stopped' };
      const { kind, reason, retryAfterMs } = attempt;
      if (retryAfterMs !== undefined && retryAfterMs > MAX_RETRY_AFTER_MS) {
        this.stop('refusal');
        const minutes = Math.ceil(retryAfterMs / 60_000);
        return { kind: 'failed', reason: `${reason} It asks for a wait of ${minutes} minutes.` };
      }
      if (kind === 'refused') this.stop('refusal');
      // The limit is the account's, so every call waits and not this one alone.
      this.nextStart = Math.max(this.nextStart, performance.now() + (retryAfterMs ?? 0));
      if (kind !== 'passing') return { kind: 'failed', reason };
      if (retry >= this.setup.limits.retries) return { kind: 'outage', reason };
      if (retryAfterMs === undefined) await this.wait(backoffMs(retry));
    }
  }

  private async attempt(body: Body) {
    if (this.stoppedBy) return undefined;
    const settle = await this.budget.reserve(body);
    if (!settle) {
      this.stoppedBy ??= 'cap';
      return undefined;
    }
    if (!(await this.takeTurn())) {
      settle('free');
      return undefined;
    }
    this.calls++;
    const attempt = await this.transport(body, this.cancelled);
    if (attempt.kind === 'replied') settle(attempt.reply.usage);
    else settle(attempt.kind !== 'too large' && attempt.billable ? undefined : 'free');
    return attempt;
  }

  /** Starts are evenly spaced. False if the run stopped meanwhile. */
  private async takeTurn(): Promise<boolean> {
    while (!this.stopping.signal.aborted) {
      const now = performance.now();
      if (now >= this.nextStart) {
        this.nextStart = now + 60_000 / this.setup.limits.requestsPerMinute;
        return true;
      }
      await this.wait(this.nextStart - now);
    }
    return false;
  }

  private async wait(ms: number): Promise<void> {
    await sleep(ms, undefined, { signal: this.stopping.signal }).catch(() => undefined);
  }
}

function backoffMs(retry: number): number {
  return Math.min(BACKOFF_MS.first * 2 ** retry, BACKOFF_MS.most) * (1 - Math.random() / 4);
}
