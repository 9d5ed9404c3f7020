import { CommanderError } from 'commander';
import { messageOf } from '../../../shared/src/message-of';
import { JudgeError } from '../judge/error';
import { StoreError } from '../store/appender';
import { WarehouseError } from '../warehouse/error';
import { BaselineError } from '../workspace/comparison/baseline';
import { GitError } from '../workspace/history/repository';
import { createProgram } from './program';
import { EXIT, Refusal } from './exit';
import { printable } from './terminal';
import { tuneEngine } from './tuning';

/** Their messages are written for the user. Any other error is a bug of ours. */
const EXPECTED = [Refusal, BaselineError, GitError, JudgeError, StoreError, WarehouseError];

tuneEngine();

// `grainline check | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

createProgram(process.argv[2])
  .then((program) => program.parseAsync())
  .catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.refused;
      return;
    }
    const isExpected = EXPECTED.some((kind) => error instanceof kind);
    const message = `${isExpected ? '' : 'internal error: '}${messageOf(error)}`;
    process.stderr.write(`grainline: ${message.split('\n').map(printable).join('\n')}\n`);
    process.exitCode = EXIT.refused;
  });
