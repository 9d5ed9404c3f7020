import path from 'node:path';
import type { FileText, FolderEntry, Host, MemoOptions } from '../../project/host';
import { isWithin } from '../../project/paths';
import { disk, type Files } from './disk';
import { Memos, type Step } from './memo';

export function createDiskHost(): FileHost {
  return new FileHost(disk);
}

/** The inputs of every memoised step: files as they are saved, under the editor's buffers. */
export class FileHost implements Host {
  readonly memos = new Memos();
  readonly saved: Step<string, FileText | undefined>;
  readonly read: Step<string, FileText | undefined>;
  readonly readStart: Step<string, FileText | undefined>;
  readonly list: Step<string, readonly FolderEntry[]>;
  readonly isOpen: Step<string, boolean>;
  private readonly buffers = new Map<string, string>();

  constructor(files: Files) {
    const text = { equal: sameText };
    this.saved = this.memos.step((file) => files.read(file), text);
    this.readStart = this.memos.step((file) => files.readStart(file), text);
    this.list = this.memos.step((folder) => files.list(folder), { equal: sameEntries });
    this.isOpen = this.memos.step((file) => this.buffers.has(file));
    this.read = this.memos.step((file) => {
      const buffer = this.buffers.get(file);
      return buffer === undefined ? this.saved(file) : { text: buffer };
    }, text);
  }

  readonly memo = <Key, Value>(compute: (key: Key) => Value, options?: MemoOptions<Key, Value>) =>
    this.memos.step(compute, options);

  openFiles(): string[] {
    return [...this.buffers.keys()];
  }

  /** Gives a file's text in the editor, or undefined once it is closed. */
  setBuffer(file: string, text: string | undefined): void {
    if (this.buffers.has(file) !== (text !== undefined)) this.isOpen.forget(file);
    if (text === undefined) this.buffers.delete(file);
    else this.buffers.set(file, text);
    this.read.forget(file);
  }

  /** Whether the editor holds text that is not on disk. */
  isUnsaved(file: string): boolean {
    return this.buffers.has(file) && this.buffers.get(file) !== this.saved(file)?.text;
  }

  /** Answers a question as if the file had another text. */
  trying<Answer>(file: string, text: string, ask: () => Answer): Answer {
    const buffer = this.buffers.get(file);
    this.setBuffer(file, text);
    try {
      return ask();
    } finally {
      this.setBuffer(file, buffer);
    }
  }

  /** Says that a file was written, made or removed. */
  fileChanged(file: string): void {
    this.saved.forget(file);
    this.readStart.forget(file);
    for (let entry = file; entry !== path.posix.dirname(entry);) {
      entry = path.posix.dirname(entry);
      this.list.forget(entry);
    }
  }

  /** Says that anything in a folder may have changed. */
  folderChanged(folder: string): void {
    this.fileChanged(folder);
    for (const step of [this.saved, this.readStart, this.list]) {
      for (const key of step.keys()) if (isWithin(folder, key)) step.forget(key);
    }
  }
}

function sameText(a: FileText | undefined, b: FileText | undefined): boolean {
  return a?.text === b?.text && a?.fault === b?.fault;
}

function sameEntries(a: readonly FolderEntry[], b: readonly FolderEntry[]): boolean {
  const isSame = ({ name, kind, isLocked }: FolderEntry, index: number) =>
    name === b[index]?.name && kind === b[index].kind && isLocked === b[index].isLocked;
  return a.length === b.length && a.every(isSame);
}
