import type { TextDocumentPositionParams } from 'vscode-languageserver';
import type { Lines } from '../../text/lines';
import type { Analysis } from '../../workspace/analysis';
import type { Session } from '../session';
import { fileOf } from '../uris';

export interface Cursor {
  readonly analysis: Analysis;
  readonly file: string;
  readonly lines: Lines;
  readonly offset: number;
}

/** Undefined in a file that no project reads. */
export function cursorOf(
  { workspace }: Session,
  { textDocument, position }: TextDocumentPositionParams,
): Cursor | undefined {
  const file = fileOf(textDocument.uri);
  if (file === undefined) return undefined;
  const analysis = (workspace.nodesIn(file)[0] ?? workspace.around(file)[0])?.analysis;
  if (!analysis) return undefined;
  const lines = analysis.lines(file);
  return { analysis, file, lines, offset: lines.offsetAt(position) };
}
