import { describe, expect, it } from 'vitest';
import { RULES } from '../../server/src/rules/catalogue';
import { applied, type FileFix } from '../../server/src/text/edit';
import { fixesOf } from '../../server/src/workspace/findings/fixes';
import { settingsFaults } from '../../server/src/workspace/settings-faults';
import { silencingFile, waiving } from '../../server/src/workspace/findings/suppress';
import { projectWith } from '../support/project';

const RULE = 'where_on_outer_joined_nullable';
const CODE = 'GRAINLINE_WHERE_ON_OUTER_JOINED_NULLABLE';
const CLEAN = "select order_id from {{ ref('orders') }}";
const BUGGY = `select o.order_id from {{ ref('orders') }} as o
left join {{ ref('customers') }} as c on c.customer_id = o.customer_id
where c.country = 'DE'`;
const WAIVER = `{ model: example, rule: ${RULE}, reason: TODO say why this is acceptable }`;

function opened(sql: string, files: Record<string, string> = {}, rule = RULE) {
  const rules = RULES.filter(({ name }) => name === rule);
  const { analysis, findings } = projectWith({ 'models/example.sql': sql, ...files }, { rules });
  const all = analysis.checked().flatMap(({ id }) => findings.of(id));
  const after = (fix: FileFix | undefined) =>
    fix && applied(analysis.lines(fix.file).text, fix.edits);
  const only = (name: string) => {
    const [finding, ...others] = all.filter((each) => each.rule === name);
    if (!finding || others.length > 0) throw new Error(`there is not just one ${name}`);
    return finding;
  };
  return {
    analysis,
    shown: all.filter(({ suppressedBy }) => !suppressedBy).map((each) => each.rule),
    only,
    silenced: () => after(silencingFile(only(rule), findings)),
    waived: () => after(waiving(only(rule), findings)),
    mended: (name: string) => after(fixesOf(only(name), findings)[0]),
  };
}

describe('silencing a file', () => {
  it.each([
    ['opens a range at the top', BUGGY, `-- noqa: disable=${CODE}\n${BUGGY}`],
    [
      'joins a range that is there',
      `-- noqa: disable=RF01\n${BUGGY}`,
      `-- noqa: disable=RF01, ${CODE}\n${BUGGY}`,
    ],
    [
      'does not swallow what a tag pulls up',
      `{%- set n = 1 -%}\r\n${BUGGY}`,
      `/* noqa: disable=${CODE} */\r\n{%- set n = 1 -%}\r\n${BUGGY}`,
    ],
  ])('%s', (_, before, after) => {
    expect(opened(before).silenced()).toBe(after);
    expect(opened(after).shown).toEqual([]);
  });

  it("writes inside a snapshot's block", () => {
    const config = "{{ config(strategy='check', check_cols='all', unique_key='order_id') }}";
    const text = (added: string) =>
      `{% snapshot s %}${added}\n${config}\n${BUGGY}\n{% endsnapshot %}`;
    expect(opened(CLEAN, { 'snapshots/s.sql': text('') }).silenced()).toBe(
      text(`\n-- noqa: disable=${CODE}`),
    );
  });

  it('works in YAML, where an unused code is found too', () => {
    const rule = 'grain_contradicts_test';
    const yaml =
      'models:\n  - name: example\n    columns: [{ name: status, data_tests: [unique] }]\n';
    const sql = (keys: string) =>
      `select ${keys}, count(*) as n from {{ ref('orders') }} group by ${keys}`;
    const silenced = opened(sql('status, coupon'), { 'models/m.yml': yaml }, rule).silenced() ?? '';
    expect(silenced).toBe(`# noqa: disable=GRAINLINE_GRAIN_CONTRADICTS_TEST\n${yaml}`);
    expect(opened(sql('status, coupon'), { 'models/m.yml': silenced }, rule).shown).toEqual([]);
    expect(
      opened(sql('status'), { 'models/m.yml': silenced }, rule).mended('unused_suppression'),
    ).toBe(yaml);
  });
});

