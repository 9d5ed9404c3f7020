import { expect, test } from 'vitest';
import { findProjects, projectAround } from '../../server/src/project/discover';
import { memoryHost } from './fixture';

const projects = (...roots: string[]) =>
  Object.fromEntries(roots.map((root) => [`${root}/dbt_project.yml`, 'name: any']));

test('siblings that share a prefix are two projects, in either order', () => {
  const { host } = memoryHost(projects('/repo/shop', '/repo/shop_eu'));
  const both = ['/repo/shop', '/repo/shop_eu'];
  expect(findProjects(both, host)).toEqual(both);
  expect(findProjects([...both.toReversed(), '/repo'], host)).toEqual(both);
  expect(projectAround('/repo/shop_eu/models/sales.sql', host)).toBe('/repo/shop_eu');
  expect(projectAround('/repo/other.sql', host)).toBeUndefined();
});

test('a project inside another is a project', () => {
  const { host } = memoryHost(projects('/repo', '/repo/integration_tests'));
  expect(findProjects(['/repo'], host)).toEqual(['/repo', '/repo/integration_tests']);
  expect(projectAround('/repo/integration_tests/a.sql', host)).toBe('/repo/integration_tests');
});

test('installed packages, build output, virtualenvs and hidden folders hold no projects', () => {
  const inside = ['dbt_packages/a', 'target/b', 'node_modules/c', '.cache/d', 'env/lib/e'];
  const { host } = memoryHost({
    ...projects('/shop', ...inside.map((folder) => `/shop/${folder}`)),
    '/shop/env/pyvenv.cfg': '',
  });
  expect(findProjects(['/shop', '/shop/dbt_packages/a'], host)).toEqual(['/shop']);
  expect(projectAround('/shop/dbt_packages/a/models/x.sql', host)).toBe('/shop');
});

test.each(['../vendor', `"{{ env_var('NOT_SET_ANYWHERE', '../vendor') }}"`])(
  'packages installed at %s belong to the project that installed them',
  (path) => {
    const { host } = memoryHost({
      ...projects('/repo/vendor/helpers', '/repo/vendor/helpers/integration_tests'),
      '/repo/shop/dbt_project.yml': `name: shop\npackages-install-path: ${path}`,
    });
    expect(findProjects(['/repo'], host)).toEqual(['/repo/shop']);
    expect(projectAround('/repo/vendor/helpers/integration_tests/a.sql', host)).toBe('/repo/shop');
  },
);

test('roots may have a drive letter and spaces', () => {
  const { host } = memoryHost(projects('c:/My Work/shop'));
  expect(findProjects(['c:/My Work'], host)).toEqual(['c:/My Work/shop']);
  expect(projectAround('c:/My Work/shop/models/daily sales/a.sql', host)).toBe('c:/My Work/shop');
  expect(projectAround('c:/Other/a.sql', host)).toBeUndefined();
});
