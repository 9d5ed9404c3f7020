import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { EXAMPLE_PROJECT } from '../../server/src/rules/example-project';
import { resultOf } from '../../server/src/store/observations';
import { Analysis } from '../../server/src/workspace/analysis';
import { canonicalPath } from '../../server/src/workspace/files/disk';
import { createDiskHost } from '../../server/src/workspace/files/disk-host';
import { Findings } from '../../server/src/workspace/findings/findings';

/** The example project with these files laid over it, in a folder that is removed when the test ends. */
export function projectOnDisk(files: Readonly<Record<string, string>>) {
  const root = canonicalPath(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-counts-')));
  onTestFinished(() => fs.rmSync(root, { recursive: true, force: true }));
  const host = createDiskHost();
  const write = (name: string, text: string | Uint8Array) => {
    const file = `${root}/${name}`;
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, text);
    host.fileChanged(file);
    return file;
  };
  for (const [name, text] of Object.entries({ ...EXAMPLE_PROJECT, ...files })) write(name, text);
  const analysis = new Analysis(root, host, { now: Date.now() });
  const node = (name: string) => analysis.project.nodesNamed(name)[0]!;
  let minute = 10;
  /** Stores a count of `model:a,b`, each a minute after the last. */
  const count = (key: string, { rows = 100, nulls = 0, duplicates = 0, target = 'local' } = {}) => {
    const [model = '', columns = ''] = key.split(':');
    const { id } = node(model);
    const nonNull = rows - nulls;
    const counts = {
      rows,
      nonNull,
      distinct: nonNull - duplicates,
      mostCopies: nonNull && duplicates + 1,
    };
    const head = {
      v: 1,
      type: 'observation',
      id: `r${++minute}`,
      at: `2027-01-14T09:${minute}:00Z`,
    };
    const definition = analysis.observations.definitionOf(id);
    const record = {
      ...head,
      node: id,
      model,
      columns: columns.split(','),
      target,
      definition,
      result: resultOf(counts),
      counts,
    };
    write(`.grainline/observations/${minute}.jsonl`, JSON.stringify(record));
  };
  return { root, analysis, findings: new Findings(analysis), node, write, count };
}
