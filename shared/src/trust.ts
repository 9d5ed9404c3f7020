// What the extension and the server both say in a workspace that is not trusted.

export const STARTS_GIT = 'Comparing with a branch starts git';
export const USES_KEY = 'Judging uses a key and sends text out';

export function offUntilTrusted(what: string): string {
  return `${what}, so it is off until you trust this workspace.`;
}
