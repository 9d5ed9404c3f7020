import {
  createConnection,
  IPCMessageReader,
  IPCMessageWriter,
  TextDocuments,
  TextDocumentSyncKind,
  type ClientCapabilities,
  type Connection,
  type WorkspaceFolder,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import * as z from 'zod';
import { version } from '../../../package.json';
import {
  CLIENT_NOTIFICATIONS,
  editorSettingsSchema,
  SETTINGS_SECTION,
  trustSchema,
  type EditorSettings,
} from '../../../shared/src/protocol';
import { ACTION_CAPABILITIES, codeActions, registerCommands } from './actions';
import { registerChanges } from './change-requests';
import { registerContract } from './contract';
import { FEATURE_CAPABILITIES, registerFeatures } from './features';
import { registerJudging } from './judge-requests';
import { answer } from './requests';
import { listFindings, recordVerdict } from './review';
import { registerReview } from './review-requests';
import { Session } from './session';
import { tell } from './tell';
import { testGapActions } from './test-actions';
import { Trust } from './trust';
import { fileOf } from './uris';
import { WitnessActions } from './witness-actions';
import { WitnessDesk } from './witness-requests';

export function startServer(transport: 'stdio' | 'ipc'): void {
  const connection =
    transport === 'ipc'
      ? createConnection(new IPCMessageReader(process), new IPCMessageWriter(process))
      : createConnection(process.stdin, process.stdout);
  let started: Session | undefined;
  let client: ClientCapabilities = {};
  let folders: readonly string[] = [];
  const session = (): Session => {
    if (!started) throw new Error('The server has not been initialized.');
    return started;
  };

  const desk = new WitnessDesk(connection, session);
  const witnesses = new WitnessActions(connection, desk, () => client);

  connection.onInitialize((params) => {
    client = params.capabilities;
    const { rootUri } = params as { rootUri?: string | null };
    folders = filesOf(params.workspaceFolders ?? (rootUri ? [{ uri: rootUri, name: '' }] : []));
    const settings =
      settingsFrom(params.initializationOptions, connection) ?? editorSettingsSchema.parse({});
    const trust = new Trust(trustSchema.safeParse(params.initializationOptions).data?.trusted);
    started = new Session(connection, folders, settings, trust, () =>
      refreshAnnotations(connection, client),
    );
    return {
      serverInfo: { name: 'grainline', version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
        ...ACTION_CAPABILITIES,
        ...FEATURE_CAPABILITIES,
      },
    };
  });
  connection.onInitialized(() => {
    session().start();
    if (!client.workspace?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      folders = [
        ...folders.filter((folder) => !filesOf(removed).includes(folder)),
        ...filesOf(added),
      ];
      session().configure(session().settings, folders);
    });
  });
  connection.onDidChangeConfiguration(({ settings }: { settings: unknown }) => {
    const changed = settings ? settingsFrom(settings, connection) : undefined;
    if (changed) session().configure(changed);
  });
  connection.onNotification(CLIENT_NOTIFICATIONS.trust.method, (params: unknown) => {
    const { data } = trustSchema.safeParse(params);
    if (data) session().trust.set(data.trusted);
  });
  connection.onShutdown(async () => {
    await Promise.all([session().stop(), desk.close()]);
  });

  followDocuments(connection, session);
  connection.onCodeAction(async (params, token) => {
    const [actions, tests] = await session().whenReady(
      { uri: params.textDocument.uri, token, at: true },
      () =>
        [
          codeActions(session(), params, client, witnesses),
          testGapActions(session(), params, client),
        ] as const,
    );
    return [...(await actions), ...tests];
  });
  registerCommands(connection, session, witnesses);
  answer(connection, 'findings', () => listFindings(session()));
  answer(connection, 'verdict', (params) => recordVerdict(session(), params));

  registerReview(connection, session);
  registerJudging(connection, session);
  registerChanges(connection, session);
  registerContract(connection, session);
  registerFeatures(connection, session, () => client);
  connection.listen();
}

function followDocuments(connection: Connection, session: () => Session): void {
  const documents = new TextDocuments(TextDocument);
  const onFile =
    (act: (file: string, document: TextDocument) => void) =>
    ({ document }: { document: TextDocument }) => {
      const file = fileOf(document.uri);
      if (file !== undefined) act(file, document);
    };
  documents.onDidOpen(onFile((file) => session().opened(file)));
  // This also follows each opening.
  documents.onDidChangeContent(
    onFile((file, document) => session().edited(file, document.uri, document.getText())),
  );
  documents.onDidSave(onFile((file) => session().diskChanged([file])));
  documents.onDidClose(onFile((file) => session().closed(file)));
  documents.listen(connection);
}

/** Takes the settings with or without their section around them. Undefined if they are unsound. */
function settingsFrom(sent: unknown, connection: Connection): EditorSettings | undefined {
  const inSection = typeof sent === 'object' && sent !== null && SETTINGS_SECTION in sent;
  const parsed = editorSettingsSchema.safeParse((inSection ? sent[SETTINGS_SECTION] : sent) ?? {});
  if (parsed.success) return parsed.data;
  tell(
    connection,
    'Warning',
    `Grainline's settings were not applied. ${z.prettifyError(parsed.error)}`,
  );
  return undefined;
}

/** Lenses and hints in one file can rest on what was just learnt of others. */
function refreshAnnotations(connection: Connection, { workspace }: ClientCapabilities): void {
  const ignore = () => undefined;
  if (workspace?.codeLens?.refreshSupport)
    connection.sendRequest('workspace/codeLens/refresh').catch(ignore);
  if (workspace?.inlayHint?.refreshSupport) connection.languages.inlayHint.refresh().catch(ignore);
}

function filesOf(folders: readonly WorkspaceFolder[]): string[] {
  return folders.flatMap(({ uri }) => fileOf(uri) ?? []);
}
