import path from 'node:path';
import { findProjects } from '../../server/src/project/discover';
import { Analysis } from '../../server/src/workspace/analysis';
import { canonicalPath, disk } from '../../server/src/workspace/files/disk';
import { FileHost } from '../../server/src/workspace/files/disk-host';

/** A project as a fresh clone has it: whatever dbt has left in `target/` is hidden. */
export function openFresh(root: string, now = Date.now()): Analysis {
  const isArtifact = (file: string) => /\/(manifest|catalog)\.json$/.test(file);
  const host = new FileHost({
    list: disk.list,
    read: (file) => (isArtifact(file) ? undefined : disk.read(file)),
    readStart: (file) => (isArtifact(file) ? undefined : disk.readStart(file)),
  });
  return new Analysis(canonicalPath(root), host, { now });
}

/** One at a time, so that each can be let go before the next. A folder that is a project is just that. */
export function* projectsUnder(
  folders: readonly string[],
): Generator<{ name: string; analysis: Analysis }> {
  for (const folder of folders.map((each) => canonicalPath(each))) {
    const found = findProjects([folder], new FileHost(disk));
    for (const root of found.includes(folder) ? [folder] : found) {
      const analysis = openFresh(root);
      const fault = analysis.project.fatalFault();
      if (fault) console.error(`${fault.file}: ${fault.message}`);
      else yield { name: path.relative('.', root), analysis };
    }
  }
}
