import path from 'node:path';
import { SCHEMA_VERSION } from '../../../../shared/src/report';
import { settingsFileOf } from '../../workspace/findings/waivers';
import { openFromFlags, type ProjectFlags } from '../open';
import { writeStarterSettings } from './starter';
import { print, printable, printJson } from '../terminal';

export function runInit(dir: string | undefined, flags: ProjectFlags): void {
  const { project } = openFromFlags(dir, flags).analysis;
  const wrote = writeStarterSettings(project);
  if (flags.format === 'json') {
    printJson({ schemaVersion: SCHEMA_VERSION, wroteSettings: wrote });
    return;
  }
  const file = printable(path.relative('.', settingsFileOf(project)));
  print([
    wrote
      ? `Wrote ${file} with \`fail_on: never\`, so nothing fails until you say so.`
      : `${file} exists, and was left as it is.`,
    '`grainline config` shows the settings in force.',
  ]);
}
