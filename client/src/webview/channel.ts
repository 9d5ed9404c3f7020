import { parseToWebview, type ToExtension, type ToWebview } from '../../../shared/src/webview';

declare function acquireVsCodeApi(): { postMessage(message: ToExtension): void };

const editor = acquireVsCodeApi();

export function send(message: ToExtension): void {
  editor.postMessage(message);
}

/** Returns a function that stops listening. */
export function listen(receive: (message: ToWebview) => void): () => void {
  const listener = ({ data }: MessageEvent<unknown>) => {
    const message = parseToWebview(data);
    if (message) receive(message);
  };
  window.addEventListener('message', listener);
  return () => window.removeEventListener('message', listener);
}
