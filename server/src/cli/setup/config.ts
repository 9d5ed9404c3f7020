import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { findConfig } from '../../conventions/config/find';
import { setupOf, type Setup } from '../../judge/setup';
import { trialCall } from '../../judge/trial';
import { ancestryOf, resolveDomain } from '../../project/domain-types';
import type { DeclaredDomain, YamlPath } from '../../project/node';
import { RULE_TEXTS } from '../../rules/catalogue';
import { severityOfClass } from '../../rules/practices/practice';
import { PRACTICE_TEXTS } from '../../rules/practices/theme';
import type { Analysis } from '../../workspace/analysis';
import { relativePath } from '../../workspace/reported';
import { hasExpired, settingsFileOf } from '../../workspace/findings/waivers';
import { gateRows, judgeConfigOf, judgeRows, trialText } from '../judging/judge-config';
import { openFromFlags, type ProjectFlags } from '../open';
import { table } from '../table';
import { colour, print, printable, printJson } from '../terminal';

const DEFAULT = 'default';

interface ConfigFlags extends ProjectFlags {
  readonly check?: boolean;
}

export async function runConfig(dir: string | undefined, flags: ConfigFlags): Promise<void> {
  const { analysis } = openFromFlags(dir, flags);
  const setup = setupOf({ analysis });
  const config = configOf(analysis, setup);
  const isText = flags.format !== 'json';
  // The settings come first, since they may explain a call that fails.
  if (isText) print(configText(config));
  const check = flags.check ? await trialCall(setup) : undefined;
  if (!isText) printJson({ schemaVersion: SCHEMA_VERSION, ...config, check });
  else if (check) print(['', printable(trialText(check))]);
}

/** The settings in force. Each `from` is a flag, a file with its line where known, or "default". */
function configOf(analysis: Analysis, setup: Setup) {
  const { project, options } = analysis;
  const settings = project.settings();
  const file = settingsFileOf(project);
  const origin = (at: YamlPath) => {
    const name = relativePath(analysis, at.file);
    if (!/\.ya?ml$/.test(name)) return name;
    const place = project.locate(at, 'key');
    return place?.end ? `${name}:${analysis.lines(at.file).lineAt(place.start) + 1}` : DEFAULT;
  };
  const from = (...path: YamlPath['path']) => origin({ file, path });
  // A key that is absent is located at its section.
  const fromWithin = (section: string, key: string) => {
    const start = (...path: string[]) => project.locate({ file, path }, 'key')?.start;
    return start(section, key) === start(section) ? DEFAULT : from(section, key);
  };
  const engine = project.engine();
  const target = project.target();
  const stated = options.dialect === undefined && settings.dialect !== undefined;
  return {
    dialect: {
      value: engine.dialect.name,
      from: stated ? from('dialect') : (engine.from ?? DEFAULT),
    },
    target: { value: target.name, from: target.from ?? DEFAULT },
    failOn: { value: settings.fail_on, from: from('fail_on') },
    conventions: conventionsOf(analysis, from('conventions')),
    rules: RULE_TEXTS.map(({ name, severity: usual }) => {
      const setting = settings.rules[name];
      const practice = PRACTICE_TEXTS.find(
        (it) => it.name === name && settings.practices.includes(it.class),
      );
      const severity = practice ? severityOfClass(practice.class) : usual;
      return setting?.severity === undefined
        ? { name, severity, default: severity, from: practice ? from('practices') : DEFAULT }
        : {
            name,
            severity: setting.severity,
            select: setting.select,
            default: severity,
            from: from('rules', name),
          };
    }),
    waivers: settings.waivers.map((waiver, index) => ({
      ...waiver,
      expired: hasExpired(waiver, options.now),
      from: from('waivers', index),
    })),
    types: Object.keys(settings.types).map((name) => ({
      name,
      refines: ancestryOf(name, settings.types).slice(1),
      fields: fieldsOf(resolveDomain({ type: name, fields: {} }, settings.types)),
      from: from('types', name),
    })),
    columns: project
      .nodesWithSettings()
      .flatMap(({ id, label }) =>
        (project.properties(id).settings?.columns ?? []).flatMap(({ name, type, domain, at }) =>
          type === undefined
            ? []
            : { model: label, column: name, type, fields: fieldsOf(domain), from: origin(at) },
        ),
      ),
    judge: judgeConfigOf(analysis, setup, fromWithin),
  };
}

/** The value is the dbt-bouncer configuration that is in force, "off" or "none". */
function conventionsOf(analysis: Analysis, setAt: string) {
  const stated = analysis.project.settings().conventions;
  if (stated === false) return { value: 'off', from: setAt };
  const file = findConfig(analysis)?.file;
  const otherwise = analysis.options.bouncerFile ? 'DBT_BOUNCER_CONFIG_FILE' : DEFAULT;
  return {
    value: file === undefined ? 'none' : relativePath(analysis, file),
    from: typeof stated === 'string' ? setAt : otherwise,
  };
}

/** A field that is given no value is null. */
function fieldsOf(domain: DeclaredDomain | undefined) {
  return Object.fromEntries((domain?.fields ?? []).map(({ name, given }) => [name, given ?? null]));
}

function configText(config: ReturnType<typeof configOf>): string[] {
  const { dialect, target, failOn, conventions, rules, waivers, types, columns, judge } = config;
  const section = (heading: string, rows: readonly (readonly string[])[]) =>
    rows.length === 0
      ? []
      : ['', colour.bold(heading), ...table(rows.map((row) => row.map(printable)))];
  const fieldsText = (fields: ReturnType<typeof fieldsOf>) =>
    Object.entries(fields).map(([name, given]) => {
      if (given === null) return name;
      return typeof given === 'object' ? `${name} in ${given.column}` : `${name} ${String(given)}`;
    });
  return [
    ...section(
      'Settings',
      Object.entries({ dialect, target, fail_on: failOn, conventions }).map(([name, each]) => [
        name,
        each.value,
        each.from,
      ]),
    ),
    ...section(
      'Rules',
      rules.map((rule) => [
        rule.name,
        rule.severity,
        rule.select ? `${rule.from}, for ${rule.select}; elsewhere ${rule.default}` : rule.from,
      ]),
    ),
    ...section(
      'Waivers',
      waivers.map(({ model, rule, until, expired, from, reason }) => [
        model,
        rule,
        until === undefined ? 'no end' : `${expired ? 'ended' : 'until'} ${until}`,
        from,
        reason,
      ]),
    ),
    ...section(
      'Types',
      types.map(({ name, refines, fields, from }) => [
        name,
        [...refines.slice(0, 1).map((each) => `refines ${each}`), ...fieldsText(fields)].join(', '),
        from,
      ]),
    ),
    ...section(
      'Typed columns',
      columns.map(({ model, column, type, fields, from }) => [
        `${model}.${column}`,
        [type, ...fieldsText(fields)].join(', '),
        from,
      ]),
    ),
    ...section('Judging', judgeRows(judge)),
    ...section('Human verdicts toward each gate', gateRows(judge)),
  ].slice(1);
}
