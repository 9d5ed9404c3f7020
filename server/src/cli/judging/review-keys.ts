import type { Key } from 'node:readline';
import { counted } from '../../../../shared/src/counted';
import { messageOf } from '../../../../shared/src/message-of';
import { isDismissed, type Card } from '../../../../shared/src/review';
import { cardText } from './review-card';
import type { ReviewSession } from './review-session';
import { standingText, statusText } from './review-text';
import { prose, shownWidth } from '../table';
import { colour, printable } from '../terminal';

export interface Size {
  readonly columns: number;
  readonly rows: number;
}

const HELP = [
  'a  agree       d  disagree       u  unclear',
  '1 to 9  pick what explains a failing row',
  's  skip (also →)                 b  back (also ←)',
  'z  undo your last verdict        r  restore a dismissed finding',
  'n  write a note, which goes with your next verdict on this card',
  'o  open the file in $VISUAL or $EDITOR, and read the project again',
  'p  progress and agreement        ↑ ↓ (also k j)  scroll',
  'q  quit. Each verdict is saved as you give it',
];

/** What each key does, and what is then on the screen. It does not touch the terminal. */
export class ReviewKeys {
  pasting = false;
  private mode: 'card' | 'note' | 'help' | 'progress' = 'card';
  private message = '';
  private scroll = 0;

  constructor(
    private readonly session: ReviewSession,
    private readonly open: (card: Card) => void,
  ) {}

  press(key: Key): 'quit' | undefined {
    if (key.ctrl && (key.name === 'c' || key.name === 'd')) return 'quit';
    if (key.name === 'paste-start' || key.name === 'paste-end')
      this.pasting = key.name === 'paste-start';
    else if (this.mode === 'note') this.type(key);
    // The letters of pasted text are not verdicts.
    else if (this.pasting) this.message = 'Press n before you paste a note.';
    else if (key.name === 'q') return 'quit';
    else this.command(key);
    return undefined;
  }

  screen({ columns, rows }: Size): string[] {
    const card = this.session.card();
    const rule = colour.dim('─'.repeat(columns));
    const [head, body, foot] = [[this.heading(card), rule], this.body(card), this.footer(card)];
    const heightOf = (lines: readonly string[]) =>
      lines.reduce((sum, line) => sum + (Math.ceil(shownWidth(line) / columns) || 1), 0);
    const room = Math.max(1, rows - heightOf([...head, rule, ...foot]));
    while (this.scroll > 0 && heightOf(body.slice(this.scroll - 1)) <= room) this.scroll -= 1;
    const shown = body.slice(this.scroll);
    while (heightOf(shown) > room && shown.length > 1) shown.pop();
    const below = body.length - this.scroll - shown.length;
    const more = `── ↓ ${counted(below, 'more line')} `.padEnd(columns, '─');
    const blank = Array.from({ length: Math.max(0, room - heightOf(shown)) }, () => '');
    return [...head, ...shown, ...blank, below > 0 ? colour.dim(more) : rule, ...foot];
  }

  private command({ name, sequence, ctrl, meta }: Key): void {
    const step = { down: 1, j: 1, up: -1, k: -1, pagedown: 10, space: 10, pageup: -10 };
    const [, lines] = Object.entries(step).find(([each]) => each === name) ?? [];
    if (lines !== undefined) {
      this.scroll = Math.max(0, this.scroll + lines);
      return;
    }
    if (ctrl || meta) {
      if (name === 'escape') this.mode = 'card';
      return;
    }
    this.scroll = 0;
    // A verdict is given only on a card that is on the screen.
    if (this.mode !== 'card') this.mode = 'card';
    else if (sequence === '?') this.mode = 'help';
    else if (name === 'p') this.mode = 'progress';
    else if (name === 'n' && this.session.card()) this.mode = 'note';
    else {
      try {
        this.message = this.act(name);
      } catch (error) {
        this.message = `That failed. ${messageOf(error)}`;
      }
    }
  }

  private act(name: string | undefined): string {
    const { session } = this;
    const explanations = session.card()?.row?.explanations;
    if (explanations && /^[\dad]$/.test(name ?? '')) {
      const picked = explanations[Number(name) - 1];
      if (picked) return session.rule(`explained:${picked.name}`);
      return `Press 1 to ${explanations.length} to explain this row.`;
    }
    if (name === 'a') return session.rule('agree');
    if (name === 'd') return session.rule('disagree');
    if (name === 'u') return session.rule('unclear');
    if (name === 's' || name === 'right') return session.skip();
    if (name === 'b' || name === 'left') return session.back();
    if (name === 'z') return session.undo();
    if (name === 'r') return session.restore();
    const card = session.card();
    if (name !== 'o' || !card) return 'Press ? for the keys.';
    this.open(card);
    return session.reload();
  }

  private type({ name, sequence = '', ctrl }: Key): void {
    const { session } = this;
    const ends = name === 'return' || name === 'enter';
    if (this.pasting && (ends || name === 'tab')) session.note += ' ';
    else if (name === 'backspace') session.note = session.note.replace(/.$/su, '');
    else if (name === 'escape' || (ctrl && name === 'u')) session.note = '';
    else if (!/\p{Cc}/u.test(sequence)) session.note += sequence;
    if (!this.pasting && (ends || name === 'escape')) this.mode = 'card';
  }

  private heading(card: Card | undefined): string {
    if (!card) return colour.bold('End of the queue');
    const { at, of } = this.session.position;
    const standing = standingText(card.item, this.session.progress(), card.judgment?.answeredBy);
    return `${colour.bold(`${at}/${of}`)}  ${printable(standing)}`;
  }

  private body(card: Card | undefined): string[] {
    if (this.mode === 'help') return HELP;
    return card && this.mode !== 'progress' ? cardText(card) : statusText(this.session.progress());
  }

  private footer(card: Card | undefined): string[] {
    const note = printable(this.session.note);
    if (this.mode === 'note') return [keys('Enter keep', 'Esc discard'), `Note: ${note}█`];
    if (this.mode !== 'card') return [keys('Esc back', 'q quit')];
    const message = colour.green(printable(this.message));
    if (!card) {
      const left = this.session.wanted().length;
      const again = left > 0 ? [`s see the ${left} left`] : [];
      return [message, keys(...again, 'b back', 'z undo', 'q quit')];
    }
    const second = isDismissed(card.item) ? 'r restore' : 'd disagree';
    return [
      message,
      ...(note ? [`Note: ${note}`] : []),
      ...prose(`To rule on: ${card.claim} ${card.effect}`),
      keys(
        ...(card.row ? [`1-${card.row.explanations.length} explain`] : ['a agree', second]),
        'u unclear',
        's skip',
        'z undo',
        'n note',
        'o open',
        'q quit',
        '? more',
      ),
    ];
  }
}

function keys(...hints: string[]): string {
  return hints.map((hint) => hint.replace(/^\S+/, (key) => colour.bold(key))).join('  ');
}
