import { offUntilTrusted } from '../../../shared/src/trust';

/**
 * Whether the user trusts the workspace. Whatever starts a program or uses a key asks here first.
 * A client that has no such notion says nothing, and is trusted.
 */
export class Trust {
  private readonly listeners: (() => void)[] = [];
  private lost = new AbortController();

  constructor(private trusted = true) {}

  set(trusted: boolean): void {
    if (trusted === this.trusted) return;
    this.trusted = trusted;
    if (trusted) this.lost = new AbortController();
    else this.lost.abort();
    for (const listener of this.listeners) listener();
  }

  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** Ends work under way if trust is taken back. */
  whileTrusted(): AbortSignal {
    return this.lost.signal;
  }

  /** Why something is off, if it is. `what` is as in "Comparing with a branch starts git". */
  refusal(what: string): string | undefined {
    return this.trusted ? undefined : offUntilTrusted(what);
  }

  /** Throws an error that is fit to show, unless the workspace is trusted. */
  require(what: string): void {
    const refusal = this.refusal(what);
    if (refusal !== undefined) throw new Error(refusal);
  }
}
