import * as vscode from 'vscode';
import type { ProjectStatus, Range } from '../../shared/src/protocol';
import { coverageOf, describeCoverage } from './coverage';
import { isActiveFile, openFile } from './navigation';
import { withoutIcons } from './plain-text';
import type { Server } from './server';

interface GapItem extends vscode.QuickPickItem {
  readonly place?: { readonly uri: string; readonly range?: Range };
}

/** Lists what could not be read, and opens the one that is picked. */
export async function showGaps({ phase, projects }: Server): Promise<void> {
  const items = projects.flatMap((project): GapItem[] => {
    const own = itemsOf(project);
    const heading = { label: withoutIcons(project.name), kind: vscode.QuickPickItemKind.Separator };
    return own.length > 0 && projects.length > 1 ? [heading, ...own] : own;
  });
  const coverage = describeCoverage(coverageOf(projects));
  if (items.length === 0) {
    const idle = phase === 'running' ? 'no dbt_project.yml in this workspace' : phase;
    void vscode.window.showInformationMessage(
      `Grainline: ${projects.length > 0 ? coverage : idle}.`,
    );
    return;
  }
  const picked = await vscode.window.showQuickPick(items, {
    title: `Grainline: ${coverage}`,
    placeHolder: 'Findings may be missing from these files. Pick one to go to the cause.',
    matchOnDetail: true,
  });
  if (picked?.place) await openFile(picked.place.uri, picked.place.range);
}

function itemsOf({ name, fault, gaps }: ProjectStatus): GapItem[] {
  if (fault) {
    const label = `$(error) ${withoutIcons(name)}`;
    return [{ label, detail: withoutIcons(fault.message), place: fault.location }];
  }
  return gaps
    .map((gap) => ({ gap, rank: isActiveFile(gap.uri) ? 0 : gap.status === 'unread' ? 1 : 2 }))
    .sort((a, b) => a.rank - b.rank)
    .map(({ gap }) => {
      const line = gap.range ? `:${gap.range.start.line + 1}` : '';
      const unread = gap.status === 'unread';
      return {
        label: `$(${unread ? 'warning' : 'info'}) ${withoutIcons(gap.path)}${line}`,
        description: unread ? 'unread' : 'read in part',
        detail: withoutIcons(gap.reason),
        place: gap,
      };
    });
}
