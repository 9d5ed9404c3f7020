import { DIALECT_NAMES, dialectOf, DIALECTS, type Dialect } from '../sql/dialects';
import { asText } from './data';
import type { Host } from './host';
import { projectFile, type Layout } from './layout';
import type { DataMap, Fault } from './node';
import { isWithin, relativePath } from './paths';
import { findProfiles, repositoryFolders, type Profile, type ProfileTarget } from './profiles';
import type { Engine, ProjectOptions } from './project';
import { SETTINGS_FILE } from './settings';
import { adapterFromTooling } from './tooling';
import type { Evaluate } from './values';

export interface EngineClues {
  readonly host: Host;
  readonly options: ProjectOptions;
  readonly layout: Layout;
  /** The root `dbt_project.yml`, not rendered. */
  readonly project: DataMap;
  readonly evaluate: Evaluate;
  readonly settingsDialect: string | undefined;
  readonly manifestAdapter: () => string | undefined;
}

export interface Detection {
  readonly engine: Engine;
  readonly target: DataMap;
  readonly targetFrom: string | undefined;
  readonly fault?: Fault;
}

interface Choice {
  readonly profile: Profile;
  readonly target: ProfileTarget;
}

export function detectEngine(clues: EngineClues): Detection {
  const { options, layout } = clues;
  const profileName = asText(clues.evaluate(clues.project.profile));
  const stated = statedAdapter(clues);
  const built = stated ? undefined : builtAdapter(clues);
  const expected = dialectOf((stated ?? built)?.adapter ?? '');
  const { choice, passedOver } = chooseTarget(profileName, expected, clues);
  const profiled = choice?.target.type && {
    adapter: choice.target.type,
    from: shown(choice.profile.file, clues),
  };
  // The manifest may have been written for another target than the one that is asked for.
  const asked = options.target === undefined ? undefined : profiled;
  const said = stated ?? (asked || built || profiled || toolingAdapter(clues));

  const dialect = dialectOf(said?.adapter ?? '') ?? DIALECTS.generic;
  const agrees = profiled && dialectOf(profiled.adapter) === dialect;
  const adapter = adapterType(
    said === stated && agrees ? profiled.adapter : said?.adapter,
    dialect,
  );
  const message = usageFault(options, choice ? [] : passedOver);
  return {
    engine: { dialect, adapter, from: said?.from, timeZone: choice?.target.timeZone },
    target: {
      name: options.target ?? choice?.target.name ?? 'dev',
      type: adapter,
      profile_name: profileName ?? 'default',
    },
    targetFrom:
      options.target === undefined ? choice && shown(choice.profile.file, clues) : '--target',
    fault: message === undefined ? undefined : { file: projectFile(layout.root), message },
  };
}

function statedAdapter({ options, settingsDialect }: EngineClues) {
  if (options.dialect !== undefined) return { adapter: options.dialect, from: '--dialect' };
  if (settingsDialect !== undefined) return { adapter: settingsDialect, from: SETTINGS_FILE };
  return undefined;
}

function builtAdapter(clues: EngineClues) {
  const adapter = clues.manifestAdapter();
  return adapter === undefined ? undefined : { adapter, from: 'manifest.json' };
}

function toolingAdapter(clues: EngineClues) {
  const { folders } = repositoryFolders(clues.layout.root, clues.host);
  const hint = adapterFromTooling(folders, clues.host);
  return hint && { adapter: hint.adapter, from: shown(hint.file, clues) };
}

function adapterType(said: string | undefined, dialect: Dialect): string {
  const isAdapter = said !== undefined && said.toLowerCase() !== dialect.name;
  return isAdapter ? said.toLowerCase() : (dialect.adapters[0] ?? dialect.name);
}

function chooseTarget(name: string | undefined, expected: Dialect | undefined, clues: EngineClues) {
  const { layout, options, host, evaluate } = clues;
  const passedOver: Profile[] = [];
  if (name === undefined) return { passedOver };
  for (const profiles of findProfiles(name, layout, options.profilesFolder, host, evaluate)) {
    const choices = profiles.flatMap((profile): Choice[] => {
      const target = targetOf(profile, options.target);
      return target ? [{ profile, target }] : [];
    });
    const speaking = (dialect: Dialect) =>
      choices.find(({ target }) => dialectOf(target.type ?? '') === dialect);
    // Of profiles that disagree, DuckDB's is the one that runs on a developer's machine.
    const choice = (expected && speaking(expected)) ?? speaking(DIALECTS.duckdb) ?? choices[0];
    if (choice) return { choice, passedOver };
    passedOver.push(...profiles);
  }
  return { passedOver };
}

function targetOf(profile: Profile, asked: string | undefined): ProfileTarget | undefined {
  const named = (name: string) => profile.targets.find((target) => target.name === name);
  if (asked !== undefined) return named(asked);
  return named(profile.defaultTarget ?? 'default') ?? named('dev') ?? profile.targets[0];
}

function usageFault(options: ProjectOptions, passedOver: readonly Profile[]): string | undefined {
  if (options.dialect !== undefined && !dialectOf(options.dialect)) {
    return `Unknown dialect "${options.dialect}". The dialects are ${DIALECT_NAMES.join(', ')}.`;
  }
  if (options.target === undefined || passedOver.length === 0) return undefined;
  const names = new Set(passedOver.flatMap(({ targets }) => targets.map(({ name }) => name)));
  return `Unknown target "${options.target}". The profile has ${[...names].join(', ')}.`;
}

function shown(file: string, { layout, options }: EngineClues): string {
  const isUsers =
    options.profilesFolder !== undefined &&
    isWithin(options.profilesFolder, file) &&
    !isWithin(layout.root, file);
  return isUsers ? 'your own profiles.yml' : relativePath(layout.root, file);
}
