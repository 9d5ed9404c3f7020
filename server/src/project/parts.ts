import { createArtifacts } from './artifacts';
import { columnEntries } from './columns';
import { createConfigs } from './config';
import { createConfigTree } from './config-tree';
import { createRenderer } from './context/renderer';
import type { Renderer, RenderScope } from './context/scope';
import { asFlag, asList, asMap, asText, asTexts, dig } from './data';
import { detectEngine } from './engine';
import { createEntries } from './entries';
import { createFiles } from './files';
import type { Host } from './host';
import { createInventory } from './inventory';
import { projectFile } from './layout';
import type { NodeId } from './node';
import { createNodeSettings } from './node-settings';
import { createPackages } from './packages';
import { childPath, resolvePath } from './paths';
import type { ProjectOptions } from './project';
import { createProperties } from './properties';
import { isPythonModel } from './python';
import { createRegistry } from './registry';
import {
  defaultSettings,
  SETTINGS_FILE,
  settingsSchema,
  validate,
  withoutEmptySections,
} from './settings';
import { BY_VALUE, single } from './steps';
import { createStoredProject } from './stored';
import { createTemplates } from './templates';
import { earlyEvaluator } from './values';
import { createVariables } from './variables';
import { forgivingReader, type YamlFile } from './yaml-data';
import { createPositions } from './yaml-positions';

export type Parts = ReturnType<typeof connectParts>;

/** Makes a project's steps and gives each the others that it needs. It reads nothing yet. */
export function connectParts(root: string, host: Host, options: ProjectOptions) {
  const ground = groundwork(root, host, options);
  const { yaml, packages, files, artifacts, variables, stored, name, fromManifest } = ground;
  const tree = createConfigTree(host, packages, variables);
  const inventory = createInventory(host, packages, files, yaml, variables);

  const registry = createRegistry(host, {
    rootName: name,
    declared: () => (fromManifest ? stored.drafts(() => true) : inventory.drafts()),
    borrowed: () => (ground.mayBorrow() ? stored.drafts((owner) => !packages.named(owner)) : []),
    isEnabled(id): boolean {
      const draft = registry.draft(id);
      if (draft?.node.language === 'python' && !draft.stored) {
        if (!isPythonModel(host.read(draft.node.file)?.text ?? '')) return false;
      }
      const { enabled } = configs.config(id);
      return enabled !== null && asFlag(enabled) !== false;
    },
  });
  const draft = (id: NodeId) => registry.draft(id);
  const entries = createEntries(host, yaml, artifacts, draft);

  let made: Renderer | undefined;
  const renderer = (): Renderer => (made ??= createRenderer(scope));
  const positions = createPositions(host);
  const varsReadEnvironment = single(host, () =>
    packages
      .all()
      .some((each) =>
        JSON.stringify(yaml(projectFile(each.root)).data.vars ?? {}).includes('env_var'),
      ),
  );
  const templates = createTemplates(host, {
    draft,
    entries,
    artifacts,
    positions,
    renderer,
    varsReadEnvironment,
  });
  const configCalls = host.memo((id: NodeId) => templates.firstPass(id).configs, {
    ...BY_VALUE,
    reentered: () => [],
  });
  // A large project has ten thousand sources, which need no steps for code that they lack.
  const calls = (id: NodeId) => (registry.declared(id)?.kind === 'source' ? [] : configCalls(id));
  const configs = createConfigs(host, { draft, calls, entries, tree, variables, artifacts });

  const columns = (id: NodeId) =>
    columnEntries(entries(id), variables.inProperties(draft(id)?.node.packageName ?? name()));
  const stated = createNodeSettings(host, {
    file: ground.settingsFile,
    settings: ground.settings,
    node: (id) => registry.declared(id),
    columns,
    configs,
  });
  const described = createProperties(host, {
    ...{ packages, files, registry, entries, columns, tree, variables, artifacts, stated },
    config: (id) => configs.config(id),
  });

  const scope: RenderScope = {
    ...projectScope(ground, host),
    now: options.now,
    variable: (variable, packageName) => variables.variable(variable, packageName),
    node: (id) => registry.declared(id),
    nodes: (kind) => (kind ? registry.ofKind(kind) : registry.nodes()),
    resolve: (reference, from) => registry.resolve(reference, from),
    config: (id) => configs.config(id),
    inheritedConfig: (id) => configs.inherited(id),
    text: (id) => templates.template(id),
    properties: (id) => described.properties(id),
    columnsOf: options.columnsOf,
  };

  return {
    ...ground,
    ...{ tree, inventory, registry, positions, templates, configs, stated, described, renderer },
    ...{ entries, columns },
    searchOrder: (namespace: string) => scope.searchOrder(namespace),
  };
}

