import type { CodeLens } from 'vscode-languageserver';
import { counted } from '../../../../shared/src/counted';
import { CLIENT_COMMANDS } from '../../../../shared/src/protocol';
import { grainsOfNode } from '../../workspace/meaning/grain';
import type { OpenNode } from '../../workspace/workspace';
import { gapText, grainLabel } from './wording';

const TOP = { line: 0, character: 0 };

/**
 * `downstream`: how many nodes rest on it, once that is known. `named`: the file holds several
 * snapshots.
 */
export function modelLens(
  { analysis, node }: OpenNode,
  uri: string,
  { downstream, named }: { downstream: number | undefined; named: boolean },
): CodeLens {
  const { status, gap } = analysis.digest(node.id);
  const problem = gap && gapText(analysis, node.file, gap);
  const parts = named ? [node.label] : [];
  if (status === 'unread') parts.push(`cannot be read${problem ? ` (${problem})` : ''}`);
  else {
    const [grain] = grainsOfNode(analysis, node.id);
    parts.push(grain ? grainLabel(grain) : 'no key is known');
    if (problem) parts.push(`read around a hole (${problem})`);
  }
  if (downstream !== undefined)
    parts.push(`${downstream === 0 ? 'no models' : counted(downstream, 'model')} downstream`);
  // VS Code draws `$(name)` in a title as an icon.
  const title = parts.join(' · ').replaceAll('$(', '$ (');
  return {
    range: { start: TOP, end: TOP },
    command: { title, command: CLIENT_COMMANDS.showContract, arguments: [uri] },
  };
}
