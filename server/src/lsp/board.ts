import type { Finding as Listed } from '../../../shared/src/protocol';
import type { Lines } from '../text/lines';
import type { Span } from '../text/span';
import type { Analysis } from '../workspace/analysis';
import type { Finding } from '../workspace/findings/findings';
import { relativePath } from '../workspace/reported';
import { locationOf, rangeOf, shifted } from './ranges';
import { uriOf } from './uris';

/** A finding as the editor shows it, which may be older than the text under it. */
export interface Posted {
  readonly finding: Finding;
  readonly analysis: Analysis;
  readonly listed: Listed;
  readonly span: Span;
  readonly lines: Lines;
}

const MAX_EXCERPT_LINES = 4;
const MAX_EXCERPT_WIDTH = 400;

/** The findings on show, by file and by owner: the node, or the comparison, that raised them. */
export class Board {
  private readonly files = new Map<string, Map<string, readonly Posted[]>>();
  private readonly owners = new Map<string, Set<string>>();
  private readonly touched = new Set<string>();

  in(file: string): Posted[] {
    return [...(this.files.get(file)?.values() ?? [])].flat();
  }

  all(): Posted[] {
    return [...this.files.keys()].flatMap((file) => this.in(file));
  }

  /** The finding that a client means. The error is fit to show. */
  find(analysis: Analysis, id: string): Posted {
    const found = this.all().find((each) => each.analysis === analysis && each.finding.id === id);
    if (!found) throw new Error('That finding is gone: its SQL has changed.');
    return found;
  }

  /** Replaces an owner's findings, or just those in the files that are wanted. */
  post(
    owner: string,
    analysis: Analysis,
    findings: readonly Finding[],
    isWanted: (file: string) => boolean = () => true,
  ): void {
    const files = new Set([
      ...(this.owners.get(owner) ?? []),
      ...findings.map(({ place }) => place.file),
    ]);
    for (const file of files) {
      if (!isWanted(file)) continue;
      this.set(
        file,
        owner,
        findings
          .filter(({ place }) => place.file === file)
          .map((finding) => posted(finding, analysis)),
      );
    }
  }

  /** Takes down the findings of every other owner. */
  keepOnly(owners: ReadonlySet<string>): void {
    for (const [owner, files] of this.owners) {
      if (!owners.has(owner)) for (const file of files) this.set(file, owner, []);
    }
  }

  /** Moves a file's findings with its text. */
  follow(file: string, lines: Lines): void {
    for (const [owner, all] of this.files.get(file) ?? []) {
      if (all.every((each) => each.lines.text === lines.text)) continue;
      const moved = all.flatMap((each) => {
        const span = shifted(each.span, each.lines.text, lines.text);
        return span
          ? [{ ...each, span, lines, listed: { ...each.listed, ...shown(lines, span) } }]
          : [];
      });
      this.set(file, owner, moved);
    }
  }

  /** Shows a new verdict on a finding, which stays where it is even if its file is half typed. */
  rejudge(old: Finding, finding: Finding): void {
    const { file } = old.place;
    for (const [owner, all] of this.files.get(file) ?? []) {
      const revised = all.map((each) =>
        each.finding === old
          ? { ...each, finding, listed: { ...each.listed, ...judgement(finding) } }
          : each,
      );
      this.set(file, owner, revised);
    }
  }

  /** The files whose findings may have changed since this was last asked. */
  takeTouched(): string[] {
    const files = [...this.touched];
    this.touched.clear();
    return files;
  }

  private set(file: string, owner: string, all: readonly Posted[]): void {
    const byOwner = this.files.get(file) ?? new Map<string, readonly Posted[]>();
    const files = this.owners.get(owner) ?? new Set();
    this.touched.add(file);
    if (all.length > 0) {
      this.files.set(file, byOwner.set(owner, all));
      this.owners.set(owner, files.add(file));
      return;
    }
    if (byOwner.delete(owner) && byOwner.size === 0) this.files.delete(file);
    if (files.delete(file) && files.size === 0) this.owners.delete(owner);
  }
}

function posted(finding: Finding, analysis: Analysis): Posted {
  const { id, rule, severity, node, place, message, related } = finding;
  const lines = analysis.lines(place.file);
  const listed: Listed = {
    project: uriOf(analysis.project.root),
    id,
    rule,
    severity,
    model: node.label,
    uri: uriOf(place.file),
    path: relativePath(analysis, place.file),
    ...shown(lines, place),
    message,
    related: related.map((each) => ({
      message: each.message,
      path: relativePath(analysis, each.place.file),
      location: locationOf(analysis, each.place),
    })),
    ...judgement(finding),
  };
  return { finding, analysis, listed, span: place, lines };
}

function judgement({ suppressedBy, verdict }: Finding): Pick<Listed, 'suppressedBy' | 'verdict'> {
  return {
    suppressedBy,
    verdict: verdict && {
      value: verdict.verdict,
      by: verdict.by,
      at: verdict.at,
      note: verdict.note,
    },
  };
}

function shown(lines: Lines, span: Span): Pick<Listed, 'range' | 'excerpt'> {
  const range = rangeOf(lines, span);
  const length = Math.min(range.end.line - range.start.line + 1, MAX_EXCERPT_LINES);
  return {
    range,
    excerpt: Array.from({ length }, (_, index) =>
      lines.line(range.start.line + index).slice(0, MAX_EXCERPT_WIDTH),
    ),
  };
}
