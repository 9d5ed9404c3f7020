import { revisionOf } from './frameworks/alembic';

export interface MigrationFile {
  /** From the folder of migrations. */
  readonly path: string;
  readonly text: string;
}

/** Down, undo and verification scripts, by their tools' names for them. */
export function runsBackwards(path: string): boolean {
  return (
    /(^|\/)(down|downs|undo|revert|rollbacks?|verify)\//i.test(path) ||
    /(^|[/._-])(down|undo|rollback|revert|downgrade)\.sql$/i.test(path) ||
    /(^|\/)U\d[\d._]*__[^/]*$|\.undo\.[^/]*$/.test(path)
  );
}

/**
 * In the order that they run: by Alembic's revisions, by a `plan` that lists them (Sqitch's, or a
 * Liquibase changelog), or else by version.
 */
export function inRunningOrder<File extends MigrationFile>(
  files: readonly File[],
  plan = '',
): File[] {
  const planned = new Map(files.map(({ path }) => [path, positionIn(plan, path)]));
  const position = ({ path }: File) => planned.get(path) ?? 0;
  const sorted = files.toSorted((a, b) => position(a) - position(b) || byVersion(a.path, b.path));
  const revisions = new Map(
    sorted.filter(({ path }) => path.endsWith('.py')).map((file) => [file, revisionOf(file.text)]),
  );
  const byId = new Map([...revisions].map(([file, { id }]) => [id, file]));
  const [ordered, met] = [new Set<File>(), new Set<File>()];
  for (const stack = sorted.toReversed(); stack.length > 0;) {
    const file = stack.pop();
    if (!file) break;
    const earlier = (revisions.get(file)?.follows ?? []).flatMap((id) => byId.get(id) ?? []);
    if (met.has(file)) ordered.add(file);
    else stack.push(file, ...earlier.filter((each) => !met.has(each)));
    met.add(file);
  }
  return [...ordered];
}

function positionIn(plan: string, path: string): number {
  if (plan === '') return 0;
  const change = path.replace(/^deploy\/|\.sql$/g, '');
  const found = [
    `\n${change} `,
    `\n+${change} `,
    `/${baseName(path)}`,
    `"${baseName(path)}`,
    ` ${baseName(path)}`,
  ]
    .map((written) => `\n${plan}`.indexOf(written))
    .find((index) => index >= 0);
  return found ?? plan.length;
}

function baseName(path: string): string {
  return path.slice(path.lastIndexOf('/') + 1);
}

const FLYWAY = /^[VB](\d+(?:[._]\d+)*)__/;

function byVersion(a: string, b: string): number {
  const key = (path: string) => {
    const name = baseName(path);
    // Flyway's versions count across folders, and its repeatable scripts run last.
    if (name.startsWith('R__')) return ['~', name];
    return FLYWAY.exec(name)?.[1]?.split(/[._]/) ?? path.match(/\d+|\D+/g) ?? [];
  };
  const [left, right] = [key(a), key(b)];
  for (const [index, part] of left.entries()) {
    const other = right[index];
    if (other === undefined) return 1;
    const width = /^\d/.test(part) && /^\d/.test(other) ? Math.max(part.length, other.length) : 0;
    const [one, two] = [part.padStart(width, '0'), other.padStart(width, '0')];
    if (one !== two) return one < two ? -1 : 1;
  }
  return left.length - right.length;
}
