import fs from 'node:fs';
import path from 'node:path';
import { projectAround } from '../../project/discover';
import { Lines } from '../../text/lines';
import { canonicalPath, disk } from '../../workspace/files/disk';
import { createDiskHost } from '../../workspace/files/disk-host';
import { checkoutAround } from '../checkout';
import { Refusal } from '../exit';
import { rewrite } from '../rewrite';
import { FRONT_MATTER, PROCEDURE } from './skill-text';
import { print, printable } from '../terminal';

/** Where each agent looks for a project's skills, and how it is told of an MCP server. */
export const AGENTS = {
  claude: { folder: '.claude', connect: 'run `claude mcp add grainline -- grainline mcp`' },
  cursor: {
    folder: '.cursor',
    connect:
      'put {"mcpServers": {"grainline": {"command": "grainline", "args": ["mcp", "${workspaceFolder}"]}}} in .cursor/mcp.json',
  },
  codex: { folder: '.agents', connect: 'run `codex mcp add grainline -- grainline mcp`' },
} as const;

const START =
  '<!-- grainline:start. `grainline skill` rewrites this part; add your own text outside it. -->';
const END = '<!-- grainline:end -->';
const MARKS = /<!-- grainline:(start|end)\b[^\r\n]*?-->/g;

export function runSkill(
  agent: keyof typeof AGENTS,
  dir: string | undefined,
  flags: { readonly print?: boolean },
): void {
  if (flags.print) {
    print([skillText(undefined, '').trimEnd()]);
    return;
  }
  const { folder, connect } = AGENTS[agent];
  const file = `${homeOf(dir)}/${folder}/skills/grainline/SKILL.md`;
  const shown = path.relative('.', file);
  const read = disk.read(file);
  if (read?.fault !== undefined) throw new Refusal(`${shown}: ${read.fault}.`);
  const text = skillText(read?.text, shown);
  if (text !== read?.text) rewrite(file, read?.text, text);
  const done = text === read?.text ? 'Already up to date:' : read ? 'Updated' : 'Wrote';
  print([`${done} ${printable(shown)}`, `To give the agent the tools too, ${connect}.`]);
}

/** Only what stands between the marks is ours. */
export function skillText(existing: string | undefined, name: string): string {
  const ours = [START, PROCEDURE, END].join('\n\n');
  if (!existing?.trim()) return `${FRONT_MATTER}\n\n${ours}\n`;
  const lines = new Lines(existing);
  const ended = (text: string) => text.replaceAll('\n', lines.ending);
  const marks = [...existing.matchAll(MARKS)];
  const [start, end] = marks;
  if (!start) return existing + ended(`${/[\r\n]$/.test(existing) ? '' : '\n'}\n${ours}\n`);
  if (!end || marks.map(([, kind]) => kind).join() !== 'start,end')
    throw new Refusal(
      `${name}:${lines.lineAt(start.index) + 1}: there must be one grainline:start comment, then one grainline:end. Mend or remove them.`,
    );
  return existing.slice(0, start.index) + ended(ours) + existing.slice(end.index + end[0].length);
}

/** Agents are mostly started at the top of a checkout, and look upwards from wherever else. */
function homeOf(dir: string | undefined): string {
  const folder = canonicalPath(dir ?? '.');
  if (dir === undefined)
    return checkoutAround(folder) ?? projectAround(folder, createDiskHost()) ?? folder;
  if (fs.statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return folder;
  throw new Refusal(`${dir} is not a folder.`);
}
