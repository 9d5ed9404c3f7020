import { randomBytes } from 'node:crypto';

export interface PageSources {
  /** The origin that the editor serves the extension's files from. */
  readonly origin: string;
  readonly script: string;
  readonly style: string;
}

/** A webview's document. It holds none of the user's text: that arrives in messages. */
export function pageHtml({ origin, script, style }: PageSources): string {
  const nonce = randomBytes(16).toString('base64');
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src ${origin}`,
    `font-src ${origin}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Grainline</title>
    <link rel="stylesheet" href="${style}">
  </head>
  <body><script nonce="${nonce}" src="${script}"></script></body>
</html>`;
}
