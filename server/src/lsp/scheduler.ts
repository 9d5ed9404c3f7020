/** Work that yields wherever it can be paused. */
export type Work = Iterator<unknown>;

/** How long work may keep a request waiting. */
export const SLICE_MS = 4;
/** A message takes several turns of the event loop to be read, handled and answered. */
const TURNS_BETWEEN_SLICES = 8;

/** Runs work in slices between messages, the urgent first. With none, it uses no CPU. */
export class Scheduler {
  /** The newest is last, and is done first: it is what the user is looking at. */
  private readonly urgent: { readonly name: unknown; readonly work: Work }[] = [];
  private background: Work | undefined;
  private isWaking = false;
  private resting: NodeJS.Timeout | undefined;

  constructor(private readonly onError: (error: unknown) => void) {}

  /** Replaces any unfinished work of the same name. */
  soon(name: unknown, work: Work): void {
    this.take(name);
    this.urgent.push({ name, work });
    this.wake(0);
  }

  /** As `soon`, with the first slice done at once. */
  now(name: unknown, work: Work): void {
    const until = performance.now() + SLICE_MS;
    while (this.step(work)) {
      if (performance.now() < until) continue;
      this.soon(name, work);
      return;
    }
  }

  /** Replaces the background work, and ends a rest. */
  later(work: Work): void {
    this.background = work;
    this.endRest();
  }

  /** Holds the background work back, since a step of it cannot be interrupted. */
  rest(milliseconds: number): void {
    if (!this.background) return;
    clearTimeout(this.resting);
    this.resting = setTimeout(() => this.endRest(), milliseconds);
  }

  /** Does the named work now, for a request that needs its result. */
  finish(name: unknown): void {
    const work = this.take(name);
    while (work && this.step(work));
  }

  /** Urgent work gets to run its `finally` blocks. */
  cancel(): void {
    for (const { work } of this.urgent.splice(0)) work.return?.();
    this.background = undefined;
    this.endRest();
  }

  private take(name: unknown): Work | undefined {
    const index = this.urgent.findIndex((each) => each.name === name);
    return index < 0 ? undefined : this.urgent.splice(index, 1)[0]?.work;
  }

  private endRest(): void {
    clearTimeout(this.resting);
    this.resting = undefined;
    this.wake(0);
  }

  private wake(turns: number): void {
    if (this.isWaking || (this.urgent.length === 0 && (!this.background || this.resting))) return;
    this.isWaking = true;
    setImmediate(() => {
      this.isWaking = false;
      if (turns === 0) this.slice();
      this.wake(turns === 0 ? TURNS_BETWEEN_SLICES : turns - 1);
    });
  }

  /** Of one piece of work, so that what it has to say is sent before the next begins. */
  private slice(): void {
    const first = this.urgent.at(-1);
    const work = first?.work ?? (this.resting ? undefined : this.background);
    if (!work) return;
    const until = performance.now() + SLICE_MS;
    while (this.step(work)) if (performance.now() >= until) return;
    if (first && this.urgent.includes(first)) this.take(first.name);
    if (this.background === work) this.background = undefined;
  }

  private step(work: Work): boolean {
    try {
      return !work.next().done;
    } catch (error) {
      this.onError(error);
      return false;
    }
  }
}
