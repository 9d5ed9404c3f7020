import fs from 'node:fs';
import { load } from 'js-yaml';
import { expect, it } from 'vitest';
import { createProgram } from '../../server/src/cli/program';
import { skillText } from '../../server/src/cli/setup/skill';
import { RULE_TEXTS } from '../../server/src/rules/catalogue';
import { settingsFaults } from '../../server/src/workspace/settings-faults';
import { projectWith } from '../support/project';
import { folderWith, grainline, read } from './run';

const FRESH = skillText(undefined, 'SKILL.md');

it.each([
  ['claude', '.claude'],
  ['cursor', '.cursor'],
  ['codex', '.agents'],
])("writes %s's skill at the top of the checkout", async (agent, folder) => {
  const root = folderWith({ '.git/HEAD': '', 'dbt/dbt_project.yml': 'name: a' });
  expect((await grainline(`${root}/dbt`, `skill ${agent}`)).out).toMatch(/^Wrote /);
  expect(read(root, `${folder}/skills/grainline/SKILL.md`)).toBe(FRESH);
});

it('prints it, and writes nothing', async () => {
  const root = folderWith({});
  expect((await grainline(root, 'skill codex --print')).out).toBe(FRESH);
  expect(fs.readdirSync(root)).toEqual([]);
  expect(load(FRESH.split('---')[1] ?? '')).toMatchObject({ name: 'grainline' });
});

it("keeps the user's text and line ends, however often it runs", () => {
  const mine = '# Mine\r\nKeep this.';
  const added = skillText(mine, 'SKILL.md');
  expect(added.startsWith(mine)).toBe(true);
  expect(added).not.toMatch(/[^\r]\n/);
  const around = `${added}And this.`;
  expect(skillText(around, 'SKILL.md')).toBe(around);
  expect(skillText(around.replace('Before you edit', 'Outdated'), 'SKILL.md')).toBe(around);
  expect(() => skillText(around.replace('grainline:end', ''), 'SKILL.md')).toThrow('SKILL.md:4:');
});

it('names only commands, flags, rules and settings that exist', async () => {
  const { commands } = await createProgram();
  const calls = [...FRESH.matchAll(/`grainline ([\w-]+)([^`]*)`/g)];
  expect(calls.length).toBeGreaterThan(5);
  for (const [, name, rest = ''] of calls) {
    const flags = commands.find((each) => each.name() === name)?.options.map(({ long }) => long);
    expect(flags, name).toEqual(expect.arrayContaining(rest.match(/--[\w-]+/g) ?? []));
  }
  const rules = FRESH.match(/(?<=`)[a-z]+(?:_[a-z]+){2,}(?=`)/g) ?? ['none'];
  expect(RULE_TEXTS.map(({ name }) => name)).toEqual(expect.arrayContaining(rules));
  const { analysis } = projectWith({
    'grainline.yml': /```yaml\n([^]*?)```/.exec(FRESH)?.[1] ?? '[',
    'models/stg_payments.sql': `select *, 1 as fee from {{ ref('payments') }}`,
  });
  expect(settingsFaults(analysis)).toEqual([]);
});
