import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Random } from '../facts/generate/random';
import { FOLDERS, WRITERS } from './day-files';
import type { Editor } from './editor';
import { git } from './repository';

const BRANCHES = ['main', 'one', 'two'];
const MAX_PAUSE_MS = 70;
const VERDICTS = ['disagree', 'disagree', 'agree', 'undo'] as const;

/** Someone at work on a project: in the editor, in a file manager and in git. */
export class Day {
  /** What has been done, for a failure's message. */
  readonly log: string[] = [];
  readonly open = new Set<string>();
  /** Every file that there has been. */
  readonly files = new Set(Object.keys(WRITERS));
  /** What each open file held on disk when the editor last read or wrote it. */
  private readonly loaded = new Map<string, string | undefined>();

  constructor(
    private readonly editor: Editor,
    private readonly random: Random,
  ) {
    for (const branch of BRANCHES.slice(1)) git(editor, 'branch', branch);
  }

  /** One to three actions with no pause between, after which no buffer is unsaved. */
  async step(): Promise<void> {
    const { random } = this;
    for (let left = random.pick([1, 1, 2, 3]); left > 0; left--) {
      await random.weighted<unknown>([
        [6, () => this.type()],
        [5, () => this.writeOutside()],
        [2, () => this.writeTwice()],
        [2, () => this.move()],
        [1, () => this.rename()],
        [1, () => this.remove()],
        [1, () => this.moveFolder()],
        [1, () => this.removeFolder()],
        [3, () => this.restore()],
        [3, () => this.useGit()],
        [2, () => this.rule()],
        [1, () => this.closeOne()],
      ]);
      await this.followDisk();
      for (const file of this.movable()) this.files.add(file);
    }
    for (const file of this.open) {
      if (this.editor.text(file) === this.saved(file)) continue;
      await random.pick([
        () => this.save(file),
        () => this.save(file),
        () => this.close(file),
        () => this.editor.type(this.noting('revert', file), this.saved(file)),
      ])();
    }
    this.log.push('(compare)');
  }

  private async type(): Promise<void> {
    const [file, text] = this.newText();
    if (this.saved(file) === undefined) this.editor.write(file, '');
    if (!this.open.has(file)) await this.editor.type(file);
    this.open.add(file);
    this.loaded.set(file, this.saved(file));
    this.noting('type in', file);
    for (const end of this.random.times(0, 2, () => this.random.below(text.length + 1))) {
      await this.editor.type(file, text.slice(0, end));
      // As auto-save does.
      if (this.random.chance(0.3)) await this.save(file);
    }
    await this.editor.type(file, text);
    if (this.random.chance(0.5)) await this.save(file);
  }

  private save(file: string): Promise<void> {
    const { editor } = this;
    editor.write(this.noting('save', file), editor.text(file));
    this.loaded.set(file, editor.text(file));
    return editor.notify('textDocument/didSave', { textDocument: { uri: editor.uri(file) } });
  }

  private close(file: string): Promise<void> {
    this.open.delete(this.noting('close', file));
    return this.editor.close(file);
  }

  private closeOne(): Promise<void> | undefined {
    return this.open.size > 0 ? this.close(this.random.pick([...this.open])) : undefined;
  }

  /** As an editor does: it closes a file that is gone, and reloads one that has no unsaved edit. */
  private async followDisk(): Promise<void> {
    for (const file of this.open) {
      const text = this.saved(file);
      if (text === undefined) await this.close(file);
      else if (text !== this.loaded.get(file) && this.editor.text(file) === this.loaded.get(file)) {
        this.loaded.set(file, text);
        await this.editor.type(this.noting('reload', file), text);
      }
    }
  }

  private writeOutside(): void {
    const [file, text] = this.newText();
    if (this.random.chance(0.5)) return this.editor.write(this.noting('write', file), text);
    this.editor.write(`${file}.tmp`, text);
    this.moveTo(`${file}.tmp`, file);
  }

  /** As a formatter does after a script. The second write may come just as the first is read. */
  private async writeTwice(): Promise<void> {
    const [file, text] = this.newText();
    const pause = this.random.below(MAX_PAUSE_MS);
    this.editor.write(this.noting(`write, and ${pause} ms later again,`, file), '');
    await sleep(pause);
    this.editor.write(file, text);
  }

