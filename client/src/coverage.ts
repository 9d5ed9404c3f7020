import { counted } from '../../shared/src/counted';
import type { ProjectStatus } from '../../shared/src/protocol';

export type Coverage = Pick<ProjectStatus, 'models' | 'read' | 'partial' | 'unread' | 'pending'>;

export function coverageOf(projects: readonly ProjectStatus[]): Coverage {
  const sum = (key: keyof Coverage) => projects.reduce((total, each) => total + each[key], 0);
  return {
    models: sum('models'),
    read: sum('read'),
    partial: sum('partial'),
    unread: sum('unread'),
    pending: sum('pending'),
  };
}

/** "4 of 5 models read" */
export function describeRead({ read, models }: Coverage): string {
  return `${read.toLocaleString('en')} of ${counted(models, 'model')} read`;
}

/** "4 of 6 models read, 1 in part, 1 unread" */
export function describeCoverage(coverage: Coverage): string {
  const rest = [
    [coverage.partial, 'in part'],
    [coverage.unread, 'unread'],
    [coverage.pending, 'to go'],
  ] as const;
  return [
    describeRead(coverage),
    ...rest.flatMap(([count, word]) => (count > 0 ? `${count.toLocaleString('en')} ${word}` : [])),
  ].join(', ');
}
