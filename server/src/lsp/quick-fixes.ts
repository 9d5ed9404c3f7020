import {
  CodeActionKind,
  type ClientCapabilities,
  type CodeActionContext,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { Edit } from '../text/edit';
import type { Lines } from '../text/lines';
import { rangeOf } from './ranges';

export function wantsQuickFixes({ only }: CodeActionContext): boolean {
  return only?.some((kind) => CodeActionKind.QuickFix.startsWith(kind)) ?? true;
}

/** An edit that makes a file is of no use to a client that cannot. */
export function canCreateFiles({ workspace }: ClientCapabilities): boolean {
  return workspace?.workspaceEdit?.resourceOperations?.includes('create') ?? false;
}

/** Edits to one file, which is made first if `creates`. */
export function workspaceEdit(
  uri: string,
  lines: Lines,
  { edits, creates = false }: { readonly edits: readonly Edit[]; readonly creates?: boolean },
): WorkspaceEdit {
  const written = edits.map((edit): TextEdit => ({
    range: rangeOf(lines, edit),
    newText: edit.text,
  }));
  if (!creates) return { changes: { [uri]: written } };
  return {
    documentChanges: [
      { kind: 'create', uri },
      { textDocument: { uri, version: null }, edits: written },
    ],
  };
}
