import { createContext, Script } from 'node:vm';
import type { Span } from '../text/span';
import { type Translation, translateRegex } from './python-regex';

/** A Python regular expression. Its methods throw if it backtracks for too long. */
export interface Pattern {
  readonly source: string;
  /** `re.match`: at the start of the text. */
  matches(text: string): boolean;
  matchesWhole(text: string): boolean;
  search(text: string): Span | undefined;
  /** Where it matches at the start of the text. */
  prefix(text: string): Span | undefined;
}

/** `flags` are Python's letters. Throws a `SyntaxError` that says what is wrong. */
export function compilePattern(source: string, flags = ''): Pattern {
  return new BoundedPattern(source, translateRegex(source, flags));
}

/** A watchdog costs a thread, so a match that cannot take more steps than this runs without one. */
const MAX_UNWATCHED_STEPS = 5_000_000;
/** Far above what a sound pattern takes on the largest model, even on a busy machine. */
const TIMEOUT_MS = 1000;

class BoundedPattern implements Pattern {
  private readonly atStart: RegExp;
  private readonly whole: RegExp;
  private readonly anywhere: RegExp;
  /** Set once, so that a whole project costs one timeout. */
  private tooSlow = false;

  constructor(
    readonly source: string,
    private readonly translation: Translation,
  ) {
    const { text, flags } = translation;
    this.atStart = new RegExp(`^(?:${text})`, flags);
    this.whole = new RegExp(`^(?:${text})$`, flags);
    this.anywhere = new RegExp(text, flags);
  }

  matches(text: string): boolean {
    return this.prefix(text) !== undefined;
  }

  matchesWhole(text: string): boolean {
    return this.run(this.whole, text, 1) !== undefined;
  }

  search(text: string): Span | undefined {
    return this.run(this.anywhere, text, text.length + 1);
  }

  prefix(text: string): Span | undefined {
    return this.run(this.atStart, text, 1);
  }

  private run(regex: RegExp, text: string, starts: number): Span | undefined {
    const { choices, loops } = this.translation;
    const steps = starts * choices * (text.length + 1) ** loops * (this.source.length + 1);
    const match = steps <= MAX_UNWATCHED_STEPS ? regex.exec(text) : this.watched(regex, text);
    return match ? { start: match.index, end: match.index + match[0].length } : undefined;
  }

  private watched(regex: RegExp, text: string): RegExpExecArray | null {
    const match = this.tooSlow ? undefined : withTimeout(() => regex.exec(text));
    if (match !== undefined) return match;
    this.tooSlow = true;
    throw new Error(
      `The pattern \`${this.source}\` takes too long to match. Look for a repeat inside a repeat.`,
    );
  }
}

let watchdog: { readonly script: Script; readonly context: { work?: () => unknown } } | undefined;

function withTimeout<T>(work: () => T): T | undefined {
  watchdog ??= { script: new Script('work()'), context: createContext({}) };
  watchdog.context.work = work;
  try {
    return watchdog.script.runInContext(watchdog.context, { timeout: TIMEOUT_MS }) as T;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT') return undefined;
    throw error;
  }
}
