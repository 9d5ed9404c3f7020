/** How a project reaches its files, and remembers work. Every path is absolute, with `/`. */
export interface Host {
  /** The file's text with no byte order mark, from the editor's buffer if it is open. */
  read(file: string): FileText | undefined;
  /** The first part of a file that may be too large to read whole, such as a seed. */
  readStart(file: string): FileText | undefined;
  /** Whether someone has the file open, and so may be in the middle of typing. */
  isOpen?(file: string): boolean;
  /** A folder's direct entries, sorted by name; none if it does not exist. */
  list(folder: string): readonly FolderEntry[];
  /**
   * Makes a step whose result is kept until something that it read, through this host or through
   * another step, changes. Keys are compared as a `Map` does.
   */
  memo<Key, Value>(
    compute: (key: Key) => Value,
    options?: MemoOptions<Key, Value>,
  ): (key: Key) => Value;
}

export type FileText =
  | { readonly text: string; readonly fault?: undefined }
  | { readonly text?: undefined; readonly fault: string };

export interface FolderEntry {
  readonly name: string;
  readonly kind: 'file' | 'folder';
  /** A folder that we may not list, and which would otherwise pass for an empty one. */
  readonly isLocked?: true;
}

export interface MemoOptions<Key, Value> {
  /** A result equal to the last one does not disturb the steps that read it. Default: `===`. */
  readonly equal?: (before: Value, after: Value) => boolean;
  /** The answer for a step that is asked for while it is being computed. */
  readonly reentered?: (key: Key) => Value;
}
