import { isConvention } from '../../../shared/src/convention-names';
import type { Finding, Severity } from '../../../shared/src/protocol';

export interface FileGroup {
  readonly uri: string;
  readonly path: string;
  readonly project: string;
  /** In the order of the file. */
  readonly findings: readonly Finding[];
}

export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];

/** Files with the gravest findings come first, then by path. A broken convention spoils no result. */
export function groupByFile(findings: readonly Finding[]): FileGroup[] {
  const files = new Map<string, FileGroup & { findings: Finding[]; gravest: number }>();
  for (const finding of findings) {
    const { uri, path, project, severity, rule } = finding;
    const group = files.get(uri) ?? { uri, path, project, findings: [], gravest: Infinity };
    group.findings.push(finding);
    group.gravest = Math.min(
      group.gravest,
      SEVERITIES.indexOf(isConvention(rule) ? 'info' : severity),
    );
    files.set(uri, group);
  }
  for (const group of files.values()) group.findings.sort(byPosition);
  return [...files.values()].sort((a, b) => a.gravest - b.gravest || (a.uri < b.uri ? -1 : 1));
}

function byPosition({ range: a }: Finding, { range: b }: Finding): number {
  return a.start.line - b.start.line || a.start.character - b.start.character;
}

/** Keeps the findings whose message, rule, model or path holds every word of `filter`. */
export function matching(findings: readonly Finding[], filter: string): readonly Finding[] {
  const words = filter.toLowerCase().split(/\s+/).filter(Boolean);
  if (words.length === 0) return findings;
  return findings.filter(({ message, rule, model, path }) => {
    const text = `${message} ${rule} ${model} ${path}`.toLowerCase();
    return words.every((word) => text.includes(word));
  });
}

export interface ExcerptLine {
  /** Counted from 1. */
  readonly number: number;
  readonly before: string;
  readonly marked: string;
  readonly after: string;
}

/** Splits each line around the finding's range, and drops the indentation that all share. */
export function excerptLines({ excerpt, range }: Finding): ExcerptLine[] {
  const indentOf = (line: string) => line.length - line.trimStart().length;
  const shared = Math.min(...excerpt.filter((line) => line.trim() !== '').map(indentOf));
  return excerpt.map((text, index) => {
    const line = range.start.line + index;
    const start = Math.max(indentOf(text), index === 0 ? range.start.character : 0);
    const end = Math.max(start, line === range.end.line ? range.end.character : text.length);
    return {
      number: line + 1,
      before: text.slice(shared, start),
      marked: text.slice(start, end),
      after: text.slice(end),
    };
  });
}

export function splitPath(path: string): { readonly folder: string; readonly name: string } {
  const slash = path.lastIndexOf('/');
  return { folder: path.slice(0, Math.max(slash, 0)), name: path.slice(slash + 1) };
}
