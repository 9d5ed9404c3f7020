import { defaultLocation, type Location } from '../project/context/target';
import { asMap, asText, dig } from '../project/data';
import { projectFile } from '../project/layout';
import type { DataMap } from '../project/node';
import { readYaml } from '../project/yaml-data';
import type { Analysis } from '../workspace/analysis';

/**
 * Makes a function that puts the profile's database and schema into rendered names. The analysis
 * needs neither, and renders placeholders. A database that the profile does not give is left out.
 */
export function placing(analysis: Analysis): (text: string, isSource: boolean) => string {
  const { project } = analysis;
  const { adapter, dialect } = project.engine();
  const stand = defaultLocation({ type: adapter }, project.name());
  const { database, schema = stand.schema } = locationOf(outputOf(analysis));
  // `main` is a real schema's name too, and one that a source may well be in.
  const isReal = !stand.schema.includes('_');
  const { quote } = dialect;
  const names = new RegExp(
    `(?<![\\w.${quote}])(${quote}?)${stand.database.replace(/\W/g, '\\$&')}\\1\\.(${quote}?)(${stand.schema}(?![a-z\\d]))?`,
    'gi',
  );
  return (text, isSource) => {
    const placed = text.replace(names, (_, mark: string, next: string, inDefault?: string) => {
      const first = database === undefined ? '' : `${mark}${database}${mark}.`;
      return first + next + (inDefault && !(isReal && isSource) ? schema : (inDefault ?? ''));
    });
    // It may also stand after a database of the node's own.
    return isReal ? placed : placed.replaceAll(stand.schema, () => schema);
  };
}

/** The target in the profile that dbt itself would take. */
function outputOf({ project, host, options }: Analysis): DataMap {
  const name = plain(asText(readYaml(projectFile(project.root), host).data.profile)) ?? '';
  const folders = [
    process.env.DBT_PROFILES_DIR && options.profilesFolder,
    project.root,
    options.profilesFolder,
  ];
  const profile = folders
    .map((folder) => folder && readYaml(`${folder}/profiles.yml`, host).data[name])
    .find(Boolean);
  return asMap(dig(profile, 'outputs', project.target().name));
}

/** No other field of a profile is rendered or kept. */
function locationOf(output: DataMap): Partial<Location> {
  const first = (...fields: string[]) =>
    fields.map((field) => plain(asText(output[field]))).find(Boolean);
  const file = first('path')?.replace(/^md:|\?.*/g, '');
  const ofFile = file === ':memory:' ? 'memory' : file?.replace(/^.*[/\\]|\.[^.]*$/g, '');
  const fit = (name: string | undefined) => (name && !/["`\n]/.test(name) ? name : undefined);
  return {
    database: fit(first('database', 'dbname', 'project', 'catalog') ?? ofFile),
    schema: fit(first('schema', 'dataset')),
  };
}

const ENV_VAR =
  /\{\{\s*env_var\(\s*(['"])(?!DBT_ENV_SECRET)(\w+)\1\s*(?:,\s*(['"])(.*?)\3\s*)?\)\s*\}\}/g;

/** With `env_var` filled in. Undefined if any other Jinja is left. */
function plain(text: string | undefined): string | undefined {
  const filled = text?.replace(
    ENV_VAR,
    (call, _, name: string, __, fallback: string | undefined) =>
      process.env[name] ?? fallback ?? call,
  );
  return filled === undefined || /\{[{%]/.test(filled) ? undefined : filled;
}
