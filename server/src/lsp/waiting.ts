import { LSPErrorCodes, ResponseError, type CancellationToken } from 'vscode-languageserver';
import type { Scheduler } from './scheduler';

/**
 * Answers a request with the result of work that is done in slices, so that it keeps no other
 * message waiting. The work ends if the client cancels, or once `isStale`.
 */
export function inSlices<Result>(
  scheduler: Scheduler,
  work: Iterator<unknown, Result>,
  token: CancellationToken,
  isStale: () => boolean,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    function* answering(): Generator<void> {
      try {
        while (!token.isCancellationRequested && !isStale()) {
          const step = work.next();
          if (step.done) {
            resolve(step.value);
            return;
          }
          yield;
        }
      } catch (error) {
        reject(error instanceof Error ? error : new Error(String(error)));
      } finally {
        // Also when the scheduler drops the work. A promise that is settled ignores this.
        reject(
          token.isCancellationRequested
            ? new ResponseError(LSPErrorCodes.RequestCancelled, 'The request was cancelled.')
            : new ResponseError(LSPErrorCodes.ContentModified, 'The text has changed.'),
        );
      }
    }
    scheduler.now(work, answering());
  });
}
