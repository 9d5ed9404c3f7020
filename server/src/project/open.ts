import { posix } from 'node:path';
import { absenceOf, absentPackages } from './absence';
import { asList, asMap, asText, dig } from './data';
import { fatalFaultOf, faultsOf, settingsFaultsOf } from './faults';
import type { Host } from './host';
import { incrementalStrategyOf } from './incremental';
import type { Exposure, Node, NodeId } from './node';
import { settingsNames } from './node-settings';
import { connectParts, type Parts } from './parts';
import { childPath, isWithin } from './paths';
import type { Project, ProjectOptions } from './project';
import type { Reference } from './rendering';
import { lazyResources } from './resources/resources';
import { selectNodes, type SelectScope } from './select';
import { SelectorError } from './selector-syntax';
import { BY_VALUE, paired, SAME_ITEMS, single } from './steps';

/** Opens the project whose `dbt_project.yml` is in `root`. Nothing is read until it is asked for. */
export function openProject(root: string, host: Host, options: ProjectOptions): Project {
  const parts = connectParts(root, host, options);
  const { registry, configs, templates, positions } = parts;
  const parents = host.memo((id: NodeId) => parentsOf(id, parts), BY_VALUE);
  const absence = host.memo(
    (key: string) => absenceOf(JSON.parse(key) as Reference, parts),
    BY_VALUE,
  );
  const assignedAt = paired(host, (key, id) => configs.at(id, key), BY_VALUE);

  const project: Project = {
    root,
    name: parts.name,
    fatalFault: single(host, () => fatalFaultOf(parts), BY_VALUE),
    faults: single(host, () => faultsOf(parts), BY_VALUE),
    isBrokenYaml: (file) => parts.yaml(file).fault !== undefined,
    settings: parts.settings,
    settingsFaults: single(host, () => settingsFaultsOf(parts, project), BY_VALUE),
    folders: single(host, () => foldersOf(parts), BY_VALUE),
    targetFolder: single(host, () => posix.dirname(parts.manifestFile())),
    engine: parts.engine,
    target: () => ({ name: asText(parts.target().name) ?? '', from: parts.detection().targetFrom }),
    flags: single(host, () => asMap(parts.packages.projectData(parts.name()).flags), BY_VALUE),
    nodes: single(host, () => withBorrowed(parts, parents), SAME_ITEMS),
    prepare: () => readInSteps(parts, parents),
    node: (id) => registry.node(id),
    nodesNamed: host.memo(
      (name: string) => project.nodes().filter((node) => settingsNames(node).includes(name)),
      SAME_ITEMS,
    ),
    nodesWithSettings: () => project.nodes().filter(({ id }) => parts.stated(id).settings),
    nodesIn: (file) => registry.nodesIn(file),
    describedIn: (file) => registry.describedIn(file),
    resolve: (reference, fromPackage) => registry.resolve(reference, fromPackage),
    absence: (reference) => absence(JSON.stringify(reference)),
    absentPackages: single(host, () => absentPackages(parts), BY_VALUE),
    references: (id) => templates.firstPass(id).references,
    parents,
    config: (id) => configs.config(id),
    configAt: (id, key) => assignedAt(key, id),
    incrementalStrategy: host.memo((id: NodeId) =>
      incrementalStrategyOf(configs.config(id), parts.engine().adapter),
    ),
    properties: (id) => parts.described.properties(id),
    exposures: single(host, () => allExposures(parts, project), BY_VALUE),
    resources: lazyResources(host, parts),
    text: (id) => templates.text(id),
    render: (id) => templates.render(id),
    select: host.memo((selector: string) => selectNodes(selector, selectScope(parts, project)), {
      equal: (before, after) => BY_VALUE.equal(listed(before), listed(after)),
    }),
    locate: (at, part) => (part === 'key' ? positions.locateKey(at) : positions.locate(at)),
    pathAt: (file, offset) => positions.pathAt(file, offset),
  };
  return project;
}

function parentsOf(id: NodeId, { registry, templates, artifacts }: Parts): NodeId[] {
  const draft = registry.draft(id);
  if (!draft) return [];
  const ids = draft.stored
    ? (artifacts.stored(id)?.parents ?? []).filter((parent) => registry.node(parent))
    : templates
        .firstPass(id)
        .references.flatMap((it) => registry.resolve(it, draft.node.packageName) ?? []);
  return [...new Set(ids)];
}

function* readInSteps(parts: Parts, parents: Project['parents']): Generator<void> {
  for (const { name } of parts.fromManifest ? [] : parts.packages.all()) {
    for (const { file } of parts.files(name, 'properties')) {
      parts.yaml(file);
      yield;
    }
  }
  for (const { id } of parts.registry.everyDeclared()) {
    if (parts.registry.node(id)) parents(id);
    yield;
  }
}

/** Adds the manifest's nodes that the project reads from packages that are not installed. */
function withBorrowed(parts: Parts, parents: Project['parents']): readonly Node[] {
  const declared = parts.registry.nodes();
  if (!parts.mayBorrow()) return declared;
  const nodes = new Set(declared);
  for (const { id } of nodes) {
    for (const parent of parents(id).flatMap((it) => parts.registry.node(it) ?? []))
      nodes.add(parent);
  }
  return [...nodes];
}

function allExposures(parts: Parts, { resources }: Project): Exposure[] {
  if (parts.fromManifest) return parts.stored.exposures();
  return resources.ids('exposure').flatMap((id) => {
    const exposure = resources.get(id);
    if (!exposure?.at) return [];
    const dependsOn = exposure.dependsOn.nodes.filter((parent) => parts.registry.node(parent));
    return { name: exposure.name, dependsOn, at: exposure.at };
  });
}

function foldersOf({ root, packages, manifestFile, fromManifest }: Parts): string[] {
  const ofPackages = fromManifest
    ? []
    : packages.all().flatMap((each) => [each.root, ...each.resources, ...each.docs]);
  const all = [
    ...new Set([root, packages.root().install, posix.dirname(manifestFile()), ...ofPackages]),
  ];
  return all.filter((folder) => !all.some((other) => other !== folder && isWithin(other, folder)));
}

function selectScope(parts: Parts, project: Project): SelectScope {
  const { registry } = parts;
  return {
    root: parts.root,
    rootName: parts.name(),
    nodes: () => project.nodes(),
    parents: (id) => project.parents(id),
    exposures: () => project.exposures(),
    config: (id) => project.config(id),
    latestVersion: (id) => registry.draft(id)?.latestVersion,
    propertyFiles: (id) => registry.draft(id)?.entries.map(({ file }) => file) ?? [],
    packageRoot: (name) => parts.packages.named(name)?.root,
    definition(name) {
      const { data, fault } = parts.yaml(childPath(parts.root, 'selectors.yml'));
      if (fault) throw new SelectorError(`selectors.yml cannot be read. ${fault.message}`);
      const found = asList(data.selectors).find((each) => asText(dig(each, 'name')) === name);
      if (!found) throw new SelectorError(`selectors.yml has no selector named "${name}".`);
      return parts.variables.inProjectFile(parts.name())(dig(found, 'definition'));
    },
  };
}

function listed(selected: ReturnType<Project['select']>): string | NodeId[] {
  return 'error' in selected ? selected.error : [...selected.nodes];
}
