import {
  CodeActionKind,
  type ClientCapabilities,
  type CodeAction,
  type CodeActionParams,
} from 'vscode-languageserver';
import { addTest } from '../workspace/test-gaps/add-test';
import { testGapsOf } from '../workspace/test-gaps/gaps';
import { testOf } from '../workspace/test-gaps/ranking';
import { canCreateFiles, wantsQuickFixes, workspaceEdit } from './quick-fixes';
import type { Session } from './session';
import { fileOf, uriOf } from './uris';

/** Offers to add a missing test: all of a model's on its first line, and a join's on that join. */
export function testGapActions(
  { workspace }: Pick<Session, 'workspace'>,
  { textDocument: { uri }, range, context }: CodeActionParams,
  client: ClientCapabilities,
): CodeAction[] {
  const file = fileOf(uri);
  if (file === undefined || !wantsQuickFixes(context)) return [];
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
      if (!added || (added.creates && !canCreateFiles(client))) return [];
      const { file: home, edit, creates } = added;
      return {
        title: `Test that ${gap.tested.label} is unique on ${gap.columns.join(', ')}`,
        kind: CodeActionKind.QuickFix,
        edit: workspaceEdit(uriOf(home), analysis.lines(home), { edits: [edit], creates }),
      };
    });
  });
}
