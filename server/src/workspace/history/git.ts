import path from 'node:path';
import { childPath, resolvePath } from '../../project/paths';
import { disk } from '../files/disk';

/** The git folder of the checkout that holds a folder. Git itself is never run. */
export function gitFolderOf(folder: string): string | undefined {
  for (let each = folder; ; each = path.posix.dirname(each)) {
    const entry = childPath(each, '.git');
    if (textOf(`${entry}/HEAD`) !== undefined) return entry;
    // In a linked work tree or a submodule, `.git` is a file that names the folder.
    const linked = textOf(entry)?.replace(/^gitdir:\s*/, '');
    if (linked) return resolvePath(each, linked);
    if (each === path.posix.dirname(each) || !each.includes('/')) return undefined;
  }
}

/** A text that changes whenever HEAD moves: by a commit, a reset or a switch of branch. */
export function headOf(gitFolder: string): string {
  const head = textOf(`${gitFolder}/HEAD`) ?? '';
  if (!head.startsWith('ref: ')) return head;
  const ref = head.slice('ref: '.length);
  const common = resolvePath(gitFolder, textOf(`${gitFolder}/commondir`) ?? '.');
  const packed = () =>
    textOf(`${common}/packed-refs`)
      ?.split('\n')
      .find((line) => line.endsWith(` ${ref}`))
      ?.split(' ')[0];
  return `${ref} ${textOf(`${common}/${ref}`) ?? packed() ?? textOf(`${common}/reftable/tables.list`) ?? ''}`;
}

function textOf(file: string): string | undefined {
  return disk.read(file)?.text?.trim();
}