describe('waiving', () => {
  const other = `{ model: orders, rule: ${RULE}, reason: x }`;

  it('creates the settings', () => {
    expect(opened(BUGGY).waived()).toBe(`waivers:\n  - ${WAIVER}\n`);
  });

  it.each([
    ['fail_on: never # soon', `fail_on: never # soon\nwaivers:\n  - ${WAIVER}\n`],
    ['fail_on: never\r\n', `fail_on: never\r\nwaivers:\r\n  - ${WAIVER}\r\n`],
    ['waivers: # none\nfail_on: never\n', `waivers: # none\n  - ${WAIVER}\nfail_on: never\n`],
    ['waivers: []\n', `waivers: [${WAIVER}]\n`],
    [`waivers: [${other}]\n`, `waivers: [${other}, ${WAIVER}]\n`],
    [
      `waivers:\n- model: orders\n  rule: ${RULE}\n  reason: x # old\n\nfail_on: never\n`,
      `waivers:\n- model: orders\n  rule: ${RULE}\n  reason: x # old\n- ${WAIVER}\n\nfail_on: never\n`,
    ],
  ])('adds to %j', (before, after) => {
    expect(opened(BUGGY, { 'grainline.yml': before }).waived()).toBe(after);
    expect(opened(BUGGY, { 'grainline.yml': after }).shown).toEqual([]);
  });

  it.each(['{ "fail_on": "never" }', 'waivers: [\n'])('leaves %j alone', (text) => {
    expect(opened(BUGGY, { 'grainline.yml': text }).waived()).toBeUndefined();
  });

  it('covers every version of a model, and is used if one needs it', () => {
    const files = {
      'models/report_v1.sql': CLEAN,
      'models/report_v2.sql': BUGGY,
      'models/m.yml':
        'models:\n  - { name: report, latest_version: 2, versions: [{ v: 1 }, { v: 2 }] }',
      'grainline.yml': `waivers:\n  - { model: report, rule: ${RULE}, reason: x }`,
    };
    const project = opened(CLEAN, files);
    expect(project.shown).toEqual([]);
    expect(project.only(RULE).suppressedBy).toEqual({ kind: 'waiver', reason: 'x' });
  });
});

describe('an unused code', () => {
  it.each([
    [`${CLEAN} -- noqa: ${CODE}\r\n`, `${CLEAN}\r\n`],
    [`${CLEAN} -- noqa: RF01, ${CODE}`, `${CLEAN} -- noqa: RF01`],
    [`${CLEAN} -- noqa: ${CODE.toLowerCase()},RF01`, `${CLEAN} -- noqa: RF01`],
    [`${CLEAN} -- all of them -- noqa: ${CODE}`, `${CLEAN} -- all of them`],
    [`${CLEAN} -- noqa: ${CODE} all of them`, `${CLEAN} -- all of them`],
    [`${CLEAN} /* noqa: ${CODE} */ where true`, `${CLEAN} where true`],
    [`-- noqa: disable=${CODE}\n${CLEAN}\n-- noqa: enable=${CODE}\n`, `${CLEAN}\n`],
  ])('is removed from %j', (before, after) => {
    expect(opened(before).mended('unused_suppression')).toBe(after);
  });

  it('is reported with the nearest rule, if it names none', () => {
    const { message } = opened(`${BUGGY} -- noqa: ${CODE.slice(0, -1)}`).only('unused_suppression');
    expect(message).toContain(`names no rule, so it silences nothing. The nearest is "${CODE}".`);
  });

  it.each([
    ['silences a finding', `${BUGGY} -- noqa: ${CODE}. On purpose.`, {}],
    ["is another tool's", `${CLEAN} -- noqa: RF01, DBLECT_X, DBLECT_${RULE}, GRAINLINE_*`, {}],
    ['is of a rule that did not run', `${CLEAN} -- noqa: GRAINLINE_JOIN_FANOUT`, {}],
    ['is in a model with a hole', `${CLEAN} where {{ unknown() }} -- noqa: ${CODE}`, {}],
    [
      'has a parent that was not read',
      `select 1 as one from {{ ref('broken') }} -- noqa: ${CODE}`,
      { 'models/broken.sql': 'select from where' },
    ],
    [
      'is of a rule that is off here',
      `${CLEAN} -- noqa: ${CODE}`,
      { 'grainline.yml': `rules:\n  ${RULE}: { severity: "off", select: example }` },
    ],
  ])('is not reported if it %s', (_, sql, files) => {
    expect(opened(sql, files).shown).toEqual([]);
  });
});

