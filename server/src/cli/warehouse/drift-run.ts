import fs from 'node:fs';
import path from 'node:path';
import { counted } from '../../../../shared/src/counted';
import type { DriftReport } from '../../../../shared/src/drift-report';
import { listed } from '../../facts/evidence';
import { projectAround } from '../../project/discover';
import { isProfile, profileText } from '../../warehouse/drift/profile';
import type { ReadOptions } from '../../warehouse/drift/reading';
import { driftReport } from '../../warehouse/drift/report';
import { readSnapshot } from '../../warehouse/drift/snapshot';
import { likelySubjects, namedSubject } from '../../warehouse/drift/subject';
import { canonicalPath, disk } from '../../workspace/files/disk';
import { createDiskHost } from '../../workspace/files/disk-host';
import { driftText } from './drift-text';
import { EXIT, Refusal } from '../exit';
import { writeGenerated } from '../generated';
import { openFromFlags, warnOfBrokenFiles, type Opened, type ProjectFlags } from '../open';
import { isGated, type SeverityGate } from '../check/report';
import { print, printJson, warn } from '../terminal';

interface DriftFlags extends ProjectFlags, ReadOptions {
  readonly model?: string;
  readonly failOn?: SeverityGate;
  readonly fail: boolean;
}

interface ProfileFlags extends ReadOptions {
  readonly out?: string;
  readonly members: boolean;
}

export async function runDrift(
  earlier: string,
  later: string,
  dir: string | undefined,
  flags: DriftFlags,
): Promise<void> {
  const opened = projectFor(later, dir, flags);
  const analysis = opened?.analysis;
  const report = await reportOn(earlier, later, opened, flags);
  if (flags.format === 'json') printJson(report);
  else print(driftText(report, analysis));
  const gate = flags.failOn ?? analysis?.project.settings().fail_on ?? 'error';
  if (flags.fail && report.findings.some(({ severity }) => isGated(severity, gate)))
    process.exitCode = EXIT.gated;
}

export async function runProfile(file: string, flags: ProfileFlags): Promise<void> {
  const { out } = flags;
  if (out !== undefined) refuseOtherFile(out);
  const { profile, warnings } = await readSnapshot(file, flags);
  for (const warning of warnings) warn(warning);
  const columns = profile.columns.map((column) =>
    flags.members ? column : { ...column, members: undefined },
  );
  const text = profileText({ ...profile, columns });
  if (out === undefined) {
    process.stdout.write(text);
    return;
  }
  writeGenerated(out, text);
  warn(`wrote the profile of ${counted(profile.rows, 'row')} to ${out}.`);
}

async function reportOn(
  earlier: string,
  later: string,
  opened: Opened | undefined,
  flags: DriftFlags,
): Promise<DriftReport> {
  const analysis = opened?.analysis;
  const named =
    analysis && flags.model !== undefined ? namedSubject(analysis, flags.model) : undefined;
  const before = await readSnapshot(earlier, flags);
  const after = await readSnapshot(later, flags);
  if (!opened || !analysis) return driftReport(before, after);
  warnOfBrokenFiles(analysis);
  const likely = named ? [named] : likelySubjects(analysis, [before, after]);
  const [node, rival] = likely;
  const readers = new Set(opened.nodes.map(({ id }) => id));
  if (node && !rival) return driftReport(before, after, { analysis, node, readers });
  const alone = driftReport(before, after);
  const doubt = rival
    ? `The snapshots may be of ${listed(likely.map(({ label }) => label))}`
    : "The snapshots' names match no source, seed or model";
  const message = `${doubt}, so no CASE was searched. Give --model.`;
  return { ...alone, notes: [...alone.notes, { column: null, message }] };
}

/** A project is needed only where a flag speaks of one. */
function projectFor(file: string, dir: string | undefined, flags: DriftFlags): Opened | undefined {
  if ((dir ?? flags.manifest) !== undefined) return openFromFlags(dir, flags);
  const host = createDiskHost();
  const [root] = ['.', path.dirname(file)].flatMap(
    (folder) => projectAround(canonicalPath(folder), host) ?? [],
  );
  const isWanted = (root ?? flags.model ?? flags.select) !== undefined;
  return isWanted ? openFromFlags(root, flags) : undefined;
}

function refuseOtherFile(file: string): void {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && stats.size === 0)) return;
  if (!stats.isFile() || !isProfile(disk.readStart(canonicalPath(file))?.text ?? ''))
    throw new Refusal(`--out will not overwrite ${file}, which is not a profile.`);
}
