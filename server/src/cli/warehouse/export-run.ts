import fs from 'node:fs';
import path from 'node:path';
import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { isWithin } from '../../project/paths';
import { seedCsv } from '../../warehouse/export/csv';
import { knowledgeOf } from '../../warehouse/export/knowledge';
import { EXPORTED, SCHEMA_FILE, schemaYaml } from '../../warehouse/export/schema';
import { STAMP_COLUMNS, type Seed } from '../../warehouse/export/seed';
import { seedFolders } from '../../warehouse/export/seed-folders';
import { isExported, SEEDS } from '../../warehouse/export/seeds';
import { stampOf } from '../../warehouse/export/stamp';
import type { Analysis } from '../../workspace/analysis';
import { canonicalPath, disk } from '../../workspace/files/disk';
import { relativePath } from '../../workspace/reported';
import { Refusal } from '../exit';
import { writeGenerated } from '../generated';
import {
  faultText,
  openFromFlags,
  requireCoverage,
  warnOfBrokenFiles,
  type ProjectFlags,
} from '../open';
import { checkProject, jsonReport } from '../check/report';
import { table } from '../table';
import { print, printable, printJson, warn } from '../terminal';

export interface ExportFlags extends ProjectFlags {
  readonly out?: string;
}

export function runExport(dir: string | undefined, flags: ExportFlags): void {
  const opened = openFromFlags(dir, flags);
  const { analysis, nodes } = opened;
  const { root } = analysis.project;
  const folders = seedFolders(analysis);
  const out = canonicalPath(flags.out ?? `${folders[0] ?? `${root}/seeds`}/grainline`);
  const fileOf = ({ name }: Seed) => `${out}/${name}.csv`;
  const schemaFile = `${out}/${SCHEMA_FILE}`;
  const isLoadable = folders.some((folder) => folder === out || isWithin(folder, out));

  refuseNonFolder(out);
  refuseForeign(schemaFile, (top) => top.includes(EXPORTED));
  for (const seed of SEEDS) refuseForeign(fileOf(seed), (top) => top.endsWith(HEADER_END));
  if (isLoadable) refuseNamesakes(analysis, out);
  const coverage = requireCoverage(opened);

  // A model may read these seeds, and must find them in the first export as in the second.
  const lacking = SEEDS.filter((seed) => !fs.existsSync(fileOf(seed)));
  writeGenerated(schemaFile, schemaYaml(SEEDS));
  for (const seed of lacking) writeGenerated(fileOf(seed), seedCsv(seed, []));
  if (isLoadable)
    for (const file of [schemaFile, ...lacking.map(fileOf)]) analysis.host.fileChanged(file);

  const checked = checkProject(opened);
  const labels = new Map(
    [...checked.findings, ...checked.suppressed].map(({ id, node }) => [id, node.label]),
  );
  const report = jsonReport(checked);
  const findings = [...report.findings, ...report.suppressed].map((finding) => ({
    ...finding,
    model: labels.get(finding.id) ?? finding.model,
  }));
  const { knowledge, faults } = knowledgeOf(analysis, nodes, findings);
  const stamp = stampOf(root, [schemaFile, ...SEEDS.map(fileOf)]);
  const seeds = SEEDS.map((seed) => {
    const rows = seed.rows(knowledge, stamp);
    writeGenerated(fileOf(seed), seedCsv(seed, rows));
    return { name: seed.name, path: relativePath(analysis, fileOf(seed)), rows: rows.length };
  });

  warnOfBrokenFiles(analysis);
  for (const fault of faults) warn(faultText(analysis, fault));
  if (coverage.read < coverage.models)
    warn(
      `${coverage.read} of ${coverage.models} models were read in full. grainline_inventory says why.`,
    );
  if (!isLoadable)
    warn(`${shown(out)} is not under the project's seed-paths, so dbt seed will not find it.`);
  const { commit = null, dirty = null } = stamp;
  if (flags.format === 'json') {
    printJson({ schemaVersion: SCHEMA_VERSION, commit, dirty, seeds });
    return;
  }
  const at =
    commit === null
      ? 'with no commit'
      : `at ${commit.slice(0, 12)}${dirty ? ', with uncommitted changes' : ''}`;
  print([
    `Wrote ${counted(seeds.length, 'seed')} to ${printable(shown(out))}, ${at}.`,
    ...table(seeds.map(({ name, rows }) => [name, counted(rows, 'row')])),
    ...(isLoadable
      ? [`Load them with: dbt seed --select path:${printable(relativePath(analysis, out))}`]
      : []),
  ]);
}

const HEADER_END = STAMP_COLUMNS.map(({ name }) => `,${name}`).join('');

function shown(file: string): string {
  return path.relative('.', file) || '.';
}

function refuseNonFolder(out: string): void {
  let nearest = out;
  while (!fs.existsSync(nearest) && nearest !== path.dirname(nearest))
    nearest = path.dirname(nearest);
  if (!fs.statSync(nearest).isDirectory())
    throw new Refusal(`--out needs a folder, and ${shown(nearest)} is not one.`);
}

/** A CSV file has no room for a comment, so its first line must tell. */
function refuseForeign(file: string, isOurs: (top: string) => boolean): void {
  const stats = fs.lstatSync(file, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && stats.size === 0)) return;
  const [top = ''] = disk.readStart(file)?.text?.split(/[\r\n]/, 1) ?? [];
  if (!stats.isFile() || !isOurs(top))
    throw new Refusal(`--out will not overwrite ${shown(file)}, which Grainline did not write.`);
}

/** dbt stops at two nodes of one name, whatever it was asked to do. */
function refuseNamesakes(analysis: Analysis, out: string): void {
  const other = analysis.project
    .nodes()
    .find(
      ({ name, kind, own, file }) =>
        own && kind !== 'source' && isExported(name) && file !== `${out}/${name}.csv`,
    );
  if (other) {
    throw new Refusal(
      `--out: ${shown(other.file)} is already named ${other.name}, and dbt allows only one. Export to its folder, or remove it.`,
    );
  }
}
