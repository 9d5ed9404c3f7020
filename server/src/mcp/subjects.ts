import type { Node, NodeId } from '../project/node';
import { nearestNames } from '../text/nearest';
import type { Analysis } from '../workspace/analysis';
import type { ColumnName } from '../workspace/lineage/lineage';
import { knownColumnNames } from '../workspace/lineage/known-columns';
import { fitted, ToolError } from './answer';
import { faultText } from './gaps';
import type { ServedProject, Session } from './session';

export interface Subject {
  readonly project: ServedProject;
  readonly node: Node;
}

/** The one node that an agent means by a name or a path. */
export function subjectOf(session: Session, asked: { model: string; project?: string }): Subject {
  const { model } = asked;
  const projects = session.projects(asked.project);
  const all = projects
    .filter(({ analysis }) => !analysis.project.fatalFault())
    .flatMap((project) => project.analysis.project.nodes().map((node) => ({ project, node })));
  const lower = model.toLowerCase();
  const file = session.resolve(model);
  const tests: ((node: Node) => boolean)[] = [
    ({ label, id }) => label === model || id === model,
    ({ label }) => label.toLowerCase() === lower,
    (node) => node.file === file,
    (node) => node.name.toLowerCase() === lower || node.file.endsWith(`/${model}`),
  ];
  for (const test of tests) {
    const [only, ...others] = session.closest(all.filter(({ node }) => test(node)));
    if (!only) continue;
    if (others.length === 0) return only;
    const choices = [only, ...others].map(({ project, node }) =>
      projects.length > 1 ? `${node.label} with project "${session.nameOf(project)}"` : node.label,
    );
    throw new ToolError(`"${model}" could be: ${fitted(choices, '; ')}. Ask for one.`);
  }
  const nearest = nearestNames(
    model.replace(/^.*\/|\.sql$/g, ''),
    all.map(({ node }) => node.label),
  );
  const broken = projects.flatMap(({ analysis }) => {
    const fatal = analysis.project.fatalFault();
    return fatal ? ` Could not read ${faultText(session, analysis, fatal)}` : [];
  });
  throw new ToolError(
    `No enabled model, seed or source is named "${model}".${nearestText(nearest)}${broken.join('')}`,
  );
}

export function columnOfSubject(
  { project: { analysis }, node }: Subject,
  asked: string,
): ColumnName & { readonly node: NodeId } {
  const known = knownColumnNames(analysis, node);
  const column =
    known.find((each) => each === asked) ??
    known.find((each) => each.toLowerCase() === asked.toLowerCase());
  if (column !== undefined) return { node: node.id, relation: node.label, column };
  const { status, gap } = analysis.digest(node.id);
  if (status === 'unread' && gap)
    throw new ToolError(`${node.label} could not be read: ${gap.reason}`);
  const adjective = analysis.summary(node.id)?.open ? 'known ' : '';
  throw new ToolError(
    `${node.label} has no ${adjective}column "${asked}".${nearestText(nearestNames(asked, known))}`,
  );
}

/** What a selector picks in each project. One that fits no project is an error. */
export function selections(
  projects: readonly ServedProject[],
  selector: string | undefined,
): { project: ServedProject; picked: ReadonlySet<NodeId> | undefined }[] {
  if (selector === undefined) return projects.map((project) => ({ project, picked: undefined }));
  let complaint = `"${selector}" picks no model.`;
  const picks = projects.flatMap((project) => {
    const picked = project.analysis.project.select(selector);
    if ('error' in picked) complaint = picked.error;
    return 'nodes' in picked && picked.nodes.size > 0 ? { project, picked: picked.nodes } : [];
  });
  if (picks.length === 0) throw new ToolError(`select: ${complaint}`);
  return picks;
}

/** Reads a node's descendants, and whatever they read, in steps. */
export function* readDownstream(analysis: Analysis, id: NodeId): Generator<void, NodeId[]> {
  // Who reads a node is known only once every node's refs are.
  yield* analysis.project.prepare();
  const descendants = analysis.graph.descendants(id);
  for (const each of [id, ...descendants]) yield* analysis.prepare(each);
  return descendants;
}

function nearestText(names: readonly string[]): string {
  return names.length > 0 ? ` Nearest: ${names.join(', ')}.` : '';
}
