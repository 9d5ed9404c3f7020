import type {
  CancellationToken,
  ClientCapabilities,
  Connection,
  ServerCapabilities,
  TextDocumentPositionParams,
} from 'vscode-languageserver';
import { completions, resolveCompletion, TRIGGER_CHARACTERS } from './features/completion';
import { cursorOf, type Cursor } from './features/cursor';
import { InlayHints } from './features/hints';
import { hover } from './features/hover';
import { modelLens } from './features/lens';
import { preferredKind } from './features/markup';
import { definitions, references } from './features/navigation';
import type { Session } from './session';
import { fileOf } from './uris';

/** What the server offers for reading and moving through a project. */
export const FEATURE_CAPABILITIES: ServerCapabilities = {
  hoverProvider: true,
  definitionProvider: true,
  referencesProvider: true,
  completionProvider: { triggerCharacters: TRIGGER_CHARACTERS, resolveProvider: true },
  codeLensProvider: { resolveProvider: false },
  inlayHintProvider: true,
};

export function registerFeatures(
  connection: Connection,
  session: () => Session,
  client: () => ClientCapabilities,
): void {
  const offered = () => client().textDocument;
  const documentationKind = () =>
    preferredKind(offered()?.completion?.completionItem?.documentationFormat);
  const modelsIn = (uri: string) =>
    session()
      .workspace.nodesIn(fileOf(uri) ?? '')
      .filter(({ node }) => node.language === 'sql');
  const hints = new InlayHints();

  const atCursor = <Result>(
    params: TextDocumentPositionParams,
    token: CancellationToken,
    answer: (cursor: Cursor | undefined) => Result,
    more?: Iterable<void>,
  ) =>
    session().whenReady(
      { uri: params.textDocument.uri, token, at: true },
      () => answer(cursorOf(session(), params)),
      more,
    );

  connection.onHover((params, token) =>
    atCursor(params, token, (cursor) =>
      cursor ? hover(cursor, preferredKind(offered()?.hover?.contentFormat)) : null,
    ),
  );
  connection.onDefinition(async (params, token) => {
    const links = await atCursor(params, token, (cursor) => (cursor ? definitions(cursor) : []));
    if (offered()?.definition?.linkSupport) return links;
    return links.map((link) => ({ uri: link.targetUri, range: link.targetRange }));
  });
  connection.onReferences((params, token) =>
    atCursor(
      params,
      token,
      (cursor) => (cursor ? references(cursor, params.context.includeDeclaration) : []),
      prepareReaders(cursorOf(session(), params)),
    ),
  );
  connection.onCompletion((params, token) =>
    atCursor(params, token, (cursor) => (cursor ? completions(cursor, documentationKind()) : [])),
  );
  connection.onCompletionResolve((item) =>
    resolveCompletion(session().workspace, item, documentationKind()),
  );
  connection.onCodeLens(({ textDocument: { uri } }, token) => {
    if (!session().settings.codeLens) return [];
    return session().whenReady({ uri, token }, () =>
      modelsIn(uri).map((model, _, { length }) =>
        modelLens(model, uri, {
          downstream: session().passes.downstream(model),
          named: length > 1,
        }),
      ),
    );
  });
  connection.languages.inlayHint.on(({ textDocument: { uri }, range }, token) => {
    if (!session().settings.inlayHints) return [];
    return session().whenReady({ uri, token }, () =>
      modelsIn(uri).flatMap((model) => hints.in(model, range)),
    );
  });
}

/** Analyses in steps the nodes that rest on those of a file. */
function* prepareReaders(cursor: Cursor | undefined): Generator<void> {
  if (!cursor) return;
  const { analysis, file } = cursor;
  yield* analysis.project.prepare();
  for (const { id } of analysis.project.nodesIn(file))
    for (const reader of analysis.graph.descendants(id)) yield* analysis.prepare(reader);
}