/** The steps that know nothing of nodes. */
function groundwork(root: string, host: Host, options: ProjectOptions) {
  const fromManifest = options.manifest !== undefined;
  const settingsFile = childPath(root, SETTINGS_FILE);
  const early = earlyEvaluator(options.vars, options.now);
  const read = forgivingReader(host);
  const yaml = host.memo((file: string): YamlFile => {
    const isPassedOver = fromManifest && file === projectFile(root);
    return isPassedOver ? { exists: false, data: {} } : read(file);
  });
  const packages = createPackages(root, host, yaml, early);
  const files = createFiles(host, packages);
  const manifestFile = () =>
    options.manifest === undefined
      ? childPath(packages.root().target, 'manifest.json')
      : resolvePath(root, options.manifest);
  const artifacts = createArtifacts(host, manifestFile);
  const name = single(host, () =>
    fromManifest ? (artifacts.manifest()?.projectName ?? '') : packages.root().name,
  );

  const checkedSettings = single(host, () =>
    validate(settingsSchema, withoutEmptySections(yaml(settingsFile).data), {
      file: settingsFile,
      path: [],
    }),
  );
  const settings = single(host, () => checkedSettings().value ?? defaultSettings(), BY_VALUE);
  const settingsDialect = single(host, () => settings().dialect);

  const detection = single(host, () =>
    detectEngine({
      host,
      options,
      layout: packages.root(),
      project: yaml(projectFile(root)).data,
      evaluate: early,
      settingsDialect: settingsDialect(),
      manifestAdapter: () => (fromManifest ? artifacts.manifest()?.adapter : artifacts.adapter()),
    }),
  );
  const target = single(host, () => detection().target, BY_VALUE);

  return {
    ...{ root, fromManifest, yaml, packages, files, artifacts, manifestFile, name },
    ...{ settingsFile, checkedSettings, settings, detection, target },
    text: (file: string) => host.read(file)?.text,
    engine: single(host, () => detection().engine, BY_VALUE),
    variables: createVariables(host, packages, files, options, target),
    stored: createStoredProject(root, host, artifacts, name),
    /** Whether the manifest may know of nodes whose package is not installed. */
    mayBorrow: single(
      host,
      () => !fromManifest && packages.listsRemote() && host.readStart(manifestFile()) !== undefined,
    ),
  };
}

/** What the renderer sees of the project as a whole. */
function projectScope(ground: ReturnType<typeof groundwork>, host: Host) {
  const { packages, files, stored, name, fromManifest } = ground;
  const rootValue = (key: string) =>
    ground.variables.inProjectFile(name())(packages.projectData(name())[key]);
  const macroPackages = () =>
    packages.all().map((each) => ({
      name: each.name,
      macroFiles: files(each.name, 'macros').map(({ file }) => file),
    }));
  return {
    host: fromManifest ? stored.macroHost : host,
    projectName: name,
    engine: ground.engine,
    target: ground.target,
    packages: single(
      host,
      () => (fromManifest ? stored.macroPackages() : macroPackages()),
      BY_VALUE,
    ),
    searchOrder: host.memo((namespace: string) => {
      const entry = asList(rootValue('dispatch')).find(
        (each) => asText(dig(each, 'macro_namespace')) === namespace,
      );
      return entry === undefined ? undefined : asTexts(dig(entry, 'search_order'));
    }, BY_VALUE),
    quoting: single(host, () => asMap(rootValue('quoting')), BY_VALUE),
  };
}
