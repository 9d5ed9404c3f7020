import { posix } from 'node:path';
import { dig } from '../../project/data';
import type { NodeId } from '../../project/node';
import { compilePattern } from '../../project/python-pattern';
import type { ResourceOf, Resources } from '../../project/resources/resource';
import { readYaml } from '../../project/yaml-data';
import type { Analysis } from '../analysis';
import { perAnalysis } from '../per-analysis';
import { EVALUATOR, setupOf, type Layer, type Setup } from './setup';

const KINDS = ['source', 'seed', 'snapshot', 'model', 'exposure'] as const;
export type Vertex = ResourceOf<(typeof KINDS)[number]>;

/** The project's graph as dbt-project-evaluator sees it: no tests, and a layer for each model. */
export class Dag {
  static readonly of = perAnalysis((analysis) => new Dag(analysis));

  readonly setup: Setup;
  readonly resources: Resources;
  private readonly vertices = new Map<NodeId, Vertex>();
  private readonly readers = new Map<NodeId, Vertex[]>();
  private readonly excluded = new Set<NodeId>();
  private readonly excludes: (path: string) => boolean;

  private constructor(readonly analysis: Analysis) {
    this.setup = setupOf(analysis, undefined);
    this.resources = analysis.project.resources;
    const patterns = this.setup.excludedPaths.map((source) => compilePattern(source, 'i'));
    this.excludes = (path) => patterns.some((pattern) => pattern.search(path));
    for (const kind of KINDS) {
      for (const id of this.resources.ids(kind)) {
        const resource = this.resources.get(id);
        if (resource?.kind !== kind || resource.packageName === EVALUATOR) continue;
        this.vertices.set(id, resource);
        this.readers.set(id, []);
        if (kind !== 'exposure' && this.isLeftOut(resource)) this.excluded.add(id);
      }
    }
    for (const vertex of this.vertices.values())
      for (const { id } of this.allParents(vertex)) this.readers.get(id)?.push(vertex);
  }

  /** Those that may be reported on: the project's own, and not excluded. */
  subjects<Kind extends Vertex['kind']>(...kinds: Kind[]): ResourceOf<Kind>[] {
    const wanted: readonly string[] = kinds;
    return this.all().filter(
      (each): each is Vertex & ResourceOf<Kind> =>
        wanted.includes(each.kind) && each.own && this.counts(each),
    );
  }

  all(): Vertex[] {
    return [...this.vertices.values()];
  }

  /** Whether the project's vars leave it in. */
  counts({ id }: Vertex): boolean {
    return !this.excluded.has(id);
  }

  /** Whether `exclude_packages` or `exclude_paths_from_project` takes it in. */
  isLeftOut(resource: Vertex | ResourceOf<'test'>): boolean {
    const { kind, packageName, path, sourceName, name } = resource;
    if (packageName === this.analysis.project.name())
      return this.excludes(kind === 'source' ? `${path}:${sourceName}.${name}` : path);
    return this.setup.excludedPackages.some((each) => each === packageName || each === 'all');
  }

  parents(vertex: Vertex): Vertex[] {
    return this.allParents(vertex).filter((each) => this.counts(each));
  }

  /** With the excluded ones. */
  allParents({ id, dependsOn }: Vertex): Vertex[] {
    return [...new Set(dependsOn.nodes)].flatMap((each) =>
      each === id ? [] : (this.vertices.get(each) ?? []),
    );
  }

  /** The models and snapshots that read it. */
  children(vertex: Vertex): Vertex[] {
    return this.allReaders(vertex).filter((each) => each.kind !== 'exposure' && this.counts(each));
  }

  /** With exposures and the excluded ones. */
  allReaders({ id }: Vertex): readonly Vertex[] {
    return this.readers.get(id) ?? [];
  }

  /** A prefix outranks a folder. Only models and snapshots have a layer. */
  layerOf(vertex: Vertex): string | undefined {
    if (vertex.kind !== 'model' && vertex.kind !== 'snapshot') return undefined;
    const prefix = prefixOf(vertex);
    const named = this.setup.layers.filter(({ prefixes }) => prefixes.includes(prefix));
    const held = this.layerOfFolder(vertex);
    // Two layers may share a prefix, as `other` does with any that takes `rpt_`.
    return (named.find(({ name }) => name === held) ?? named[0])?.name ?? held ?? 'other';
  }

  /** That of the layer's folder which is nearest to the file. */
  layerOfFolder(vertex: Vertex): string | undefined {
    const path = folderOf(vertex);
    const depthOf = ({ folders }: Layer) =>
      Math.max(...folders.map((it) => path.indexOf(`/${it}/`)));
    const held = this.setup.layers.filter((layer) => depthOf(layer) >= 0);
    return held.sort((a, b) => depthOf(b) - depthOf(a))[0]?.name;
  }

  /** The semantic layer needs one, and dictates much about it. */
  isTimeSpine({ name, at }: Vertex): boolean {
    if (name === 'metricflow_time_spine') return true;
    const { host } = this.analysis;
    if (!at || !host.read(at.file)?.text?.includes('time_spine')) return false;
    return dig(readYaml(at.file, host).data, ...at.path.slice(0, 2), 'time_spine') !== undefined;
  }
}

export function prefixOf({ name }: Vertex): string {
  return `${name.split('_', 1).join('')}_`;
}

/** With a closing `/`. */
export function folderOf({ path }: { readonly path: string }): string {
  return `${posix.dirname(path)}/`;
}
