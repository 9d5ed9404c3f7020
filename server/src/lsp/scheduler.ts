/** Work that yields wherever it can be paused. */
export type Work = Iterator<unknown>;

/** How long work may keep a request waiting. */
export const SLICE_MS = 8;

/** Runs work in slices between messages, the urgent first. With none, it uses no CPU. */
export class Scheduler {
  private readonly urgent = new Map<string, Work>();
  private background: Work | undefined;
  private waking: NodeJS.Immediate | undefined;

  constructor(private readonly onError: (error: unknown) => void) {}

  /** Replaces any unfinished work of the same name. */
  soon(name: string, work: Work): void {
    this.urgent.set(name, work);
    this.wake();
  }

  /** Replaces the background work. */
  later(work: Work): void {
    this.background = work;
    this.wake();
  }

  /** Does the named work now, for a request that needs its result. */
  finish(name: string): void {
    const work = this.urgent.get(name);
    this.urgent.delete(name);
    while (work && this.step(work));
  }

  cancel(): void {
    this.urgent.clear();
    this.background = undefined;
  }

  private wake(): void {
    this.waking ??= setImmediate(() => {
      this.waking = undefined;
      const until = performance.now() + SLICE_MS;
      while (this.advance()) {
        if (performance.now() < until) continue;
        this.wake();
        return;
      }
    });
  }

  private advance(): boolean {
    const [first] = this.urgent;
    if (first) {
      const [name, work] = first;
      if (!this.step(work) && this.urgent.get(name) === work) this.urgent.delete(name);
      return true;
    }
    const { background } = this;
    if (background && !this.step(background) && this.background === background)
      this.background = undefined;
    return this.background !== undefined || this.urgent.size > 0;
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
