// The heap itself is measured over 10,000 edits by `npm run bench -- speed --soak`.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { ChangeTracker } from '../../server/src/workspace/comparison/change-tracker';
import { canonicalPath } from '../../server/src/workspace/files/disk';
import { checkWholeProject } from '../../server/src/workspace/findings/project-checks';
import { Workspace } from '../../server/src/workspace/workspace';
import { generateProject } from '../bench/speed/generate';
import { write } from '../lsp/editor';

const ROUNDS = 10;
const folders: string[] = [];

afterEach(() => {
  for (const folder of folders.splice(0)) fs.rmSync(folder, { recursive: true, force: true });
});

test('nothing more is held after many edits and saves than after a few', () => {
  const root = canonicalPath(fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'grainline-'))));
  folders.push(root);
  const files = generateProject(18, 1);
  for (const [file, text] of Object.entries(files)) write(`${root}/${file}`, text);
  const workspace = new Workspace([root], { now: 0 });
  const [project] = workspace.projects();
  const tracker = new ChangeTracker();
  const checkAll = () => {
    for (const { node } of workspace.checkedIn(project)) project.findings.of(node.id);
    const comparison = project.yardstick.comparison();
    Array.from(tracker.update(comparison, () => true));
    checkWholeProject(project.findings, comparison);
  };
  const save = (file: string, text: string) => {
    write(`${root}/${file}`, text);
    workspace.diskChanged([`${root}/${file}`]);
  };
  const [model, yaml] = ['models/area_0/stg_a0_0.sql', 'models/area_0/_models.yml'];
  // Every name is new, as it is while someone types, so that a table keyed by names would grow.
  const round = (name: string) => {
    const edited = files[model].replace('status,', `status, 1 as ${name},`);
    for (const text of [...typed(name), edited]) {
      workspace.host.setBuffer(`${root}/${model}`, text);
      for (const { node } of workspace.checkedAt(`${root}/${model}`)) project.findings.of(node.id);
    }
    save(model, edited);
    workspace.host.setBuffer(`${root}/${model}`, undefined);
    save(yaml, files[yaml].replace('columns:', `columns:\n      - name: ${name}`));
    save('macros/shared.sql', `${files['macros/shared.sql']}{# ${name} #}`);
    checkAll();
  };
  const heldAfter = (from: number) => {
    for (let count = from; count < from + ROUNDS; count++) round(`n${count}`);
    return objectsHeldBy([workspace, tracker]);
  };
  checkAll();
  // What the latest edits asked for is kept for a while, so the first rounds fill that room.
  for (const from of [100, 200, 300]) heldAfter(from);
  const [early, late] = [heldAfter(400), heldAfter(500)];
  expect(tracker.changes()).not.toEqual([]);
  expect(early).toBeGreaterThan(1000);
  expect(late - early).toBeLessThan(ROUNDS);
});

/** Each place where a typed name is looked up, and a finding whose id holds the name. */
function typed(name: string): string[] {
  return [
    `select ${name}`,
    `select {{ ${name}`,
    `select ${name}(`,
    `select {{ ${name} }}, {{ ${name}.${name}() }}, {{ var('${name}') }}`,
    `select {{ adapter.dispatch('${name}', '${name}')() }}`,
    `select 1 from {{ ref('${name}') }}, {{ ref('${name}', 'a') }}, {{ source('${name}', 'a') }}`,
    `{{ config(${name}=1, tags='${name}', schema='${name}') }} select 1 as n`,
    `select 1 as n from t where t.${name} = t.${name}`,
  ];
}

/** Counts what fields and collections lead to, which takes in every memo entry and its value. */
function objectsHeldBy(root: object): number {
  const seen = new Set<object>([root]);
  let entries = 0;
  for (const each of seen) {
    if (ArrayBuffer.isView(each)) continue;
    const isCollection = each instanceof Map || each instanceof Set;
    const parts: unknown[] = isCollection
      ? [...each.keys(), ...each.values()]
      : Object.values(each);
    if (isCollection || Array.isArray(each)) entries += parts.length;
    for (const part of parts) if (typeof part === 'object' && part !== null) seen.add(part);
  }
  return seen.size + entries;
}
