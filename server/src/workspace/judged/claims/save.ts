import fs from 'node:fs';
import { messageOf } from '../../../../../shared/src/message-of';
import type { Fault, Node } from '../../../project/node';
import { faultAt } from '../../../project/yaml-positions';
import type { Analysis } from '../../analysis';
import type { FamilyContext } from '../family';
import { isAsWritten } from './claims';
import { CLAIMS_FILE, claimsFile, claimsPath, nodesOf } from './claims-file';
import { updatedClaims } from './update';

/** Why `claims.yml` was left alone, or is not all checked. The message is fit to show. */
export class ClaimsError extends Error {
  constructor(analysis: Analysis, faults: readonly Fault[], outcome: string) {
    const lines = faults.slice(0, MAX_FAULTS).map(({ file, span, message }) => {
      const line = span ? `:${analysis.lines(file).lineAt(span.start) + 1}` : '';
      return `${CLAIMS_FILE}${line}: ${message.replace(/[^.?]$/, '$&.')}`;
    });
    super([...lines, outcome].join(' '));
  }
}

/** One slip of indentation can make a fault of every entry. */
const MAX_FAULTS = 5;

/** Brings `claims.yml` up to date for these nodes. Throws a `ClaimsError` if it cannot. */
export function saveClaims(context: FamilyContext, nodes: readonly Node[]): void {
  const { analysis } = context;
  const file = claimsPath(analysis);
  const refuse = (faults: readonly Fault[]) =>
    new ClaimsError(analysis, faults, 'The file was left as it is.');
  // A run takes minutes, and someone may have saved the file meanwhile.
  analysis.host.fileChanged(file);
  const update = updatedClaims(context, nodes);
  if ('faults' in update) throw refuse(update.faults);
  if (update.text === undefined) return;
  if (analysis.host.isUnsaved(file)) throw refuse([{ file, message: 'It has unsaved edits.' }]);
  try {
    replace(file, update.text);
  } catch (error) {
    throw refuse([{ file, message: `It cannot be written: ${messageOf(error)}` }]);
  }
  analysis.host.fileChanged(file);
}

/** What is wrong in `claims.yml`: its form, or a person's claim about a model that is not there. */
export function claimsFaults(analysis: Analysis): readonly Fault[] {
  const { entries, faults } = claimsFile(analysis, undefined);
  const lost = entries.filter(
    (entry) => entry.enabled && !isAsWritten(entry) && nodesOf(analysis, entry).length === 0,
  );
  return [
    ...faults,
    ...lost.map(({ model, at: { file, path } }) =>
      faultAt(
        analysis.project.locate({ file, path: [...path, 'model'] }),
        file,
        `There is no enabled model named "${model}".`,
      ),
    ),
  ];
}

/** In one step, so that a kill cannot leave half of someone's edits. */
function replace(file: string, text: string): void {
  const exists = fs.existsSync(file);
  const target = exists ? fs.realpathSync(file) : file;
  if (exists) fs.accessSync(target, fs.constants.W_OK);
  const draft = `${target}.${process.pid}.tmp`;
  try {
    fs.writeFileSync(draft, text, {
      flush: true,
      ...(exists && { mode: fs.statSync(target).mode }),
    });
    fs.renameSync(draft, target);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
