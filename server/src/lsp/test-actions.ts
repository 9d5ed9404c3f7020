import {
  CodeActionKind,
  type CodeAction,
  type CodeActionParams,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { Analysis } from '../workspace/analysis';
import { addTest, type TestEdit } from '../workspace/test-gaps/add-test';
import { testGapsOf } from '../workspace/test-gaps/gaps';
import { testOf } from '../workspace/test-gaps/ranking';
import { rangeOf } from './ranges';
import type { Session } from './session';
import { fileOf, uriOf } from './uris';

/** Offers to add a missing test: all of a model's on its first line, and a join's on that join. */
export function testGapActions(
  { workspace }: Pick<Session, 'workspace'>,
  { textDocument: { uri }, range, context }: CodeActionParams,
): CodeAction[] {
  const file = fileOf(uri);
  if (file === undefined || context.only?.includes(CodeActionKind.QuickFix) === false) return [];
  return workspace.nodesIn(file).flatMap(({ analysis, node }) => {
    if (!node.own || node.language !== 'sql') return [];
    const lines = analysis.lines(file);
    const touched = testGapsOf(node, analysis).filter(
      ({ place }) =>
        range.start.line === 0 ||
        (lines.lineAt(place.start) <= range.end.line &&
          range.start.line <= lines.lineAt(place.end)),
    );
    return [...new Map(touched.map((gap) => [testOf(gap), gap])).values()].flatMap((gap) => {
      const added = addTest(gap, analysis);
      if (!added) return [];
      return {
        title: `Test that ${gap.tested.label} is unique on ${gap.columns.join(', ')}`,
        kind: CodeActionKind.QuickFix,
        edit: workspaceEdit(added, analysis),
      };
    });
  });
}

function workspaceEdit({ file, edit, creates }: TestEdit, analysis: Analysis): WorkspaceEdit {
  const uri = uriOf(file);
  const edits = [{ range: rangeOf(analysis.lines(file), edit), newText: edit.text }];
  if (!creates) return { changes: { [uri]: edits } };
  return {
    documentChanges: [
      { kind: 'create', uri },
      { textDocument: { uri, version: null }, edits },
    ],
  };
}
