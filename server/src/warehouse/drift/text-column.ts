import { readNumber, type DecimalMark } from './number-text';
import type { ColumnProfile } from './profile';
import type { ReadOptions } from './reading';
import { MemberTally, NumberTally, TimeTally } from './tallies';
import { momentOfSerial, readMoment } from './time-text';

export interface Sample {
  readonly line: number;
  readonly text: string;
}

const NULLS = new Set(['', 'NULL', 'null', 'Null', '\\N', '(null)', '[NULL]', '#N/A']);
/** Among numbers or times these stand for NULL. Among words, `NA` may be North America. */
const PLACEHOLDER = /^(?:n\/?a|nan|nat|none|nil|[-–—.?]+|#[\w/]+[!?]?|[-+]?inf(?:inity)?)$/i;
/** A column is still of numbers, or of times, with this share of other values. */
const MAX_STRAY_SHARE = 0.1;
/** After this many values with no number or time among them, none is looked for. */
const ENOUGH_WORDS = 1000;

/** A column of cells that have no type. Each reading is tallied, as only the end tells which is right. */
export class TextColumn {
  /** The first cell that is a number under just this mark. */
  readonly proofs: Partial<Record<DecimalMark, Sample>> = {};
  /** The first cell that is a different number under each mark. */
  ambiguous: Sample | undefined;
  private readonly numbers = { point: new NumberTally(), comma: new NumberTally() };
  private readonly times = new TimeTally();
  /** For as long as every number may be a spreadsheet's date. */
  private serials: TimeTally | undefined = new TimeTally();
  private readonly members = new MemberTally();
  private firstWord: Sample | undefined;
  private nulls = 0;
  private placeholders = 0;
  private words = 0;
  private numeric = 0;
  private percents = 0;

  constructor(
    readonly name: string,
    private readonly options: ReadOptions,
  ) {}

  add(text: string, line: number): void {
    if (NULLS.has(text) || this.options.null?.includes(text)) {
      this.nulls++;
      return;
    }
    this.members.add(text);
    const hopeful = this.words < ENOUGH_WORDS || this.numeric + this.times.count > 0;
    if (hopeful && this.addTyped(text, line)) return;
    if (PLACEHOLDER.test(text)) this.placeholders++;
    else {
      this.words++;
      this.firstWord ??= { line, text };
    }
  }

  kind(): 'numbers' | 'times' | 'text' {
    const most = (1 - MAX_STRAY_SHARE) * (this.numeric + this.times.count + this.words);
    if (this.numeric > 0 && this.numeric >= most) return 'numbers';
    return this.times.count > 0 && this.times.count >= most ? 'times' : 'text';
  }

  /** The words in a column of numbers or times. */
  strays(): (Sample & { readonly count: number }) | undefined {
    if (this.kind() === 'text') return undefined;
    return this.firstWord && { ...this.firstWord, count: this.words };
  }

  result(mark: DecimalMark): ColumnProfile {
    const { name, members } = this;
    const kind = this.kind();
    if (kind === 'text')
      return { name, nulls: this.nulls, members: members.result((text) => text.normalize('NFC')) };
    const nulls = this.nulls + this.placeholders;
    if (kind === 'times') return { name, nulls, times: this.times.result() };
    const percent = !this.options.percent && this.percents * 2 > this.numeric;
    return {
      name,
      nulls,
      numbers: this.numbers[mark].result(percent),
      times: this.serials?.result(),
      members: members.result((text) =>
        PLACEHOLDER.test(text) ? undefined : String(readNumber(text)?.[mark] ?? text),
      ),
    };
  }

  private addTyped(text: string, line: number): boolean {
    const number = readNumber(text);
    if (!number) {
      const moment = readMoment(text);
      if (moment) this.times.add(moment);
      return moment !== undefined;
    }
    const { point, comma, percent } = number;
    const divisor = percent && this.options.percent !== 'points' ? 100 : 1;
    const serial = this.serials && momentOfSerial(point ?? comma ?? 0);
    if (serial) this.serials?.add(serial);
    else this.serials = undefined;
    this.numeric++;
    if (percent) this.percents++;
    if (point === undefined) this.proofs.comma ??= { line, text };
    else this.numbers.point.add(point / divisor);
    if (comma === undefined) this.proofs.point ??= { line, text };
    else this.numbers.comma.add(comma / divisor);
    if (point !== undefined && comma !== undefined && point !== comma)
      this.ambiguous ??= { line, text };
    return true;
  }
}

export function meansNull(text: string): boolean {
  return NULLS.has(text) || PLACEHOLDER.test(text);
}
