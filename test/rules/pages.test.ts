import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { checksPage } from '../../server/src/conventions/page';
import { rulePages } from '../../server/src/rules/pages';

// `npm run docs:rules` writes the pages again.
const FOLDER = path.resolve('docs/rules');
const pages = new Map([...rulePages(), ['dbt-bouncer.md', checksPage()]]);
const updating = process.env.npm_lifecycle_event === 'docs:rules';

it('has a current page for each rule, and no other', () => {
  if (updating) {
    fs.rmSync(FOLDER, { recursive: true, force: true });
    fs.mkdirSync(FOLDER, { recursive: true });
    for (const [name, text] of pages) fs.writeFileSync(path.join(FOLDER, name), text);
  }
  const written = fs
    .readdirSync(FOLDER)
    .map((name) => [
      name,
      fs.readFileSync(path.join(FOLDER, name), 'utf8').replaceAll('\r\n', '\n'),
    ]);
  expect(Object.fromEntries(written), 'run `npm run docs:rules`').toEqual(
    Object.fromEntries(pages),
  );
});

it('links each page from the index', () => {
  const linked = [...(pages.get('README.md') ?? '').matchAll(/\]\((\w+\.md)\)/g)];
  expect(['README.md', ...linked.map(([, name]) => name)]).toEqual([...rulePages().keys()]);
});