describe('a waiver', () => {
  const until = (day: string) => `{ model: example, rule: ${RULE}, reason: x, until: ${day} }`;

  it('holds through its last day', () => {
    expect(opened(BUGGY, { 'grainline.yml': `waivers: [${until('2026-01-15')}]` }).shown).toEqual(
      [],
    );
  });

  it('is reported once it has ended, beside the finding', () => {
    const text = `waivers:\n  - ${until('2026-01-14')}\nfail_on: never\n`;
    const project = opened(BUGGY, { 'grainline.yml': text });
    expect(project.shown).toEqual(['expired_waiver', RULE]);
    expect(project.mended('expired_waiver')).toBe('fail_on: never\n');
  });

  it('is reported if it silences nothing, and only it is removed', () => {
    const kept = `waivers:\n  # Asked for.\n  - { model: other, rule: ${RULE}, reason: y }\n`;
    const files = {
      'models/other.sql': BUGGY,
      'grainline.yml': `${kept}  - model: example\n    rule: ${RULE}\n    reason: x\n`,
    };
    expect(opened(CLEAN, files).mended('unused_suppression')).toBe(kept);
  });
});

describe('a declaration that names nothing real', () => {
  const faults = (files: Record<string, string>) => {
    const { analysis } = opened(CLEAN, files);
    return settingsFaults(analysis).map(
      ({ file, span, message }) =>
        `${analysis.lines(file).lineAt(span?.start ?? 0) + 1}: ${message}`,
    );
  };
  const TYPES = 'types: { money: { fields: [currency] } }\n';
  const payments = (text: string) => `${TYPES}models:\n  payments:\n    ${text}`;
  const noColumn = (wrong: string, right: string) =>
    `"payments" has no column "${wrong}". The nearest is "${right}".`;

  it.each([
    [
      `rules:\n  ${RULE}s:\n    severity: info`,
      `2: Unknown rule "${RULE}s". The nearest is "${RULE}".`,
    ],
    ['models:\r  paymnets: {}', '2: Unknown model "paymnets". The nearest is "payments".'],
    ['models:\n  paymnets: {}', '2: Unknown model "paymnets". The nearest is "payments".'],
    [
      payments('columns:\n      amount: { type: mony }'),
      '5: Unknown type "mony". The nearest is "money".',
    ],
    [
      payments('columns:\n      amount: { type: money, curency: USD }'),
      '5: Unknown key "curency": "money" has no such field. The nearest is "currency".',
    ],
    [payments('columns:\n      amont:\n        type: money'), `5: ${noColumn('amont', 'amount')}`],
    [
      payments(
        'columns:\n      amount:\n        type: money\n        currency: { column: curency }',
      ),
      `7: ${noColumn('curency', 'currency')}`,
    ],
    [payments('keys:\n      - - order_id\n        - paid'), `6: ${noColumn('paid', 'paid_on')}`],
    [
      payments('determines:\n      - from: [order_id]\n        to: [curency]'),
      `6: ${noColumn('curency', 'currency')}`,
    ],
  ])('is a fault in %j', (text, fault) => {
    expect(faults({ 'grainline.yml': text })).toEqual([fault]);
  });

  it('is a fault under meta.grainline too', () => {
    const yaml = 'models:\n  - name: example\n    meta:\n      grainline: { keys: [[order]] }';
    expect(faults({ 'models/m.yml': yaml })).toEqual([
      '4: "example" has no column "order". The nearest is "order_id".',
    ]);
  });

  it('cannot be told where the columns are not all known', () => {
    const files = {
      'models/open.sql': 'select * from raw.payments',
      'grainline.yml': `${TYPES}models:\n  open:\n    columns: { amount: { type: money } }`,
    };
    expect(faults(files)).toEqual([]);
  });

  it('is not an empty section', () => {
    expect(faults({ 'grainline.yml': 'rules:\n# none\nwaivers:\n' })).toEqual([]);
  });
});