  private move(): void {
    const file = this.random.pick(this.movable());
    const folders = FOLDERS[file.split('/')[0]] ?? FOLDERS.models ?? [];
    this.moveTo(file, `${this.random.pick(folders)}/${path.posix.basename(file)}`);
  }

  /** A mart takes another's name, and its readers. */
  private rename(): void {
    const [from, to] = [0, 1].map(() => this.present(`models/marts/m${this.random.below(6)}.sql`));
    if (this.saved(from) !== undefined) this.moveTo(from, to);
  }

  private remove(): void {
    const file = this.present(this.random.pick(Object.keys(WRITERS)));
    fs.rmSync(this.editor.path(this.noting('delete', file)), { force: true });
  }

  private moveFolder(): void {
    const [from, to] = this.random.some(FOLDERS.models?.slice(1) ?? [], 2, 2);
    const [there, taken] = [from, to].map((folder) => fs.existsSync(this.editor.path(folder)));
    if (there && !taken && !to.startsWith(`${from}/`)) this.moveTo(from, to);
  }

  private removeFolder(): void {
    const folder = this.random.pick(['models/marts', 'macros', 'dbt_packages', '.grainline']);
    fs.rmSync(this.editor.path(this.noting('delete', folder)), { recursive: true, force: true });
  }

  /** Writes again whatever has been deleted, so that the project does not dwindle. */
  private restore(): void {
    for (const [file, write] of Object.entries(WRITERS)) {
      if (this.saved(this.present(file)) === undefined)
        this.editor.write(this.noting('restore', file), write(this.random));
    }
  }

  private useGit(): void {
    const { random, editor } = this;
    const commit = [
      ['add', '-A'],
      ['commit', '--allow-empty', '-m', 'Work'],
    ];
    const commands = random.pick([
      [...commit, ['switch', random.pick(BRANCHES)]],
      [...commit, ['switch', random.pick(BRANCHES)]],
      commit,
      [
        ['reset', '--hard'],
        ['clean', '-fd'],
      ],
    ]);
    for (const words of commands) {
      this.noting('git', words.join(' '));
      git(editor, ...words);
    }
  }

  private async rule(): Promise<void> {
    const [lot, verdict] = [this.random.below(1000), this.random.pick(VERDICTS)];
    const { findings } = await this.editor.request('findings', {});
    const finding = findings.at(lot % Math.max(findings.length, 1));
    if (!finding) return;
    this.noting(verdict, `${finding.rule} in ${finding.path}`);
    await this.editor
      .request('verdict', { project: finding.project, finding: finding.id, verdict })
      // The action before this one may have taken the finding or the project away.
      .catch((error: unknown) => {
        if (!/is gone|cannot be read/.test(String(error))) throw error;
      });
  }

  private newText(): [file: string, text: string] {
    const [file, write] = this.random.pick(Object.entries(WRITERS));
    return [this.present(file), write(this.random)];
  }

  /** Where a file has been moved to. */
  private present(file: string): string {
    if (!FOLDERS[file.split('/')[0]]) return file;
    return this.movable().find((each) => path.basename(each) === path.basename(file)) ?? file;
  }

  private movable(): string[] {
    return fs
      .readdirSync(this.editor.root, { recursive: true, encoding: 'utf8' })
      .map((file) => file.replaceAll(path.sep, '/'))
      .filter((file) => /^(models|macros|seeds|attic)\/.*\.\w+$/.test(file))
      .sort();
  }

  private moveTo(from: string, to: string): void {
    this.noting('move', `${from} to ${to}`);
    fs.mkdirSync(path.dirname(this.editor.path(to)), { recursive: true });
    fs.renameSync(this.editor.path(from), this.editor.path(to));
  }

  private saved(file: string): string | undefined {
    const full = this.editor.path(file);
    return fs.existsSync(full) ? fs.readFileSync(full, 'utf8') : undefined;
  }

  private noting(action: string, subject: string): string {
    this.log.push(`${action} ${subject}`);
    return subject;
  }
}
