import fs from 'node:fs';
import { messageOf } from '../../../../shared/src/message-of';
import type { Project } from '../../project/project';
import { DIALECT_NAMES } from '../../sql/dialects';
import { settingsFileOf } from '../../workspace/findings/waivers';
import { Refusal } from '../exit';

/** Writes a `grainline.yml` that gates nothing. False if there is one already. */
export function writeStarterSettings(project: Project): boolean {
  const { dialect, from } = project.engine();
  const chosen = from?.startsWith('--') ? [`dialect: ${dialect.name}`, ''] : [];
  const unstated = [
    `# Nothing in the project names its dialect. One of: ${DIALECT_NAMES.slice(1).join(', ')}.`,
    '# dialect: snowflake',
    '',
  ];
  const text = [
    ...(from === undefined ? unstated : chosen),
    '# The least severity that makes `grainline check` exit 1: error, warning, info or never.',
    'fail_on: never',
    '',
    '# rules:',
    '#   null_group_after_outer_join: { severity: error, select: "path:models/marts" }',
    '# waivers:',
    '#   - { model: orders, rule: null_group_after_outer_join, reason: "pooled on purpose" }',
    '',
  ].join('\n');
  const file = settingsFileOf(project);
  try {
    fs.writeFileSync(file, text, { flag: 'wx' });
    return true;
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'EEXIST') return false;
    throw new Refusal(`cannot write ${file}: ${messageOf(error)}`);
  }
}
