import type { Connection } from 'vscode-languageserver';
import { NOTIFICATIONS, type ProjectStatus } from '../../../shared/src/protocol';
import type { Lines } from '../text/lines';
import { Board } from './board';
import { diagnosticOf, diagnosticOfMistake, type ProjectMistake } from './diagnostics';

/** What the publisher needs to know of the editor and the project. */
export interface Audience {
  /** Whether the settings ask for this file's findings in Problems. */
  shows(file: string): boolean;
  uriOf(file: string): string;
  lines(file: string): Lines;
  statuses(): ProjectStatus[];
}

/** Panels and the status bar need not follow each keystroke. */
const NOTIFY_MS = 150;

/** Sends the client what has changed, and nothing else. */
export class Publisher {
  readonly board = new Board();
  private mistakes: readonly ProjectMistake[] = [];
  private readonly sent = new Map<string, string>();
  private sentStatus = '';
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly connection: Connection,
    private readonly audience: Audience,
  ) {}

  /** Replaces all but those that are kept. */
  setMistakes(mistakes: readonly ProjectMistake[], isKept: (it: ProjectMistake) => boolean): void {
    const files = [...this.mistakes, ...mistakes].map(({ file }) => file);
    this.mistakes = [...this.mistakes.filter(isKept), ...mistakes.filter((it) => !isKept(it))];
    this.flush(files);
  }

  /** Replaces one file's mistakes of one kind. */
  replaceMistakes(
    file: string,
    code: ProjectMistake['code'],
    now: readonly ProjectMistake[],
  ): void {
    const others = this.mistakes.filter((each) => each.file !== file || each.code !== code);
    this.mistakes = [...others, ...now];
  }

  /** `also` names files whose diagnostics may differ although their findings do not. */
  flush(also: Iterable<string> = []): void {
    for (const file of new Set([...this.board.takeTouched(), ...also])) this.publish(file);
    this.timer ??= setTimeout(() => this.notify(), NOTIFY_MS);
  }

  flushAll(): void {
    this.flush([...this.sent.keys(), ...this.board.all().map(({ finding }) => finding.place.file)]);
  }

  /** Makes the next flush of a file send its diagnostics, even if they are the same. */
  forget(file: string): void {
    this.sent.set(file, '');
  }

  stop(): void {
    clearTimeout(this.timer);
  }

  private publish(file: string): void {
    const findings = this.audience.shows(file)
      ? this.board.in(file).map(({ listed }) => listed)
      : [];
    const diagnostics = [
      ...this.mistakes
        .filter((mistake) => mistake.file === file)
        .map((mistake) => diagnosticOfMistake(mistake, this.audience.lines(file))),
      ...findings.filter(({ suppressedBy }) => !suppressedBy).map(diagnosticOf),
    ];
    const text = JSON.stringify(diagnostics);
    if (text === (this.sent.get(file) ?? '[]')) return;
    if (diagnostics.length === 0) this.sent.delete(file);
    else this.sent.set(file, text);
    void this.connection.sendDiagnostics({ uri: this.audience.uriOf(file), diagnostics });
  }

  private notify(): void {
    this.timer = undefined;
    const status = { projects: this.audience.statuses() };
    const text = JSON.stringify(status);
    if (text !== this.sentStatus)
      void this.connection.sendNotification(NOTIFICATIONS.status.method, status);
    this.sentStatus = text;
    void this.connection.sendNotification(NOTIFICATIONS.changed.method, {});
  }
}
