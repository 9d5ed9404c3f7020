import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';

/** A System One server on the loopback interface. It refuses what the protocol does not allow. */
export interface JudgeServer {
  /** For `TYPESAFE_BASE_URL`. */
  readonly url: string;
  /** Every request, whatever became of it. */
  readonly requests: readonly Received[];
  /** What was wrong with each request that broke the protocol. */
  readonly violations: readonly string[];
  /** The most requests that were open at once. */
  readonly peak: number;
  /** Plays these on the next requests, one each. */
  play(...faults: Played[]): void;
  close(): Promise<void>;
}

export interface ServerOptions {
  /** Default: any key will do, as on a local server. */
  readonly key?: string;
  /**
   * The option to favour (`true` or `false` for a noul, the level's index for a score), with its
   * probability if 0.9 will not do. Default: the first option.
   */
  readonly answer?: (question: WireQuestion, state: unknown) => Favoured | undefined;
  /** For a whole request. Default: only the protocol's limit on the state and one question. */
  readonly maxTokens?: number;
  /** Default: what the request's length comes to. */
  readonly usage?: object | null;
  readonly delayMs?: number;
}

type Favoured = string | readonly [option: string, probability: number];

/** The last three spoil a reply's first answer and leave the others. */
export type Played =
  | 'answer'
  | 'stall'
  | 'stalled body'
  | 'hang up'
  | 'html'
  | { readonly status: number; readonly headers?: Record<string, string>; readonly body?: unknown }
  | 'missing answer'
  | 'unknown option'
  | 'bad probability';

export interface Received {
  readonly text: string;
  /** Undefined if it broke the protocol. */
  readonly body: Body | undefined;
  readonly headers: http.IncomingHttpHeaders;
  readonly at: number;
}

const text = z.string().min(1);
const questionSchema = z.discriminatedUnion('type', [
  z.strictObject({
    type: z.literal('noul'),
    instructions: text,
    criteria: z.strictObject({ true: text, false: text }),
  }),
  z.strictObject({
    type: z.literal('choice'),
    instructions: text,
    criteria: z.record(text, text).refine(sized(2, 26), '2 to 26 options'),
  }),
  z.strictObject({
    type: z.literal('score'),
    instructions: text,
    criteria: z.array(text).min(2).max(10),
  }),
]);
const bodySchema = z.strictObject({
  model: text,
  state: z.record(z.string(), z.json()),
  questions: z.record(text, questionSchema).refine(sized(1, 64), '1 to 64 questions'),
});
export type WireQuestion = z.infer<typeof questionSchema>;
type Body = z.infer<typeof bodySchema>;

export const ANSWERING_MODEL = 'jev-1.13.0';
const MAX_TOKENS = 32_000;
const CHARACTERS_PER_TOKEN = 3.7;

export async function startJudgeServer(options: ServerOptions = {}): Promise<JudgeServer> {
  const requests: Received[] = [];
  const violations: string[] = [];
  const queue: Played[] = [];
  let [open, peak] = [0, 0];

  async function handle(request: http.IncomingMessage, response: http.ServerResponse) {
    const send = (status: number, body: unknown, headers = {}) =>
      response
        .writeHead(status, { 'content-type': 'application/json', ...headers })
        .end(JSON.stringify(body));
    peak = Math.max(peak, ++open);
    response.on('close', () => open--);
    const text = Buffer.concat((await request.toArray()) as Buffer[]).toString();
    const read = readRequest(request, text);
    const { headers } = request;
    requests.push({ text, body: read.body, headers, at: performance.now() });
    if (!read.body) {
      violations.push(read.violation);
      return send(read.status, { detail: read.violation });
    }
    if (options.key !== undefined && headers.authorization !== `Bearer ${options.key}`) {
      // Some servers repeat the key, and the client must not.
      return send(401, { error: { message: `Invalid key: ${headers.authorization}` } });
    }
    const { state, questions } = read.body;
    const longest = Math.max(...Object.values(questions).map(tokensOf));
    const total = tokensOf(read.body);
    if (tokensOf(state) + longest > MAX_TOKENS || total > (options.maxTokens ?? Infinity)) {
      return send(400, { detail: { error_type: 'max_tokens_exceeded' } });
    }

    const played = queue.shift() ?? 'answer';
    if (options.delayMs) await sleep(options.delayMs);
    if (typeof played === 'object') return send(played.status, played.body ?? {}, played.headers);
    if (played === 'stall') return;
    if (played === 'hang up') return request.socket.destroy();
    if (played === 'stalled body') return response.writeHead(200).write('{"model":');
    if (played === 'html') {
      return response.writeHead(200, { 'content-type': 'text/html' }).end('<html>Sign in</html>');
    }
    const answers = Object.entries(questions).flatMap(([id, question], index) => {
      const favoured = options.answer?.(question, state);
      if (index > 0 || played === 'answer') return [[id, answerTo(question, favoured)] as const];
      if (played === 'missing answer') return [];
      const first = optionsOf(question)[0] ?? '';
      const spoiled =
        played === 'bad probability'
          ? answerTo(question, [first, 1.7])
          : answerTo({ ...question, type: 'choice', criteria: { purple: 'a', green: 'b' } });
      return [[id, spoiled] as const];
    });
    const { usage = { input_tokens: total, output_tokens: answers.length } } = options;
    return send(200, { model: ANSWERING_MODEL, usage, answers: Object.fromEntries(answers) });
  }

  const server = http.createServer((request, response) => {
    handle(request, response).catch(() => response.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    violations,
    get peak() {
      return peak;
    },
    play: (...faults) => void queue.push(...faults),
    async close() {
      if (!server.listening) return;
      server.close().closeAllConnections();
      await once(server, 'close');
    },
  };
}

function readRequest({ method, url, headers }: http.IncomingMessage, text: string) {
  const refuse = (status: number, violation: string) => ({ status, violation, body: undefined });
  if (method !== 'POST' || url !== '/v1/systemone') return refuse(404, `${method} ${url}`);
  if (!/^Bearer \S+$/.test(headers.authorization ?? '')) return refuse(401, 'no bearer key');
  if (headers['content-encoding']) return refuse(415, 'the body is compressed');
  if (headers['content-type'] !== 'application/json') return refuse(415, 'the body is not JSON');
  const parsed = bodySchema.safeParse(JSON.parse(text));
  return parsed.success ? { body: parsed.data } : refuse(422, z.prettifyError(parsed.error));
}

function answerTo(question: WireQuestion, favoured?: Favoured): object {
  const options = optionsOf(question);
  const [option = options[0], probability = 0.9] =
    typeof favoured === 'string' ? [favoured] : (favoured ?? []);
  const rest = Number(((1 - probability) / (options.length - 1)).toFixed(4));
  const probabilities = Object.fromEntries(
    options.map((each) => [each, each === option ? probability : rest]),
  );
  const { type } = question;
  if (type === 'noul') return { type, noul: probabilities.true };
  const picked = type === 'choice' ? { choice: option } : { score: Number(option) };
  return { type, ...picked, confidence: 0.5, probabilities };
}

function optionsOf(question: WireQuestion): string[] {
  return Object.keys(question.criteria);
}

function tokensOf(value: unknown): number {
  return Math.ceil(JSON.stringify(value).length / CHARACTERS_PER_TOKEN);
}

function sized(least: number, most: number) {
  return (map: object) => Object.keys(map).length >= least && Object.keys(map).length <= most;
}
