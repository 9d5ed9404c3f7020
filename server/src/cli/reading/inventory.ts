import fs from 'node:fs';
import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION, type InventoryReport } from '../../../../shared/src/report';
import { inventoryOf } from '../../workspace/inventory';
import { BlastRadius } from '../../workspace/lineage/reach';
import { Refusal } from '../exit';
import { refuseForeignFile, refuseWhereDbtReads, writeGenerated } from '../generated';
import { inventoryText } from './inventory-text';
import { openFromFlags, requireCoverage, warnOfBrokenFiles, type ProjectFlags } from '../open';
import { print, printJson, warn } from '../terminal';

interface InventoryFlags extends ProjectFlags {
  readonly write?: string;
  /** True for standard output. */
  readonly html?: string | true;
}

export async function runInventory(
  argument: string | undefined,
  flags: InventoryFlags,
): Promise<void> {
  const { dir, html } = pageTarget(argument, flags);
  const { write } = flags;
  const json = flags.format === 'json';
  if (html === true && json)
    throw new Refusal('--html and --format json cannot share standard output. Give --html a file.');
  const opened = openFromFlags(dir, flags);
  const { analysis, nodes } = opened;
  if (write !== undefined) {
    refuseWhereDbtReads(analysis, write);
    refuseForeignFile('--write', write);
  }
  if (typeof html === 'string') refuseForeignFile('--html', html);
  requireCoverage(opened);
  warnOfBrokenFiles(analysis);

  const radius = new BlastRadius(
    analysis,
    nodes.map(({ id }) => id),
  );
  const models = nodes
    .toSorted((a, b) => (a.label < b.label ? -1 : 1))
    .map((node) => inventoryOf(analysis, node, { radius, located: json }));
  const save = (file: string, text: string) => {
    writeGenerated(file, text);
    warn(`wrote ${counted(models.length, 'model')} to ${file}.`);
  };
  if (write !== undefined) save(write, (await import('./inventory-yaml')).inventoryYaml(models));
  if (html !== undefined) {
    const page = (await import('../page/document')).inventoryPage(analysis.project.name(), models);
    if (html === true) process.stdout.write(page);
    else save(html, page);
  }
  if (json) printJson({ schemaVersion: SCHEMA_VERSION, models } satisfies InventoryReport);
  else if (write === undefined && html === undefined) print(inventoryText(models));
}

/** In `inventory --html shop`, the parser gives the project's folder to `--html`. */
function pageTarget(
  dir: string | undefined,
  { html }: InventoryFlags,
): { readonly dir: string | undefined; readonly html: InventoryFlags['html'] } {
  if (typeof html !== 'string') return { dir, html };
  if (dir === undefined && fs.existsSync(html) && fs.statSync(html).isDirectory()) {
    warn(`${html} is a folder, so it is read as the project; the page goes to standard output.`);
    return { dir: html, html: true };
  }
  if (/\.html?$/i.test(html)) return { dir, html };
  throw new Refusal(`--html takes a file whose name ends in .html, not "${html}".`);
}
