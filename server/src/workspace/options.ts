import os from 'node:os';
import type { AnalysisOptions } from './analysis';
import { canonicalPath } from './files/disk';

/** What every front end takes from the machine that it runs on. */
export function machineOptions(): Pick<AnalysisOptions, 'now' | 'profilesFolder' | 'bouncerFile'> {
  const profilesFolder = canonicalPath(process.env.DBT_PROFILES_DIR ?? `${os.homedir()}/.dbt`);
  const named = process.env.DBT_BOUNCER_CONFIG_FILE;
  return { now: Date.now(), profilesFolder, bouncerFile: named ? canonicalPath(named) : undefined };
}

export function cacheFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return canonicalPath(`${XDG_CACHE_HOME ?? LOCALAPPDATA ?? `${os.homedir()}/.cache`}/grainline`);
}
