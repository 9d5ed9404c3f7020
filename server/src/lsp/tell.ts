import { MessageType, ShowMessageNotification, type Connection } from 'vscode-languageserver';

/**
 * Shows the user a message. The library's `showWarningMessage` and its kin send a request, which a
 * client such as Helix refuses, and that refusal would end the process.
 */
export function tell(
  connection: Connection,
  level: 'Error' | 'Warning' | 'Info',
  message: string,
): void {
  connection
    .sendNotification(ShowMessageNotification.type, { type: MessageType[level], message })
    .catch(() => undefined);
}
