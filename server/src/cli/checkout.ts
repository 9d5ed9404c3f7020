import fs from 'node:fs';
import { ancestry, relativePath } from '../project/paths';
import type { Analysis } from '../workspace/analysis';

/** Names files as a code host does: from the top of the git checkout, or else of the project. */
export function checkoutPaths({ project }: Analysis): (file: string) => string {
  const top = checkoutAround(project.root) ?? project.root;
  return (file) => relativePath(top, file);
}

export function checkoutAround(folder: string): string | undefined {
  return ancestry(folder).find((each) => fs.existsSync(`${each}/.git`));
}
