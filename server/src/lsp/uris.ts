import path from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { canonicalPath } from '../workspace/files/disk';

const WINDOWS = process.platform === 'win32';

/** The file that a URI names; undefined for another scheme, such as a git revision's. */
export function fileOf(uri: string, windows = WINDOWS): string | undefined {
  try {
    return canonicalPath(fileURLToPath(uri, { windows }), windows ? path.win32 : path.posix);
  } catch {
    return undefined;
  }
}

export function uriOf(file: string, windows = WINDOWS): string {
  return pathToFileURL(windows ? file.replaceAll('/', '\\') : file, { windows }).href;
}
