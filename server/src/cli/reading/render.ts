import fs from 'node:fs';
import path from 'node:path';
import { counted } from '../../../../shared/src/counted';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import type { Node } from '../../project/node';
import type { Analysis } from '../../workspace/analysis';
import { canonicalPath } from '../../workspace/files/disk';
import { renderedSql } from '../../workspace/rendered-sql';
import { relativePath } from '../../workspace/reported';
import { Refusal } from '../exit';
import { writeGenerated } from '../generated';
import { faultText, openFromFlags, type ProjectFlags } from '../open';
import { print, printJson, warn } from '../terminal';

interface RenderedModel {
  readonly name: string;
  readonly path: string;
  readonly sql: string;
}

export function runRender(
  dir: string | undefined,
  flags: ProjectFlags & { readonly out?: string },
): void {
  if (flags.out === undefined && flags.select === undefined) {
    throw new Refusal(
      'render needs --select MODEL to print a model, or --out FOLDER to write all.',
    );
  }
  const { analysis, nodes } = openFromFlags(dir, flags);
  const faults: string[] = [];
  const models = nodes
    .filter(({ language }) => language === 'sql')
    .flatMap((node): RenderedModel[] => {
      const sql = renderedSql(analysis, node);
      if (typeof sql === 'string')
        return [{ name: node.name, path: outputPath(analysis, node), sql }];
      faults.push(faultText(analysis, sql));
      return [];
    });
  if (models.length === 0) throw new Refusal(`no model could be rendered. ${faults[0] ?? ''}`);
  faults.forEach(warn);

  if (flags.out !== undefined) write(models, flags.out, analysis);
  if (flags.format === 'json') {
    printJson({
      schemaVersion: SCHEMA_VERSION,
      models: flags.out === undefined ? models : models.map(({ name, path }) => ({ name, path })),
    });
  } else if (flags.out !== undefined) {
    print([`Wrote ${counted(models.length, 'file')} to ${flags.out}.`]);
  } else {
    print(
      models.flatMap((model) =>
        models.length > 1 ? [`-- ${model.path}`, model.sql, ''] : [model.sql],
      ),
    );
  }
}

/** A file outside the project's folder loses its leading `..`, so that it stays in the output. */
function outputPath(analysis: Analysis, node: Node): string {
  const relative = relativePath(analysis, node.file).replace(/^(?:\.\.\/)+/, '');
  return analysis.project.nodesIn(node.file).length > 1 ? `${relative}/${node.name}.sql` : relative;
}

function write(models: readonly RenderedModel[], folder: string, { project }: Analysis): void {
  const files = new Map<string, string>();
  const sources = new Set(project.nodes().map(({ file }) => realPath(file)));
  for (const model of models) {
    const file = canonicalPath(path.join(folder, model.path));
    if (sources.has(realPath(file)))
      throw new Refusal(`--out ${folder} would overwrite the model ${model.path}.`);
    if (files.has(file))
      throw new Refusal(`two models would both be written to ${file}. Use --select.`);
    files.set(file, model.sql);
  }
  for (const [file, sql] of files) writeGenerated(file, `${sql}\n`);
}

function realPath(file: string): string {
  return fs.existsSync(file) ? fs.realpathSync(file) : file;
}
