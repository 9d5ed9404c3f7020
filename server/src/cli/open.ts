import fs from 'node:fs';
import path from 'node:path';
import { findProjects, projectAround } from '../project/discover';
import type { Fault, Node } from '../project/node';
import { isWithin } from '../project/paths';
import { Analysis } from '../workspace/analysis';
import { coverageOf, type Coverage, type CoverageGap } from '../workspace/coverage';
import { relativePath } from '../workspace/reported';
import { settingsFaults } from '../workspace/settings-faults';
import { canonicalPath } from '../workspace/files/disk';
import { createDiskHost, type FileHost } from '../workspace/files/disk-host';
import { Refusal } from './exit';
import { optionsOf, type ReadingFlags } from './options';
import { warn } from './terminal';

/** The flags of every command that reads a project. */
export interface ProjectFlags extends ReadingFlags {
  readonly select?: string;
  readonly manifest?: string;
  readonly configFile?: string;
  readonly format: string;
}

export interface Opened {
  readonly analysis: Analysis;
  /** The selected models and snapshots. */
  readonly nodes: readonly Node[];
}

export function openFromFlags(
  dir: string | undefined,
  flags: ProjectFlags,
  { needsModel = true } = {},
): Opened {
  const options = optionsOf(flags);
  const host = createDiskHost();
  const manifest = flags.manifest === undefined ? undefined : canonicalPath(flags.manifest);
  const analysis = new Analysis(rootOf(dir, manifest, host), host, {
    ...options,
    manifest,
    conventionsFile: flags.configFile === undefined ? undefined : canonicalPath(flags.configFile),
  });
  const fatal = analysis.project.fatalFault();
  const faults = fatal ? [fatal] : settingsFaults(analysis);
  if (faults.length > 0)
    throw new Refusal(faults.map((fault) => faultText(analysis, fault)).join('\n'));

  const all = analysis.checked();
  if (needsModel && !all.some(({ kind }) => kind === 'model'))
    throw new Refusal(`${analysis.project.root} has no enabled SQL model.`);
  if (flags.select === undefined) {
    if (dir !== undefined) warnOfPart(dir, analysis, all);
    return { analysis, nodes: all };
  }
  const picked = analysis.project.select(flags.select);
  if ('error' in picked) throw new Refusal(`--select: ${picked.error}`);
  const nodes = all.filter(({ id }) => picked.nodes.has(id));
  if (nodes.length === 0) throw new Refusal(`--select: "${flags.select}" picks no SQL model.`);
  return { analysis, nodes };
}

/** Whoever names a model's file or folder, as for other linters, expects to hear only of that. */
function warnOfPart(dir: string, analysis: Analysis, nodes: readonly Node[]): void {
  const part = canonicalPath(dir);
  const held = nodes.filter(({ file }) => isWithin(part, file));
  if (held.length === 0 || held.length === nodes.length || isWithin(part, analysis.project.root))
    return;
  const selector = `path:${relativePath(analysis, part)}`;
  warn(`${dir} stands for its whole project. For only that part, use --select ${selector}`);
}

/** Analyses the nodes. An empty report on a project that could not be read would look clean. */
export function requireCoverage({ analysis, nodes }: Opened): Coverage {
  const coverage = coverageOf(analysis, nodes);
  // A snapshot that could be read does not make up for the models.
  const models = nodes.filter(({ kind }) => kind === 'model');
  const judged = models.length > 0 ? models : nodes;
  const first = coverage.gaps.find(({ file }) => file === judged[0]?.file);
  if (first && judged.every(({ id }) => analysis.digest(id).status === 'unread')) {
    throw new Refusal(`no model could be read. ${gapText(analysis, first)}`);
  }
  return coverage;
}

/** For commands with no list of gaps: a broken YAML, seed or macro file takes facts with it. */
export function warnOfBrokenFiles(analysis: Analysis): void {
  for (const fault of analysis.project.faults()) warn(faultText(analysis, fault));
}

/** "models/a.sql:3:7: what is wrong". */
export function faultText(analysis: Analysis, { file, span, message }: Fault): string {
  const at = span && analysis.lines(file).positionAt(span.start);
  return `${relativePath(analysis, file) || '.'}${at ? `:${at.line + 1}:${at.character + 1}` : ''}: ${message}`;
}

export function gapText(analysis: Analysis, gap: Omit<CoverageGap, 'status'>): string {
  return faultText(analysis, { ...gap, message: gap.reason });
}

function rootOf(dir: string | undefined, manifest: string | undefined, host: FileHost): string {
  const folder = canonicalPath(dir ?? '.');
  if (!fs.existsSync(folder)) throw new Refusal(`${dir ?? folder} does not exist.`);
  if (manifest !== undefined) {
    return dir === undefined
      ? (projectAround(path.posix.dirname(manifest), host) ?? folder)
      : folder;
  }
  const around = projectAround(folder, host);
  const [only, ...others] = around === undefined ? findProjects([folder], host) : [around];
  if (only === undefined)
    throw new Refusal(`no dbt_project.yml in ${folder}, above it or below it.`);
  if (others.length === 0) return only;
  const names = [only, ...others].map((root) => `  ${path.relative('.', root)}`);
  throw new Refusal(`${folder} holds several dbt projects. Name one:\n${names.join('\n')}`);
}
