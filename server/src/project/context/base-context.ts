import { createHash } from 'node:crypto';
import { dump, load } from 'js-yaml';
import { truth } from '../../jinja/compare';
import { asString, bindArguments, fromJs } from '../../jinja/convert';
import { JinjaError } from '../../jinja/errors';
import { iterate } from '../../jinja/iterate';
import { toJson } from '../../jinja/json';
import { toStr } from '../../jinja/print';
import { RETURN } from '../../jinja/return';
import { type Call, NativeFunction, Tuple, Unknown, UnknownItems } from '../../jinja/values';
import { type Value, ValueSet } from '../../jinja/values';
import { sortedKeys, toData } from './data';
import { datetimeModule, pytzModule, utcTime } from './modules/datetime';
import { itertoolsModule } from './modules/itertools';
import { reModule } from './modules/re';
import { constant, type Members, memberOf, Module, pure, requireString } from './objects';

/** The part of dbt's context that needs no project: YAML values see it too. */
export function baseContext(name: string, now: number): Value | undefined {
  if (name === 'run_started_at') return utcTime(now);
  if (name !== 'modules') return memberOf(MEMBERS, name);
  return new Module('modules', {
    datetime: () => datetimeModule(now),
    pytz: pytzModule,
    re: reModule,
    itertools: itertoolsModule,
  });
}

/** The release whose context this follows. */
const DBT_VERSION = '1.11.7';

const MEMBERS: Members = {
  return: () => RETURN,
  env_var: () => new NativeFunction('env_var', environmentVariable),
  log: () => constant('log', ''),
  print: () => constant('print', ''),
  debug: () => constant('debug', ''),
  dbt_version: () => DBT_VERSION,
  invocation_id: () => '00000000-0000-0000-0000-000000000000',
  thread_id: () => 'MainThread',
  flags: () =>
    new Module('flags', {
      FULL_REFRESH: () => false,
      STORE_FAILURES: () => false,
      EMPTY: () => false,
      WHICH: () => 'run',
    }),
  invocation_args_dict: () => fromJs({ which: 'run', vars: {}, full_refresh: false }),
  dbt_metadata_envs: () => fromJs({}),
  exceptions: () => new Module('exceptions', EXCEPTIONS),
  fromjson: () => parser('fromjson', 'string', (text) => JSON.parse(text)),
  fromyaml: () => parser('fromyaml', 'value', (text) => load(text, { maxAliases: MAX_ALIASES })),
  tojson: () =>
    pure('tojson', ['value', 'default', 'sort_keys'], ([value = null, , sortKeys = false]) =>
      toJson(value, { sortKeys: truth(sortKeys) === true }),
    ),
  toyaml: () =>
    pure('toyaml', ['value', 'default', 'sort_keys'], ([value = null, fallback, sort = false]) => {
      const data = toData(value);
      return data === undefined
        ? (fallback ?? null)
        : dump(sort === true ? sortedKeys(data) : data);
    }),
  set: () => lenient('set', ({ args }) => new ValueSet(iterate(args[0] ?? null)), 1),
  set_strict: () => new NativeFunction('set', ({ args }) => new ValueSet(iterate(args[0] ?? null))),
  zip: () => lenient('zip', zip),
  zip_strict: () => new NativeFunction('zip_strict', zip),
  local_md5: () =>
    pure('local_md5', ['value'], ([value]) =>
      createHash('md5').update(requireString(value, 'The value in local_md5()')).digest('hex'),
    ),
};

/** Aliases of aliases grow exponentially when they are copied; this many stay small. */
const MAX_ALIASES = 24;

const raiser = (name: string) => () =>
  new NativeFunction(name, ({ args, kwargs }) => {
    throw new JinjaError(toStr(args[0] ?? kwargs.get('msg') ?? name).trim(), 'raised');
  });

const EXCEPTIONS: Members = {
  warn: () => constant('warn', ''),
  raise_compiler_error: raiser('raise_compiler_error'),
  raise_database_error: raiser('raise_database_error'),
  raise_dependency_error: raiser('raise_dependency_error'),
  raise_fail_fast_error: raiser('raise_fail_fast_error'),
  raise_not_implemented: raiser('raise_not_implemented'),
};

/** The environment is never read: it holds secrets, and results must not differ by machine. */
function environmentVariable({ traced }: Call): Value {
  const [name, fallback] = bindArguments('env_var', traced, ['var', 'default']);
  if (fallback !== undefined) return fallback;
  return new Unknown(`the environment variable ${asString(name) ?? 'named here'} is not read`);
}

function parser(name: string, parameter: string, parse: (text: string) => unknown): Value {
  return pure(name, [parameter, 'default'], ([text, fallback = null], { runtime }) => {
    const source = requireString(text, `The text in ${name}()`);
    runtime.spend(Math.ceil(source.length / CHARACTERS_PER_STEP));
    try {
      return fromJs(parse(source) ?? null);
    } catch {
      return fallback;
    }
  });
}

/** About what a native parser reads in the time of one interpreter step. */
const CHARACTERS_PER_STEP = 16;

/** Gives its `default` where the strict form would fail on something that is not iterable. */
function lenient(name: string, body: (call: Call) => Value, defaultAt = Infinity): Value {
  return new NativeFunction(name, (call) => {
    try {
      return body(call);
    } catch (error) {
      if (!(error instanceof JinjaError) || error.kind === 'limit') throw error;
      return call.kwargs.get('default') ?? call.args[defaultAt] ?? null;
    }
  });
}

function zip({ args, runtime }: Call): Value {
  const lists = args.map((each) => iterate(each));
  const rows: Value[] = [];
  for (let index = 0; lists.length > 0 && lists.every((list) => index < list.length); index++) {
    runtime.spend(1);
    const row = lists.map((list) => list[index] ?? null);
    const rest = row.find((item) => item instanceof UnknownItems);
    if (rest) return [...rows, rest];
    rows.push(new Tuple(row));
  }
  return rows;
}
