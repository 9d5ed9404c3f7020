import type { ClientCapabilities, Connection, ServerCapabilities } from 'vscode-languageserver';
import { completions, resolveCompletion, TRIGGER_CHARACTERS } from './features/completion';
import { cursorOf } from './features/cursor';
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

  connection.onHover((params) => {
    const cursor = cursorOf(session(), params);
    return cursor ? hover(cursor, preferredKind(offered()?.hover?.contentFormat)) : null;
  });
  connection.onDefinition((params) => {
    const cursor = cursorOf(session(), params);
    const links = cursor ? definitions(cursor) : [];
    if (offered()?.definition?.linkSupport) return links;
    return links.map((link) => ({ uri: link.targetUri, range: link.targetRange }));
  });
  connection.onReferences((params) => {
    const cursor = cursorOf(session(), params);
    return cursor ? references(cursor, params.context.includeDeclaration) : [];
  });
  connection.onCompletion((params) => {
    const cursor = cursorOf(session(), params);
    return cursor ? completions(cursor, documentationKind()) : [];
  });
  connection.onCompletionResolve((item) =>
    resolveCompletion(session().workspace, item, documentationKind()),
  );
  connection.onCodeLens(({ textDocument: { uri } }) => {
    const { settings, settled } = session();
    const models = settings.codeLens ? modelsIn(uri) : [];
    return models.map((model) => modelLens(model, uri, { settled, named: models.length > 1 }));
  });
  connection.languages.inlayHint.on(({ textDocument: { uri }, range }) =>
    session().settings.inlayHints ? modelsIn(uri).flatMap((model) => hints.in(model, range)) : [],
  );
}
