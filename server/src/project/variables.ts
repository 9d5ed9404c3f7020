import { splitBlocks } from '../jinja/blocks';
import type { SettingScope } from './context/scope';
import { renderDescription, renderSetting } from './context/setting';
import { dig } from './data';
import type { Files } from './files';
import type { Host } from './host';
import type { Data, DataMap } from './node';
import type { Packages } from './packages';
import type { ProjectOptions } from './project';
import { BY_VALUE, paired } from './steps';
import { evaluator, type Evaluate } from './values';

/** Vars and docs blocks, and the Jinja in YAML that reads them. */
export interface Variables {
  /** Not yet rendered. */
  variable(name: string, packageName: string): Data | undefined;
  /** For a package's `dbt_project.yml`, which cannot see the vars that it declares. */
  inProjectFile(packageName: string): Evaluate;
  inProperties(packageName: string): Evaluate;
  describe(packageName: string, text: string): string | undefined;
}

export function createVariables(
  host: Host,
  packages: Packages,
  files: Files,
  options: ProjectOptions,
  target: () => DataMap,
): Variables {
  const variableIn = paired(
    host,
    (packageName, name) => {
      const declared = [packages.root().name, packageName].flatMap((owner) => {
        const { vars } = packages.projectData(owner);
        return [dig(vars, packageName, name), dig(vars, name)];
      });
      return [dig(options.vars, name), ...declared].find((value) => value !== undefined);
    },
    BY_VALUE,
  );

  const docsInFile = host.memo((file: string) => {
    const text = host.read(file)?.text ?? '';
    return splitBlocks(text, file, ['docs']).blocks.map(
      ({ name, bodySpan }) => [name, text.slice(bodySpan.start, bodySpan.end).trim()] as const,
    );
  }, BY_VALUE);
  const docsInPackage = host.memo(
    (name: string) => new Map(files(name, 'docs').flatMap(({ file }) => docsInFile(file))),
  );

  function doc(name: string, named: string | undefined, from: string): string | undefined {
    const order = named === undefined ? [from, ...packages.all().map((it) => it.name)] : [named];
    const owner = order.find((each) => docsInPackage(each).has(name));
    return owner === undefined ? undefined : docsInPackage(owner).get(name);
  }

  const propertiesScope = (packageName: string): SettingScope => ({
    now: options.now,
    target,
    variable: (name) => variableIn(packageName, name),
    doc: (name, named) => doc(name, named, packageName),
  });

  const projectScope = (packageName: string): SettingScope => ({
    now: options.now,
    target,
    // dbt loads a package's `dbt_project.yml` without the command line's vars.
    variable: (name) =>
      packageName === packages.root().name ? dig(options.vars, name) : undefined,
    doc: () => undefined,
  });

  function evaluatorIn(scopeOf: (packageName: string) => SettingScope) {
    const render = paired(host, (name, text) => renderSetting(text, scopeOf(name)), BY_VALUE);
    return (packageName: string) => evaluator((text) => render(packageName, text));
  }

  return {
    variable: (name, packageName) => variableIn(packageName, name),
    inProjectFile: evaluatorIn(projectScope),
    inProperties: evaluatorIn(propertiesScope),
    describe: paired(host, (name, text) => renderDescription(text, propertiesScope(name))),
  };
}
