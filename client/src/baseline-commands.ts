import * as vscode from 'vscode';
import { counted } from '../../shared/src/counted';
import type { GitRef, ProjectChanges } from '../../shared/src/contract-changes';
import { STARTS_GIT } from '../../shared/src/trust';
import { ACCEPT_COMMAND, CHANGES_COMMAND, COMPARE_COMMAND, USE_SNAPSHOT_COMMAND } from './commands';
import { showError } from './notices';
import { withoutIcons } from './plain-text';
import type { Server } from './server';
import { isAllowed } from './trust';

/** The commands that choose what a project's contracts are compared with. */
export function registerBaselineCommands(server: Server): vscode.Disposable {
  const register = (id: string, run: (project: ProjectChanges) => Promise<unknown>) =>
    vscode.commands.registerCommand(id, async (root: unknown) => {
      try {
        const project = await chooseProject(server, root);
        if (project) await run(project);
      } catch (error) {
        showError(error);
      }
    });
  return vscode.Disposable.from(
    register(ACCEPT_COMMAND, (project) => accept(server, project)),
    register(COMPARE_COMMAND, (project) => compare(server, project)),
    register(USE_SNAPSHOT_COMMAND, ({ root }) => server.request('compareWith', { project: root })),
  );
}

/** Long enough to be read in the status bar. */
const NOTE_MS = 4000;

async function accept(server: Server, { root, causes }: ProjectChanges): Promise<void> {
  await server.request('acceptSnapshot', { project: root });
  const { length } = causes.flatMap(({ changes }) => changes);
  const note = length > 0 ? `Accepted ${counted(length, 'change')}` : 'Snapshot taken';
  vscode.window.setStatusBarMessage(`$(check-all) ${note}`, NOTE_MS);
}

async function compare(server: Server, project: ProjectChanges): Promise<void> {
  if (!isAllowed(STARTS_GIT)) return;
  const picked = await pickRef(await server.request('refs', { project: project.root }), project);
  if (!picked) return;
  await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Reading the baseline' },
    () => server.request('compareWith', { project: project.root, ref: picked.ref }),
  );
  await vscode.commands.executeCommand(CHANGES_COMMAND);
}

interface RefItem extends vscode.QuickPickItem {
  /** Undefined for the snapshot. */
  readonly ref?: string;
}

const REF_KINDS = [
  { kind: 'branch', heading: 'branches', icon: 'git-branch' },
  { kind: 'remote', heading: 'remote branches', icon: 'cloud' },
  { kind: 'tag', heading: 'tags', icon: 'tag' },
] as const;

function pickRef(refs: readonly GitRef[], { baseline }: ProjectChanges) {
  const snapshot = { label: '$(history) Snapshot', description: 'Stop comparing with a branch' };
  const listed: RefItem[] = [
    ...(baseline.kind === 'ref' ? [snapshot] : []),
    { label: '$(git-commit) HEAD', description: 'The last commit', ref: 'HEAD' },
    ...REF_KINDS.flatMap(({ kind, heading, icon }) => [
      { label: heading, kind: vscode.QuickPickItemKind.Separator },
      ...refs
        .filter((ref) => ref.kind === kind)
        .map(({ name, subject }) => ({
          label: `$(${icon}) ${withoutIcons(name)}`,
          description: withoutIcons(subject),
          ref: name,
        })),
    ]),
  ];
  const pick = vscode.window.createQuickPick<RefItem>();
  pick.title = 'Compare Contracts With';
  pick.placeholder = 'Pick a ref, or type one: HEAD~3, or main... for where this branch left main';
  pick.items = listed;
  pick.onDidChangeValue((value) => {
    const ref = value.trim();
    // Were the text its label, it would match best, and Enter would pick `ma` over `main`.
    const typed = {
      label: 'Use what I typed',
      description: withoutIcons(ref),
      ref,
      alwaysShow: true,
    };
    pick.items =
      ref === '' || listed.some((item) => item.ref === ref) ? listed : [...listed, typed];
  });
  return new Promise<RefItem | undefined>((resolve) => {
    pick.onDidAccept(() => {
      resolve(pick.selectedItems[0]);
      pick.hide();
    });
    pick.onDidHide(() => {
      resolve(undefined);
      pick.dispose();
    });
    pick.show();
  });
}

async function chooseProject(server: Server, root: unknown): Promise<ProjectChanges | undefined> {
  const { projects } = await server.request('changes', {});
  if (projects.length === 0) throw new Error('No dbt project is open.');
  const named = projects.length === 1 ? projects[0] : projects.find((each) => each.root === root);
  if (named) return named;
  const items = projects.map((project) => ({
    label: withoutIcons(project.name),
    description: withoutIcons(vscode.workspace.asRelativePath(vscode.Uri.parse(project.root))),
    project,
  }));
  return (await vscode.window.showQuickPick(items, { placeHolder: 'Which project?' }))?.project;
}
