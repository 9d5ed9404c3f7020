import path from 'node:path';
import type { FolderEntry } from '../../server/src/project/host';
import type { Node } from '../../server/src/project/node';
import { EXAMPLE_PROJECT } from '../../server/src/rules/example-project';
import { Analysis, type AnalysisOptions } from '../../server/src/workspace/analysis';
import { Comparison } from '../../server/src/workspace/comparison/comparison';
import type { Files } from '../../server/src/workspace/files/disk';
import { FileHost } from '../../server/src/workspace/files/disk-host';
import { Findings, type Finding } from '../../server/src/workspace/findings/findings';
import { checkWholeProject } from '../../server/src/workspace/findings/project-checks';

export const ROOT = '/project';

export interface TestProject {
  readonly analysis: Analysis;
  readonly findings: Findings;
  /** The model, seed or snapshot of that name. */
  readonly node: (name: string) => Node;
}

export interface TestOptions extends Partial<AnalysisOptions> {
  /** The profile's `type`, which sets the dialect and the default incremental strategy. */
  readonly adapter?: string | undefined;
}

/** The example project with these files laid over it, in memory. Paths are relative. */
export function projectWith(
  files: Readonly<Record<string, string>>,
  { adapter, ...options }: TestOptions = {},
): TestProject {
  const profile = adapter && {
    'profiles.yml': `store:\n  target: local\n  outputs:\n    local: { type: ${adapter} }\n`,
  };
  const host = new FileHost(memoryFiles({ ...EXAMPLE_PROJECT, ...profile, ...files }));
  const analysis = new Analysis(ROOT, host, { now: Date.UTC(2026, 0, 15), ...options });
  return {
    analysis,
    findings: new Findings(analysis),
    node(name) {
      const found = analysis.project.nodes().find((node) => node.name === name);
      if (!found) throw new Error(`the project has no node named ${name}`);
      return found;
    },
  };
}

/** What `check` would find, suppressed or not. */
export function allFindings(
  { analysis, findings }: TestProject,
  baseline?: TestProject,
): Finding[] {
  const comparison = baseline && new Comparison(analysis, baseline.analysis);
  return [
    ...analysis.checked().flatMap(({ id }) => findings.of(id)),
    ...checkWholeProject(findings, comparison).findings,
  ];
}

export function memoryFiles(files: Readonly<Record<string, string>>, root = ROOT): Files {
  const texts = new Map<string, string>();
  const folders = new Map<string, Map<string, FolderEntry>>();
  for (const [relative, text] of Object.entries(files)) {
    const file = path.posix.join(root, relative);
    texts.set(file, text);
    for (let entry = file; entry !== '/'; entry = path.posix.dirname(entry)) {
      const { dir, base: name } = path.posix.parse(entry);
      const entries = folders.get(dir) ?? new Map<string, FolderEntry>();
      folders.set(dir, entries.set(name, { name, kind: entry === file ? 'file' : 'folder' }));
    }
  }
  const read = (file: string) => {
    const text = texts.get(file);
    return text === undefined ? undefined : { text };
  };
  return {
    read,
    readStart: read,
    list: (folder) =>
      [...(folders.get(folder)?.values() ?? [])].sort((a, b) => (a.name < b.name ? -1 : 1)),
  };
}
