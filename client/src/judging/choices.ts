import * as vscode from 'vscode';
import { counted } from '../../../shared/src/counted';
import type { JudgePlan, JudgeScope } from '../../../shared/src/judge-requests';
import { projectOf } from '../navigation';
import { withoutIcons } from '../plain-text';
import { sourceOf } from '../rendered-sql';
import type { Server } from '../server';

/** The open model, or a project. `argument` is what the command was given. */
export async function chooseScope(
  server: Server,
  argument: unknown,
  title: string,
): Promise<JudgeScope | undefined> {
  const projects = server.projects.filter(({ fault }) => !fault);
  if (projects.length === 0) throw new Error('No dbt project is open, or none can be read.');
  if (typeof argument === 'string') return { project: argument };
  const file =
    argument instanceof vscode.Uri ? argument : vscode.window.activeTextEditor?.document.uri;
  const uri = file && sourceOf(file).toString();
  const project = uri && projectOf(projects, uri);
  const model = project ? await server.request('contract', { uri }) : null;
  const items = projects.map(({ name, root, models }): ScopeItem => ({
    label: `$(folder) ${withoutIcons(name)}`,
    description: `The whole project: ${counted(models, 'model')}`,
    scope: { project: root },
  }));
  if (project && model) {
    const label = `$(table) ${withoutIcons(model.name)}`;
    items.unshift({ label, description: 'The open model', scope: { project, uri } });
  }
  if (items.length === 1) return items[0]?.scope;
  return (await vscode.window.showQuickPick(items, { title, placeHolder: 'Ask about' }))?.scope;
}

interface ScopeItem extends vscode.QuickPickItem {
  readonly scope: JudgeScope;
}

export async function chooseFamilies(
  { families }: JudgePlan,
  title: string,
): Promise<string[] | undefined> {
  const groups = [
    { heading: 'findings rest on these', restedOn: true },
    { heading: 'no finding rests on these', restedOn: false },
  ];
  const items = groups.flatMap(({ heading, restedOn }): vscode.QuickPickItem[] => [
    { label: heading, kind: vscode.QuickPickItemKind.Separator },
    ...families
      .filter((family) => family.restedOn === restedOn)
      .map(({ name, summary, questions, provisional }) => ({
        label: name,
        description: provisional
          ? `${counted(questions, 'question')}; more may follow from other answers`
          : questions > 0
            ? counted(questions, 'question')
            : 'nothing new to ask',
        detail: summary,
        picked: questions > 0 || provisional,
      })),
  ]);
  const picked = await vscode.window.showQuickPick(items, {
    title,
    placeHolder: 'Which families of questions?',
    canPickMany: true,
  });
  return picked?.length ? picked.map(({ label }) => label) : undefined;
}
