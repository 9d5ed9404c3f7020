/** A `meta.version`: `1.4`, and also `2`, `v1.4` or `1.4.2`, whose third part is never compared. */
export interface Version {
  readonly text: string;
  readonly major: number;
  readonly minor: number;
}

export type Rise = 'major' | 'minor';

/** What a model that states no version is taken to have. */
export const FIRST_VERSION: Version = { text: '1.0', major: 1, minor: 0 };

const SHAPE = /^(v?)(\d{1,15})(?:\.(\d{1,15})(\.\d+)?)?$/i;

export function parseVersion(text: string): Version | undefined {
  const [, , major, minor = '0'] = SHAPE.exec(text) ?? [];
  return major === undefined ? undefined : { text, major: Number(major), minor: Number(minor) };
}

export function hasRisen(before: Version, after: Version, by: Rise): boolean {
  if (after.major !== before.major) return after.major > before.major;
  return by === 'minor' && after.minor > before.minor;
}

/** The next version, spelled as `like` is. */
export function raised({ major, minor }: Version, by: Rise, like: Version): string {
  const [, prefix = '', , , patch] = SHAPE.exec(like.text) ?? [];
  const next = by === 'major' ? `${major + 1}.0` : `${major}.${minor + 1}`;
  return `${prefix}${next}${patch === undefined ? '' : '.0'}`;
}
