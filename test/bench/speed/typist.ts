import type { Position } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Random } from '../../facts/generate/random';
import { millisecondsOf } from './figures';
import type { Server } from './server';
import { textOf } from './subject';

const PHRASE = 'net_amount_after_refunds';

/**
 * Types a column's name into a real model. The model is wrapped in a query that adds the column and
 * compares it with itself. So each keystroke changes the model's contract, and is answered by a
 * diagnostic that quotes the new name, which no shifted or stale squiggle can stand in for.
 */
export class Typist {
  private static count = 0;
  private readonly head: string;
  private readonly words: readonly Position[];
  private readonly lastLine: number;
  private keystrokes = 0;
  /** An earlier typist's names may have been saved, and still be on show. */
  private readonly number = ++Typist.count;

  /** Opens the file. */
  constructor(
    private readonly server: Server,
    readonly file: string,
    text = textOf(file),
  ) {
    this.head = `select * from (\n${text.replace(/;\s*$/, '')}\n) as written\n`;
    const document = TextDocument.create('', 'sql', 0, this.head);
    this.lastLine = document.lineCount - 1;
    this.words = [...this.head.matchAll(/\b[a-z]+_\w+/gi)].map(({ index }) =>
      document.positionAt(index + 1),
    );
    server.open(file, this.text());
  }

  text(): string {
    return this.head + this.tail();
  }

  /** False for a model that cannot be read, or where a hole withholds the finding. */
  async isAnswered(): Promise<boolean> {
    await this.server.caughtUp(this.file);
    return this.isShown();
  }

  /** Whether the diagnostics on show are for the present text. */
  isShown(): boolean {
    const name = new RegExp(`\\b${this.name()}\\b`);
    return this.server
      .diagnostics(this.file)
      .some(
        ({ code, message }) => code === 'self_comparison' && name.test(JSON.stringify(message)),
      );
  }

  /** Milliseconds from one keystroke to its diagnostics. */
  type(): Promise<number> {
    const line = this.lastLine;
    const range = { start: { line, character: 0 }, end: { line, character: this.tail().length } };
    this.keystrokes += 1;
    return millisecondsOf(() => {
      this.server.change(this.file, { range, text: this.tail() });
      return this.server.until(`diagnostics for ${this.file}`, () => this.isShown());
    });
  }

  /** Milliseconds for a hover over some name in the model. */
  hover(random: Random): Promise<number> {
    const position = random.pick([...this.words, { line: 0, character: 7 }]);
    return millisecondsOf(() => this.server.hover(this.file, position));
  }

  /** No name comes twice, so that nothing can be answered from a cache. */
  private name(): string {
    const round = Math.floor(this.keystrokes / PHRASE.length);
    return `t${this.number}v${round}_${PHRASE.slice(0, 1 + (this.keystrokes % PHRASE.length))}`;
  }

  private tail(): string {
    const name = this.name();
    return `cross join (select 1 as ${name}) as typed where typed.${name} = typed.${name}`;
  }
}

/** Opens files in turn until one can be typed in. Undefined if none can. */
export async function firstTypist(
  server: Server,
  files: Iterable<string>,
): Promise<Typist | undefined> {
  for (const file of files) {
    const typist = new Typist(server, file);
    if (await typist.isAnswered()) return typist;
    server.close(file);
  }
  return undefined;
}
