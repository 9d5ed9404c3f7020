import {
  ErrorCodes,
  LSPErrorCodes,
  ResponseError,
  type CancellationToken,
  type Connection,
} from 'vscode-languageserver';
import * as z from 'zod';
import { messageOf } from '../../../shared/src/message-of';
import {
  REQUESTS,
  type ParamsOf,
  type RequestName,
  type ResultOf,
} from '../../../shared/src/protocol';

/** Answers one of Grainline's own requests, once its parameters are known to be sound. */
export function answer<Name extends RequestName>(
  connection: Connection,
  name: Name,
  handler: (
    params: ParamsOf<Name>,
    token: CancellationToken,
  ) => ResultOf<Name> | Promise<ResultOf<Name>>,
): void {
  const { method, params: schema } = REQUESTS[name];
  connection.onRequest(method, async (params: unknown, token: CancellationToken) => {
    // A client that sends no parameters leaves a cancellation token, or nothing, in their place.
    const parsed = schema.safeParse(params ?? {});
    if (!parsed.success)
      return new ResponseError(
        ErrorCodes.InvalidParams,
        `${method}: ${z.prettifyError(parsed.error)}`,
      );
    try {
      return await handler(parsed.data as ParamsOf<Name>, token);
    } catch (error) {
      return new ResponseError(LSPErrorCodes.RequestFailed, messageOf(error));
    }
  });
}

export function signalOf(token: CancellationToken): AbortSignal {
  const cancelling = new AbortController();
  if (token.isCancellationRequested) cancelling.abort();
  token.onCancellationRequested(() => cancelling.abort());
  return cancelling.signal;
}
