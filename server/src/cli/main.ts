import { CommanderError } from 'commander';
import { messageOf } from '../workspace/raised';
import { createProgram } from './program';
import { EXIT, Refusal } from './exit';
import { printable } from './terminal';

// `grainline check | head` closes the pipe early, which is no fault.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
});

createProgram()
  .parseAsync()
  .catch((error: unknown) => {
    if (error instanceof CommanderError) {
      process.exitCode = error.exitCode === 0 ? EXIT.done : EXIT.refused;
      return;
    }
    const message =
      error instanceof Refusal ? error.message : `internal error: ${messageOf(error)}`;
    process.stderr.write(`grainline: ${message.split('\n').map(printable).join('\n')}\n`);
    process.exitCode = EXIT.refused;
  });
