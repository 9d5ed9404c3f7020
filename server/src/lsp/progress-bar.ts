import type { Connection, WorkDoneProgressReporter } from 'vscode-languageserver';

/** Shorter work would only make the bar flicker. */
export const LONG_WORK_MS = 500;

/** Shows the client how far long work has got, if the client can show that. */
export class ProgressBar {
  private timer: NodeJS.Timeout | undefined;
  private reporter: WorkDoneProgressReporter | undefined;
  private percentage = 0;
  private message = '';

  constructor(private readonly connection: Connection) {}

  /** Work that starts again before it has ended keeps its bar. */
  start(): void {
    this.timer ??= setTimeout(() => void this.show(), LONG_WORK_MS);
  }

  report(share: number, message: string): void {
    // The protocol lets a bar only rise.
    const percentage = Math.max(this.percentage, Math.floor(100 * share));
    if (percentage === this.percentage && message === this.message) return;
    [this.percentage, this.message] = [percentage, message];
    this.reporter?.report(percentage, message);
  }

  end(): void {
    clearTimeout(this.timer);
    this.reporter?.done();
    [this.timer, this.reporter, this.percentage, this.message] = [undefined, undefined, 0, ''];
  }

  private async show(): Promise<void> {
    const { timer } = this;
    const reporter = await this.connection.window.createWorkDoneProgress().catch(() => undefined);
    reporter?.begin('Grainline', this.percentage, this.message);
    if (this.timer === timer) this.reporter = reporter;
    else reporter?.done();
  }
}
