import { posix } from 'node:path';

const DRIVE = /^[a-z]:(\/|$)/i;

/** Where a path that a project file gives leads, from `folder`. It may use backslashes. */
export function resolvePath(folder: string, path: string): string {
  const written = path.replaceAll('\\', '/');
  const isAbsolute = written.startsWith('/') || DRIVE.test(written);
  const joined = isAbsolute ? posix.normalize(written) : posix.join(folder, written);
  // `posix` makes one slash of the two that start a network path.
  const onWindows = DRIVE.test(folder) || folder.startsWith('//');
  const share = onWindows && (isAbsolute ? written : folder).startsWith('//') ? '/' : '';
  const drive = sameDrive(folder, joined) ? folder.charAt(0) : joined.charAt(0).toLowerCase();
  const resolved = DRIVE.test(joined) ? drive + joined.slice(1) : share + joined;
  return resolved.length > 1 && resolved.endsWith('/') ? resolved.slice(0, -1) : resolved;
}

function sameDrive(one: string, other: string): boolean {
  return one.slice(0, 2).toLowerCase() === other.slice(0, 2).toLowerCase();
}

export function childPath(folder: string, name: string): string {
  return folder.endsWith('/') ? folder + name : `${folder}/${name}`;
}

export function relativePath(folder: string, path: string): string {
  // `posix` takes `c:/shop` for a relative path, and would consult the working directory.
  return posix.relative(`/${folder}`, `/${path}`);
}

/** True for the folder itself too. `shop_eu` is not within `shop`. */
export function isWithin(folder: string, path: string): boolean {
  return path === folder || path.startsWith(childPath(folder, ''));
}

/** The path itself, then each folder above it. */
export function ancestry(path: string): string[] {
  const found = [path];
  for (let last = path; ;) {
    const parent = posix.dirname(last);
    if (parent === last || parent === '.') return found;
    found.push(DRIVE.test(parent) && parent.length === 2 ? `${parent}/` : parent);
    last = parent;
  }
}
