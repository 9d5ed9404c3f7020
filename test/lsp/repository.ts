import { execFileSync } from 'node:child_process';
import { edit, type Editor, type EditorOptions, type Files } from './editor';
import { SHOP } from './shop';

export function git({ root }: { readonly root: string }, ...words: string[]): void {
  const env = { PATH: process.env.PATH, HOME: root, GIT_CONFIG_NOSYSTEM: '1' };
  const identity = ['-c', 'user.name=Test', '-c', 'user.email=test@example.invalid'];
  execFileSync('git', [...identity, ...words], { cwd: root, env, stdio: 'ignore' });
}

/** Makes a folder a repository, with all that it holds on `main`. */
export function commitAll(folder: { readonly root: string }): void {
  git(folder, 'init', '-b', 'main');
  git(folder, 'add', '.');
  git(folder, 'commit', '-m', 'First');
}

export async function inRepository(files: Files = SHOP, options?: EditorOptions): Promise<Editor> {
  const editor = await edit(files);
  commitAll(editor);
  return editor.restart(options);
}
