import fs from 'node:fs';
import path from 'node:path';
import type { Analysis } from '../workspace/analysis';

/** Names files as a code host does: from the top of the git checkout, or else of the project. */
export function checkoutPaths({ project }: Analysis): (file: string) => string {
  const top = checkoutAround(project.root) ?? project.root;
  return (file) => path.posix.relative(`/${top}`, `/${file}`);
}

function checkoutAround(folder: string): string | undefined {
  if (fs.existsSync(`${folder}/.git`)) return folder;
  const above = path.posix.dirname(folder);
  return above === folder || above === '.' ? undefined : checkoutAround(above);
}
