import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { emitKeypressEvents, type Key } from 'node:readline';
import type { Card } from '../../../../shared/src/review';
import { ReviewKeys } from './review-keys';
import type { ReviewSession } from './review-session';

/** The alternate screen, no cursor, and pasted text between brackets; then all three undone. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?2004h';
const LEAVE = '\x1b[0m\x1b[?2004l\x1b[?25h\x1b[?1049l';
const CLEAR = '\x1b[0m\x1b[H\x1b[J';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Shows cards until the user quits, and leaves the terminal as it was however that happens. */
export async function showSession(session: ReviewSession): Promise<void> {
  const { stdin, stdout } = process;
  const take = (taken: boolean) => {
    stdin.setRawMode(taken);
    stdout.write(taken ? ENTER : LEAVE);
  };
  const keys = new ReviewKeys(session, (card) => {
    take(false);
    try {
      openInEditor(card);
    } finally {
      take(true);
    }
  });

  const listeners: (() => void)[] = [];
  take(true);
  try {
    await new Promise<void>((resolve, reject) => {
      let quit = false;
      const on = (emitter: NodeJS.EventEmitter, event: string, handle: (key: Key) => void) => {
        const listener = (_: unknown, key: Key) => {
          try {
            if (!quit) handle(key);
          } catch (error) {
            reject(error instanceof Error ? error : new Error(String(error)));
          }
        };
        emitter.on(event, listener);
        listeners.push(() => emitter.off(event, listener));
      };
      const end = () => {
        quit = true;
        resolve();
      };
      const draw = () => {
        const size = { columns: stdout.columns || 80, rows: stdout.rows || 24 };
        stdout.write(CLEAR + keys.screen(size).join('\r\n'));
      };
      emitKeypressEvents(stdin);
      on(stdin, 'keypress', (key) => {
        if (keys.press(key) === 'quit') end();
        // A paste is many keys at once, and needs one drawing.
        else if (!keys.pasting) draw();
      });
      on(stdin, 'end', end);
      on(stdout, 'resize', draw);
      for (const signal of SIGNALS) {
        on(process, signal, () => {
          process.exitCode = 128 + os.constants.signals[signal];
          end();
        });
      }
      draw();
    });
  } finally {
    for (const remove of listeners) remove();
    take(false);
    stdin.pause();
  }
}

/** No shell is involved, so nothing in a file's name is run. */
function openInEditor({ excerpt: { file, range } }: Card): void {
  const setting = [process.env.VISUAL, process.env.EDITOR].find((each) => each?.trim());
  if (!setting) throw new Error('Set $VISUAL or $EDITOR to open files.');
  const [program = '', ...args] = fs.existsSync(setting) ? [setting] : setting.trim().split(/\s+/);
  const place = placeArguments(path.parse(program).name, file, range.start.line + 1);
  const { error } = spawnSync(program, [...args, ...place], { stdio: 'inherit' });
  if (error) throw new Error(`Cannot start ${program}: ${error.message}`);
}

function placeArguments(editor: string, file: string, line: number): string[] {
  if (/^(?:code|codium|cursor|windsurf)/.test(editor)) return ['--goto', `${file}:${line}`];
  if (/^(?:subl|zed|hx)$/.test(editor)) return [`${file}:${line}`];
  const takesLine = /^(?:[gmn]?vim?|nano|pico|micro|kak|emacs(?:client)?)$/.test(editor);
  return takesLine ? [`+${line}`, file] : [file];
}
