import * as z from 'zod';
import { messageOf } from '../../../../shared/src/message-of';

export interface Thread {
  /** GITHUB_API_URL, which differs on GitHub Enterprise. */
  readonly api: string;
  /** "owner/name". */
  readonly repository: string;
  readonly number: number;
  readonly token: string;
}

/** The API did not do what was asked. `status` is absent if it did not answer. */
export class ApiError extends Error {
  constructor(
    message: string,
    readonly status?: number,
  ) {
    super(message);
  }
}

/** The most that the API gives. */
const PAGE_SIZE = 100;
/** GitHub closes a thread at 2,500 comments. */
const MAX_PAGES = 100;
const TIMEOUT_MS = 20_000;

const userSchema = z.object({ login: z.string(), type: z.string().optional() });
const pageSchema = z.array(
  z.object({ id: z.number(), body: z.string().nullish(), user: userSchema.nullish() }),
);

/**
 * Keeps one comment that starts with `marker` on a pull request. A text that `isNews` is false for
 * only replaces an earlier one.
 */
export async function keepComment(
  thread: Thread,
  { marker, text, isNews }: { marker: string; text: string; isNews: boolean },
): Promise<void> {
  const issues = `/repos/${thread.repository}/issues`;
  const body = `${marker}\n${text}`;
  const [kept, ...doubles] = await ownComments(thread, marker);
  if (!kept && isNews) await call(thread, 'POST', `${issues}/${thread.number}/comments`, { body });
  if (kept && kept.body?.trimEnd() !== body.trimEnd())
    await call(thread, 'PATCH', `${issues}/comments/${kept.id}`, { body });
  // Two runs at once can each find no comment.
  for (const { id } of doubles) await call(thread, 'DELETE', `${issues}/comments/${id}`);
}

/** Anyone can paste the marker, and a token that may write can edit anyone's comment. */
async function ownComments(thread: Thread, marker: string) {
  const marked: z.infer<typeof pageSchema> = [];
  const path = `/repos/${thread.repository}/issues/${thread.number}/comments`;
  for (let page = 1; page <= MAX_PAGES; page++) {
    const { json, hasNext } = await call(
      thread,
      'GET',
      `${path}?per_page=${PAGE_SIZE}&page=${page}`,
    );
    const comments = pageSchema.safeParse(json).data;
    if (!comments) throw new ApiError('the reply was not a list of comments');
    marked.push(...comments.filter(({ body }) => body?.startsWith(marker)));
    if (!hasNext && comments.length < PAGE_SIZE) break;
  }
  const login = marked.length > 0 ? await loginOf(thread) : undefined;
  return marked.filter(({ user }) => (login ? user?.login === login : user?.type === 'Bot'));
}

/** Undefined for the token of a workflow or an app, which may not ask. */
async function loginOf(thread: Thread): Promise<string | undefined> {
  try {
    return userSchema.safeParse((await call(thread, 'GET', '/user')).json).data?.login;
  } catch (error) {
    if (error instanceof ApiError && error.status !== undefined && error.status < 500)
      return undefined;
    throw error;
  }
}

async function call({ api, token }: Thread, method: string, path: string, body?: object) {
  try {
    const response = await fetch(api.replace(/\/$/, '') + path, {
      method,
      headers: {
        accept: 'application/vnd.github+json',
        authorization: `Bearer ${token}`,
        'content-type': 'application/json',
        'user-agent': 'grainline',
      },
      body: body ? JSON.stringify(body) : null,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const text = await response.text();
    if (!response.ok)
      throw new ApiError(`${method} ${path} gave ${response.status}`, response.status);
    const json: unknown = text === '' ? undefined : JSON.parse(text);
    return { json, hasNext: response.headers.get('link')?.includes('rel="next"') === true };
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw new ApiError(`${method} ${path} failed: ${messageOf(error).replaceAll(token, '***')}`);
  }
}
