import type * as Sdk from '@typesafe-ai/sdk';
import { messageOf } from '../../../shared/src/message-of';
import { JudgeError } from './error';
import { replySchema, type Body, type Reply } from './protocol';
import type { Setup } from './setup';

/** What came of one request. No reason holds the key. */
export type Attempt =
  | { readonly kind: 'replied'; readonly reply: Reply }
  | { readonly kind: 'too large' }
  | {
      /** A passing fault may go with a retry. A refusal would meet every other request too. */
      readonly kind: 'passing' | 'failed' | 'refused';
      readonly reason: string;
      /** Whether the server may have done the work. */
      readonly billable: boolean;
      readonly retryAfterMs?: number | undefined;
    };

export type Transport = (body: Body, signal: AbortSignal) => Promise<Attempt>;

/** The SDK wants a key even for a server that reads none. */
const PLACEHOLDER_KEY = 'none';
/** Enough for a server's sentence, and not for its page. */
const MAX_DETAIL = 200;
/** These come before a byte is sent. */
const NEVER_CONNECTED = /ECONNREFUSED|ENOTFOUND|EAI_AGAIN|E(NET|HOST)UNREACH|CERT|bad port/i;

/** Makes single attempts: retries are the caller's, so that each one meets the limits. */
export async function connect({ provider, model, limits }: Setup): Promise<Transport> {
  if (provider.obstacle !== undefined) throw new JudgeError(provider.obstacle);
  const sdk = await import('@typesafe-ai/sdk');
  const key = provider.key?.reveal();
  // Every option that the SDK would otherwise take from the environment is given.
  const client = new sdk.TypeSafeClient({
    apiKey: key ?? PLACEHOLDER_KEY,
    baseURL: provider.baseUrl,
    defaultModel: model,
    logLevel: 'off',
    compression: false,
    timeout: limits.timeoutMs,
    retry: { maxRetries: 0 },
    // A redirect would take the project's text to a server that nobody chose.
    fetch: (url, init) => fetch(url, { ...init, redirect: 'manual' }),
  });
  const server = provider.baseUrl;
  const quoted = (text: string) =>
    (key ? text.replaceAll(key, '[key]') : text).replace(/[\s\p{Cc}]+/gu, ' ').slice(0, MAX_DETAIL);

  function ofStatus(error: Sdk.APIError): Attempt {
    const { status, body, headers } = error;
    const raw = typeof body === 'string' ? body : JSON.stringify(body ?? '');
    if (status === 413 || (status === 400 && raw.includes('max_tokens_exceeded'))) {
      return { kind: 'too large' };
    }
    // The SDK cuts a raw body short, perhaps in the middle of a key, so only a message is quoted.
    const said = error.message.replace(/^\d+ /, '');
    const isSentence = body !== undefined && !/^\s*[<{[]/.test(said) && !said.endsWith('…');
    const reason = `${server} answered ${status}${isSentence ? ` (${quoted(said)})` : ''}.`;
    if (status === 408 || status === 429 || status >= 500) {
      // Only this class reads the `retry-after` headers, which a 529 may carry too.
      const { retryAfterMs } = new sdk.RateLimitError(status, body, headers);
      return { kind: 'passing', reason, billable: false, retryAfterMs };
    }
    const advice = adviceOn(status);
    return advice === undefined
      ? { kind: 'failed', reason, billable: false }
      : { kind: 'refused', reason: `${reason} ${advice}`, billable: false };
  }

  function adviceOn(status: number): string | undefined {
    if (status < 400) return 'Redirects are not followed: give the final address.';
    if (status === 402) return "Check the account's credit.";
    if (status === 404 || status === 405) return `Check the address, and the model "${model}".`;
    if (status !== 401 && status !== 403) return undefined;
    return provider.key ? `Check the key (${provider.key.from}).` : 'No key was sent.';
  }

  function ofError(error: unknown): Attempt {
    if (error instanceof sdk.APIError) return ofStatus(error);
    if (error instanceof sdk.APITimeoutError) {
      const reason = `${server} gave no whole reply in ${limits.timeoutMs / 1000} s.`;
      return { kind: 'passing', reason, billable: true };
    }
    const cause = quoted(causeOf(error));
    if (error instanceof sdk.APIConnectionError) {
      const reason = `The connection to ${server} failed (${cause}).`;
      return { kind: 'passing', reason, billable: !NEVER_CONNECTED.test(cause) };
    }
    return { kind: 'failed', reason: cause, billable: error instanceof sdk.APIUserAbortError };
  }

  return async (body, signal) => {
    try {
      // The SDK's types want mutable arrays, though it only serialises them.
      const given: unknown = await client.systemOne(body as Sdk.SystemOneRequest, { signal });
      const parsed = replySchema.safeParse(given);
      if (parsed.success) return { kind: 'replied', reply: parsed.data };
      const isPage = typeof given === 'string' && /^\s*</.test(given);
      const what = isPage ? 'a web page, as a proxy or a sign-in does' : 'a reply with no answers';
      return { kind: 'failed', reason: `${server} sent ${what}.`, billable: true };
    } catch (error) {
      return ofError(error);
    }
  };
}

/** "fetch failed" says nothing: the innermost cause does. */
function causeOf(error: unknown): string {
  if (error instanceof AggregateError) return causeOf(error.errors[0]);
  return error instanceof Error && error.cause ? causeOf(error.cause) : messageOf(error);
}
