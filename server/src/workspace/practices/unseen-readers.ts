import { projectFile } from '../../project/layout';
import type { NodeId } from '../../project/node';
import type { Analysis } from '../analysis';
import { perAnalysis } from '../per-analysis';
import { Dag, type Vertex } from './dag';

/** Whether it may have a reader that is not in the graph: code that could not be evaluated names it. */
export function mayHaveUnseenReader(vertex: Vertex, { analysis }: Dag): boolean {
  return doubtfulWords(analysis, undefined).has(vertex.sourceName ?? vertex.name);
}

const doubtfulWords = perAnalysis((analysis: Analysis) => {
  const { project, host } = analysis;
  const { resources } = project;
  const doubtful = Dag.of(analysis, undefined)
    .all()
    .filter(({ doubts }) => doubts.nodes !== undefined);
  const code = new Set<NodeId>(doubtful.map(({ id }) => id));
  for (const id of code)
    for (const macro of resources.get(id)?.dependsOn.macros ?? []) code.add(macro);
  const texts = [...code].map((id) => resources.code(id)?.text);
  // A package is told of the project's tables in vars.
  if (project.absentPackages().length > 0) {
    const settings = host.read(projectFile(project.root))?.text ?? '';
    texts.push(...(settings.match(/\b(?:ref|source)\s*\([^()]*\)/g) ?? []));
  }
  return new Set(texts.flatMap((text) => text?.match(/[\p{L}\p{N}_-]+/gu) ?? []));
});
