import type { ReportColumn, ReportPlace } from '../../../shared/src/report';
import { relativePath as pathFrom } from '../project/paths';
import type { Place } from '../text/span';
import type { Analysis } from './analysis';
import type { CoverageGap } from './coverage';
import type { ColumnName } from './lineage/lineage';

/** Relative to the project's folder, with `/`. */
export function relativePath({ project }: Analysis, file: string): string {
  return pathFrom(project.root, file);
}

/** Lines and columns count from 1. */
export function reportPlace(analysis: Analysis, { file, start, end }: Place): ReportPlace {
  const at = (offset: number) => {
    const { line, character } = analysis.lines(file).positionAt(offset);
    return { line: line + 1, column: character + 1 };
  };
  return { path: relativePath(analysis, file), range: { start: at(start), end: at(end) } };
}

export function reportColumn({ relation, column }: ColumnName): ReportColumn {
  return { relation, column };
}

export function reportedGap(analysis: Analysis, { file, status, reason, span }: CoverageGap) {
  const range = span && reportPlace(analysis, { ...span, file }).range;
  return { path: relativePath(analysis, file), status, reason, ...(range && { range }) };
}
