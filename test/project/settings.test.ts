import { expect, test } from 'vitest';
import * as z from 'zod';
import { settingsSchema } from '../../server/src/project/settings';
import { shop } from './fixture';

const models = { 'models/pay.sql': '', 'models/off_now.sql': '{{ config(enabled=false) }}' };

test('the defaults', () => {
  const { project } = shop(models);
  expect(project.settings()).toMatchObject({ fail_on: 'error', judge: { enabled: false } });
  expect(project.settingsFaults()).toEqual([]);
});

test('grainline.yml is laid over meta.grainline', () => {
  const { project, properties, written } = shop({
    ...models,
    'models/s.yml': `models:
  - name: pay
    config:
      meta:
        grainline: { keys: [[id]], columns: { amount: { type: usd } } }
    columns: [{ name: fee, meta: { grainline: { type: usd } } }]`,
    'grainline.yml': `fail_on: warn
rules: { narrow_read: { severity: off, select: pay+, act: { queue: "p > 0.6" } } }
waivers: [{ model: off_now, rule: r, reason: why, until: 2027-06-30 }]
types: { money: { fields: [currency] }, usd: { refines: money, currency: USD } }
models:
  pay:
    columns: { amount: { type: money, currency: { column: code } } }
    determines: [{ from: [order_id], to: [code] }]
    assert: ["amount >= 0"]`,
  });
  expect(project.settingsFaults()).toEqual([]);
  expect(project.settings()).toMatchObject({
    fail_on: 'warning',
    rules: { narrow_read: { severity: 'off' } },
    waivers: [{ until: '2027-06-30' }],
  });
  const { assertions, settings } = properties('pay');
  expect(assertions).toMatchObject([
    { by: 'setting', kind: 'unique', columns: ['id'], ignoresNulls: false },
    { by: 'setting', kind: 'determines', from: ['order_id'], to: ['code'] },
  ]);
  expect(settings?.columns).toMatchObject([
    { name: 'amount', type: 'money', fields: { currency: { column: 'code' } } },
    { name: 'fee', type: 'usd' },
  ]);
  expect(written(assertions[0]?.at)).toBe('[id]');
  expect(written(settings?.assert[0]?.at)).toBe('"amount >= 0"');
});

test.each([
  ['fail_on: never\nrule:\n  a: {}', '2: Unknown key "rule".'],
  ['judge:\n  api_key: x', '2: Unknown key "api_key" in judge.'],
  ['\ndialect: oracle', '2: Invalid dialect: expected one of'],
  ['rules:\n  a: { severity: loud }', '2: Invalid rules.a.severity: expected error, warning'],
  ['rules:\n  a:\n    select: typo+', '3: The selector "typo" matches no enabled node.'],
  ['models:\n  typo:\n    keys: [[id]]', '2: Unknown model "typo".'],
  ['waivers:\n  - { model: typo, rule: r, reason: x }', '2: Unknown model "typo".'],
  ['waivers:\n  - { model: pay, rule: r }', '2: Invalid waivers.0.reason'],
  ['models:\n  pay:\n    columns:\n      a: { type: typo }', '4: Unknown type "typo".'],
  ['types:\n  a: { feilds: x }', '2: Unknown key "feilds"'],
  ['types:\n  a: { refines: a }', '2: "a" refines itself.'],
  ['a: b\nc: d: e', '2: Invalid YAML'],
])('%j is a fault with its line', (text, expected) => {
  const { project, shown } = shop({ ...models, 'grainline.yml': text });
  expect(project.settingsFaults().map(shown)).toEqual([
    expect.stringContaining(`grainline.yml:${expected}`),
  ]);
  expect(project.settings().fail_on).toBe('error');
});

test('a mistake under meta.grainline is a fault in its own file', () => {
  const { project, shown } = shop({
    ...models,
    'models/s.yml': 'models:\n  - name: pay\n    meta:\n      grainline:\n        key: [id]',
  });
  expect(project.settingsFaults().map(shown)).toEqual(['models/s.yml:5: Unknown key "key".']);
});

test('every field of the JSON Schema has a description', () => {
  const undescribed: string[] = [];
  let fields = 0;
  JSON.stringify(z.toJSONSchema(settingsSchema, { io: 'input' }), (key, value) => {
    for (const [name, field] of key === 'properties' ? Object.entries<object>(value) : []) {
      fields++;
      if (!('description' in field)) undescribed.push(name);
    }
    return value;
  });
  expect(fields).toBeGreaterThan(20);
  expect(undescribed).toEqual([]);
});
